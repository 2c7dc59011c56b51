//! Saving, loading and checksums.

#[macro_use]
pub mod formats;
mod sample;
mod workout;

mod checksum;
mod evolution;
mod golden;
mod hooks;
mod round_trip;
mod untrusted;
