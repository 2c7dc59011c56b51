//! The links to make and to remove, which turn one relation into another.

use super::ends::Ends;
use super::node::Node;
use super::{Relation, RelationMut, RelationRef};
use crate::entity::Entity;
use crate::links::column::links_in;
use crate::raw::{HasComponent, state_mut};
use crate::schema::{LinkEdit, View};
use alloc::vec::Vec;
use core::mem;

/// A link is the same in both worlds only if its rank is, so the order at both its ends is kept.
pub fn between<W: HasComponent<Relation<M>>, M: 'static>(
    now: View<'_, W>,
    earlier: View<'_, W>,
    blocks: &[usize],
) -> Vec<LinkEdit> {
    // The links that one world shows and the other does not.
    let only_in = |view: View<'_, W>, other: View<'_, W>| {
        let (others, mut found) = (RelationRef::<M>::new(other.state()), Vec::new());
        for (source, relation) in links_in(view.state().column::<Relation<M>>(), blocks) {
            for (target, rank) in relation.node.targets.iter().take_while(|_| view.shows(source)) {
                let in_both = other.shows(source)
                    && other.shows(target)
                    && others.rank(source, target) == Some(rank);
                found.extend((view.shows(target) && !in_both).then_some((rank, source, target)));
            }
        }
        found
    };
    let (mut made, removed) = (only_in(now, earlier), only_in(earlier, now));
    made.sort_unstable();
    // A despawn removes the other links.
    let removed =
        removed.into_iter().filter(|&(_, source, target)| now.shows(source) && now.shows(target));
    let removed = removed.map(|(_, source, target)| LinkEdit::Unlink { source, target });
    removed
        .chain(made.into_iter().map(|(rank, source, target)| LinkEdit::Link {
            source,
            target,
            rank,
        }))
        .collect()
}

pub fn apply<W: HasComponent<Relation<M>>, M: 'static>(world: &mut W, edits: &[LinkEdit]) {
    let mut links = RelationMut::<M>::new(state_mut(world));
    for run in edits.chunk_by(|a, b| mem::discriminant(a) == mem::discriminant(b)) {
        let made = run.iter().filter_map(|&edit| match edit {
            LinkEdit::Link { source, target, rank: rank @ 1.. } => Some((source, target, rank)),
            _ => None,
        });
        let sources = made.clone().map(|(source, _, rank)| (source, rank));
        make_room(&mut links, sources, |node| &node.targets, |node| &mut node.targets);
        let targets = made.map(|(_, target, rank)| (target, rank));
        make_room(&mut links, targets, |node| &node.sources, |node| &mut node.sources);
        for &edit in run {
            match edit {
                LinkEdit::Unlink { source, target } => _ = links.unlink(source, target),
                LinkEdit::Link { source, target, rank } => links.link_at(source, target, rank),
                _ => {}
            }
        }
    }
}

/// Readies one list of each entity for the ranks that will not go at its end.
fn make_room<M: 'static, const FINDS: bool>(
    links: &mut RelationMut<'_, M>,
    ranks: impl Iterator<Item = (Entity, u64)>,
    list: fn(&Node) -> &Ends<FINDS>,
    list_mut: fn(&mut Node) -> &mut Ends<FINDS>,
) {
    let is_early = |&(entity, rank): &(Entity, u64)| {
        links.as_read_only().node(entity).is_some_and(|node| rank < list(node).last_rank())
    };
    let mut early = Vec::from_iter(ranks.filter(is_early));
    early.sort_unstable();
    for of_one in early.chunk_by(|a, b| a.0 == b.0) {
        list_mut(links.node(of_one[0].0)).make_room(of_one.iter().map(|&(_, rank)| rank));
    }
}
