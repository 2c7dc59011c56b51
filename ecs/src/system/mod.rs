//! Functions as systems, and their parameters.

mod allows;
mod edit;
mod events;
mod function;
mod index;
mod join;
mod local;
mod param;
mod resource;
mod run;
mod set;
mod single;
mod watch;

pub use allows::Allows;
pub use edit::Edit;
pub use events::{EventReader, EventWriter, Removed};
pub use function::{Function, System, SystemOnce};
pub use index::IndexRef;
pub use local::{Local, assert_own_locals};
pub(crate) use param::needs_cursor;
pub use param::{Cursorless, Immediate, LowerParam, SystemParam};
pub use resource::{Res, ResMut};
pub use set::{ParamSet, ParamTuple};
pub use single::Single;
pub use watch::{Watch, Watched};
