//! The moves that turn one grouping into another.

use super::{Group, GroupsMut, GroupsRef};
use crate::entity::NoSuchEntity;
use crate::query::Query;
use crate::raw::{HasComponent, state_mut};
use crate::schema::{LinkEdit, View};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

/// Entities that have one label in both worlds are together in both, and stay. Each of the others joins
/// one of those, or else is the first of its group.
pub fn between<W: HasComponent<Group<M>>, M: 'static>(
    now: View<'_, W>,
    earlier: View<'_, W>,
) -> Vec<LinkEdit> {
    let (new, old) = (GroupsRef::<M>::new(now.state()), GroupsRef::<M>::new(earlier.state()));
    let members = || {
        let shown =
            Query::of_column(new.links).into_iter().filter(|&(entity, _)| now.shows(entity));
        shown.map(|(entity, group)| {
            let label = group.ring.map(|ring| ring.label);
            let before = old.ring(entity).filter(|_| earlier.shows(entity)).map(|ring| ring.label);
            (entity, label, label == before)
        })
    };
    let moved = Vec::from_iter(members().filter(|&(.., stays)| !stays));
    let mut anchors =
        BTreeMap::from_iter(moved.iter().filter_map(|&(_, label, _)| Some((label?, None))));
    for (entity, label, _) in
        members().take_while(|_| !moved.is_empty()).filter(|&(.., stays)| stays)
    {
        if let Some(anchor) = label.and_then(|label| anchors.get_mut(&label)) {
            anchor.get_or_insert(entity);
        }
    }
    let edit = |(member, label, _): (_, Option<u64>, _)| match label
        .map(|label| *anchors.entry(label).or_default().get_or_insert(member))
    {
        Some(with) if with != member => LinkEdit::Join { member, with },
        _ => LinkEdit::Leave { member },
    };
    moved.into_iter().map(edit).collect()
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
