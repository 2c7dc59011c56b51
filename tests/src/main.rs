//! The run-time tests, as one binary with a module for each topic.

mod heap;

mod basics;
mod compaction;
mod data;
mod deltas;
mod layers;
mod model;
mod pairs;
mod plugins;
mod reflecting;
mod relating;
mod saving;
mod scheduling;
mod soundness;
mod structure;
mod viewing;
