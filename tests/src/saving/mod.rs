//! Saving, loading and checksums.

#[macro_use]
mod formats;
mod sample;

mod round_trip;
