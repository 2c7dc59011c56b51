//! Entities and values outside a world: prefabs, which bring new entities, and deltas, which change
//! those that are there.

mod delta;
mod prefab;

pub use delta::*;
pub use prefab::*;
