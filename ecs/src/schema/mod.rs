//! What the declarations of components and resources say: their storage, their hooks and links, and
//! where they hold ids.

mod behaviour;
mod cause;
mod cells;
mod component;
mod guard;
mod index;
mod kind;
mod link_edit;
mod links;
mod locals;
mod mapping;
mod resource;
mod storage;

pub use behaviour::{Behaviour, DueHook, Hook, HookTable, Inert, Lifecycle, Requirement, Vacancy};
pub use cause::{Cause, HookKind, UNSAID_HOOKS};
pub use cells::{Cells, Container, Judge, Proof, Unproved};
pub use component::{
    Chosen, Component, Editable, Hooked, Indexed, LinkOptions, Mutable, Options, Sparse, Tracked,
};
pub use guard::{ComponentMut, Mut, Track, Tracking, Untracked};
pub use index::{AnyIndex, ByKey, HasKey, Holders, Indexing, Key, KeyIndex, NoIndex};
pub use kind::EntryKind;
pub use link_edit::LinkEdit;
#[cfg(feature = "reflect")]
pub use links::Neighbours;
pub use links::{LinkKind, LinkRules, LinkTable, View};
pub use locals::Locals;
pub use mapping::{HasParameters, IdCheck, Insist, MapEntities, Plan, Refuse, Search, Unreachable};
pub use resource::{AssignFn, MapFn, ResourceFunctions, Role, SameFn, TickFn};
pub use storage::{Packed, Paged, Storage};

use sealed::Sealed;

mod sealed {
    /// Only this module can name it, so only this module implements `Storage`, `Tracking` and `Indexing`.
    pub trait Sealed {}
}
