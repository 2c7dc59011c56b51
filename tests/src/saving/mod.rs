//! Saving, loading and checksums.

#[macro_use]
pub mod formats;
mod sample;
mod workout;

mod buffered;
mod checksum;
mod evolution;
mod file;
pub mod golden;
mod hooks;
mod losses;
mod old_versions;
mod played;
mod readers;
mod round_trip;
mod transient;
mod untrusted;
