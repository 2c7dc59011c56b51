//! Ordered trees of entities, built in safe code as a component with hooks.

mod commands;
mod copy;
mod cycle;
mod delta;
mod edit;
mod node;
mod propagate;
#[cfg(feature = "serde")]
mod saved;
mod validate;
mod view;

pub use cycle::find_cycle;
pub use edit::{TreeError, TreeMut};
pub use node::Tree;
pub use view::TreeRef;

pub(super) use commands::settle;
