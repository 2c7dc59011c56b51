//! The run-time tests of worlds, queries, systems and schedules, with a module for each topic.
//!
//! `files.rs` has the rest. They are two binaries because most of the compiling of one is done on a single core.

mod heap;
mod ledger;

mod basics;
mod layers;
mod pairs;
mod plugins;
mod reflecting;
mod scheduling;
mod soundness;
mod structure;
mod viewing;
