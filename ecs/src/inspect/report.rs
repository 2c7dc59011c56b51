//! Looking into a world without knowing its types, for editors and debuggers.

use crate::layout::scattered;
use crate::raw::{Schema, WorldState, is_trusted};
use crate::schema::EntryKind;
use alloc::format;
use alloc::vec::Vec;
use core::fmt;

/// One component, resource or event of a world, from [`World::entries`](crate::World::entries).
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// # world! { struct Game { components { Health } } }
/// # let mut world = Game::new();
/// world.spawn_batch([5, 7].map(Health));
/// let health = world.entries().find(|entry| entry.name == "Health").unwrap();
/// assert_eq!((health.kind, health.count, health.tracked), (ecs::EntryKind::Dense, 2, false));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct EntryReport {
    /// The entry's name, as snapshots have it.
    pub name: &'static str,
    /// What it is, and how it is stored.
    pub kind: EntryKind,
    /// Whether it is a tracked component.
    pub tracked: bool,
    /// Whether snapshots leave it out.
    pub transient: bool,
    /// Whether every copy, checksum and comparison goes through all its values, written or not. That is so if its type
    /// is not [known](crate::Data) to be without interior mutability.
    pub always_copied: bool,
    /// How many entities have the component, or how many events are kept. For a resource, 1.
    pub count: usize,
    /// The memory that it holds, in use or not, without what its values own in turn.
    pub bytes: usize,
}

pub fn entry<W: Schema>(state: &WorldState<W>, index: usize) -> EntryReport {
    let (info, count, bytes) =
        (&W::ENTRIES[index], state.store.len(index), state.store.bytes(index));
    EntryReport {
        name: info.name,
        kind: info.kind(),
        tracked: info.is_tracked(),
        transient: info.transient,
        always_copied: !info.transient && !is_trusted::<W>(index),
        count,
        bytes,
    }
}

pub fn entries<W: Schema>(state: &WorldState<W>) -> impl ExactSizeIterator<Item = EntryReport> {
    (0..W::ENTRIES.len()).map(|index| entry(state, index))
}

/// The memory that a world holds, from [`World::memory`](crate::World::memory).
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// # world! { struct Game { components { Health } } }
/// # let mut world = Game::new();
/// world.spawn_batch((0..640).map(Health));
/// let report = world.memory();
/// assert_eq!((report.blocks, report.scattered), (10, 0));
/// assert!(report.total() >= 640 * size_of::<Health>());
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct MemoryReport {
    /// Each entry, the largest first.
    pub entries: Vec<EntryReport>,
    /// The bytes of the entity table, the command queue and the cursors.
    pub overhead: usize,
    /// How many blocks of 64 slots have an entity.
    pub blocks: usize,
    /// How many entities share a block with a hole, or with an entity that has other dense
    /// components or tags. Loops over these are several times slower than over the rest, and
    /// [`compact`](crate::World::compact) moves them.
    pub scattered: usize,
    entities: usize,
}

impl MemoryReport {
    /// All the bytes.
    #[must_use]
    pub fn total(&self) -> usize {
        self.overhead + self.entries.iter().map(|entry| entry.bytes).sum::<usize>()
    }
}

pub fn memory<W: Schema>(state: &WorldState<W>) -> MemoryReport {
    let mut entries: Vec<_> = entries(state).collect();
    entries.sort_by_key(|entry| core::cmp::Reverse(entry.bytes));
    MemoryReport {
        entries,
        overhead: state.overhead_bytes(),
        blocks: state.entities.blocks_in_use().count(),
        scattered: scattered(&state.entities, &state.store),
        entities: state.entities.len(),
    }
}

impl fmt::Display for MemoryReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const OVERHEAD: &str = "(overhead)";
        let width = self.entries.iter().map(|e| e.name.len()).fold(OVERHEAD.len(), usize::max);
        let mut row = |name: &str, middle: &str, bytes: &dyn fmt::Display, note: &str| {
            writeln!(f, "{name:width$}  {middle:20}  {bytes:>12}{note}")
        };
        let middle = |kind: &str, count: &dyn fmt::Display| format!("{kind:8}  {count:>10}");
        row("entry", &middle("kind", &"count"), &"bytes", "")?;
        for entry in &self.entries {
            let note = if entry.always_copied { "  always copied" } else { "" };
            row(
                entry.name,
                &middle(&format!("{:?}", entry.kind), &entry.count),
                &entry.bytes,
                note,
            )?;
        }
        let percent = (self.scattered as u64 * 100).div_ceil(self.entities.max(1) as u64);
        row(OVERHEAD, &format!("{percent}% scattered"), &self.overhead, "")?;
        row("total", "", &self.total(), "")
    }
}
