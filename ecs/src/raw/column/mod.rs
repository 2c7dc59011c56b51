//! The values of one component.
//!
//! A [`Column<T>`] is a `Vec` of memory for values, and a [`Directory`] that says which of that
//! memory holds one. All of this module keeps these true whenever user code can run:
//!
//! 1. The memory at a place that the directory names is allocated, and holds a value.
//! 2. No two slots have the same place.
//! 3. The directory has a sparse index exactly if `T` is sparse, and ticks exactly if it is tracked.
//!
//! A value leaves the directory before it is dropped, so a panic can leak it but not drop it twice.
//!
//! Code that knows `T` is compiled for each of a program's components. So [`typed`] has only the
//! few steps that must be fast, and the rest is in [`erased`], [`copy`] and [`relocate`], which work on bytes.

mod copy;
mod directory;
mod erased;
mod index;
mod presence;
mod relocate;
mod sparse;
mod ticks;
mod typed;

pub use directory::Directory;
pub use erased::AnyColumn;
pub(super) use presence::Row;
pub(super) use ticks::Ticks;
pub(super) use typed::{Column, Values};
pub use typed::{ColumnMut, ColumnRef};
