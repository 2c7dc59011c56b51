//! Iterating in an order other than that of the slots.
#![allow(unsafe_code)]

use super::fetch::{Read, Write};
use super::iter::item_at;
use super::query::ReadItem;
use super::select::Ref;
use super::{Fetch, QueryData, QueryFilter, QueryIter};
use crate::storage::{Column, Sparse};
use alloc::vec::Vec;
use core::cmp::Ordering;

/// Terms whose first is a sparse component.
#[diagnostic::on_unimplemented(
    message = "the first term of this query is not a sparse component",
    label = "has no column to take its order from",
    note = "put the sparse component first, as in `Query<(&DrawOrder, Entity, &Path)>`"
)]
pub trait Ordered {
    type First;
    fn column(&self) -> Ref<Column<Self::First>>;
}

impl<T: Sparse> Ordered for Read<T> {
    type First = T;

    fn column(&self) -> Ref<Column<T>> {
        self.0.column
    }
}

impl<T: Sparse> Ordered for Write<T> {
    type First = T;

    fn column(&self) -> Ref<Column<T>> {
        self.of.column
    }
}

impl<A: Ordered, B> Ordered for (A, B) {
    type First = A::First;

    fn column(&self) -> Ref<Column<A::First>> {
        self.0.column()
    }
}

impl<'w, D: QueryData, F: QueryFilter> QueryIter<'w, D, F> {
    /// Gives the remaining items in the order of the first term's column, which must be sparse.
    /// That is the order left by [`World::sort_by`](crate::World::sort_by), with later inserts at
    /// the end; a removal moves the last value into its gap. It does not allocate.
    pub fn in_column_order(self) -> impl Iterator<Item = D::Item<'w>>
    where
        D::Terms: Ordered,
    {
        // The slots before the next one have been given out already.
        let from = self.cursor().next_slot(&self.selection).unwrap_or(usize::MAX);
        (0..self.selection.data.column().owners().len()).filter_map(move |place| {
            let this = &self;
            let slot = this.selection.data.column().owners()[place] as usize;
            // SAFETY: the slot matches, is left to the iterator, and owns only this place.
            (slot >= from && this.selection.matches(slot))
                .then(|| unsafe { item_at::<D>(&this.selection.data, slot) })
        })
    }

    /// Gives the remaining items sorted by a key, which is computed once for each. The sort is
    /// stable.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[derive(Component)] struct Depth(u32);
    /// world! { struct Game { components { Depth } } }
    ///
    /// let mut world = Game::new();
    /// world.spawn_batch([Depth(2), Depth(0), Depth(1)]);
    /// let sorted = world.query::<&Depth>().iter().sorted_by_key(|depth| depth.0);
    /// assert!(sorted.map(|depth| depth.0).eq([0, 1, 2]));
    /// ```
    pub fn sorted_by_key<K: Ord, G>(
        self,
        mut key: G,
    ) -> impl DoubleEndedIterator<Item = D::Item<'w>> + ExactSizeIterator + use<'w, D, F, K, G>
    where
        G: FnMut(ReadItem<'_, D>) -> K,
    {
        let (terms, mut slots) =
            (self.selection.data.read_only(), self.cursor().collect(&self.selection));
        // SAFETY: the slot is left to the iterator, and `key` cannot keep its item.
        slots.sort_by_cached_key(|&slot| key(unsafe { item_at::<D::ReadOnly>(&terms, slot) }));
        self.in_order(slots)
    }

    /// Gives the remaining items sorted by a comparison. The sort is stable.
    pub fn sorted_by<G>(
        self,
        mut compare: G,
    ) -> impl DoubleEndedIterator<Item = D::Item<'w>> + ExactSizeIterator + use<'w, D, F, G>
    where
        G: FnMut(ReadItem<'_, D>, ReadItem<'_, D>) -> Ordering,
    {
        let (terms, mut slots) =
            (self.selection.data.read_only(), self.cursor().collect(&self.selection));
        // SAFETY: the slot is left to the iterator, and `compare` cannot keep its item.
        let item = |slot| unsafe { item_at::<D::ReadOnly>(&terms, slot) };
        slots.sort_by(|&a, &b| compare(item(a), item(b)));
        self.in_order(slots)
    }

    /// `slots` are those left to the iterator, in any order.
    fn in_order(
        self,
        slots: Vec<usize>,
    ) -> impl DoubleEndedIterator<Item = D::Item<'w>> + ExactSizeIterator {
        slots.into_iter().map(move |slot| {
            // The closure takes the whole iterator, and with it the borrow of the world.
            let this = &self;
            // SAFETY: each slot matches and comes once.
            unsafe { item_at::<D>(&this.selection.data, slot) }
        })
    }
}
