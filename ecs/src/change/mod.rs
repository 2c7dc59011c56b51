//! What lets a system find out what has happened since it last ran: bounds on the ticks of changes,
//! and each reader's cursor, with its place in the logs of events and removals. The clock of fixed steps
//! is here too, as it decides when events expire.
//!
//! A tick is a reading of a clock. A world has two: one for its transient entries, and one for the
//! rest, which are called lasting. Only the second counts in comparisons and saves.

mod adopt;
mod bounds;
mod cursor;
mod cursors;
mod fixed;
mod forecast;
mod key;

mod slowest;
mod view;
mod visits;

pub use bounds::{BlockBounds, Bounds, ChangeMark};
pub use cursor::{Bookmark, Clocks, Cursor, Reader};
pub use cursors::{Audience, Cursors};
pub use fixed::FixedStep;
pub use forecast::Forecast;
pub use key::{CursorKey, portable};

pub use visits::{Identity, Visits};

pub use view::{Aside, Heard, LogState, Losses, Present, VIEWED, ViewTicks, as_viewer};
