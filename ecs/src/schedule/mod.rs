//! Systems in order.

mod output;
#[cfg(feature = "parallel")]
mod parallel;
mod plan;
#[allow(clippy::module_inception)]
mod schedule;
mod step;

pub use output::{ScheduleError, SystemOutput};
pub use schedule::{AddedSystem, Schedule};
