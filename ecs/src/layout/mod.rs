//! Which slot each entity has.
//!
//! Loops are fast over blocks whose entities all have the same components. So the [`Allocator`] puts
//! a new entity among those of its [`Shape`], and [`Compaction`] moves the entities that deaths,
//! inserts and removals have since left out of place.

mod allocator;
mod compaction;
mod journal;
mod outbox;
mod shape;

pub use allocator::{Allocator, MAX_BLOCKS, PastRoster, copy_roster};
pub use compaction::{Columns, Compaction, PastCompaction, Tables, scattered};
pub use journal::Journal;
pub use outbox::{OutboxIds, Spawner, Ticket};
pub use shape::Shape;
