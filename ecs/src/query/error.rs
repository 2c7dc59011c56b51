use crate::entity::{Entity, NoSuchEntity};
use core::error::Error;
use core::fmt;

/// Why [`get_disjoint_mut`](crate::Query::get_disjoint_mut) failed.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// # world! { struct Game { components { Health } } }
/// # let mut world = Game::new();
/// # use ecs::LookupError;
/// let (orc, rock) = (world.spawn(Health(10)), world.spawn(()));
/// let mut query = world.query_mut::<&mut Health>();
/// assert_eq!(query.get_disjoint_mut([orc, rock]).err(), Some(LookupError::NoMatch(rock)));
/// assert_eq!(query.get_disjoint_mut([orc, orc]).err(), Some(LookupError::Repeated(orc)));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum LookupError {
    /// The id is not alive.
    NoSuchEntity(Entity),
    /// The entity is alive, but the query does not match it.
    NoMatch(Entity),
    /// The id was given more than once.
    Repeated(Entity),
}

impl fmt::Display for LookupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NoSuchEntity(entity) => NoSuchEntity(entity).fmt(f),
            Self::NoMatch(entity) => write!(f, "entity {entity} does not match the query"),
            Self::Repeated(entity) => write!(f, "entity {entity} is asked for more than once"),
        }
    }
}

impl Error for LookupError {}

impl From<NoSuchEntity> for LookupError {
    fn from(error: NoSuchEntity) -> Self {
        Self::NoSuchEntity(error.0)
    }
}

/// Why a query has no [`single`](crate::Query::single) match.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component)] struct Player;
/// # world! { struct Game { components { Player } } }
/// # let mut world = Game::new();
/// # use ecs::SingleError;
/// assert!(matches!(world.query::<&Player>().single(), Err(SingleError::None)));
/// world.spawn_batch([Player, Player]);
/// assert!(matches!(world.query::<&Player>().single(), Err(SingleError::Several(..))));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum SingleError {
    /// It matches no entity.
    None,
    /// It matches these two, and perhaps more.
    Several(Entity, Entity),
}

impl fmt::Display for SingleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("the query matches no entity"),
            Self::Several(a, b) => write!(f, "the query matches several entities: {a}, {b}"),
        }
    }
}

impl Error for SingleError {}
