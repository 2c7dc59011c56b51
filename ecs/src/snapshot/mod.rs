//! Cloning, comparing, printing, saving and loading whole worlds. Each is a visitor of the world's
//! list of entries.

#[cfg(feature = "serde")]
mod checksum;
mod clone;
mod derived;
mod diff;

#[cfg(feature = "serde")]
pub use checksum::{ChecksumError, checksum};
pub use clone::{clone, clone_from};
pub use derived::{Cloned, Compared, Printed};
pub use diff::{Comparable, Difference, diff};
