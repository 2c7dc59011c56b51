//! The values of one component.
//!
//! A [`Column<T>`] is a `Vec` of memory for values, and a [`Directory`] that says which of that
//! memory holds one. All of this module keeps these true whenever user code can reach the column, and after any panic:
//!
//! 1. The memory at a place that the directory names is allocated, and holds a value.
//! 2. No two slots have the same place.
//! 3. The directory has a sparse index exactly if `T` is sparse, and ticks exactly if it is tracked.
//!
//! A value leaves the directory before it is dropped, so a panic can leak it but not drop it twice.
//!
//! Code that knows `T` is compiled for each of a program's components. So [`Column`], [`ColumnRef`] and
//! [`ColumnMut`] only give bytes their type, and the work is done on bytes.
//!
//! Whatever changes a block [stamps](crate::stamps) it. Each method of `Presence` that changes a mask does so by itself.
//! Whoever writes a value or a tick without one of those calls `Presence::touch` first.

mod copy;
mod copy_whole;
mod directory;
mod erased;
mod index;
mod memory;
mod past;
mod presence;
mod read;
mod relocate;
mod row;
mod source;
mod sparse;
mod ticks;
mod viewed;
mod write;

pub use directory::Directory;
pub use erased::AnyColumn;
pub use memory::Column;
pub(super) use memory::ColumnType;
pub(super) use past::PastColumn;
pub use read::ColumnRef;
pub(super) use read::Page;
pub(super) use row::{Header, Row};
pub(super) use source::Source;
pub(super) use ticks::Ticks;
pub use write::{ColumnMut, Writer};
