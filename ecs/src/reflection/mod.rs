//! Entries by their names, and their values without their types. The public module `reflect` shows its use.
//!
//! [`mirror`] has what is compiled for each entry, [`value`] the tree that any value becomes, and [`merge`] the way in
//! which one field is edited.

// `ByName` stands on these two, with the feature `serde` alone.
mod entry;
mod error;

#[cfg(feature = "reflect")]
mod access;
#[cfg(feature = "reflect")]
mod matches;
#[cfg(feature = "reflect")]
mod merge;
#[cfg(feature = "reflect")]
mod mirror;
#[cfg(feature = "reflect")]
mod traits;
#[cfg(feature = "reflect")]
mod value;

pub use entry::Entry;
pub use error::ByNameError;
#[cfg(feature = "reflect")]
pub use {
    access::{Links, clone_entity},
    matches::Matches,
    merge::{Divisible, FieldVisitor},
    mirror::{Mirror, Reflect, Reflection},
    traits::{Ask, Traits, Unasked},
    value::Value,
};
