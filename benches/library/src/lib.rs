//! Benchmarks that need no other ECS: each compares `ecs` with itself, or with plain Rust.

mod churn;
mod compaction;
mod data;
mod deferring;
mod deltas;
mod loops;
mod relating;
mod replication;
mod rollback;
mod scaling;
mod schedules;
mod selective;
mod shrunk;
mod snapshots;
mod systems;
mod upkeep;
mod width;

/// Every benchmark of this package.
pub fn rows() -> Vec<harness::Row> {
    let groups = [
        loops::rows,
        selective::rows,
        compaction::rows,
        upkeep::rows,
        shrunk::rows,
        width::rows,
        churn::rows,
        systems::rows,
        deferring::rows,
        schedules::rows,
        data::rows,
        relating::rows,
        deltas::rows,
        replication::rows,
        rollback::rows,
        snapshots::rows,
        scaling::rows,
    ];
    groups.into_iter().flat_map(|rows| rows()).collect()
}
