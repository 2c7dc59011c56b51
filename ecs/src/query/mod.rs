//! Queries, as users see them.
//!
//! A [`QueryData`] and a [`QueryFilter`] reduce what a user writes to the terms of [`raw`](crate::raw),
//! which does the work. The types here give its items the shape that was asked for.

mod data;
mod error;
mod filter;
mod has;
mod iter;
#[allow(clippy::module_inception)]
mod query;
mod read_only;
mod slices;

// It comes last, so that the reference lists the serial methods first.
#[cfg(feature = "parallel")]
mod parallel;

pub use data::{Choose, QueryData, ReadOnly, Unguarded};
pub use error::{LookupError, SingleError};
pub use filter::{
    Added, AlsoDisabled, Changed, OnlyDisabled, Or, Others, QueryFilter, With, Without,
};
pub use has::Has;
pub use iter::{Ordered, QueryIter};
pub use query::Query;
pub use read_only::ReadOnlyQuery;
pub use slices::Sliced;
