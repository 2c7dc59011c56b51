//! Reading and changing entries by their names, for inspectors and consoles.

use super::World;
use super::state_value::{AtRest, FirstItem};
use crate::entity::Entity;
use crate::format::codec::{Persistent, ReadStrictly, ReadValue, WriteValue};
use crate::raw::{List, Schema, WorldState, state, state_mut};
use crate::reflection::{ByNameError, Entry};
use alloc::string::ToString;
use core::fmt;
use serde::de::DeserializeSeed;
use serde::de::value::SeqAccessDeserializer;
use serde::{Deserializer, Serialize, Serializer};

/// The methods with which a world that has `#[world(serde)]` is read and changed by the names of its
/// entries, or their aliases, through any serde format. They need the feature `serde`.
///
/// [`EntityRef::components`](crate::EntityRef::components) lists the names of an entity's
/// components, and [`World::entries`] all that the world has. The feature `reflect` reaches transient
/// entries too, and single fields.
///
/// ```
/// use ecs::prelude::*;
/// use serde::{Deserialize, Serialize};
/// use serde_json::{json, to_value};
///
/// #[derive(Component, Serialize, Deserialize)] struct Health(u32);
/// #[derive(Default, Serialize, Deserialize)] struct Gravity(f32);
///
/// world! {
///     #[world(serde)]
///     struct Game { components { Health } resources { Gravity } }
/// }
///
/// let mut world = Game::new();
/// let hero = world.spawn(());
/// world.insert_by_name(hero, "Health", json!(30))?;
/// assert_eq!(to_value(world.get_by_name(hero, "Health")?)?, json!(30));
/// world.set_resource_by_name("Gravity", json!(0.5))?;
/// assert_eq!(to_value(world.resource_by_name("Gravity")?)?, json!(0.5));
///
/// let error = world.remove_by_name(hero, "helth").unwrap_err();
/// assert_eq!(error.to_string(), "no entry of that kind is called `helth`; the nearest is `Health`");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait ByName: World {
    /// Something that serialises as an entity's component does.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, serde::Serialize, serde::Deserialize)] struct Health(u32);
    /// # world! { #[world(serde)] struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// let hero = world.spawn(Health(30));
    /// assert_eq!(serde_json::to_string(&world.get_by_name(hero, "Health")?)?, "30");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the name is unknown or transient, or the entity is dead or lacks the component.
    fn get_by_name<'w>(
        &'w self,
        entity: Entity,
        name: &str,
    ) -> Result<NamedValue<'w, Self>, ByNameError>
    where
        Self: Persistent,
    {
        NamedValue::new(state(self), Entry::component(name)?, Some(entity))
    }

    /// Reads a component. If the entity has one that is mutable, that is written in place. Otherwise it is
    /// [inserted](World::insert), which runs hooks.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, serde::Serialize, serde::Deserialize)] struct Health(u32);
    /// # world! { #[world(serde)] struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// let hero = world.spawn(());
    /// world.insert_by_name(hero, "Health", serde_json::json!(30))?;
    /// assert_eq!(world.get::<Health>(hero).unwrap().0, 30);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the name is unknown, transient or that of a component that links, the entity is dead, or the
    /// value cannot be read. Nothing is changed.
    fn insert_by_name<'de>(
        &mut self,
        entity: Entity,
        name: &str,
        value: impl Deserializer<'de>,
    ) -> Result<(), ByNameError>
    where
        Self: Persistent,
    {
        set(state_mut(self), Entry::component(name)?, Some(entity), value)
    }

    /// [Removes](World::remove) a component, and returns whether the entity had it.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, serde::Serialize, serde::Deserialize)] struct Health(u32);
    /// # world! { #[world(serde)] struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// let hero = world.spawn(Health(30));
    /// assert!(world.remove_by_name(hero, "Health")?);
    /// assert!(!world.has::<Health>(hero));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the name is unknown or transient, or the entity is dead.
    fn remove_by_name(&mut self, entity: Entity, name: &str) -> Result<bool, ByNameError>
    where
        Self: Persistent,
    {
        lasting(Entry::component(name)?)?.remove(self, entity)
    }

    /// Something that serialises as a resource does. For a [`State`](crate::State) that is the present state.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Default, serde::Serialize, serde::Deserialize)] struct Score(u32);
    /// # world! { #[world(serde)] struct Game { resources { Score } } }
    /// # let mut world = Game::new();
    /// world.resource_mut::<Score>().0 = 7;
    /// assert_eq!(serde_json::to_string(&world.resource_by_name("Score")?)?, "7");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the name is unknown or transient.
    fn resource_by_name<'w>(&'w self, name: &str) -> Result<NamedValue<'w, Self>, ByNameError>
    where
        Self: Persistent,
    {
        NamedValue::new(state(self), Entry::resource(name)?, None)
    }

    /// Reads a new value for a resource. A [`State`](crate::State) is given the state to change to.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Default, serde::Serialize, serde::Deserialize)] struct Score(u32);
    /// # world! { #[world(serde)] struct Game { resources { Score } } }
    /// # let mut world = Game::new();
    /// world.set_resource_by_name("Score", serde_json::json!(7))?;
    /// assert_eq!(world.resource::<Score>().0, 7);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the name is unknown or transient, or the value cannot be read. Nothing is changed.
    fn set_resource_by_name<'de>(
        &mut self,
        name: &str,
        value: impl Deserializer<'de>,
    ) -> Result<(), ByNameError>
    where
        Self: Persistent,
    {
        set(state_mut(self), Entry::resource(name)?, None, value)
    }
}

impl<W: World> ByName for W {}

/// Only those have their place in the table for serde.
fn lasting<W: Persistent>(entry: Entry<W>) -> Result<Entry<W>, ByNameError> {
    if entry.info().transient { Err(ByNameError::Transient(entry.name())) } else { Ok(entry) }
}

/// A `State` and a `Watched` are read and written as their values alone.
fn has_records<W: Persistent>(entry: Entry<W>) -> bool {
    entry.is_state() || entry.info().watched
}

fn set<'de, W: Persistent>(
    state: &mut WorldState<W>,
    entry: Entry<W>,
    entity: Option<Entity>,
    from: impl Deserializer<'de>,
) -> Result<(), ByNameError> {
    let (place, mut value) =
        (lasting(entry)?.place_to_write(state, entity)?, List::new(entry.number));
    let read = match has_records(entry) {
        true => ReadValue(&mut value).deserialize(SeqAccessDeserializer::new(AtRest::new(from))),
        false => ReadStrictly(&mut value).deserialize(from),
    };
    read.map_err(|error| ByNameError::Invalid { name: entry.name(), message: error.to_string() })?;
    state.store_at(place, value);
    Ok(())
}

/// A component or a resource that has been found [by its name](ByName), to be serialised.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component, serde::Serialize, serde::Deserialize)] struct Health(u32);
/// # world! { #[world(serde)] struct Game { components { Health } } }
/// # let mut world = Game::new();
/// let hero = world.spawn(Health(30));
/// let value = world.get_by_name(hero, "Health")?;
/// assert_eq!(serde_json::json!({ "hp": value }).to_string(), r#"{"hp":30}"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct NamedValue<'w, W: Schema> {
    state: &'w WorldState<W>,
    entry: Entry<W>,
    /// For a component, an entity that has it.
    entity: Option<Entity>,
}

impl<'w, W: Persistent> NamedValue<'w, W> {
    fn new(
        state: &'w WorldState<W>,
        entry: Entry<W>,
        entity: Option<Entity>,
    ) -> Result<Self, ByNameError> {
        lasting(entry)?.value(state, entity)?;
        Ok(Self { state, entry, entity })
    }
}

impl<W: Persistent> Serialize for NamedValue<'_, W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let value = WriteValue(self.entry.value(self.state, self.entity).expect("it was found"));
        if has_records(self.entry) {
            value.serialize(FirstItem::Waiting(to))
        } else {
            value.serialize(to)
        }
    }
}

impl<W: Schema> fmt::Debug for NamedValue<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("NamedValue").field(&W::ENTRIES[self.entry.number].name).finish()
    }
}
