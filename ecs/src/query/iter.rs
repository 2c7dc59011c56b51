use super::query::ReadItem;
use super::{QueryData, QueryFilter, ReadOnly};
use crate::raw::{self, Items};
use core::cmp::Ordering;
use core::fmt;
use core::iter::FusedIterator;

/// An iterator over the matches of a [`Query`](crate::Query).
///
/// `for_each`, `fold` and what is built on them, such as `sum`, run a vectorised loop. A `for` loop
/// takes one item at a time, in the same order.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// # world! { struct Game { components { Health } } }
/// # let mut world = Game::new();
/// world.spawn_batch([7, 0, 5].map(Health));
/// let living = world.query::<&Health>().iter().filter(|health| health.0 > 0);
/// assert_eq!(living.map(|health| health.0).min(), Some(5));
/// ```
#[must_use = "iterators are lazy"]
pub struct QueryIter<'w, D: QueryData, F: QueryFilter = ()> {
    #[cfg(not(doc))]
    pub(super) items: Items<'w, D::Terms, F::Terms>,
    /// Rustdoc works out `Send` and `Sync` from the fields. This says the same in public names.
    #[cfg(doc)]
    stand_in: core::marker::PhantomData<(D::Item<'w>, fn() -> F)>,
}

impl<'w, D: QueryData, F: QueryFilter> QueryIter<'w, D, F> {
    /// Gives the remaining items in the order of the first term's column, which must be sparse.
    /// That is the order left by [`World::sort_by`](crate::World::sort_by), with later inserts at
    /// the end; a removal moves the last value into its gap. It does not allocate.
    pub fn in_column_order(self) -> impl Iterator<Item = D::Item<'w>>
    where
        D: Ordered,
    {
        self.items.in_column_order().map(D::shape)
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
        self.items.sorted_by_key(|item| key(D::ReadOnly::shape(item))).into_iter().map(D::shape)
    }

    /// Gives the remaining items sorted by a comparison. The sort is stable.
    pub fn sorted_by<G>(
        self,
        mut compare: G,
    ) -> impl DoubleEndedIterator<Item = D::Item<'w>> + ExactSizeIterator + use<'w, D, F, G>
    where
        G: FnMut(ReadItem<'_, D>, ReadItem<'_, D>) -> Ordering,
    {
        let sorted =
            self.items.sorted_by(|a, b| compare(D::ReadOnly::shape(a), D::ReadOnly::shape(b)));
        sorted.into_iter().map(D::shape)
    }
}

/// [`QueryData`] whose first term is a [sparse](crate::bounds::Sparse) component, which is what
/// [`in_column_order`](QueryIter::in_column_order) needs.
#[cfg_attr(doc, ecs_macros::shown_as(pub trait Ordered: QueryData))]
pub trait Ordered: QueryData<Terms: raw::Ordered> {}

#[doc(hidden)]
impl<D: QueryData<Terms: raw::Ordered>> Ordered for D {}

impl<'w, D: QueryData, F: QueryFilter> Iterator for QueryIter<'w, D, F> {
    type Item = D::Item<'w>;

    #[inline(always)]
    #[allow(clippy::manual_map)] // `map` would be one more call for each item in a debug build.
    fn next(&mut self) -> Option<D::Item<'w>> {
        match self.items.next() {
            Some(item) => Some(D::shape(item)),
            None => None,
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.items.size_hint()
    }

    #[inline]
    fn count(self) -> usize {
        self.items.count()
    }

    #[inline]
    fn fold<B, G: FnMut(B, D::Item<'w>) -> B>(self, init: B, mut f: G) -> B {
        self.items.fold(
            init,
            #[inline(always)]
            move |acc, item| f(acc, D::shape(item)),
        )
    }
}

impl<D: QueryData, F: QueryFilter> FusedIterator for QueryIter<'_, D, F> {}

impl<D: ReadOnly, F: QueryFilter> Clone for QueryIter<'_, D, F> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone() }
    }
}

impl<D: QueryData, F: QueryFilter> fmt::Debug for QueryIter<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QueryIter").field("left", &self.items.count()).finish()
    }
}
