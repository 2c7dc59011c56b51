//! The run-time tests that share the code for serde's formats, and the random ones. `systems.rs` has the rest.

mod heap;
#[allow(dead_code)] // `systems.rs` uses all of it.
mod ledger;

mod compaction;
mod data;
mod deltas;
mod model;
mod relating;
mod saving;
