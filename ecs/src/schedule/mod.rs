//! Systems in order.

mod added;
mod arrange;
mod combine;
mod command;
pub mod conditions;
mod describe;

mod find;
mod fixed;
mod gates;
mod layout;
mod names;
mod once;
mod order;
mod output;
#[cfg(feature = "parallel")]
mod pace;
#[cfg(feature = "parallel")]
mod parallel;
mod plan;
mod prepare;
#[cfg(feature = "reflect")]
mod report;
mod run;
#[allow(clippy::module_inception)]
mod schedule;
mod section;
mod sets;
mod skipped;
mod state;
mod step;
#[cfg(feature = "reflect")]
mod stepping;
mod system_set;
mod systems;
mod tag;
mod task;
#[cfg(all(feature = "parallel", feature = "tracing"))]
mod trace;
mod viewer;

pub use added::AddedSystem;

pub use combine::Condition;
pub use output::{ConditionOutput, ScheduleError, SystemOutput, into_result};
pub use schedule::Schedule;
pub use section::{Phase, Section};
pub use state::{DespawnOnExit, State};
pub use system_set::SystemSet;
pub use systems::{ConditionIn, Systems};
#[cfg(feature = "reflect")]
pub use {report::SystemReport, stepping::Stepper};

pub use viewer::{AddedViewerSystem, Shows, Viewer, ViewerSection};
