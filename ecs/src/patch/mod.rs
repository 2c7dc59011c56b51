//! Entities and values outside a world: prefabs, which bring new entities, and deltas, which change
//! those that are there.

pub(crate) mod delta;
pub mod fit;
mod lists;
mod map;
pub(crate) mod prefab;

pub use delta::{AllEntries, Delta, DeltaError, DeltaList};
pub use lists::Lists;
pub use map::EntityMap;
pub use prefab::Prefab;
