//! Functions as systems, and their parameters.

mod allows;
mod edit;
mod events;
mod function;
mod index;
mod join;
mod param;
mod resource;
mod run;
mod set;
mod watch;

pub use allows::Allows;
pub use edit::Edit;
pub use events::{EventReader, EventWriter, Removed};
pub use function::{System, SystemOnce};
pub use index::IndexRef;
pub use param::{Cursorless, Immediate, LowerParam, SystemParam};
pub(crate) use param::{has_commands, needs_cursor};
pub use resource::{Res, ResMut};
pub use set::{ParamSet, ParamTuple};
pub use watch::{Watch, Watched};
