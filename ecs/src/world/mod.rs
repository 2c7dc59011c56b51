//! The operations that change a world's structure, and the list of its entries.
//!
//! All of it is ordinary generic code on [`WorldState`](crate::raw::WorldState).

mod batch;
mod builder;
mod bundle;
mod columns;
mod commands;
mod cursors;
mod custom;
mod despawn;
mod disable;
mod flush;
mod hooks;
mod insert;
mod links;
mod list;
mod parts;
mod probe;
mod remove;
mod resources;
mod state;

pub use batch::SpawnedBatch;
pub use builder::EntityBuilder;
pub use bundle::{Accepts, Bundle, LowerBundle};
pub use columns::Tally;
pub use commands::Commands;
pub use cursors::Reader;
pub use hooks::{HookContext, Hooks, Inert};
pub use links::{HasLinks, link_table};
pub use list::{
    AllComponents, AsComponent, AsEvent, AsResource, Declared, Entry, Is, LastingComponents, Only,
    Transient, Visitor, Visits,
};
pub use probe::Fallback;
pub use resources::{Covers, Resources, new_world};
