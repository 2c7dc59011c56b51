use crate::entity::{Entity, NoSuchEntity, Slot};
use crate::query::{Query, QueryIter};
use crate::raw::ColumnMut;
use crate::schema::{Component, ComponentMut, Mutable, Sparse};
use core::cmp::Ordering;
use core::fmt;

/// A system's sole access to the column of `T`, in which it can insert and remove at once, while
/// it iterates over other components.
///
/// Like a query it passes over disabled entities, except in the methods that are given an id. If `T`
/// is in an exclusive set, an insert removes the member that the entity had, and no other parameter
/// may use any member.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)] struct Burning;
/// #[derive(Component)] struct Frozen;
/// world! { struct Game { components { Burning, Frozen } } }
///
/// fn thaw(warm: Query<Entity, With<Burning>>, mut frozen: Edit<Frozen>) {
///     for entity in &warm {
///         frozen.remove(entity);
///     }
/// }
///
/// let mut world = Game::new();
/// let e = world.spawn((Burning, Frozen));
/// world.run(thaw);
/// assert!(!world.has::<Frozen>(e));
/// ```
pub struct Edit<'w, T: Component> {
    pub(crate) column: ColumnMut<'w, T>,
}

impl<T: Component> Edit<'_, T> {
    /// The entity's component.
    #[inline]
    #[must_use]
    pub fn get(&self, entity: Entity) -> Option<&T> {
        self.column.shared().get(entity)
    }

    /// The entity's component, mutably.
    #[inline]
    #[must_use]
    pub fn get_mut(&mut self, entity: Entity) -> Option<ComponentMut<'_, T>>
    where
        T: Mutable,
    {
        self.column.reborrow().into_mut(entity)
    }

    /// The entity's component, which `make` gives if it has none.
    ///
    /// # Errors
    /// If the entity is not alive.
    #[inline]
    pub fn get_or_insert_with(
        &mut self,
        entity: Entity,
        make: impl FnOnce() -> T,
    ) -> Result<ComponentMut<'_, T>, NoSuchEntity>
    where
        T: Mutable,
    {
        if !self.contains(entity) {
            self.column.insert(self.column.entities().slot(entity)?, make());
        }
        self.get_mut(entity).ok_or(NoSuchEntity(entity))
    }

    /// Whether the entity has the component.
    #[inline]
    #[must_use]
    pub fn contains(&self, entity: Entity) -> bool {
        self.get(entity).is_some()
    }

    /// Gives the entity the component, replacing any that it has.
    ///
    /// # Errors
    /// If the entity is not alive, as one from `Commands::spawn` is not until the system returns.
    #[inline]
    pub fn insert(&mut self, entity: Entity, value: T) -> Result<(), NoSuchEntity> {
        self.column.insert(self.column.entities().slot(entity)?, value);
        Ok(())
    }

    /// Takes the component from the entity.
    #[inline]
    pub fn remove(&mut self, entity: Entity) -> Option<T> {
        self.column.remove(self.column.entities().find(entity)?)
    }

    /// How many entities have the component.
    #[must_use]
    pub fn len(&self) -> usize {
        self.iter().count()
    }

    /// Whether no entity has the component.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// Iterates over the entities that have the component.
    #[inline]
    pub fn iter(&self) -> QueryIter<'_, (Entity, &'static T)> {
        Query::of_column(self.column.shared()).skipping_disabled().into_iter()
    }

    /// Iterates over the entities that have the component, mutably.
    #[inline]
    pub fn iter_mut(&mut self) -> QueryIter<'_, (Entity, &'static mut T)>
    where
        T: Mutable,
    {
        Query::of_column_mut(self.column.reborrow()).skipping_disabled().into_iter()
    }

    /// Removes the components for which `keep` returns `false`. It may change those that it sees.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(Entity, ComponentMut<'_, T>) -> bool)
    where
        T: Mutable,
    {
        let mut from = Slot::nth(0);
        while let Some((slot, entity)) = self.next_from(&mut from) {
            if self.column.reborrow().into_at(slot).is_some_and(|value| !keep(entity, value)) {
                self.column.remove(slot);
            }
        }
    }

    /// Removes every component and gives it with its entity. Dropping the iterator removes those
    /// that it has not reached.
    #[inline]
    pub fn drain(&mut self) -> impl Iterator<Item = (Entity, T)> {
        Drain { edit: self.reborrow(), from: Slot::nth(0) }
    }

    /// Removes every component.
    pub fn clear(&mut self) {
        drop(self.drain());
    }

    /// As [`World::sort_by`](crate::World::sort_by).
    pub fn sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering)
    where
        T: Sparse,
    {
        self.column.sort_by(compare);
    }

    pub(super) fn reborrow(&mut self) -> Edit<'_, T> {
        Edit { column: self.column.reborrow() }
    }

    /// The first entity with the component from slot `from` on, which is moved past it.
    #[inline]
    fn next_from(&self, from: &mut Slot) -> Option<(Slot, Entity)> {
        loop {
            let slot = self.column.shared().directory().next_from(*from)?;
            *from = Slot::nth(slot.number() + 1);
            if !self.column.entities().is_disabled(slot) {
                return Some((slot, self.column.entities().id(slot)));
            }
        }
    }
}

impl<T: Component> fmt::Debug for Edit<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Edit").field("len", &self.len()).finish()
    }
}

struct Drain<'a, T: Component> {
    edit: Edit<'a, T>,
    from: Slot,
}

impl<T: Component> Iterator for Drain<'_, T> {
    type Item = (Entity, T);

    #[inline]
    fn next(&mut self) -> Option<(Entity, T)> {
        let (slot, entity) = self.edit.next_from(&mut self.from)?;
        Some((entity, self.edit.column.remove(slot)?))
    }
}

impl<T: Component> Drop for Drain<'_, T> {
    fn drop(&mut self) {
        self.for_each(drop);
    }
}
