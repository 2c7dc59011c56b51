//! Cloning, comparing, printing, saving and loading whole worlds.
//!
//! Each is a [`Visitor`]. For each trait that a world derives, `world!` emits a [`Walk`] that shows
//! that visitor every entry that is not transient, so a missing trait is an error on the entry.
//! Saving and loading are generic over the format, and share a walk of their own.

#[cfg(feature = "serde")]
mod checksum;
mod clone;
mod debug;
mod diff;
#[cfg(feature = "serde")]
mod save;
mod walk;

#[cfg(feature = "serde")]
pub use checksum::{ChecksumError, checksum};
pub use clone::{Cloner, clone, clone_from};
pub use debug::{Printer, debug};
pub use diff::{Comparable, Comparer, Difference, diff};
#[cfg(feature = "serde")]
pub use save::{EntryVisitor, LoadError, Loader, Persistent, Storing, deserialize, serialize};
pub use walk::{AsComponent, AsEvent, AsResource, Visitor, Walk, visit};
