//! Entity ids, and the slots in which entities are kept.
//!
//! The [`EntityTable`] holds what queries read, and the [`Allocator`] decides where the next entity
//! goes. They are apart so that `Commands::spawn` can reserve an id while queries run.

mod allocator;
mod disabled;
mod id;
#[cfg(feature = "serde")]
mod id_serde;
mod ids;
mod list;
mod shape;
mod slot;
mod table;

pub(crate) use allocator::{Allocator, Demand, MAX_BLOCKS, Sweep};
pub(crate) use disabled::Disabled;
pub use id::{Entity, NoSuchEntity};
#[cfg(feature = "serde")]
pub(crate) use id_serde::is_buffer;
pub(crate) use ids::BlockIds;
pub(crate) use list::IdList;
pub(crate) use shape::{BundleShapes, Shape};
pub(crate) use slot::Slot;
pub(crate) use table::EntityTable;
