use crate::entity::{Entity, NoSuchEntity};
use alloc::string::String;
use core::fmt;

/// Why an entry could not be read or changed [by its name](crate::ByName).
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
    /// The entry is of another kind, or its type lacks a trait that is needed.
    Unsupported {
        /// The entry.
        name: &'static str,
        /// The rest of a sentence that begins with its name.
        why: &'static str,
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
            Self::Unsupported { name, why } => write!(f, "`{name}` {why}"),
            Self::Invalid { name, message } => write!(f, "cannot read `{name}`: {message}"),
        }
    }
}

impl core::error::Error for ByNameError {}
