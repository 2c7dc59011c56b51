//! The links to make and to remove, which turn one relation into another.

use super::{Relation, RelationMut, RelationRef};
use crate::component::{Relink, View};
use crate::query::Query;
use crate::raw::{HasComponent, WorldState};
use alloc::vec::Vec;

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
    for &relink in relinks {
        match relink {
            Relink::Unlink { source, target } => _ = links.unlink(source, target),
            Relink::Link { source, target, stamp } => links.link_at(source, target, stamp),
            _ => {}
        }
    }
}
