//! What a component's declaration says, and the guard through which a tracked one is written.

mod behaviour;
mod component;
mod guard;
mod index;
mod links;
mod mapping;
mod relink;
mod storage;

pub use behaviour::{Behaviour, HookTable, Layer, Requirement};
pub use component::{
    Component, Editable, Hooked, Indexed, LinkOptions, Mutable, Options, Sparse, Tracked,
};
pub use guard::{ComponentMut, Mut, Track, Tracking, Untracked};
pub use index::{AnyIndex, ByKey, HasKey, Holders, Indexing, Key, KeyIndex, NoIndex};
pub use links::{LinkKind, LinkRules, LinkTable};
pub use mapping::{Insist, MapEntities, Plan, Search};
pub use relink::{LinkEdit, View};
pub use storage::{Packed, Paged, Storage};

use sealed::Sealed;

mod sealed {
    /// Only this module can name it, so only this module implements `Storage`, `Tracking` and `Indexing`.
    pub trait Sealed {}
}
