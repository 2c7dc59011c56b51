//! The links to make and to remove, which turn one relation into another.

use super::ends::Ends;
use super::node::Node;
use super::{Relation, RelationMut, RelationRef};
use crate::component::{Relink, View};
use crate::entity::Entity;
use crate::query::Query;
use crate::raw::{HasComponent, WorldState};
use alloc::vec::Vec;
use core::mem;

/// A link is the same in both worlds only if its stamp is, so the order at both its ends is kept.
pub fn compare<W: HasComponent<Relation<M>>, M: 'static>(
    now: View<'_, WorldState<W>>,
    earlier: View<'_, WorldState<W>>,
) -> Vec<Relink> {
    // The links that one world shows and the other does not.
    let only_in = |view: View<'_, WorldState<W>>, other: View<'_, WorldState<W>>| {
        let (others, mut found) = (RelationRef::<M>::new(other.state), Vec::new());
        for (source, relation) in Query::of_column(view.state.column::<Relation<M>>()) {
            for (target, stamp) in relation.node.targets.iter().take_while(|_| view.shows(source)) {
                let in_both = other.shows(source)
                    && other.shows(target)
                    && others.stamp(source, target) == Some(stamp);
                found.extend((view.shows(target) && !in_both).then_some((stamp, source, target)));
            }
        }
        found
    };
    let (mut made, removed) = (only_in(now, earlier), only_in(earlier, now));
    made.sort_unstable();
    // A despawn removes the other links.
    let removed =
        removed.into_iter().filter(|&(_, source, target)| now.shows(source) && now.shows(target));
    let removed = removed.map(|(_, source, target)| Relink::Unlink { source, target });
    removed
        .chain(made.into_iter().map(|(stamp, source, target)| Relink::Link {
            source,
            target,
            stamp,
        }))
        .collect()
}

pub fn relink<W: HasComponent<Relation<M>>, M: 'static>(
    state: &mut WorldState<W>,
    relinks: &[Relink],
) {
    let mut links = RelationMut::<M>::new(state);
    for run in relinks.chunk_by(|a, b| mem::discriminant(a) == mem::discriminant(b)) {
        let made = run.iter().filter_map(|&relink| match relink {
            Relink::Link { source, target, stamp } => Some((source, target, stamp)),
            _ => None,
        });
        let sources = made.clone().map(|(source, _, stamp)| (source, stamp));
        make_room(&mut links, sources, |node| &node.targets, |node| &mut node.targets);
        let targets = made.map(|(_, target, stamp)| (target, stamp));
        make_room(&mut links, targets, |node| &node.sources, |node| &mut node.sources);
        for &relink in run {
            match relink {
                Relink::Unlink { source, target } => _ = links.unlink(source, target),
                Relink::Link { source, target, stamp } => links.link_at(source, target, stamp),
                _ => {}
            }
        }
    }
}

/// Readies one list of each entity for the stamps that will not go at its end.
fn make_room<M: 'static, const FINDS: bool>(
    links: &mut RelationMut<'_, M>,
    stamps: impl Iterator<Item = (Entity, u64)>,
    list: fn(&Node) -> &Ends<FINDS>,
    list_mut: fn(&mut Node) -> &mut Ends<FINDS>,
) {
    let is_early = |&(entity, stamp): &(Entity, u64)| {
        links.as_read_only().node(entity).is_some_and(|node| stamp < list(node).last_stamp())
    };
    let mut early = Vec::from_iter(stamps.filter(is_early));
    early.sort_unstable();
    for of_one in early.chunk_by(|a, b| a.0 == b.0) {
        list_mut(links.node(of_one[0].0)).make_room(of_one.iter().map(|&(_, stamp)| stamp));
    }
}
