//! Systems in order.

mod names;
mod output;
#[cfg(feature = "parallel")]
mod parallel;
mod plan;
#[allow(clippy::module_inception)]
mod schedule;
mod step;
mod task;
#[cfg(all(feature = "parallel", feature = "tracing"))]
mod trace;

pub use output::{ScheduleError, SystemOutput};
pub use schedule::{AddedSystem, Schedule};
