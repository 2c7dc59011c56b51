//! Entity ids, and the slots in which entities are kept.
//!
//! The [`EntityTable`] holds what queries read, and the [`Allocator`] decides where the next entity
//! goes. They are apart so that `Commands::spawn` can reserve an id while queries run.

mod allocator;
mod id;
#[cfg(feature = "serde")]
mod id_serde;
mod slot;
mod table;

pub(crate) use allocator::{Allocator, MAX_BLOCKS, Shape};
pub use id::{Entity, NoSuchEntity};
pub(crate) use slot::Slot;
pub(crate) use table::{BlockIds, EntityTable};
