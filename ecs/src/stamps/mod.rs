//! Knowing which parts of two worlds are alike without looking at them.
//!
//! A table is divided into chunks, such as the blocks of a column, and each chunk has a [`Stamp`]. A writer sets it to
//! [`WRITTEN`]. Before a table is copied or hashed it is *sealed*: each such stamp becomes a number that is new in the
//! process. A copy takes the stamps with the contents. So **equal stamps mean equal contents**, between any two worlds,
//! whatever has been rolled back.
//!
//! Stamps decide what work is skipped, and never a result. They are in no save, and memory safety does not rest on them.
//!
//! | Module | Has |
//! |---|---|
//! | [`stamp`] | the numbers |
//! | [`levels`] | the stamps of one table, and the search for those that differ from another's |
//! | [`lanes`] | which lanes of a block differ, for values that are costly to clone |
//! | [`table`] | a `Vec` of plain data that stamps its own writes |
//! | [`shared`] | a past state of a table, which shares its chunks with the state before |
//! | [`lineage`] | what stands in for stamps in a log, which only grows at one end and shrinks at the other |
//! | [`memo`] | a number for each chunk, such as its hash, which is worked out again only after a write |

mod lanes;
mod levels;
mod lineage;
mod memo;
mod shared;
mod stamp;
mod table;

pub use lanes::{LaneLog, Versions};
pub use levels::{Mismatch, Stamped, Stamps, differing, differing_groups, next_mismatch};
pub use lineage::Lineage;
pub use memo::Memos;
#[cfg(feature = "serde")]
pub use memo::{EntryMemo, Memo};
pub use shared::{Shared, arc_bytes};
pub use stamp::{BLANK, SingleStamp, Stamp, WRITTEN, are_same, fresh};
pub use table::{Chunks, Form, Live, Past, Table};
