//! What lets a system find out what has happened since it last ran: logs of events and removals,
//! bounds on the ticks of changes, and each reader's cursor. Also the journals from which
//! compaction finds that out.
//!
//! A tick is a reading of a clock. A world has two: one for its transient entries, and one for the
//! rest, which are called lasting. Only the second counts in comparisons and saves.

mod bounds;
mod cursor;
mod cursors;
mod forecast;
mod journal;
mod lineage;
mod log;
mod names;
mod slowest;

pub use bounds::{BlockBounds, Bounds, ChangeMark};
pub use cursor::{Bookmark, Clocks, Cursor};
pub use cursors::Cursors;
pub use forecast::Forecast;
pub use journal::Journal;
#[cfg(feature = "serde")]
pub use journal::Trend;
pub use log::{Backlog, LINGER, Log, UNFOLLOWED_LIMIT};
pub use names::{condition_name, portable};
