//! Leaving out of a delta the values that a later one replaces.

use super::Delta;
use crate::raw::Schema;
use alloc::vec::Vec;

impl<W: Schema> Delta<W> {
    /// Drops the values that a `later` delta has too, and returns whether there were any. To apply both, and all those in
    /// between, then gives the same world for fewer bytes. A component that an entity gains is kept, as hooks may need it.
    /// A delta that has been loaded does not know which those are, and keeps all its components.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// #[derive(Component, Clone, PartialEq)] struct X(i32);
    /// world! { #[derive(Clone)] struct Game { components { X } } }
    ///
    /// let mut world = Game::new();
    /// let ship = world.spawn(X(0));
    /// let [mut first, second] = [1, 2].map(|x| {
    ///     let earlier = world.clone();
    ///     world.insert(ship, X(x)).unwrap();
    ///     world.delta::<X>(&earlier)
    /// });
    /// assert!(first.drop_overwritten(&second) && first.is_empty());
    /// ```
    pub fn drop_overwritten(&mut self, later: &Self) -> bool {
        let mut any =
            self.values.retain(|entry| entry < W::COMPONENTS || later.values.get(entry).is_none());
        for ours in self.summary.columns.iter_mut().filter(|ours| !ours.changed.is_empty()) {
            let Some(gained) = &ours.gained else { continue };
            let theirs = later
                .summary
                .column(ours.column)
                .filter(|_| later.values.get(ours.column).is_some());
            let mut replaced = theirs.map_or_else(Vec::new, |theirs| theirs.changed.clone());
            replaced.retain(|id| {
                [&self.summary.spawned, gained].iter().all(|ids| ids.binary_search(id).is_err())
            });
            if replaced.is_empty() {
                continue;
            }
            replaced.sort_unstable();
            // Those that are kept go to the end, in their order.
            let (values, mut first_kept) =
                (&mut self.values.open(ours.column).values, ours.changed.len());
            for place in (0..ours.changed.len()).rev() {
                if replaced.binary_search(&ours.changed[place]).is_err() {
                    first_kept -= 1;
                    if place != first_kept {
                        ours.changed.swap(place, first_kept);
                        values.swap(place, first_kept);
                    }
                }
            }
            ours.changed.drain(..first_kept).for_each(|_| values.drop_first());
            any |= first_kept != 0;
        }
        any
    }
}
