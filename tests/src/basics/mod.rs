//! Entities, storage, queries and systems.

#[macro_use]
mod storages;
mod ways;

mod batches;
mod changes;
mod commands;
mod conditions;
mod declaring;
mod drops;
mod edit;
mod entities;
mod events;
mod hook_order;
mod hooks;
mod ids;
mod iteration;
mod layout;
mod lookups;
mod many_systems;
mod memory;
mod patterns;
mod peaks;
mod refusals;
mod required;
mod schedules;
mod spans;
mod systems;
mod terms;
mod threads;
