//! Cloning, comparing and hashing whole worlds.
//!
//! For each of `Clone` and `PartialEq` that a world derives, `world!` writes a table with a function for each
//! entry that is not transient. The work is done here, by the entries' numbers.

#[cfg(feature = "serde")]
mod checksum;
mod clone;
mod diff;
mod transient;

#[cfg(feature = "serde")]
pub use checksum::{ChecksumError, Unhashed, checksum};
pub use clone::{Cloneable, clone, clone_from, cloner, cloner_at};
pub use diff::{Comparable, Comparer, Difference, comparer, diff, equal, same_fingerprint};
