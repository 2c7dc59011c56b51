//! The operations that change a world's structure, and the list of its entries.
//!
//! All of it is ordinary generic code on [`State`](crate::raw::State).

mod batch;
mod bundle;
mod commands;
mod cursors;
mod despawn;
mod flush;
mod hooks;
mod insert;
mod list;
mod probe;
mod resources;
mod state;

pub use batch::SpawnedBatch;
pub use bundle::{Accepts, Bundle, LowerBundle};
pub use commands::Commands;
pub use cursors::Reader;
pub use hooks::{HookContext, Hooks, Inert};
pub use list::{AsComponent, AsEvent, AsResource, Declared, Entry, Is, Transient, Visitor, Visits};
pub use probe::{Fallback, Probe};
pub use resources::{Covers, Resources, new_world};
