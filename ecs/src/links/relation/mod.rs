//! Directed links from any entities to any others.

mod copy;
mod delta;
mod edit;
mod ends;
mod node;
mod view;

pub use edit::RelationMut;
pub use node::{Relation, RelationRules};
pub use view::RelationRef;

pub(super) use edit::link_or_despawn;
