//! What a user calls: the methods of every world, handles to entities, inspection and the macros.

mod handle;
mod inspect;
mod macros;
mod world;

pub use handle::{EntityMut, EntityRef};
pub use inspect::{ColumnVisitor, EntryReport, MemoryReport, VisitColumns};
pub use macros::LibraryEntry;
pub use world::World;
