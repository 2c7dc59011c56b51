//! What each query and parameter touches, and whether two of them may coexist.
//!
//! The question is answered twice. [`types`] answers it with traits, so that `cargo check` reports
//! a conflict and names the type. [`Access`] answers it with values: in a `const` assertion behind
//! the traits, and for the parallel schedule.

pub(crate) mod entry;
pub(crate) mod errors;
pub(crate) mod number;
pub(crate) mod sets;
pub(crate) mod types;
mod values;

pub(crate) use values::{Access, Clash, Mode, Need};
