//! What a user calls: the methods of every world, handles to entities, inspection and the macros.

#[cfg(feature = "serde")]
mod by_name;
mod deltas;
mod handle;
mod inspect;
mod macros;
mod prefabs;
mod visit;
mod world;

#[cfg(feature = "serde")]
pub use by_name::{ByName, ByNameError, NamedValue};
pub use deltas::Deltas;
pub use handle::{EntityMut, EntityRef};
pub use inspect::{EntryReport, MemoryReport};
pub use macros::LibraryEntry;
pub use prefabs::Prefabs;
pub use visit::{ColumnVisitor, ResourceVisitor, VisitColumns, VisitResources};
pub use world::World;
