//! The parts of a save that are the same for every world.

use super::containers::{List, Named};
use crate::entity::Entity;
use crate::raw::{EntryInfo, EntryKind, Schema};
use alloc::string::String;
use core::fmt;
use core::ops::RangeInclusive;
use serde::{Deserialize, Serialize};

/// The versions of the format that can be read.
pub const VERSIONS: RangeInclusive<u32> = 1..=2;

/// The highest clock, or number in a log, that a save may have. Ticks must stay below 2^63, and no
/// program lives long enough to count from here to there.
pub const MAX_COUNT: u64 = 1 << 62;

/// The name and the fields of a struct.
pub struct Outline {
    pub name: &'static str,
    pub fields: &'static [&'static str],
}

pub const WORLD: Outline = Outline {
    name: "World",
    fields: &["version", "entities", "components", "resources", "events", "changes"],
};

/// That of [`SavedLog`].
pub const LOG: Outline = Outline { name: "Log", fields: &["first", "items"] };

#[derive(Serialize, Deserialize)]
#[serde(rename = "Log", deny_unknown_fields)]
pub struct SavedLog<Items> {
    pub first: u64,
    pub items: Items,
}

/// The change state. It has none of the user's types, so any format can read past a part of it.
#[derive(Serialize, Deserialize, Default)]
#[serde(rename = "Changes", deny_unknown_fields)]
pub struct SavedChanges<Ticks = Named<List<Times>>, Removals = Named<SavedLog<List<Entity>>>> {
    pub clock: u64,
    pub ticks: Ticks,
    pub removals: Removals,
    pub cursors: Named<SavedCursor>,
}

/// When an entity's component was added, and when it was last written.
pub type Times = (Entity, u64, u64);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Cursor", deny_unknown_fields)]
pub struct SavedCursor {
    pub tick: u64,
    /// A log, the name of its entry, and the number of its first unread item.
    pub positions: List<(LogKind, String, u64)>,
}

#[derive(Serialize, Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
pub enum LogKind {
    Events,
    Removals,
}

/// The three spaces in which entries have their names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Component,
    Resource,
    Event,
}

impl Kind {
    pub fn of<W: Schema>(entry: &EntryInfo<W>) -> Self {
        match entry.kind() {
            EntryKind::Dense | EntryKind::Sparse | EntryKind::Tag => Self::Component,
            EntryKind::Resource => Self::Resource,
            EntryKind::Event => Self::Event,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Component => "component",
            Self::Resource => "resource",
            Self::Event => "event",
        })
    }
}
