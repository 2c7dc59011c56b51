//! Mergeable groups of entities, built in safe code as a component with hooks.

mod copy;
mod delta;
mod edit;
mod ring;
mod view;

pub use edit::GroupsMut;
pub use ring::Group;
pub use view::GroupsRef;
