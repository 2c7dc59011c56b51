//! Components that link entities: trees, groups and relations. They are safe code on top of hooks.

mod bundles;
mod group;
mod relation;

mod column;
mod tree;

pub use bundles::{Children, Link};
pub use group::{Group, GroupsMut, GroupsRef};
pub use relation::{Relation, RelationMut, RelationRef, RelationRules};

#[cfg(feature = "serde")]
pub use tree::find_cycle;
pub use tree::{Tree, TreeError, TreeMut, TreeRef};
