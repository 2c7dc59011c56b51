//! Entities, storage, queries and systems.

#[macro_use]
mod storages;
mod ledger;
mod ways;

mod batches;
mod changes;
mod commands;
mod declaring;
mod drops;
mod edit;
mod entities;
mod events;
mod hooks;
mod ids;
mod iteration;
mod layout;
mod lookups;
mod memory;
mod patterns;
mod required;
mod schedules;
mod spans;
mod systems;
mod terms;
mod threads;
