use super::{LookupError, Others, QueryData, QueryFilter, QueryIter, ReadOnly, SingleError};
use crate::entity::{Entity, Slot};
use crate::raw::{ColumnMut, ColumnRef, Matches};
use crate::schema::{Component, Mutable};
use core::fmt;

/// The item of a query that is viewed read-only.
pub(super) type ReadItem<'w, D> = <<D as QueryData>::ReadOnly as QueryData>::Item<'w>;

/// The entities that match the terms `D` and the filter `F`, with access to their components.
///
/// It comes from [`World::query`](crate::World::query) and its kin, or is a system's parameter. See
/// [`QueryData`] for the terms and [`QueryFilter`] for the filters. Every serial way of iterating has
/// the same order, which is the same on every run and otherwise unspecified.
///
/// A query that borrows nothing mutably is `Copy`, and has the methods of
/// [`ReadOnlyQuery`](crate::ReadOnlyQuery) too.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)] struct Position(f32);
/// #[derive(Component)] struct Target(Entity);
/// world! { struct Game { components { Position, Target } } }
///
/// fn chase(
///     mut hunters: Query<(&mut Position, &Target)>,
///     prey: Query<&Position, Without<Target>>,
/// ) {
///     hunters.for_each(|(position, target)| {
///         if let Some(prey) = prey.get(target.0) {
///             position.0 += (prey.0 - position.0) / 2.0;
///         }
///     });
/// }
///
/// let mut world = Game::new();
/// let prey = world.spawn(Position(8.0));
/// let hunter = world.spawn((Position(0.0), Target(prey)));
/// world.run(chase);
/// assert_eq!(world.get::<Position>(hunter).unwrap().0, 4.0);
/// ```
pub struct Query<'w, D: QueryData, F: QueryFilter = ()> {
    #[cfg(not(doc))]
    pub(crate) matches: Matches<'w, D::Terms, F::Terms>,
    /// Rustdoc works out `Send` and `Sync` from the fields. This says the same in public names.
    #[cfg(doc)]
    stand_in: core::marker::PhantomData<(D::Item<'w>, fn() -> F)>,
}

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// Borrows this query again, to hand to a helper.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// fn heal(mut query: Query<&mut Health>) { query.for_each(|health| health.0 += 1) }
    ///
    /// let orc = world.spawn(Health(5));
    /// let mut query = world.query_mut::<&mut Health>();
    /// heal(query.reborrow());
    /// heal(query.reborrow());
    /// assert_eq!(query.get(orc), Some(&Health(7)));
    /// ```
    #[inline]
    pub fn reborrow(&mut self) -> Query<'_, D, F> {
        Query { matches: self.matches.reborrow() }
    }

    /// This query with each `&mut T` turned into `&T`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// fn total(query: Query<&Health>) -> u32 { query.iter().map(|health| health.0).sum() }
    ///
    /// world.spawn_batch([5, 7].map(Health));
    /// let query = world.query_mut::<&mut Health>();
    /// assert_eq!(total(query.as_read_only()), 12);
    /// ```
    #[inline]
    pub fn as_read_only(&self) -> Query<'_, D::ReadOnly, F> {
        Query { matches: self.matches.read_only() }
    }

    /// Iterates over the matches, read-only.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// world.spawn_batch([5, 7].map(Health));
    /// let query = world.query_mut::<&mut Health>();
    /// assert_eq!(query.iter().map(|health| health.0).max(), Some(7));
    /// ```
    #[inline]
    pub fn iter(&self) -> QueryIter<'_, D::ReadOnly, F> {
        self.as_read_only().into_iter()
    }

    /// Iterates over the matches.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// let orc = world.spawn(Health(50));
    /// let mut query = world.query_mut::<&mut Health>();
    /// for health in query.iter_mut().filter(|health| health.0 > 10) {
    ///     health.0 = 10;
    /// }
    /// assert_eq!(query.get(orc), Some(&Health(10)));
    /// ```
    #[inline]
    pub fn iter_mut(&mut self) -> QueryIter<'_, D, F> {
        self.reborrow().into_iter()
    }

    /// Calls `f` for each match, in a loop that the compiler can vectorise.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Position(f32);
    /// # #[derive(Component)] struct Velocity(f32);
    /// # world! { struct Game { components { Position, Velocity } } }
    /// # let mut world = Game::new();
    /// let ship = world.spawn((Position(1.0), Velocity(2.0)));
    /// let mut movers = world.query_mut::<(&mut Position, &Velocity)>();
    /// movers.for_each(|(position, velocity)| position.0 += velocity.0);
    /// assert_eq!(world.get(ship), Some(&Position(3.0)));
    /// ```
    #[inline]
    pub fn for_each<'a>(&'a mut self, f: impl FnMut(D::Item<'a>)) {
        self.iter_mut().for_each(f);
    }

    /// Calls `f` once for each two different matches.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// world.spawn_batch([5, 5, 5].map(Health));
    /// world.query_mut::<&mut Health>().for_each_pair(|a, b| {
    ///     a.0 -= 1;
    ///     b.0 -= 1;
    /// });
    /// assert!(world.query::<&Health>().iter().all(|health| health.0 == 3));
    /// ```
    pub fn for_each_pair(&mut self, mut f: impl FnMut(D::Item<'_>, D::Item<'_>)) {
        self.matches.for_each_pair(|a, b| f(D::shape(a), D::shape(b)));
    }

    /// The number of matches. It counts bits, and reads no component.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Flying;
    /// # world! { struct Game { components { Health, Flying } } }
    /// # let mut world = Game::new();
    /// world.spawn((Health(2), Flying));
    /// world.spawn(Health(10));
    /// assert_eq!(world.query::<&Health>().count(), 2);
    /// assert_eq!(world.query::<(&Health, &Flying)>().count(), 1);
    /// ```
    #[inline]
    #[must_use]
    pub fn count(&self) -> usize {
        self.matches.count()
    }

    /// Whether there is no match.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Player;
    /// # world! { struct Game { components { Health, Player } } }
    /// # let mut world = Game::new();
    /// world.spawn(Health(10));
    /// assert!(world.query_filtered::<&Health, With<Player>>().is_empty());
    /// ```
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.matches.slots().next().is_none()
    }

    /// Whether the entity is alive and matches.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Flying;
    /// # world! { struct Game { components { Flying } } }
    /// # let mut world = Game::new();
    /// let (bat, orc) = (world.spawn(Flying), world.spawn(()));
    /// let fliers = world.query::<&Flying>();
    /// assert!(fliers.contains(bat) && !fliers.contains(orc));
    /// ```
    #[inline]
    #[must_use]
    pub fn contains(&self, entity: Entity) -> bool {
        self.slot(entity).is_some_and(|slot| self.matches.contains(slot))
    }

    /// The entity's item, read-only, or `None` if it is dead or does not match.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// let (orc, rock) = (world.spawn(Health(10)), world.spawn(()));
    /// let query = world.query_mut::<&mut Health>();
    /// assert_eq!((query.get(orc), query.get(rock)), (Some(&Health(10)), None));
    /// ```
    #[inline]
    #[must_use]
    pub fn get(&self, entity: Entity) -> Option<ReadItem<'_, D>> {
        self.as_read_only().into_item(entity)
    }

    /// The entity's item, or `None` if it is dead or does not match.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # #[derive(Component)] struct Armour(u32);
    /// # world! { struct Game { components { Health, Armour } } }
    /// # let mut world = Game::new();
    /// let orc = world.spawn((Health(10), Armour(2)));
    /// let mut query = world.query_mut::<(&mut Health, &Armour)>();
    /// if let Some((health, armour)) = query.get_mut(orc) {
    ///     health.0 -= 5 - armour.0;
    /// }
    /// assert_eq!(world.get(orc), Some(&Health(7)));
    /// ```
    #[inline]
    #[must_use]
    pub fn get_mut(&mut self, entity: Entity) -> Option<D::Item<'_>> {
        self.reborrow().into_item(entity)
    }

    /// As [`get_mut`](Self::get_mut), but uses the query up, so that the item can outlive it.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # #[derive(Component)] struct Armour(u32);
    /// # world! { struct Game { components { Health, Armour } } }
    /// # let mut world = Game::new();
    /// let orc = world.spawn((Health(10), Armour(2)));
    /// let (health, armour) = world.query_mut::<(&mut Health, &Armour)>().into_item(orc).unwrap();
    /// health.0 += armour.0;
    /// assert_eq!(world.get(orc), Some(&Health(12)));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn into_item(self, entity: Entity) -> Option<D::Item<'w>> {
        let slot = self.slot(entity)?;
        Some(D::shape(self.matches.into_item(slot)?))
    }

    /// The items of several entities at once.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// let [vampire, victim] = [1, 9].map(|health| world.spawn(Health(health)));
    /// let mut query = world.query_mut::<&mut Health>();
    /// let [a, b] = query.get_disjoint_mut([vampire, victim])?;
    /// std::mem::swap(a, b);
    /// assert_eq!(query.get(vampire), Some(&Health(9)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If an id is dead, does not match, or is given twice.
    pub fn get_disjoint_mut<const N: usize>(
        &mut self,
        entities: [Entity; N],
    ) -> Result<[D::Item<'_>; N], LookupError> {
        let mut slots = [Slot::nth(0); N];
        for (i, &entity) in entities.iter().enumerate() {
            slots[i] = self.matches.entities().slot(entity)?;
            if !self.matches.contains(slots[i]) {
                return Err(LookupError::NoMatch(entity));
            }
            if entities[..i].contains(&entity) {
                return Err(LookupError::Repeated(entity));
            }
        }
        let items = self.matches.reborrow().into_disjoint(slots);
        Ok(items.expect("different entities have different slots").map(D::shape))
    }

    /// The entity's item, together with a read-only query over all the other matches.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Position(f32);
    /// # world! { struct Game { components { Position } } }
    /// # let mut world = Game::new();
    /// let [leader, ..] = [0.0, 2.0, 4.0].map(|x| world.spawn(Position(x)));
    /// let mut flock = world.query_mut::<&mut Position>();
    /// let (position, others) = flock.get_mut_and_others(leader).unwrap();
    /// position.0 = others.iter().map(|other| other.0).sum::<f32>() / others.count() as f32;
    /// assert_eq!(world.get(leader), Some(&Position(3.0)));
    /// ```
    #[must_use]
    pub fn get_mut_and_others(
        &mut self,
        entity: Entity,
    ) -> Option<(D::Item<'_>, Query<'_, D::ReadOnly, Others<F>>)> {
        let slot = self.slot(entity)?;
        let (item, matches) = self.matches.reborrow().into_item_and_others(slot)?;
        Some((D::shape(item), Query { matches }))
    }

    /// The only match, read-only.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Player;
    /// # world! { struct Game { components { Health, Player } } }
    /// # let mut world = Game::new();
    /// world.spawn((Health(10), Player));
    /// world.spawn(Health(5));
    /// let players = world.query_filtered_mut::<&mut Health, With<Player>>();
    /// assert_eq!(players.single()?.0, 10);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is none, or more than one.
    pub fn single(&self) -> Result<ReadItem<'_, D>, SingleError> {
        self.as_read_only().into_single()
    }

    /// The only match.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # #[derive(Component)] struct Player;
    /// # world! { struct Game { components { Health, Player } } }
    /// # let mut world = Game::new();
    /// let hero = world.spawn((Health(10), Player));
    /// let mut players = world.query_filtered_mut::<&mut Health, With<Player>>();
    /// players.single_mut()?.0 += 5;
    /// assert_eq!(world.get(hero), Some(&Health(15)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is none, or more than one.
    pub fn single_mut(&mut self) -> Result<D::Item<'_>, SingleError> {
        self.reborrow().into_single()
    }

    /// As [`single_mut`](Self::single_mut), but uses the query up, so that the item can outlive it.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # #[derive(Component)] struct Player;
    /// # world! { struct Game { components { Health, Player } } }
    /// # let mut world = Game::new();
    /// let hero = world.spawn((Health(10), Player));
    /// let health = world.query_filtered_mut::<&mut Health, With<Player>>().into_single()?;
    /// health.0 += 5;
    /// assert_eq!(world.get(hero), Some(&Health(15)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no match, or more than one.
    pub fn into_single(self) -> Result<D::Item<'w>, SingleError> {
        let (entities, mut slots) = (self.matches.entities(), self.matches.slots());
        let (first, second) = (slots.next().ok_or(SingleError::None)?, slots.next());
        drop(slots);
        match second {
            Some(second) => Err(SingleError::Several(entities.id(first), entities.id(second))),
            None => self.matches.into_item(first).map(D::shape).ok_or(SingleError::None),
        }
    }

    pub(crate) fn skipping_disabled(self) -> Self {
        Self { matches: self.matches.skipping_disabled() }
    }

    /// The slot that has this id. If that is a free one, the query does not match it.
    #[inline(always)]
    fn slot(&self, entity: Entity) -> Option<Slot> {
        self.matches.entities().find(entity)
    }
}

impl<'w, T: Component> Query<'w, (Entity, &'static T)> {
    pub(crate) fn of_column(column: ColumnRef<'w, T>) -> Self {
        Self { matches: Matches::of_column(column) }
    }
}

impl<'w, T: Mutable> Query<'w, (Entity, &'static mut T)> {
    pub(crate) fn of_column_mut(column: ColumnMut<'w, T>) -> Self {
        Self { matches: Matches::of_column_mut(column) }
    }
}

impl<'w, D: QueryData, F: QueryFilter> IntoIterator for Query<'w, D, F> {
    type Item = D::Item<'w>;
    type IntoIter = QueryIter<'w, D, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        QueryIter { items: self.matches.into_items() }
    }
}

impl<'a, D: QueryData, F: QueryFilter> IntoIterator for &'a Query<'_, D, F> {
    type Item = ReadItem<'a, D>;
    type IntoIter = QueryIter<'a, D::ReadOnly, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, D: QueryData, F: QueryFilter> IntoIterator for &'a mut Query<'_, D, F> {
    type Item = D::Item<'a>;
    type IntoIter = QueryIter<'a, D, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<D: ReadOnly, F: QueryFilter> Clone for Query<'_, D, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D: ReadOnly, F: QueryFilter> Copy for Query<'_, D, F> {}

impl<D: QueryData, F: QueryFilter> fmt::Debug for Query<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").field("count", &self.count()).finish()
    }
}
