//! The parts of a save that are the same for every world.

use super::entities::Run;
use crate::change::{Cursor, CursorKey};
use crate::entity::Entity;
use crate::format::codec::{Kind, Named, Seq, Struct};
use crate::snapshot::Unhashed;
use alloc::string::String;
use serde::{Deserialize, Serialize};

/// The version that is written. Those before it are read by [`old`](crate::format::old).
pub const VERSION: u32 = 3;

/// The highest clock, or number in a log, that a save may have. Ticks must stay below 2^63, and no
/// program lives long enough to count from here to there.
pub const MAX_COUNT: u64 = 1 << 62;

pub const WORLD: Struct = Struct {
    name: "World",
    fields: &["version", "entities", "components", "resources", "events", "changes", "forms"],
};

/// That of [`SavedLog`].
pub const LOG: Struct = Struct { name: "Log", fields: &["first", "items"] };

#[derive(Serialize, Deserialize)]
#[serde(rename = "Log", deny_unknown_fields)]
pub struct SavedLog<Items> {
    pub first: u64,
    pub items: Items,
}

/// The ids, and all that decides which come next.
#[derive(Serialize, Deserialize, Default)]
#[serde(rename = "Entities", deny_unknown_fields)]
pub struct SavedEntities<Runs = Seq<Run>, Shapes = Seq<u32>, Open = Seq<u32>, Layout = Seq<u32>> {
    pub runs: Runs,
    /// How many entities have been despawned, from which follows the lowest generation of a new id.
    pub despawns: u64,
    /// The next id of each free index that needs a higher generation than that.
    pub next: Seq<Entity>,
    /// One for each block, so the size of the input bounds every slot.
    pub shapes: Shapes,
    /// The partly filled blocks, by shape, and within a shape in the order in which they will be filled.
    pub open: Open,
    /// The records of compaction, which only it can read.
    pub layout: Layout,
}

/// The change state. It has none of the user's types, so any format can read past a part of it.
#[derive(Serialize, Deserialize, Default)]
#[serde(rename = "Changes", deny_unknown_fields)]
pub struct SavedChanges<Ticks = SavedTicks, Removals = SavedRemovals> {
    pub clock: u64,
    pub ticks: Ticks,
    pub removals: Removals,
    /// For each resource whose changes are tracked, the tick at which it was last borrowed mutably.
    pub resources: Named<u64>,
    pub readers: Seq<SavedReader>,
    /// The logs that have more items than may stay: each with its end when that began, and the frames since.
    pub overdue: Seq<(Position, u32)>,
}

pub type SavedTicks = Named<Seq<Times>>;
pub type SavedRemovals = Named<SavedLog<Seq<Entity>>>;

/// When an entity's component was added, and when it was last written.
pub type Times = (Entity, u64, u64);

/// A cursor.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Reader", deny_unknown_fields)]
pub struct SavedReader {
    /// The name of its schedule if it has one, and that of its system. Not every format has a null.
    pub path: Seq<String>,
    /// The number of the system's run condition, or 0 for the system itself.
    pub condition: u32,
    pub tick: u64,
    pub positions: Seq<Position>,
    pub runs: u8,
    pub watches: Unhashed<u64>,
}

impl SavedReader {
    /// A reader that has run often, and of which nothing more is known.
    pub fn new(key: &CursorKey, tick: u64, positions: Seq<Position>) -> Self {
        let path =
            Seq(key.schedule().into_iter().chain([key.system()]).map(String::from).collect());
        Self {
            path,
            condition: key.condition(),
            tick,
            positions,
            runs: Cursor::ESTABLISHED,
            watches: Unhashed(0),
        }
    }

    pub fn key(&self) -> Result<CursorKey, &'static str> {
        match &self.path.0[..] {
            [system] => Ok(CursorKey::new(None, system, self.condition)),
            [schedule, system] => Ok(CursorKey::new(Some(schedule), system, self.condition)),
            _ => Err("the `path` of a reader must have one or two names"),
        }
    }
}

/// A log, the name of its entry, and the number of its first unread item.
pub type Position = (LogKind, String, u64);

#[derive(Serialize, Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
pub enum LogKind {
    Events,
    Removals,
}

impl LogKind {
    pub fn entry_kind(self) -> Kind {
        match self {
            Self::Events => Kind::Event,
            Self::Removals => Kind::Component,
        }
    }
}
