//! Measures contenders side by side, after checking that each computes the right thing.
//!
//! A benchmark is a [`Row`]. [`main`] prints rows as ratios, and `criterion_main` gives the same
//! rows to criterion.

mod case;
mod cli;
#[cfg(feature = "criterion")]
mod criterion;
mod heap;
mod instructions;
mod row;
mod timing;

pub use case::{Case, building, consuming, steady, with_reset};
pub use cli::main;
#[cfg(feature = "criterion")]
pub use criterion::criterion_main;
pub use row::{Contender, Measure, Row};
