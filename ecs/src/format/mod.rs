//! Saving and loading, in the format that `docs/format.md` describes.
//!
//! [`write`] serialises a world. Loading has two steps, because the sections of a text may come in
//! any order: [`read`] gathers a [`Draft`](draft::Draft), which is then checked and made a world.

mod containers;
mod draft;
mod format;
mod layout;
mod loader;
mod names;
mod partial;
mod persistent;
mod read;
mod rows;
mod units;
mod write;

pub use loader::{LoadError, Loader, deserialize};
pub use partial::save_without;
pub use persistent::{Persistent, Saved};
pub use write::serialize;

// What the other formats, and editing by name, share with saves.
pub use containers::{List, Named, Record};
pub use format::{Kind, Outline};
pub use names::{find_entry, nearest_name, unknown_name};
pub use persistent::{Serde, Stored, StoredVisitor};
pub use read::Notes;
pub use units::AnyValue;
