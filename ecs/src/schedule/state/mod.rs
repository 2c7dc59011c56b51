//! A game's states, such as its menu and its play: the resource that holds one, and the tasks with
//! which a schedule changes it.

mod resource;
mod transitions;

pub(super) use resource::Interrupted;
pub use resource::State;
pub(super) use transitions::{StateType, TransitionStep};
