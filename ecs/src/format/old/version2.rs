//! The entities of version 2. Its records of compaction were those of another policy, so they are read only to
//! get past them, and the world loads as one that has not been compacted yet.

use super::Omissible;
use crate::bits::BLOCK;
use crate::entity::Entity;
use crate::format::codec::{Named, Seq};
use crate::format::save::entities::{Run, Status};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::num::NonZeroU32;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename = "Entities", deny_unknown_fields)]
pub struct Version2 {
    pub(super) slots: Omissible<Seq<OldRun>>,
    pub(super) shapes: Omissible<Seq<u32>>,
    pub(super) open: Omissible<Seq<u32>>,
    #[allow(dead_code)]
    compaction: Option<OldCompaction>,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename = "Status", rename_all = "lowercase")]
pub enum OldStatus {
    Alive,
    /// It has the id that it gives out next.
    Free,
    Retired,
    Disabled,
}

impl OldStatus {
    pub fn word(self) -> &'static str {
        ["alive", "free", "retired", "disabled"][self as usize]
    }
}

/// The status of some neighbouring slots, the first one's id, and how many they are.
pub type OldRun = (OldStatus, Entity, u32);

/// Today's runs for those that cover so many blocks, and the next id of each free index that has been used.
pub fn upgrade(old: &[OldRun], blocks: usize) -> Result<(Vec<Run>, Vec<Entity>), String> {
    let (slots, listed) =
        (blocks as u64 * BLOCK as u64, old.iter().map(|run| u64::from(run.2)).sum::<u64>());
    if listed != slots {
        return Err(format!(
            "`slots` lists {listed} slots, where the blocks of `shapes` have {slots}"
        ));
    }
    let (mut runs, mut next, mut slot) = (Vec::new(), Vec::new(), 0_u32);
    for &(status, first, count) in old {
        let Some(end) = first.index().checked_add(count).filter(|&end| u64::from(end) <= slots)
        else {
            return Err(format!(
                "the run of {count} from {first} is beyond the save's {slots} slots"
            ));
        };
        match status {
            OldStatus::Alive => runs.push((slot, Status::Alive, first, count)),
            OldStatus::Disabled => runs.push((slot, Status::Disabled, first, count)),
            OldStatus::Retired => runs.push((slot, Status::Retired, first, count)),
            OldStatus::Free if first.generation() == NonZeroU32::MIN => {}
            OldStatus::Free => next
                .extend((first.index()..end).map(|index| Entity::new(index, first.generation()))),
        }
        slot = slot.saturating_add(count);
    }
    Ok((runs, next))
}

#[allow(dead_code)]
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

#[allow(dead_code)]
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Journal {
    trend: Trend,
    recent: Seq<u32>,
}

#[allow(dead_code)]
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Trend {
    gained: bool,
    lost: bool,
    rising: bool,
    credit: u8,
}
