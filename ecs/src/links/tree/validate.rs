use super::{TreeRef, find_cycle};
use crate::bits::BitSet;
use crate::query::Query;
use alloc::format;
use alloc::string::String;

impl<M: 'static> TreeRef<'_, M> {
    /// Checks links that came from a snapshot, in linear time.
    pub(super) fn validate(self) -> Result<(), String> {
        // Each child is in its parent's list, once, with links that agree in both directions.
        let mut listed = BitSet::EMPTY;
        for (entity, tree) in Query::of_column(self.links).into_iter() {
            let (mut previous, mut next) = (None, tree.node.first_child);
            while let Some(child) = next {
                let Some(node) = self.links.get(child).map(|tree| tree.node) else {
                    return Err(format!(
                        "{entity} has the child {child}, which is not in the tree"
                    ));
                };
                if node.parent != Some(entity) || node.previous != previous {
                    return Err(format!("the links of {child} disagree with its parent {entity}"));
                }
                listed.insert(child.index() as usize);
                (previous, next) = (next, node.next);
            }
            if tree.node.last_child != previous {
                return Err(format!("the last child of {entity} is not the end of its list"));
            }
        }
        for (entity, tree) in Query::of_column(self.links)
            .into_iter()
            .filter(|(e, _)| !listed.contains(e.index() as usize))
        {
            if let Some(parent) = tree.node.parent {
                return Err(format!("{entity} is not among the children of its parent {parent}"));
            }
            if tree.node.previous.or(tree.node.next).is_some() {
                return Err(format!("{entity} has a sibling but no parent"));
            }
        }
        let mut entities = Query::of_column(self.links).into_iter().map(|(entity, _)| entity);
        match find_cycle(&mut entities, &|entity| self.parent(entity)) {
            Some(entity) => Err(format!("the ancestors of {entity} form a cycle")),
            None => Ok(()),
        }
    }
}
