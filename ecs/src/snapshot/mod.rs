//! Cloning, comparing, hashing and recording whole worlds.
//!
//! For each of `Clone` and `PartialEq` that a world derives, `world!` writes a table with a function for each
//! entry that is not transient. The work is done here, by the entries' numbers, and skips what the
//! [stamps](crate::stamps) show to be unchanged.

#[cfg(feature = "serde")]
mod checksum;
mod clone;
mod diff;
mod pair;
mod timeline;
mod transient;

#[cfg(feature = "serde")]
pub use checksum::{ChecksumError, Hasher, Unhashed, checksum};
pub use clone::{Cloneable, clone, clone_from, cloner, cloner_at};
pub use diff::{Comparable, Difference, diff, equal};
pub use pair::{Pair, are_equal, comparer};
pub use timeline::{Moment, NoSuchMoment, Timeline};
