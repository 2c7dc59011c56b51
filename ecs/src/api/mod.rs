//! What a user calls: the methods of every world, handles to entities and the macros.

#[cfg(feature = "serde")]
mod by_name;
mod deltas;
mod handle;
mod macros;
mod prefabs;
#[cfg(feature = "serde")]
mod state_value;
mod world;

#[cfg(feature = "serde")]
pub use by_name::{ByName, NamedValue};
pub use deltas::Deltas;
pub use handle::{EntityMut, EntityRef};
pub use macros::{LibraryEntry, LibraryKey, LibraryObserver};
pub use prefabs::Prefabs;
pub use world::World;
