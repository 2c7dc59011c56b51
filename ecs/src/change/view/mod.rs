//! What lets a [`Viewer`](crate::Viewer) find out what has happened, with no trace in the state of the game.
//!
//! A schedule's reader moves the world's clock and has its cursor in the snapshot. A viewer can do neither. So a tracked
//! column that is viewed keeps a second set of ticks, on the transient clock, and no copy takes those along.
//!
//! Writers know nothing of this. The top bit of each ordinary tick says that it has been [`VIEWED`], and a write clears
//! that by storing a new tick. Stamps lead to the blocks in which to look.
//!
//! | Module | Has |
//! |---|---|
//! | [`roll`] | which entities a column had when it was last looked at |
//! | [`ticks`] | the second set of ticks, for `Added` and `Changed` |
//! | [`losses`] | what a `Removed` reads |
//! | [`heard`] | which events a reader has had, so that a replay does not bring them again |

mod heard;
mod losses;
mod roll;
mod ticks;

pub use heard::{Heard, LogState};
pub use losses::Losses;
pub use roll::Present;
pub use ticks::ViewTicks;

use crate::entity::Entity;
use alloc::vec::Vec;

/// No clock reaches this bit. In a value's tick it means that the view ticks allow for it. In the tick of a reader's
/// last run it means that the reader is a viewer's.
pub const VIEWED: u64 = 1 << 63;

/// The tick of a reader's last run, if the reader is a viewer's.
#[inline(always)]
pub fn as_viewer(since: u64) -> Option<u64> {
    (since & VIEWED != 0).then_some(since & !VIEWED)
}

/// What a viewer's bookmark has beside the world's log.
#[derive(Clone, Default, Debug)]
pub struct Aside {
    /// The numbers of the events to pass over, in ascending order.
    pub repeats: Vec<u64>,
    /// The removals to read in place of the log's, and the number of the first.
    pub removals: Vec<Entity>,
    pub first: u64,
}
