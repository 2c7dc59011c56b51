//! Components that link entities to each other. They are safe code on top of hooks.

mod group;
mod links;
mod tree;

pub use group::{Group, GroupsMut, GroupsRef};
pub use tree::{Tree, TreeError, TreeMut, TreeRef};
