//! The moves that turn one grouping into another.

use super::{Group, GroupsMut, GroupsRef};
use crate::entity::NoSuchEntity;
use crate::links::column::links_in;
use crate::raw::{HasComponent, state_mut};
use crate::schema::{LinkEdit, View};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

/// Entities that have one label in both worlds are together in both, and stay. Each of the others joins
/// one of those, or else is the first of its group.
pub fn between<W: HasComponent<Group<M>>, M: 'static>(
    now: View<'_, W>,
    earlier: View<'_, W>,
    blocks: &[usize],
) -> Vec<LinkEdit> {
    let (new, old) = (GroupsRef::<M>::new(now.state()), GroupsRef::<M>::new(earlier.state()));
    let label = |entity| new.ring(entity).map(|ring| ring.label);
    let stays = |entity| {
        label(entity) == old.ring(entity).filter(|_| earlier.shows(entity)).map(|ring| ring.label)
    };
    let mut anchors = BTreeMap::new();
    let edit = |member| {
        let anchor = || {
            new.members(member).find(|&other| now.shows(other) && stays(other)).unwrap_or(member)
        };
        match label(member).map(|label| *anchors.entry(label).or_insert_with(anchor)) {
            Some(with) if with != member => LinkEdit::Join { member, with },
            _ => LinkEdit::Leave { member },
        }
    };
    let members = links_in(new.links, blocks).map(|(entity, _)| entity);
    members.filter(|&entity| now.shows(entity) && !stays(entity)).map(edit).collect()
}

pub fn apply<W: HasComponent<Group<M>>, M: 'static>(world: &mut W, edits: &[LinkEdit]) {
    let mut groups = GroupsMut::<M>::new(state_mut(world));
    edits.iter().for_each(|edit| groups.leave(edit.subject()));
    // If this world has despawned the one that they join, the first to come takes its place.
    let mut stand_ins = BTreeMap::new();
    for &edit in edits {
        if let LinkEdit::Join { member, with } = edit
            && groups.merge(with, member) == Err(NoSuchEntity(with))
        {
            let stand_in = stand_ins.entry(with).or_insert(member);
            if groups.merge(*stand_in, member) == Err(NoSuchEntity(*stand_in)) {
                *stand_in = member;
            }
        }
    }
}
