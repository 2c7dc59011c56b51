//! The readers of what earlier releases have written. Each gives today's form, which is then checked as any
//! save is. Prefabs and deltas have only one version so far.
//!
//! | Version of a save | `entities` | `changes` |
//! |---|---|---|
//! | 1 | [`version1`]: lists of ids, each in the slot of its index | [`cursors`]: a map from whole names |
//! | 2 | [`version2`]: runs of all the slots, free ones too, and the records of compaction as fields | the same |
//!
//! In a text the number of the version may come after those sections. So each is read into a struct that has the
//! fields of every version, and is upgraded once all is known.

mod cursors;
mod version1;
mod version2;

use super::codec::{Named, Seq};
use super::save::entities::Run;
use super::save::sections::{
    Position, SavedChanges, SavedEntities, SavedReader, SavedRemovals, SavedTicks, VERSION,
};
use crate::entity::Entity;
use alloc::format;
use alloc::string::String;
use cursors::{OldChanges, OldCursor};
use serde::{Deserialize, Deserializer};
use version1::Version1;
use version2::{OldCompaction, OldRun, Version2};

/// A field that may be absent. Unlike an `Option`, it is written as its value alone in any format.
struct Omissible<T>(Option<T>);

impl<T> Default for Omissible<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> From<T> for Omissible<T> {
    fn from(value: T) -> Self {
        Self(Some(value))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Omissible<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        T::deserialize(from).map(Self::from)
    }
}

/// Checks the fields of a section against its version.
struct Due(&'static str, u32);

impl Due {
    /// The field's value, or the default if this version does not have it.
    fn take<T: Default>(&self, name: &str, field: Omissible<T>, is_due: bool) -> Result<T, String> {
        if field.0.is_some() != is_due {
            return Err(self.fault(name, is_due));
        }
        Ok(field.0.unwrap_or_default())
    }

    fn fault(&self, name: &str, is_due: bool) -> String {
        let (Self(section, version), fault) = (self, if is_due { "missing" } else { "unknown" });
        format!("{fault} field `{name}` in the `{section}` of format version {version}")
    }
}

#[derive(Deserialize, Default)]
#[serde(rename = "Entities", default, deny_unknown_fields)]
pub struct AnyEntities {
    alive: Omissible<Seq<Entity>>,
    free: Omissible<Seq<Entity>>,
    retired: Omissible<Seq<u32>>,
    slots: Omissible<Seq<OldRun>>,
    runs: Omissible<Seq<Run>>,
    despawns: Omissible<u64>,
    next: Omissible<Seq<Entity>>,
    shapes: Omissible<Seq<u32>>,
    open: Omissible<Seq<u32>>,
    compaction: Omissible<Option<OldCompaction>>,
    layout: Omissible<Seq<u32>>,
}

impl AnyEntities {
    /// Reads the section in the given version, or in any if that is not known yet.
    pub fn read<'de, D: Deserializer<'de>>(
        version: Option<u32>,
        from: D,
    ) -> Result<Self, D::Error> {
        Ok(match version {
            None => Self::deserialize(from)?,
            Some(1) => {
                let Version1 { alive, free, retired, shapes, open } = Version1::deserialize(from)?;
                Self { alive, free, retired, shapes, open, ..Self::default() }
            }
            Some(2) => {
                let Version2 { slots, shapes, open, .. } = Version2::deserialize(from)?;
                Self { slots, shapes, open, ..Self::default() }
            }
            Some(_) => {
                let SavedEntities { runs, despawns, next, shapes, open, layout } =
                    <SavedEntities>::deserialize(from)?;
                Self {
                    runs: runs.into(),
                    despawns: despawns.into(),
                    next: next.into(),
                    shapes: shapes.into(),
                    open: open.into(),
                    layout: layout.into(),
                    ..Self::default()
                }
            }
        })
    }

    pub fn upgrade(self, version: u32) -> Result<SavedEntities, String> {
        let due = Due("entities", version);
        let alive = due.take("alive", self.alive, version == 1)?;
        let free = due.take("free", self.free, version == 1)?;
        let retired = due.take("retired", self.retired, version == 1)?;
        let mut slots = due.take("slots", self.slots, version == 2)?;
        let mut runs = due.take("runs", self.runs, version == VERSION)?;
        let despawns = due.take("despawns", self.despawns, version == VERSION)?;
        let mut next = due.take("next", self.next, version == VERSION)?;
        let (shapes, open) =
            (due.take("shapes", self.shapes, true)?, due.take("open", self.open, true)?);
        let layout = due.take("layout", self.layout, version == VERSION)?;
        if version != 2 && self.compaction.0.is_some() {
            return Err(due.fault("compaction", false));
        }
        if version == 1 {
            slots.0 = version1::runs(&alive.0, &free.0, &retired.0, shapes.0.len())?;
        }
        if version != VERSION {
            (runs.0, next.0) = version2::upgrade(&slots.0, shapes.0.len())?;
        }
        Ok(SavedEntities { runs, despawns, next, shapes, open, layout })
    }
}

#[derive(Deserialize, Default)]
#[serde(rename = "Changes", deny_unknown_fields)]
pub struct AnyChanges {
    clock: u64,
    ticks: SavedTicks,
    removals: SavedRemovals,
    #[serde(default)]
    cursors: Omissible<Named<OldCursor>>,
    #[serde(default)]
    resources: Omissible<Named<u64>>,
    #[serde(default)]
    readers: Omissible<Seq<SavedReader>>,
    #[serde(default)]
    overdue: Omissible<Seq<(Position, u32)>>,
}

impl AnyChanges {
    /// As [`AnyEntities::read`].
    pub fn read<'de, D: Deserializer<'de>>(
        version: Option<u32>,
        from: D,
    ) -> Result<Self, D::Error> {
        Ok(match version {
            None => Self::deserialize(from)?,
            Some(VERSION) => {
                let SavedChanges { clock, ticks, removals, resources, readers, overdue } =
                    <SavedChanges>::deserialize(from)?;
                Self {
                    clock,
                    ticks,
                    removals,
                    resources: resources.into(),
                    readers: readers.into(),
                    overdue: overdue.into(),
                    ..Self::default()
                }
            }
            Some(_) => {
                let OldChanges { clock, ticks, removals, cursors } = OldChanges::deserialize(from)?;
                Self { clock, ticks, removals, cursors: cursors.into(), ..Self::default() }
            }
        })
    }

    pub fn upgrade(self, version: u32) -> Result<SavedChanges, String> {
        let due = Due("changes", version);
        let cursors = due.take("cursors", self.cursors, version != VERSION)?;
        let resources = due.take("resources", self.resources, version == VERSION)?;
        let mut readers = due.take("readers", self.readers, version == VERSION)?;
        readers.0.extend(cursors::readers(cursors)?);
        Ok(SavedChanges {
            clock: self.clock,
            ticks: self.ticks,
            removals: self.removals,
            resources,
            readers,
            overdue: due.take("overdue", self.overdue, version == VERSION)?,
        })
    }
}
