//! Functions as observers, and the first parameters that say what they wait for. `world::observe` says when they run.

mod cues;
mod function;

pub use cues::{On, OnAdd, OnRemove};
pub use function::Observing;
