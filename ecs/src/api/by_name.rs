//! Reading and changing entries by their names, for inspectors and consoles.

use super::World;
use crate::entity::{Entity, NoSuchEntity};
use crate::format::codec::{Kind, Persistent, ReadStrictly, WriteValue, find_entry, nearest_name};
use crate::raw::{List, Schema, WorldState, state, state_mut};
use alloc::string::{String, ToString};
use core::fmt;
use serde::de::DeserializeSeed;
use serde::{Deserializer, Serialize, Serializer};

/// The methods with which a world that has `#[world(serde)]` is read and changed by the names of its
/// entries, or their aliases, through any serde format. They need the feature `serde`.
///
/// [`EntityRef::components`](crate::EntityRef::components) lists the names of an entity's
/// components, and [`World::entries`] all that the world has. Transient entries cannot be reached.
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
        let (state, entry) = (state(self), find::<Self>(Kind::Component, name)?);
        if !state.store.directory(entry).contains(state.entities.slot(entity)?) {
            return Err(ByNameError::Absent { entity, name: Self::ENTRIES[entry].name });
        }
        Ok(NamedValue { state, entry, entity })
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
        let (state, entry) = (state_mut(self), find::<Self>(Kind::Component, name)?);
        if Self::ENTRIES[entry].behaviour.is_link() {
            return Err(ByNameError::Links(Self::ENTRIES[entry].name));
        }
        let slot = state.entities.slot(entity)?;
        state.insert_listed(slot, read(entry, value)?);
        Ok(())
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
        let (state, entry) = (state_mut(self), find::<Self>(Kind::Component, name)?);
        state.entities.slot(entity)?;
        Ok(state.run_then_flush(|state| state.remove_column_now(entity, entry)))
    }

    /// Something that serialises as a resource does.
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
        let entry = find::<Self>(Kind::Resource, name)?;
        Ok(NamedValue { state: state(self), entry, entity: Entity::PLACEHOLDER })
    }

    /// Reads a new value for a resource.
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
        let mut value = read(find::<Self>(Kind::Resource, name)?, value)?;
        state_mut(self).assign_resource(&mut value, &mut |id| id, false);
        Ok(())
    }
}

impl<W: World> ByName for W {}

fn find<W: Schema>(kind: Kind, name: &str) -> Result<usize, ByNameError> {
    match find_entry::<W>(kind, name) {
        Some(entry) if W::ENTRIES[entry].transient => {
            Err(ByNameError::Transient(W::ENTRIES[entry].name))
        }
        Some(entry) => Ok(entry),
        None => {
            Err(ByNameError::Unknown { name: name.into(), nearest: nearest_name::<W>(kind, name) })
        }
    }
}

/// Reads one value of an entry.
fn read<'de, W: Persistent>(
    entry: usize,
    from: impl Deserializer<'de>,
) -> Result<List<W>, ByNameError> {
    let mut list = List::new(entry);
    match ReadStrictly(&mut list).deserialize(from) {
        Ok(()) => Ok(list),
        Err(error) => {
            Err(ByNameError::Invalid { name: W::ENTRIES[entry].name, message: error.to_string() })
        }
    }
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
    entry: usize,
    /// For a component, an entity that has it.
    entity: Entity,
}

impl<W: Persistent> Serialize for NamedValue<'_, W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self { state: WorldState { store, entities, .. }, entry, entity } = *self;
        let value = if entry < W::COMPONENTS {
            entities.find(entity).and_then(|slot| store.value(entry, slot)).expect("it was found")
        } else {
            store.resource_value(entry)
        };
        WriteValue(value).serialize(to)
    }
}

impl<W: Schema> fmt::Debug for NamedValue<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("NamedValue").field(&W::ENTRIES[self.entry].name).finish()
    }
}

/// Why an entry could not be read or changed [by its name](ByName).
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component, serde::Serialize, serde::Deserialize)] struct Health(u32);
/// # world! { #[world(serde)] struct Game { components { Health } } }
/// # let mut world = Game::new();
/// let hero = world.spawn(());
/// let error = world.get_by_name(hero, "helth").unwrap_err();
/// assert!(matches!(error, ecs::ByNameError::Unknown { nearest: Some("Health"), .. }));
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum ByNameError {
    /// The id is not alive.
    NoSuchEntity(Entity),
    /// The world has no component, or no resource, of that name.
    Unknown {
        /// The name that was given.
        name: String,
        /// The most similar name of that kind, if the world has any.
        nearest: Option<&'static str>,
    },
    /// The entry is transient, so it need not have serde's traits.
    Transient(&'static str),
    /// The entry is a tree, a grouping or a relation, whose links only its own methods may set.
    Links(&'static str),
    /// The entity does not have the component.
    Absent {
        /// The entity, which is alive.
        entity: Entity,
        /// The component's entry.
        name: &'static str,
    },
    /// The input is not a value of the entry's type.
    Invalid {
        /// The entry.
        name: &'static str,
        /// What the format has to say.
        message: String,
    },
}

impl From<NoSuchEntity> for ByNameError {
    fn from(NoSuchEntity(entity): NoSuchEntity) -> Self {
        Self::NoSuchEntity(entity)
    }
}

impl fmt::Display for ByNameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchEntity(entity) => NoSuchEntity(*entity).fmt(f),
            Self::Unknown { name, nearest } => {
                write!(f, "no entry of that kind is called `{name}`")?;
                nearest.map_or(Ok(()), |nearest| write!(f, "; the nearest is `{nearest}`"))
            }
            Self::Transient(name) => {
                write!(f, "`{name}` is transient, and cannot be reached by name")
            }
            Self::Links(name) => {
                write!(f, "`{name}` links entities; change it through the methods for its links")
            }
            Self::Absent { entity, name } => write!(f, "entity {entity} has no `{name}`"),
            Self::Invalid { name, message } => write!(f, "cannot read `{name}`: {message}"),
        }
    }
}

impl core::error::Error for ByNameError {}
