//! What lets a system find out what has happened since it last ran: logs of events and removals,
//! bounds on the ticks of changes, and each reader's cursor. Also the journals from which
//! compaction finds that out.
//!
//! A tick is a reading of the world's clock.

mod bounds;
mod cursor;
mod forecast;
mod journal;
mod log;

pub use bounds::{BlockBounds, Bounds, Stamp};
pub use cursor::{Bookmark, Cursor};
pub use forecast::Forecast;
pub use journal::Journal;
#[cfg(feature = "serde")]
pub use journal::Trend;
pub use log::{Backlog, Log};
