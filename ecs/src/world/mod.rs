//! The operations that change a world's structure. All are safe methods of
//! [`WorldState`](crate::raw::WorldState).
//!
//! An entity gets its components in one of two ways. A bundle's types are known at compile time, and
//! [`parts`] writes each straight to its column. All that is chosen at run time goes through [`rows`].
//! Either way, [`lifecycle`] then inserts what is required and runs the hooks.
//!
//! The methods whose names end in `_now` leave what hooks have queued to their caller.

mod batch;
mod boxed;
mod bundle;
mod compact;
mod cursors;
mod despawn;
mod disable;
mod entries;
mod flush;
mod hooks;
mod insert;
mod lifecycle;
mod notices;
mod observe;
mod outboxes;
mod parts;
mod probe;
mod refusals;
mod remove;
mod resources;
mod rows;
mod shape;
mod state;
mod transfer;

pub use batch::SpawnedBatch;
pub use boxed::{BoxedBundle, BundleFor};
pub use bundle::{Accepts, Bundle, Checked, LowerBundle};
pub use cursors::watch_bit;
pub use entries::{EntryOf, Is, SetRules};
pub use hooks::{HookContext, Hooks};
pub use observe::edits_observed;
pub use parts::{BundleParts, ExtraPart};
pub use probe::{Fallback, ListedIn, Probe};
pub use resources::{Covers, Resources, new_world};
pub use rows::Row;
pub use shape::shape_of;
pub use state::copy_entities;
pub use transfer::{MapList, Movable, ResourceTransfer, Transfer};
