//! A world's state, and the operations that change its structure.
//!
//! `world!` declares a struct of entries and implements the traits of [`schema`] for it. All else
//! is ordinary generic code on [`State`].

mod batch;
mod bundle;
mod commands;
mod despawn;
mod entry;
mod hooks;
mod insert;
mod queue;
mod readers;
mod resources;
mod schema;
mod state;
mod store;

pub use batch::SpawnedBatch;
pub use bundle::{Accepts, Bundle, LowerBundle};
pub use commands::Commands;
pub use entry::{ComponentEntry, EventEntry, ResourceEntry};
pub use hooks::{Behaviour, HookContext, Hooks, Inert, Lifecycle, Requiring};
pub use queue::BoxError;
pub(crate) use queue::{Apply, Origin, Recorder};
pub(crate) use readers::{Position, Reader};
pub use resources::{Covers, Resources, new_world};
pub use schema::{
    ComponentOf, EntryInfo, EntryKind, EventOf, Fallback, HasComponent, HasEvent, HasResource,
    PrintFn, Probe, ResourceOf, Schema,
};
pub use state::State;
pub(crate) use store::{RawState, Store, state, state_mut};
