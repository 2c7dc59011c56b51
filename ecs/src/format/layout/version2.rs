//! The entities of a world that has been compacted or has disabled entities: every slot's id, in runs.

use super::blocks::{self, Blocks, Status};
use super::compaction::SavedCompaction;
use super::{Field, List, Streamed};
use crate::bits::{BLOCK, BitSet};
use crate::entity::{Allocator, Entity, EntityTable, Slot};
use alloc::format;
use alloc::string::String;
use core::num::NonZeroU32;
use serde::{Deserialize, Serialize, Serializer};

/// Neighbouring slots with one status, one generation and consecutive indices: that status, the
/// first one's id, and how many they are.
pub type Run = (Status, Entity, u32);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Entities", deny_unknown_fields)]
pub struct Fields<R, S, O, C> {
    pub slots: R,
    pub shapes: S,
    pub open: O,
    pub compaction: C,
}

type Numbers = Field<List<u32>>;

pub type Version2 = Fields<Field<List<Run>>, Numbers, Numbers, Field<Option<SavedCompaction>>>;

pub fn write<S: Serializer>(
    entities: &EntityTable,
    allocator: &Allocator,
    compaction: Option<SavedCompaction>,
    to: S,
) -> Result<S::Ok, S::Error> {
    let slots = Streamed(|| runs(entities, allocator));
    let (shapes, open) = (blocks::shapes(allocator), blocks::open(allocator));
    Fields { slots, shapes, open, compaction }.serialize(to)
}

/// The longest runs that cover all the slots.
fn runs(entities: &EntityTable, allocator: &Allocator) -> impl Iterator<Item = Run> {
    // A block that is all one run, as most are after a mass death, is not gone through slot by slot.
    let pieces = (0..allocator.blocks()).flat_map(move |block| {
        let all_alive = entities.alive(block) == !0 && entities.disabled().mask(block) == 0;
        let one_status = all_alive || allocator.free(block) == !0;
        let whole = one_status && entities.ids(block).are_consecutive();
        let (lanes, count) = if whole { (1, BLOCK as u32) } else { (!0, 1) };
        Slot::each(block, lanes)
            .map(move |s| (Status::of(s, entities, allocator), entities.id(s), count))
    });
    let mut pieces = pieces.peekable();
    core::iter::from_fn(move || {
        let (status, first, mut count) = pieces.next()?;
        while let Some((_, _, more)) = pieces.next_if(|&(next_status, next, _)| {
            next_status == status && next == Entity::new(first.index() + count, first.generation())
        }) {
            count += more;
        }
        Some((status, first, count))
    })
}

pub fn restore(runs: &[Run], blocks: &mut Blocks<'_>) -> Result<(), String> {
    let (slots, listed) = (blocks.slots(), runs.iter().map(|run| u64::from(run.2)).sum::<u64>());
    if listed != slots as u64 {
        return Err(format!(
            "`slots` lists {listed} slots, where the blocks of `shapes` have {slots}"
        ));
    }
    // There are as many ids as slots, so they are a permutation if each is in range and is new.
    let mut seen = BitSet::EMPTY;
    for &(status, first, count) in runs {
        if u64::from(first.index()) + u64::from(count) > slots as u64 {
            return Err(format!(
                "the run of {count} from {first} is beyond the save's {slots} slots"
            ));
        }
        if status == Status::Retired && first.generation() != NonZeroU32::MAX {
            return Err(format!("entity {first} is listed as retired, but has generations left"));
        }
        for index in first.index()..first.index() + count {
            let (slot, id) = (Slot::nth(seen.len()), Entity::new(index, first.generation()));
            if !seen.insert(index as usize) {
                return Err(format!("the index of entity {id} is given to two slots"));
            }
            blocks.set(slot, id, status);
        }
    }
    Ok(())
}
