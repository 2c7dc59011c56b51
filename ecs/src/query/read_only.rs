use super::{Query, QueryData, QueryFilter, QueryIter, ReadOnly, SingleError};
use crate::entity::Entity;
#[cfg(feature = "parallel")]
use alloc::vec::Vec;

/// Looser forms of some [`Query`] methods, for a query that borrows nothing mutably.
///
/// Such a query is `Copy`, so these take it by value and are chosen ahead of the inherent methods.
/// Their items outlive the query, so `world.query::<&T>().get(e)` can be kept in a variable, and
/// `for_each` needs no `mut`. The prelude brings this trait into scope, and only `Query` can
/// implement it.
#[cfg_attr(doc, ecs_macros::shown_as(pub trait ReadOnlyQuery<'w>: Copy))]
pub trait ReadOnlyQuery<'w>: Copy + Sealed {
    /// The query's terms.
    type Data: ReadOnly;
    /// The query's filter.
    type Filter: QueryFilter;

    /// As [`Query::iter`].
    fn iter(self) -> QueryIter<'w, Self::Data, Self::Filter>;

    /// As [`Query::get`].
    #[must_use]
    fn get(self, entity: Entity) -> Option<<Self::Data as QueryData>::Item<'w>>;

    /// As [`Query::single`].
    ///
    /// # Errors
    /// If there is no match, or more than one.
    fn single(self) -> Result<<Self::Data as QueryData>::Item<'w>, SingleError>;

    /// As [`Query::for_each`].
    #[inline]
    fn for_each(self, f: impl FnMut(<Self::Data as QueryData>::Item<'w>)) {
        self.iter().for_each(f);
    }

    /// As [`Query::par_for_each`].
    #[cfg(feature = "parallel")]
    fn par_for_each(self, f: impl Fn(<Self::Data as QueryData>::Item<'w>) + Sync)
    where
        QueryIter<'w, Self::Data, Self::Filter>: Send;

    /// As [`Query::par_fold`].
    #[cfg(feature = "parallel")]
    fn par_fold<B: Send>(
        self,
        init: impl Fn() -> B + Sync,
        fold: impl Fn(B, <Self::Data as QueryData>::Item<'w>) -> B + Sync,
        merge: impl FnMut(B, B) -> B,
    ) -> B
    where
        QueryIter<'w, Self::Data, Self::Filter>: Send;

    /// As [`Query::par_filter_map`].
    #[cfg(feature = "parallel")]
    fn par_filter_map<B: Send>(
        self,
        f: impl Fn(<Self::Data as QueryData>::Item<'w>) -> Option<B> + Sync,
    ) -> Vec<B>
    where
        QueryIter<'w, Self::Data, Self::Filter>: Send;
}

pub trait Sealed {}

impl<D: QueryData, F: QueryFilter> Sealed for Query<'_, D, F> {}

impl<'w, D: ReadOnly, F: QueryFilter> ReadOnlyQuery<'w> for Query<'w, D, F> {
    type Data = D;
    type Filter = F;

    #[inline]
    fn iter(self) -> QueryIter<'w, D, F> {
        self.into_iter()
    }

    #[inline]
    fn get(self, entity: Entity) -> Option<D::Item<'w>> {
        self.into_item(entity)
    }

    fn single(self) -> Result<D::Item<'w>, SingleError> {
        self.into_single()
    }

    #[cfg(feature = "parallel")]
    fn par_for_each(self, f: impl Fn(D::Item<'w>) + Sync)
    where
        QueryIter<'w, D, F>: Send,
    {
        self.into_par_for_each(f);
    }

    #[cfg(feature = "parallel")]
    fn par_fold<B: Send>(
        self,
        init: impl Fn() -> B + Sync,
        fold: impl Fn(B, D::Item<'w>) -> B + Sync,
        merge: impl FnMut(B, B) -> B,
    ) -> B
    where
        QueryIter<'w, D, F>: Send,
    {
        self.into_par_fold(init, fold, merge)
    }

    #[cfg(feature = "parallel")]
    fn par_filter_map<B: Send>(self, f: impl Fn(D::Item<'w>) -> Option<B> + Sync) -> Vec<B>
    where
        QueryIter<'w, D, F>: Send,
    {
        self.into_par_filter_map(f)
    }
}
