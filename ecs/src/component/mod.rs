//! What a component's declaration says, and the guard through which a tracked one is written.

mod behaviour;
mod declaration;
mod guard;
mod links;
mod storage;

pub use behaviour::{Behaviour, HookTable, Layer, Requirement};
pub use declaration::{
    Component, Editable, Hooked, LinkOptions, Mutable, Options, Sparse, Tracked,
};
pub use guard::{ComponentMut, Mut, Track, Tracking, Untracked};
pub use links::{LinkKind, LinkTable};
pub use storage::{Packed, Paged, Storage};

use sealed::Sealed;

mod sealed {
    /// Only this module can name it, so only this module implements `Storage` and `Tracking`.
    pub trait Sealed {}
}
