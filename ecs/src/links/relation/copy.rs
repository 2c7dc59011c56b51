//! Copying the links among some entities.

use super::{Relation, RelationRef};
use crate::entity::IdList;
use crate::links::column::{copy_column, insert_unlinked};
use crate::raw::{HasComponent, state};
use crate::schema::{LinkEdit, LinkTable};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

pub const fn table<W: HasComponent<Relation<M>>, M: 'static>() -> LinkTable<W> {
    LinkTable {
        between: super::delta::between::<W, M>,
        among: |world, ids| RelationRef::<M>::new(state(world)).among(ids),
        allows: |_, _| true,
        insert: insert_unlinked::<W, Relation<M>>,
        #[cfg(feature = "reflect")]
        neighbours: |world, entity| {
            use alloc::boxed::Box;
            let view = RelationRef::<M>::new(state(world));
            [Box::new(view.sources(entity)), Box::new(view.targets(entity))]
        },
        apply: super::delta::apply::<W, M>,
        copy_column: copy_column::<W, Relation<M>>,
    }
}

impl<M: 'static> RelationRef<'_, M> {
    /// The links come source by source if that gives each target its order too, and otherwise as they were made.
    fn among(self, ids: &IdList) -> Vec<LinkEdit> {
        let (mut links, mut last_ranks, mut is_in_order) = (Vec::new(), BTreeMap::new(), true);
        for &source in ids.as_slice() {
            for (target, rank) in self.node(source).into_iter().flat_map(|node| node.targets.iter())
            {
                is_in_order &= last_ranks.insert(target, rank).is_none_or(|last| last < rank);
                links.push((rank, LinkEdit::Link { source, target, rank: 0 }));
            }
        }
        if !is_in_order {
            links.sort_by_key(|&(rank, _)| rank);
        }
        links.into_iter().map(|(_, edit)| edit).collect()
    }
}
