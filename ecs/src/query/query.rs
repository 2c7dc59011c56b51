#![allow(unsafe_code)]

use super::fetch::{Id, Read, Write};
use super::iter::item_at;
use super::select::{ColumnRef, Except, Ref};
use super::selection::Selection;
use super::{
    Fetch, LookupError, Others, QueryData, QueryFilter, QueryIter, ReadOnly, SingleError, Source,
    Terms,
};
use crate::entity::{Entity, Slots};
use crate::storage::{Column, Component, Mutable};
use crate::world::Schema;
use core::fmt;
use core::marker::PhantomData;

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
/// fn chase(mut hunters: Query<(&mut Position, &Target)>, prey: Query<&Position, Without<Target>>) {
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
    /// The items of all matching slots are this query's to give, for `'w`.
    pub(super) selection: Selection<D::Terms, F::Terms>,
    world: PhantomData<&'w ()>,
}

// SAFETY: it stands for its items and nothing more. A filter reads only masks and ticks.
unsafe impl<'w, D: QueryData, F: QueryFilter> Send for Query<'w, D, F> where
    <D::Terms as Fetch>::Item<'w>: Send
{
}

// SAFETY: through `&self` it gives only shared references, which are `Send` if the items are `Sync`.
unsafe impl<'w, D: QueryData, F: QueryFilter> Sync for Query<'w, D, F> where
    <D::Terms as Fetch>::Item<'w>: Sync
{
}

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// Each caller passes on a right that it has to the selection's items, for `'w`.
    #[inline(always)]
    fn new(selection: Selection<D::Terms, F::Terms>) -> Self {
        Self { selection, world: PhantomData }
    }

    /// # Safety
    /// The terms do not conflict with each other, nor for `'w` with any other borrow from the
    /// world. If they write, the world is borrowed mutably.
    #[inline(always)]
    pub(crate) unsafe fn bind<W: Schema>(source: &Source<'w, W>) -> Self
    where
        D::Terms: Terms<W>,
        F::Terms: Terms<W>,
    {
        // SAFETY: the query holds `'w`, and the caller rules out conflicts.
        Self::new(unsafe {
            let slots = Ref::new(source.state.slots());
            Selection { slots, data: Terms::bind(source), filter: Terms::bind(source) }
        })
    }

    /// Borrows this query again, to hand to a helper.
    #[inline]
    pub fn reborrow(&mut self) -> Query<'_, D, F> {
        Query::new(self.selection)
    }

    /// This query with each `&mut T` turned into `&T`.
    #[inline]
    pub fn as_read_only(&self) -> Query<'_, D::ReadOnly, F> {
        Query::new(self.selection.read_only())
    }

    /// Iterates over the matches, read-only.
    #[inline]
    pub fn iter(&self) -> QueryIter<'_, D::ReadOnly, F> {
        self.as_read_only().into_iter()
    }

    /// Iterates over the matches.
    #[inline]
    pub fn iter_mut(&mut self) -> QueryIter<'_, D, F> {
        self.reborrow().into_iter()
    }

    /// Calls `f` for each match, in a loop that the compiler can vectorise.
    #[inline]
    pub fn for_each<'a>(&'a mut self, f: impl FnMut(D::Item<'a>)) {
        self.iter_mut().for_each(f);
    }

    /// Calls `f` once for each two different matches.
    pub fn for_each_pair(&mut self, mut f: impl FnMut(D::Item<'_>, D::Item<'_>)) {
        let (terms, slots) = (self.selection.data, self.selection.start().collect(&self.selection));
        for (i, &first) in slots.iter().enumerate() {
            for &second in &slots[i + 1..] {
                // SAFETY: the slots match and differ, and `f` cannot keep an item.
                unsafe { f(item_at::<D>(&terms, first), item_at::<D>(&terms, second)) };
            }
        }
    }

    /// The number of matches. It counts bits, and reads no component.
    #[inline]
    #[must_use]
    pub fn count(&self) -> usize {
        self.selection.start().count(&self.selection)
    }

    /// Whether there is no match.
    #[inline]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        !self.selection.start().advance(&self.selection)
    }

    /// Whether the entity is alive and matches.
    #[inline]
    #[must_use]
    pub fn contains(&self, entity: Entity) -> bool {
        self.selection.contains(entity)
    }

    /// The entity's item, read-only, or `None` if it is dead or does not match.
    #[inline]
    #[must_use]
    pub fn get(&self, entity: Entity) -> Option<ReadItem<'_, D>> {
        self.as_read_only().into_item(entity)
    }

    /// The entity's item, or `None` if it is dead or does not match.
    #[inline]
    #[must_use]
    pub fn get_mut(&mut self, entity: Entity) -> Option<D::Item<'_>> {
        self.reborrow().into_item(entity)
    }

    /// As [`get_mut`](Self::get_mut), but uses the query up, so that the item can outlive it.
    #[inline(always)]
    #[must_use]
    pub fn into_item(self, entity: Entity) -> Option<D::Item<'w>> {
        if !self.selection.contains(entity) {
            return None;
        }
        // SAFETY: the slot matches, and the query is consumed.
        Some(unsafe { item_at::<D>(&self.selection.data, entity.slot()) })
    }

    /// The items of several entities at once.
    ///
    /// # Errors
    /// If an id is dead, does not match, or is given twice.
    pub fn get_disjoint_mut<const N: usize>(
        &mut self,
        entities: [Entity; N],
    ) -> Result<[D::Item<'_>; N], LookupError> {
        for (i, &entity) in entities.iter().enumerate() {
            if !self.contains(entity) {
                let alive = self.selection.slots.contains(entity);
                let error = if alive { LookupError::NoMatch } else { LookupError::NoSuchEntity };
                return Err(error(entity));
            }
            if entities[..i].contains(&entity) {
                return Err(LookupError::Repeated(entity));
            }
        }
        // SAFETY: each matches, and living entities that differ have different slots.
        Ok(entities.map(|entity| unsafe { item_at::<D>(&self.selection.data, entity.slot()) }))
    }

    /// The entity's item, together with a read-only query over all the other matches.
    #[must_use]
    pub fn get_mut_and_others(
        &mut self,
        entity: Entity,
    ) -> Option<(D::Item<'_>, Query<'_, D::ReadOnly, Others<F>>)> {
        let Selection { slots, data, filter } = self.selection.read_only();
        // The filter keeps this query from the one slot whose item is given out.
        let others = Query::new(Selection { slots, data, filter: (filter, Except(entity.slot())) });
        Some((self.get_mut(entity)?, others))
    }

    /// The only match, read-only.
    ///
    /// # Errors
    /// If there is none, or more than one.
    pub fn single(&self) -> Result<ReadItem<'_, D>, SingleError> {
        self.as_read_only().into_single()
    }

    /// The only match.
    ///
    /// # Errors
    /// If there is none, or more than one.
    pub fn single_mut(&mut self) -> Result<D::Item<'_>, SingleError> {
        self.reborrow().into_single()
    }

    /// As [`single_mut`](Self::single_mut), but uses the query up, so that the item can outlive it.
    ///
    /// # Errors
    /// If there is no match, or more than one.
    pub fn into_single(self) -> Result<D::Item<'w>, SingleError> {
        let (selection, mut cursor) = (self.selection, self.selection.start());
        let mut next = || cursor.next_slot(&selection).map(|slot| selection.slots.id(slot));
        match (next(), next()) {
            (Some(first), Some(second)) => Err(SingleError::Several(first, second)),
            (only, _) => only.and_then(|entity| self.into_item(entity)).ok_or(SingleError::None),
        }
    }
}

impl<'w, T: Component> Query<'w, (Entity, &'static T)> {
    /// The query over all of one column. No other query may be writing to the column, which holds
    /// wherever safe code has a reference to it.
    pub(crate) fn of_column(slots: &'w Slots, column: &'w Column<T>) -> Self {
        // SAFETY: the query holds `'w`.
        let (slots, column) = unsafe { (Ref::new(slots), ColumnRef::new(column)) };
        Self::new(Selection { slots, data: (Id(slots), Read(column)), filter: () })
    }
}

impl<'w, T: Component> Query<'w, &'static T> {
    /// The whole of the column that this query reads.
    pub(crate) fn into_column(self) -> (&'w Slots, &'w Column<T>) {
        let (slots, column): (*const _, *const _) =
            (&*self.selection.slots, &*self.selection.data.0.column);
        // SAFETY: both are borrowed for `'w`. A writer that is kept apart from a query without a
        // filter matches only entities without a `T`, so it writes nothing.
        unsafe { (&*slots, &*column) }
    }
}

impl<'w, T: Mutable> Query<'w, (Entity, &'static mut T)> {
    pub(crate) fn of_column_mut(slots: &'w Slots, column: &'w mut Column<T>, now: u64) -> Self {
        // SAFETY: the query holds `'w`, for which the column is its own.
        let (slots, column) = unsafe { (Ref::new(slots), ColumnRef::new(column)) };
        Self::new(Selection { slots, data: (Id(slots), Write { of: column, now }), filter: () })
    }
}

impl<'w, D: QueryData, F: QueryFilter> IntoIterator for Query<'w, D, F> {
    type Item = D::Item<'w>;
    type IntoIter = QueryIter<'w, D, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        // SAFETY: the query is consumed.
        unsafe { QueryIter::new(self.selection, self.selection.start()) }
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
