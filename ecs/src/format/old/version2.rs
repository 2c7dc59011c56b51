//! The entities of version 2. Its records of compaction were those of another policy, so they are read only to
//! get past them, and the world loads as one that has not been compacted yet.

#![allow(dead_code)]

use super::Omissible;
use crate::format::codec::{Named, Seq};
use crate::format::save::entities::Run;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename = "Entities", deny_unknown_fields)]
pub struct Version2 {
    pub(super) slots: Omissible<Seq<Run>>,
    pub(super) shapes: Omissible<Seq<u32>>,
    pub(super) open: Omissible<Seq<u32>>,
    compaction: Option<OldCompaction>,
}

#[derive(Deserialize)]
#[serde(rename = "Compaction", deny_unknown_fields)]
pub struct OldCompaction {
    age: u8,
    quiet: u8,
    pending: Seq<u32>,
    disturbed: bool,
    demand: Seq<(u32, u32, u32)>,
    journals: Named<Journal>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Journal {
    trend: Trend,
    recent: Seq<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Trend {
    gained: bool,
    lost: bool,
    rising: bool,
    credit: u8,
}
