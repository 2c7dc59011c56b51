//! Entity ids, and the slots in which entities are kept.
//!
//! The [`EntityTable`] holds what queries read. Which slot the next entity gets is for `layout` to say,
//! which is apart so that `Commands::spawn` can reserve an id while queries run.

mod block_ids;
mod disabled;
mod far;
mod id;
#[cfg(feature = "serde")]
mod id_serde;
mod ids;
mod list;
mod slot;
mod table;
mod taken;

pub(crate) use block_ids::BlockIds;
pub(crate) use disabled::Disabled;
pub use id::{Entity, NoSuchEntity, ParseEntityError};
#[cfg(feature = "serde")]
pub(crate) use id_serde::is_buffer;
#[cfg(feature = "serde")]
pub(crate) use ids::IdTable;
pub(crate) use list::IdList;
pub(crate) use slot::Slot;
pub(crate) use table::{EntityTable, PastEntities};
pub(crate) use taken::TakenIndices;
