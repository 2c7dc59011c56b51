//! Queries.
//!
//! What a user writes, a [`QueryData`] and a [`QueryFilter`], is reduced to terms nested in pairs.
//! [`select`] finds the matching slots from their masks, and [`fetch`] makes the items.

mod data;
mod error;
mod fetch;
mod filter;
mod iter;
mod order;
#[cfg(feature = "parallel")]
mod parallel;
#[allow(clippy::module_inception)]
mod query;
mod read_only;
mod select;
mod selection;
mod slices;
mod terms;
mod tuned;

pub use data::{Choose, QueryData, ReadOnly};
pub use error::{LookupError, SingleError};
pub use fetch::Fetch;
pub use filter::{Added, Changed, Or, Others, QueryFilter, With, Without};
pub use iter::QueryIter;
pub use query::Query;
pub use read_only::ReadOnlyQuery;
pub(crate) use select::Select;
pub use slices::EntityRun;
pub(crate) use terms::{Source, Terms};
