//! Copying a part of a tree.

use super::{Tree, TreeRef};
use crate::entity::IdList;
use crate::links::column::{copy_column, insert_unlinked};
use crate::raw::{HasComponent, state};
use crate::schema::{LinkEdit, LinkKind, LinkTable};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

pub const fn table<W: HasComponent<Tree<M>>, M: 'static>() -> LinkTable<W> {
    LinkTable {
        between: super::delta::between::<W, M>,
        among: |world, ids| TreeRef::<M>::new(state(world)).among(ids),
        allows: super::delta::allows::<W, M>,
        insert: insert_unlinked::<W, Tree<M>>,
        #[cfg(feature = "reflect")]
        neighbours: |world, entity| {
            use alloc::boxed::Box;
            let view = TreeRef::<M>::new(state(world));
            [Box::new(view.parent(entity).into_iter()), Box::new(view.children(entity))]
        },
        apply: super::delta::apply::<W, M>,
        copy_column: copy_column::<W, Tree<M>>,
    }
}

impl<M: 'static> TreeRef<'_, M> {
    fn among(self, ids: &IdList) -> Vec<LinkEdit> {
        let (mut edits, mut roots) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for &entity in ids.as_slice() {
            let children = self.children(entity).filter(|&child| ids.row(child).is_some());
            edits.extend(LinkEdit::making(LinkKind::Children, entity, children));
            if let Some(parent) = self.parent(entity).filter(|&parent| ids.row(parent).is_none()) {
                roots.entry(parent).or_default().push(entity);
            }
        }
        for (parent, mut children) in roots {
            // Only to put several in order does it take a walk through their siblings.
            if children.len() > 1 {
                children = self
                    .children(parent)
                    .filter(|&child| ids.row(child).is_some())
                    .take(children.len())
                    .collect();
            }
            edits.extend(children.into_iter().map(|child| LinkEdit::Attach {
                child,
                parent,
                after: Some(child),
            }));
        }
        edits
    }
}
