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
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
/// # world! { struct Game { components { Health } } }
/// # let mut world = Game::new();
/// fn weakest(world: &Game) -> Option<&Health> {
///     world.query::<&Health>().iter().min_by_key(|health| health.0)
/// }
///
/// world.spawn_batch([7, 5].map(Health));
/// assert_eq!(weakest(&world), Some(&Health(5)));
/// ```
#[cfg_attr(doc, ecs_macros::shown_as(pub trait ReadOnlyQuery<'w>: Copy))]
pub trait ReadOnlyQuery<'w>: Copy + Sealed {
    /// The query's terms.
    type Data: ReadOnly;
    /// The query's filter.
    type Filter: QueryFilter;

    /// As [`Query::iter`].
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// world.spawn_batch([5, 7].map(Health));
    /// let all = world.query::<&Health>().iter();
    /// assert_eq!(all.map(|health| health.0).sum::<u32>(), 12);
    /// ```
    fn iter(self) -> QueryIter<'w, Self::Data, Self::Filter>;

    /// As [`Query::get`].
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Armour(u32);
    /// # world! { struct Game { components { Health, Armour } } }
    /// # let mut world = Game::new();
    /// let orc = world.spawn((Health(10), Armour(2)));
    /// let (health, armour) = world.query::<(&Health, &Armour)>().get(orc).unwrap();
    /// assert_eq!((health.0, armour.0), (10, 2));
    /// ```
    #[must_use]
    fn get(self, entity: Entity) -> Option<<Self::Data as QueryData>::Item<'w>>;

    /// As [`Query::single`].
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Player;
    /// # world! { struct Game { components { Health, Player } } }
    /// # let mut world = Game::new();
    /// world.spawn((Health(10), Player));
    /// let health = world.query_filtered::<&Health, With<Player>>().single()?;
    /// assert_eq!(health.0, 10);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no match, or more than one.
    fn single(self) -> Result<<Self::Data as QueryData>::Item<'w>, SingleError>;

    /// As [`Query::for_each`].
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// world.spawn_batch([5, 7].map(Health));
    /// let (query, mut total) = (world.query::<&Health>(), 0);
    /// query.for_each(|health| total += health.0);
    /// assert_eq!(total, 12);
    /// ```
    #[inline]
    fn for_each(self, f: impl FnMut(<Self::Data as QueryData>::Item<'w>)) {
        self.iter().for_each(f);
    }

    /// As [`Query::par_for_each`].
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// use std::sync::atomic::{AtomicU32, Ordering};
    ///
    /// world.spawn_batch((0..1000).map(Health));
    /// let most = AtomicU32::new(0);
    /// let query = world.query::<&Health>();
    /// query.par_for_each(|health| _ = most.fetch_max(health.0, Ordering::Relaxed));
    /// assert_eq!(most.into_inner(), 999);
    /// ```
    #[cfg(feature = "parallel")]
    fn par_for_each(self, f: impl Fn(<Self::Data as QueryData>::Item<'w>) + Sync)
    where
        QueryIter<'w, Self::Data, Self::Filter>: Send;

    /// As [`Query::par_fold`].
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// world.spawn_batch((0..1000).map(Health));
    /// let query = world.query::<&Health>();
    /// assert_eq!(query.par_fold(|| 0, |most, health| health.0.max(most), u32::max), 999);
    /// ```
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
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// let ids: Vec<Entity> = world.spawn_batch((0..1000).map(Health)).collect();
    /// let query = world.query::<(Entity, &Health)>();
    /// assert_eq!(query.par_filter_map(|(e, health)| (health.0 == 0).then_some(e)), [ids[0]]);
    /// ```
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
