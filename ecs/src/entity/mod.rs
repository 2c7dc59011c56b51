//! Entity ids, and the slots that they name.
//!
//! [`Slots`] holds what queries read, and [`Allocator`] decides where the next entity goes. They
//! are apart so that `Commands::spawn` can reserve an id while queries run.

mod allocator;
mod id;
#[cfg(feature = "serde")]
mod id_serde;
mod slots;

pub(crate) use allocator::{Allocator, MAX_BLOCKS, Shape};
pub use id::{Entity, NoSuchEntity};
pub(crate) use slots::Slots;
