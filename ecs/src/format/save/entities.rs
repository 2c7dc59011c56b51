//! The section `entities` of a save: the ids, in runs, and the blocks.

use super::sections::{MAX_COUNT, SavedEntities};
use crate::bits::{BLOCK, BitSet};
use crate::entity::{Entity, EntityTable, Slot};
use crate::format::codec::{Seq, Streamed};
use crate::layout::{Allocator, Columns, Compaction, MAX_BLOCKS};
use alloc::string::{String, ToString};

use alloc::{format, vec};
use core::num::NonZeroU32;
use serde::{Deserialize, Serialize};

/// The most shapes that a save may have. A program has one for each type of bundle that it spawns,
/// and compaction adds at most half of this. Many more, chosen to collide, would make the
/// allocator's hash table crawl.
const MAX_SHAPES: usize = 1 << 14;

#[derive(Serialize, Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Alive,
    /// Alive, and hidden from queries.
    Disabled,
    /// Its index has used up its generations.
    Retired,
}

impl Status {
    fn of(slot: Slot, entities: &EntityTable) -> Self {
        match entities.is_alive(slot) {
            true if entities.is_disabled(slot) => Self::Disabled,
            true => Self::Alive,
            false => Self::Retired,
        }
    }
}

/// Neighbouring slots with one status, one generation and consecutive indices: the number of the first, that
/// status, the first one's id, and how many they are.
pub type Run = (u32, Status, Entity, u32);

/// The section, for a world with these tables and these records of compaction.
pub fn section<'a>(
    entities: &'a EntityTable,
    allocator: &'a Allocator,
    compaction: Option<&'a Compaction>,
    columns: &'a dyn Columns,
) -> impl Serialize + 'a {
    let shapes = || (0..allocator.blocks()).map(|block| allocator.shape(block).number());
    let open = || {
        let blocks =
            allocator.open_shapes().into_iter().flat_map(|shape| allocator.open_blocks(shape));
        blocks.map(|block| block as u32)
    };
    let layout = move || Compaction::save(compaction, entities, allocator, columns);
    // What may be long is not collected, so that a checksum takes no memory to speak of.
    SavedEntities {
        runs: Streamed(runs(entities, allocator).count(), || runs(entities, allocator)),
        despawns: entities.despawns(),
        next: Seq(allocator.next_ids(entities)),
        shapes: Streamed(allocator.blocks(), shapes),
        open: Streamed(open().count(), open),
        layout: Streamed(layout().count(), layout),
    }
}

/// The longest runs that cover all the slots that are not free.
#[inline(never)]
fn runs(entities: &EntityTable, allocator: &Allocator) -> impl Iterator<Item = Run> {
    // A block that is all one run, as a new one is, is not gone through slot by slot.
    let pieces = (0..allocator.blocks()).flat_map(move |block| {
        let all_alive = entities.alive(block) == !0 && entities.disabled().mask(block) == 0;
        let whole = all_alive && entities.ids(block).are_consecutive();
        let (lanes, count) = if whole { (1, BLOCK as u32) } else { (allocator.held(block), 1) };
        Slot::each(block, lanes)
            .map(move |s| (s.number() as u32, Status::of(s, entities), entities.id(s), count))
    });
    let mut pieces = pieces.peekable();
    core::iter::from_fn(move || {
        let (slot, status, first, mut count) = pieces.next()?;
        while let Some((.., more)) = pieces.next_if(|&(next_slot, next_status, next, _)| {
            let id = Entity::new(first.index() + count, first.generation());
            (next_slot, next_status, next) == (slot + count, status, id)
        }) {
            count += more;
        }
        Some((slot, status, first, count))
    })
}

/// Fills the tables of a new world.
pub fn restore(
    saved: &SavedEntities,
    entities: &mut EntityTable,
    allocator: &mut Allocator,
) -> Result<(), String> {
    let shapes = &saved.shapes.0;
    if shapes.len() > MAX_BLOCKS {
        return Err(format!("{} blocks are more than a world can have", shapes.len()));
    }
    let mut different = shapes.clone();
    different.sort_unstable();
    different.dedup();
    if different.len() > MAX_SHAPES {
        return Err(format!("the blocks have more than {MAX_SHAPES} different shapes"));
    }
    if saved.despawns > MAX_COUNT {
        return Err(format!("`despawns` is {}, which is above {MAX_COUNT}", saved.despawns));
    }
    check_runs(&saved.runs.0, shapes.len() as u64 * BLOCK as u64)?;
    entities.try_reserve(shapes.len()).map_err(|error| error.to_string())?;
    entities.cover(shapes.len());

    let slots = saved.runs.0.iter().flat_map(|&(slot, status, first, count)| {
        let id = move |i| Entity::new(first.index() + i, first.generation());
        (0..count).map(move |i| (Slot::nth((slot + i) as usize), status, id(i)))
    });
    let held = slots.clone().map(|(slot, _, id)| (slot, id));
    allocator.taken = entities
        .restore_ids(saved.despawns, held, &saved.next.0)
        .map_err(|id| format!("the index of entity {id} is listed twice"))?;
    // For each block, the masks of its living and its retired slots.
    let mut masks = vec![[0_u64; 2]; shapes.len()];
    for (slot, status, _) in slots {
        masks[slot.block()][usize::from(status == Status::Retired)] |= slot.bit();
        entities.set_disabled(slot, status == Status::Disabled);
    }
    for (block, (&[alive, retired], &shape)) in masks.iter().zip(shapes).enumerate() {
        if alive != 0 {
            entities.occupy(block, alive, alive.count_ones() as usize);
        }
        allocator.restore_block(alive, retired, shape);
    }
    reopen(&saved.open.0, allocator)
}

/// Checks that the runs follow each other within so many slots, and have ids that a world can issue.
fn check_runs(runs: &[Run], slots: u64) -> Result<(), String> {
    let mut next_slot = 0;
    for &(slot, status, first, count) in runs {
        let fault = |why: &str| Err(format!("the run of {count} from {first} {why}"));
        if u64::from(slot) < next_slot {
            return fault("starts before the end of the one before it");
        }
        next_slot = u64::from(slot) + u64::from(count);
        if next_slot > slots {
            return fault(&format!("is beyond the save's {slots} slots"));
        }
        if u64::from(first.index()) + u64::from(count) > MAX_BLOCKS as u64 * BLOCK as u64 {
            return fault("has an index that no entity can have");
        }
        if status == Status::Retired && first.generation() != NonZeroU32::MAX {
            return Err(format!("entity {first} is listed as retired, but has generations left"));
        }
    }
    Ok(())
}

/// The slots decide which blocks are open, and `open` only their order. Those that it leaves out come last.
fn reopen(open: &[u32], allocator: &mut Allocator) -> Result<(), String> {
    let mut ordered = BitSet::EMPTY;
    let open = open.iter().map(|&block| block as usize);
    for block in open.clone() {
        if block >= allocator.blocks() {
            return Err(format!("the open block {block} does not exist"));
        }
        if !ordered.insert(block) {
            return Err(format!("the open block {block} is listed twice"));
        }
    }
    let others = (0..allocator.blocks()).filter(|&block| !ordered.contains(block));
    open.chain(others).rev().for_each(|block| allocator.reopen(block));
    Ok(())
}
