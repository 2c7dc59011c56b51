//! Ways from one entity to others: components that link them, which are safe code on top of hooks,
//! and the view of an index.

mod graph;
mod group;
mod index;
mod links;
mod tree;

pub use graph::{Relation, RelationMut, RelationRef, RelationRules};
pub use group::{Group, GroupsMut, GroupsRef};
pub use index::IndexRef;
pub use tree::{Tree, TreeError, TreeMut, TreeRef};
