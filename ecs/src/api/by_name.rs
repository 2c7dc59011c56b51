//! Reading and changing entries by their names, for inspectors and consoles.

use super::World;
use crate::entity::{Entity, NoSuchEntity};
use crate::format::Persistent;
use crate::format::{AnyValue, Kind, Serde, Stored, StoredVisitor, find_entry, nearest_name};
use crate::raw::{HasComponent, HasResource, One, Schema, WorldState, state, state_mut};
use crate::schema::Component;
use alloc::string::{String, ToString};
use core::fmt;
use core::marker::PhantomData;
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

    /// Reads a component and [inserts](World::insert) it, which runs hooks and marks it as changed.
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
        state.entities.slot(entity)?;
        set(state, entry, entity, value)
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
        Ok(Self::EntryList::visit(entry, Remove(state, entity)))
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
        set(state_mut(self), find::<Self>(Kind::Resource, name)?, Entity::PLACEHOLDER, value)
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
        W::EntryList::visit(self.entry, Write(self, to))
    }
}

impl<W: Schema> fmt::Debug for NamedValue<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("NamedValue").field(&W::ENTRIES[self.entry].name).finish()
    }
}

struct Write<'a, W: Schema, S>(&'a NamedValue<'a, W>, S);

impl<W: Schema, S: Serializer> StoredVisitor<W> for Write<'_, W, S> {
    type Output = Result<S::Ok, S::Error>;

    fn component<T: Component + Serde>(self) -> Self::Output
    where
        W: HasComponent<T>,
    {
        self.0.state.column::<T>().get(self.0.entity).expect("it was found").serialize(self.1)
    }

    fn resource<T: Serde>(self) -> Self::Output
    where
        W: HasResource<T>,
    {
        self.0.state.store.resource::<T>().get().serialize(self.1)
    }
}

fn set<'de, W: Persistent>(
    state: &mut WorldState<W>,
    entry: usize,
    entity: Entity,
    from: impl Deserializer<'de>,
) -> Result<(), ByNameError> {
    W::EntryList::visit(entry, Set { state, entity, from, input: PhantomData }).map_err(|error| {
        ByNameError::Invalid { name: W::ENTRIES[entry].name, message: error.to_string() }
    })
}

struct Set<'a, 'de, W: Schema, D> {
    state: &'a mut WorldState<W>,
    /// For a component, a living entity.
    entity: Entity,
    from: D,
    input: PhantomData<&'de ()>,
}

impl<'de, W: Schema, D: Deserializer<'de>> StoredVisitor<W> for Set<'_, 'de, W, D> {
    type Output = Result<(), D::Error>;

    fn component<T: Component + Serde>(self) -> Self::Output
    where
        W: HasComponent<T>,
    {
        _ = self.state.insert(self.entity, One(AnyValue::<T>::SEED.deserialize(self.from)?));
        Ok(())
    }

    fn resource<T: Serde>(self) -> Self::Output
    where
        W: HasResource<T>,
    {
        self.state.assign_resource(AnyValue::<T>::SEED.deserialize(self.from)?);
        Ok(())
    }
}

struct Remove<'a, W: Schema>(&'a mut WorldState<W>, Entity);

impl<W: Schema> StoredVisitor<W> for Remove<'_, W> {
    type Output = bool;

    fn component<T: Component + Serde>(self) -> bool
    where
        W: HasComponent<T>,
    {
        self.0.remove::<T>(self.1).is_some()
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
