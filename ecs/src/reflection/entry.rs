//! An entry that has been found by its name, and the changes that need no knowledge of its type.

use super::ByNameError;
use crate::entity::{Entity, Slot};
use crate::format::codec::{Kind, find_entry, nearest_name};
use crate::raw::{EntryInfo, List, ValueRef, WorldState, state_mut};
use crate::schema::Role;
use crate::world::Movable;
use core::fmt;
use core::marker::PhantomData;

/// A component, a resource or an event of the world `W`, transient or not.
///
/// A method that takes an `Option<Entity>` is for a component of that entity or, with `None`, for a resource.
pub struct Entry<W> {
    pub(crate) number: usize,
    world: PhantomData<fn(W)>,
}

impl<W: Movable> Entry<W> {
    /// The component that has this name or alias.
    ///
    /// # Errors
    /// If there is none. The error offers the nearest name.
    pub fn component(name: &str) -> Result<Self, ByNameError> {
        Self::find(Kind::Component, name)
    }

    /// The resource that has this name or alias.
    ///
    /// # Errors
    /// If there is none.
    pub fn resource(name: &str) -> Result<Self, ByNameError> {
        Self::find(Kind::Resource, name)
    }

    /// Its name, as snapshots have it.
    #[must_use]
    pub fn name(self) -> &'static str {
        self.info().name
    }

    /// [Removes](crate::World::remove) the component, and returns whether the entity had it.
    ///
    /// # Errors
    /// If the entity is dead, or this is no component.
    pub fn remove(self, world: &mut W, entity: Entity) -> Result<bool, ByNameError> {
        let state = state_mut(world);
        self.place(state, Some(entity))?;
        Ok(state.run_then_flush(|state| state.remove_column_now(entity, self.number)))
    }

    pub(super) fn nth(number: usize) -> Self {
        Self { number, world: PhantomData }
    }

    pub(super) fn find(kind: Kind, name: &str) -> Result<Self, ByNameError> {
        let unknown =
            || ByNameError::Unknown { name: name.into(), nearest: nearest_name::<W>(kind, name) };
        find_entry::<W>(kind, name).map(Self::nth).ok_or_else(unknown)
    }

    pub(crate) fn info(self) -> &'static EntryInfo<W> {
        &W::ENTRIES[self.number]
    }

    pub(crate) fn is_state(self) -> bool {
        matches!(self.info().role, Role::State)
    }

    pub(super) fn unsupported(self, why: &'static str) -> ByNameError {
        ByNameError::Unsupported { name: self.name(), why }
    }

    /// The slot of the entity if this is a component, and `None` if it is a resource.
    pub(super) fn place(
        self,
        state: &WorldState<W>,
        entity: Option<Entity>,
    ) -> Result<Option<Slot>, ByNameError> {
        match (Kind::of(self.info()), entity) {
            (Kind::Component, Some(entity)) => Ok(Some(state.entities.slot(entity)?)),
            (Kind::Resource, None) => Ok(None),
            (_, Some(_)) => Err(self.unsupported("is not a component")),
            (_, None) => Err(self.unsupported("is not a resource")),
        }
    }

    /// The same for a value that is to be written.
    pub(crate) fn place_to_write(
        self,
        state: &WorldState<W>,
        entity: Option<Entity>,
    ) -> Result<Option<Slot>, ByNameError> {
        if self.info().behaviour.is_link() {
            return Err(ByNameError::Links(self.name()));
        }
        self.place(state, entity)
    }

    /// The value that the world has.
    pub(crate) fn value(
        self,
        state: &WorldState<W>,
        entity: Option<Entity>,
    ) -> Result<ValueRef<'_, W>, ByNameError> {
        match self.place(state, entity)?.zip(entity) {
            Some((slot, entity)) => state
                .store
                .value(self.number, slot)
                .ok_or(ByNameError::Absent { entity, name: self.name() }),
            None => Ok(state.store.resource_value(self.number)),
        }
    }
}

impl<W: Movable> WorldState<W> {
    /// Stores the one value of a list at a [place](Entry::place).
    pub(crate) fn store_at(&mut self, place: Option<Slot>, mut value: List<W>) {
        match place {
            Some(slot) => self.insert_listed(slot, value),
            None => self.assign_resource(&mut value, &mut |id| id, false),
        }
    }
}

impl<W> Clone for Entry<W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for Entry<W> {}

impl<W> PartialEq for Entry<W> {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl<W> Eq for Entry<W> {}

impl<W: Movable> fmt::Debug for Entry<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Entry").field(&self.name()).finish()
    }
}
