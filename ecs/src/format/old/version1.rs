//! The entities of version 1. Nothing had moved, so each slot's number is its index, and a slot that is not
//! listed is free and has never been used.

use super::Omissible;
use super::version2::{OldRun, OldStatus};
use crate::bits::BLOCK;
use crate::entity::Entity;
use crate::format::codec::Seq;

use crate::layout::MAX_BLOCKS;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::num::NonZeroU32;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename = "Entities", deny_unknown_fields)]
pub struct Version1 {
    pub(super) alive: Omissible<Seq<Entity>>,
    /// The next id of each free slot that has been used.
    pub(super) free: Omissible<Seq<Entity>>,
    pub(super) retired: Omissible<Seq<u32>>,
    pub(super) shapes: Omissible<Seq<u32>>,
    pub(super) open: Omissible<Seq<u32>>,
}

/// Every slot of so many blocks, in order.
pub fn runs(
    alive: &[Entity],
    free: &[Entity],
    retired: &[u32],
    blocks: usize,
) -> Result<Vec<OldRun>, String> {
    let alive = alive.iter().map(|&id| (id, OldStatus::Alive));
    let free = free.iter().map(|&id| (id, OldStatus::Free));
    let retired =
        retired.iter().map(|&index| (Entity::new(index, NonZeroU32::MAX), OldStatus::Retired));
    let mut listed = Vec::from_iter(alive.chain(free).chain(retired));
    listed.sort_by_key(|(id, _)| id.index());

    let slots = (blocks.min(MAX_BLOCKS) * BLOCK) as u32;
    let unused = |from: u32, to: u32| {
        (from < to).then(|| (OldStatus::Free, Entity::new(from, NonZeroU32::MIN), to - from))
    };
    let (mut runs, mut next) = (Vec::<OldRun>::new(), 0);
    for (id, status) in listed {
        let name = || match status {
            OldStatus::Retired => format!("slot {}", id.index()),
            _ => format!("entity {id}"),
        };
        if id.index() >= slots {
            return Err(format!("{} is beyond the save's {slots} slots", name()));
        }
        if let Some(&(earlier, ..)) = runs.last().filter(|_| id.index() < next) {
            return Err(if earlier == status {
                format!("{} is listed as {}, and its slot is listed twice", name(), status.word())
            } else {
                format!("{} is listed as both {} and {}", name(), earlier.word(), status.word())
            });
        }
        runs.extend(unused(next, id.index()));
        runs.push((status, id, 1));
        next = id.index() + 1;
    }
    runs.extend(unused(next, slots));
    Ok(runs)
}
