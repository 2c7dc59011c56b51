//! Copying some of the members of groups.

use super::{Group, GroupsMut, GroupsRef};
use crate::entity::{Entity, IdList};
use crate::links::column::{copy_column, insert_unlinked};
use crate::raw::{HasComponent, WorldState};
use crate::schema::{LinkKind, LinkTable};
use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

pub const fn table<W: HasComponent<Group<M>>, M: 'static>() -> LinkTable<WorldState<W>> {
    LinkTable {
        kind: LinkKind::Groups,
        record: |state, ids| GroupsRef::<M>::new(state).record(ids),
        insert: insert_unlinked::<W, Group<M>>,
        link: merge::<W, M>,
        link_outside: |state, original, twin, ids| {
            let ring = GroupsRef::<M>::new(state).ring(original);
            if ring.is_some_and(|ring| ids.row(ring.next).is_none()) {
                merge::<W, M>(state, original, twin);
            }
        },
        compare: super::delta::compare::<W, M>,
        allows: |_, _| true,
        relink: super::delta::relink::<W, M>,
        copy_column: copy_column::<W, Group<M>>,
    }
}

fn merge<W: HasComponent<Group<M>>, M: 'static>(state: &mut WorldState<W>, a: Entity, b: Entity) {
    GroupsMut::<M>::new(state).merge(a, b).expect("both are alive");
}

impl<M: 'static> GroupsRef<'_, M> {
    /// A walk round a ring ends at the first member that is not among the ids. So a group that is
    /// copied whole keeps its order, and a large one that is not costs no more than its part.
    fn record(self, ids: &IdList) -> Vec<(u32, u32)> {
        let (mut pairs, mut firsts) = (Vec::new(), BTreeMap::new());
        let mut seen = vec![false; ids.as_slice().len()];
        for (&entity, row) in ids.as_slice().iter().zip(0..) {
            let Some(ring) = self.ring(entity) else { continue };
            let first = *firsts.entry(ring.label).or_insert(row);
            for member in self.members(entity).map_while(|member| ids.row(member)) {
                if core::mem::replace(&mut seen[member as usize], true) {
                    break;
                }
                pairs.extend((member != first).then_some((first, member)));
            }
        }
        pairs.sort_by_key(|&(first, _)| first);
        pairs
    }
}
