use crate::entity::Entity;
use core::fmt;

/// Why a delta was not applied. Nothing has changed, neither in the world nor in the map.
///
/// ```
/// # use ecs::prelude::*;
/// # world! { struct Game {} }
/// let (mut server, mut replica, mut ids) = (Game::new(), Game::new(), EntityMap::new());
/// let orc = server.spawn(());
/// replica.apply(server.delta::<()>(&Game::new()), &mut ids)?;
///
/// let again = replica.apply(server.delta::<()>(&Game::new()), &mut ids);
/// assert_eq!(again, Err(ecs::DeltaError::AlreadySpawned(orc)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum DeltaError {
    /// The delta changes this entity, which this world has never had. It starts from another state
    /// than the world is in.
    UnknownEntity(Entity),
    /// The delta spawns this entity, which an earlier delta has spawned here. It may have been applied before.
    AlreadySpawned(Entity),
    /// The delta would put an entity below itself in a tree.
    Cycle {
        /// The name of the tree, such as `Tree<Scene>`.
        tree: &'static str,
    },
}

impl fmt::Display for DeltaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownEntity(id) => {
                write!(f, "the delta changes entity {id}, which this world lacks")
            }
            Self::AlreadySpawned(id) => {
                write!(f, "the delta spawns entity {id}, which this world has")
            }
            Self::Cycle { tree } => write!(f, "the delta would make a cycle in `{tree}`"),
        }
    }
}

impl core::error::Error for DeltaError {}
