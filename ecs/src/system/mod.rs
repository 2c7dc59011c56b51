//! Functions as systems, and their parameters.

mod allows;
mod edit;
mod events;
mod function;
mod param;
mod resource;
mod run;
mod watch;

pub use allows::Allows;
pub use edit::Edit;
pub use events::{EventReader, EventWriter, Removed};
pub use function::{System, SystemOnce};
pub use param::{Cursorless, Immediate, LowerParam, SystemParam};
pub(crate) use param::{has_commands, needs_cursor};
pub use resource::{Res, ResMut};
pub use watch::{Watch, Watched};
