//! A whole world as a file.
//!
//! [`write`] serialises one. Loading has two steps: [`read`] gathers the [`sections`], and [`restore`] checks
//! them and makes a world of them.

mod checksum;
pub(super) mod entities;
mod partial;
mod read;
mod restore;
pub(super) mod sections;
mod write;

pub use checksum::checksum;
pub use partial::save_without;
pub(super) use read::Reading;
pub use read::deserialize;
pub use write::serialize;
