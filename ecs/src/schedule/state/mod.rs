//! A game's states, such as its menu and its play: the resource that holds one, the sections that
//! a schedule has for it, and the change from one to the next.

mod change;
mod resource;
mod scoped;
mod transitions;

pub use resource::State;
pub use scoped::DespawnOnExit;
pub(super) use transitions::{Half, StateType, Steps};
