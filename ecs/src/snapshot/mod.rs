//! Cloning, comparing, printing, saving and loading whole worlds.
//!
//! Each is a [`Visitor`]. For each trait that a world derives, `world!` emits a [`Walk`] that shows
//! that visitor every entry that is not transient, so a missing trait is an error on the entry.

mod clone;
mod debug;
mod diff;
mod walk;

pub use clone::{Cloner, clone, clone_from};
pub use debug::{Printer, debug};
pub use diff::{Comparable, Comparer, Difference, diff};
pub use walk::{AsComponent, AsEvent, AsResource, Visitor, Walk, visit};
