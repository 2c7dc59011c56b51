//! Copying some of the members of groups.

use super::{Group, GroupsRef};
use crate::entity::IdList;
use crate::links::column::{copy_column, insert_unlinked};
use crate::raw::{HasComponent, state};
use crate::schema::{LinkEdit, LinkTable};
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

pub const fn table<W: HasComponent<Group<M>>, M: 'static>() -> LinkTable<W> {
    LinkTable {
        between: super::delta::between::<W, M>,
        among: |world, ids| GroupsRef::<M>::new(state(world)).among(ids),
        allows: |_, _| true,
        insert: insert_unlinked::<W, Group<M>>,
        #[cfg(feature = "reflect")]
        neighbours: |world, entity| {
            use alloc::boxed::Box;
            let view = GroupsRef::<M>::new(state(world));
            [Box::new(None.into_iter()), Box::new(view.members(entity).skip(1))]
        },
        apply: super::delta::apply::<W, M>,
        copy_column: copy_column::<W, Group<M>>,
    }
}

impl<M: 'static> GroupsRef<'_, M> {
    /// A walk round a ring ends at the first member that is not among the ids. So a group that is
    /// copied whole keeps its order, and a large one that is not costs no more than its part.
    fn among(self, ids: &IdList) -> Vec<LinkEdit> {
        let (mut pairs, mut firsts) = (Vec::new(), BTreeMap::new());
        let mut outsiders = BTreeMap::new();
        let mut seen = vec![false; ids.as_slice().len()];
        for (&entity, row) in ids.as_slice().iter().zip(0..) {
            let Some(ring) = self.ring(entity) else { continue };
            let first = *firsts.entry(ring.label).or_insert(row);
            if ids.row(ring.next).is_none() {
                outsiders.entry(first).or_insert(ring.next);
            }
            for member in self.members(entity).map_while(|member| ids.row(member)) {
                if core::mem::replace(&mut seen[member as usize], true) {
                    break;
                }
                pairs.extend((member != first).then_some((first, member)));
            }
        }
        pairs.sort_by_key(|&(first, _)| first);
        let id = |row: u32| ids.as_slice()[row as usize];
        let inside = pairs
            .into_iter()
            .map(|(first, member)| LinkEdit::Join { member: id(member), with: id(first) });
        let outside =
            outsiders.into_iter().map(|(first, with)| LinkEdit::Join { member: id(first), with });
        inside.chain(outside).collect()
    }
}
