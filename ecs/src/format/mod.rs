//! Saves, prefabs and deltas as files, in the formats that `docs/reference/formats.md` describes.
//!
//! [`codec`] reads and writes entries by their names, whatever the file. [`save`], [`prefab`] and [`delta`]
//! each put their own fields around that. [`old`] turns what earlier releases have written into today's form.

pub mod codec;
mod delta;
#[cfg(feature = "save")]
mod file;
mod loader;
mod old;
mod prefab;
mod save;

pub use codec::{Persistent, WithType, fingerprint};
#[cfg(feature = "save")]
pub use file::{load, save};
pub use loader::{LoadError, Loader};
pub use save::{checksum, deserialize, save_without, serialize};
