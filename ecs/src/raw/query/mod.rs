//! Handing out references to the components of the slots that a query matches.
//!
//! What a user writes is reduced to *terms*, nested in pairs. [`select`] finds the slots that they
//! match, [`fetch`] and [`slices`] make their items, and [`terms`] binds them to a world. A term has
//! no lifetime, and never leaves this module. [`Matches`] and [`Items`] are the safe types around it.

mod fetch;
mod fold;
mod items;
mod matches;
mod order;
mod presence;
mod select;
mod slices;
mod terms;
mod walk;

pub use fetch::{Fetch, Id, Optional, Read, Write};
pub use items::Items;
pub use matches::Matches;
pub use order::Ordered;
pub use presence::Whether;
pub use select::{Either, Except, Having, Never, Newer, Select, Showing};
pub use slices::{EntityRun, FetchSlices};
pub(super) use terms::Terms;
