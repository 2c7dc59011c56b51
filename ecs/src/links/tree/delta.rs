//! The moves that turn one tree into another.

use super::{Tree, TreeMut, TreeRef, find_cycle};
use crate::entity::Entity;
use crate::links::column::links_in;
use crate::raw::{HasComponent, state, state_mut};
use crate::schema::{LinkEdit, View};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::iter::successors;

/// An entity whose parent is not shown counts as a root.
pub fn between<W: HasComponent<Tree<M>>, M: 'static>(
    now: View<'_, W>,
    earlier: View<'_, W>,
    blocks: &[usize],
) -> Vec<LinkEdit> {
    let (new, old) = (TreeRef::<M>::new(now.state()), TreeRef::<M>::new(earlier.state()));
    // An entity that is not shown counts here too, since the others may have moved with it.
    let mut parents = BTreeSet::new();
    for (tree, other) in [(new, old), (old, new)] {
        for (entity, &Tree { node, .. }) in links_in(tree.links, blocks) {
            let (was, comes_or_goes) =
                (other.node(entity), now.shows(entity) != earlier.shows(entity));
            if comes_or_goes || (node.parent, node.previous) != (was.parent, was.previous) {
                parents.extend(node.parent);
            }
            if comes_or_goes && node.first_child.is_some() {
                parents.insert(entity);
            }
        }
    }
    let mut edits = Vec::new();
    for parent in parents {
        let [after, before] = [(now, new), (earlier, old)].map(|(view, tree)| {
            let children = tree.children(parent).take_while(|_| view.shows(parent));
            Vec::from_iter(children.filter(|&child| view.shows(child)))
        });
        let is_root =
            |&child: &Entity| now.shows(child) && !new.parent(child).is_some_and(|p| now.shows(p));
        edits
            .extend(before.iter().copied().filter(is_root).map(|child| LinkEdit::Detach { child }));
        for (place, _) in
            staying(&before, &after).into_iter().enumerate().filter(|&(_, stays)| !stays)
        {
            let (child, after) = (after[place], after[..place].last().copied());
            edits.push(LinkEdit::Attach { child, parent, after });
        }
    }
    edits
}

/// For each of `after`, whether it is among the most children that can stay where they were `before`.
fn staying(before: &[Entity], after: &[Entity]) -> Vec<bool> {
    // Most lists differ only in a short stretch, so what they start and end with is taken as it is.
    let head = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    let tail = before[head..]
        .iter()
        .rev()
        .zip(after[head..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let mut stays = Vec::from_iter((0..after.len()).map(|i| i < head || i >= after.len() - tail));
    let old_places: BTreeMap<Entity, usize> =
        before[head..before.len() - tail].iter().copied().zip(0..).collect();

    // The rest is a longest rising run of old places. `ends[n]` is the lowest old place on which a run of
    // `n + 1` can end, with that child's new place, and `links` leads back along each run.
    let (mut ends, mut links) = (Vec::<(usize, usize)>::new(), BTreeMap::new());
    for (place, child) in after.iter().enumerate().take(after.len() - tail).skip(head) {
        let Some(&old) = old_places.get(child) else { continue };
        let len = ends.partition_point(|&(end, _)| end < old);
        links.extend(ends[..len].last().map(|&(_, previous)| (place, previous)));
        match ends.get_mut(len) {
            Some(end) => *end = (old, place),
            None => ends.push((old, place)),
        }
    }
    let run = successors(ends.last().map(|&(_, place)| place), |place| links.get(place).copied());
    run.for_each(|place| stays[place] = true);
    stays
}

/// Whether the moves leave the tree without a cycle.
pub fn allows<W: HasComponent<Tree<M>>, M: 'static>(world: &W, edits: &[LinkEdit]) -> bool {
    let moves = edits.iter().map(|&edit| match edit {
        LinkEdit::Attach { child, parent, .. } => (child, Some(parent)),
        other => (other.subject(), None),
    });
    let (tree, moves) = (TreeRef::<M>::new(state(world)), BTreeMap::from_iter(moves));
    let parent = |child| moves.get(&child).copied().unwrap_or_else(|| tree.parent(child));
    find_cycle(&mut moves.keys().copied(), &parent).is_none()
}

pub fn apply<W: HasComponent<Tree<M>>, M: 'static>(world: &mut W, edits: &[LinkEdit]) {
    let mut tree = TreeMut::<M>::new(state_mut(world));
    // With all of them taken out first, no order of the moves can make a cycle for a while.
    edits.iter().for_each(|edit| _ = tree.detach(edit.subject()));
    for &edit in edits {
        let LinkEdit::Attach { child, parent, after } = edit else { continue };
        _ = match after {
            None => tree.prepend(parent, child),
            Some(sibling) if tree.as_read_only().parent(sibling) == Some(parent) => {
                tree.insert_after(sibling, child)
            }
            // This world has moved the sibling by itself.
            Some(_) => tree.append(parent, child),
        };
    }
}
