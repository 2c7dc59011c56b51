//! Copying some of the members of groups.

use super::{Group, GroupsRef};
use crate::entity::{Entity, IdList};
use crate::links::column::{copy_column, insert_unlinked};
use crate::raw::{HasComponent, state};
use crate::schema::{LinkEdit, LinkTable};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

pub const fn table<W: HasComponent<Group<M>>, M: 'static>() -> LinkTable<W> {
    LinkTable {
        between: super::delta::between::<W, M>,
        among: |world, ids| GroupsRef::<M>::new(state(world)).among(ids),
        to_outside: |world, copied, twins| {
            GroupsRef::<M>::new(state(world)).to_outside(copied, twins)
        },
        allows: |_, _| true,
        insert: insert_unlinked::<W, Group<M>>,
        apply: super::delta::apply::<W, M>,
        copy_column: copy_column::<W, Group<M>>,
    }
}

impl<M: 'static> GroupsRef<'_, M> {
    /// A walk round a ring ends at the first member that is not among the ids. So a group that is
    /// copied whole keeps its order, and a large one that is not costs no more than its part.
    fn among(self, ids: &IdList) -> Vec<LinkEdit> {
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
        let id = |row: u32| ids.as_slice()[row as usize];
        pairs
            .into_iter()
            .map(|(first, member)| LinkEdit::Join { member: id(member), with: id(first) })
            .collect()
    }

    /// The twins of a group that was not copied whole join that group.
    fn to_outside(self, copied: &IdList, twins: &[Entity]) -> Vec<LinkEdit> {
        let rings = copied.as_slice().iter().filter_map(|&original| self.ring(original));
        let partial = BTreeSet::from_iter(
            rings.filter(|ring| copied.row(ring.next).is_none()).map(|ring| ring.label),
        );
        let join = |(&with, &member): (&Entity, &Entity)| {
            partial.contains(&self.ring(with)?.label).then_some(LinkEdit::Join { member, with })
        };
        copied.as_slice().iter().zip(twins).filter_map(join).collect()
    }
}
