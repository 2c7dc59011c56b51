//! The section `entities` of a save: every slot's id, in runs, and the blocks.

use super::sections::SavedEntities;
use crate::bits::{BLOCK, BitSet};
use crate::entity::{Entity, EntityTable, Slot};
use crate::format::codec::Streamed;
use crate::layout::{Allocator, Columns, Compaction, MAX_BLOCKS};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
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
    Free,
    /// Its index has used up its generations.
    Retired,
    /// Alive, and hidden from queries.
    Disabled,
}

impl Status {
    fn of(slot: Slot, entities: &EntityTable, allocator: &Allocator) -> Self {
        if entities.is_disabled(slot) {
            Self::Disabled
        } else if entities.is_alive(slot) {
            Self::Alive
        } else if allocator.retired(slot.block()) & slot.bit() != 0 {
            Self::Retired
        } else {
            Self::Free
        }
    }

    pub fn word(self) -> &'static str {
        ["alive", "free", "retired", "disabled"][self as usize]
    }
}

/// Neighbouring slots with one status, one generation and consecutive indices: that status, the
/// first one's id, and how many they are.
pub type Run = (Status, Entity, u32);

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
    // Nothing is collected, so that a checksum takes no memory to speak of.
    SavedEntities {
        slots: Streamed(runs(entities, allocator).count(), || runs(entities, allocator)),
        shapes: Streamed(allocator.blocks(), shapes),
        open: Streamed(open().count(), open),
        layout: Streamed(layout().count(), layout),
    }
}

/// The longest runs that cover all the slots.
#[inline(never)]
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
    let masks = restore_slots(&saved.slots.0, shapes.len(), entities)?;
    for (block, (&[alive, retired], &shape)) in masks.iter().zip(shapes).enumerate() {
        if alive != 0 {
            entities.activate_many(block, alive, alive.count_ones() as usize);
        }
        allocator.restore_block(alive, retired, shape);
    }
    reopen(&saved.open.0, allocator)
}

/// Gives each slot its id. Returns, for each block, the masks of its living and its retired slots.
fn restore_slots(
    runs: &[Run],
    blocks: usize,
    entities: &mut EntityTable,
) -> Result<Vec<[u64; 2]>, String> {
    let (slots, listed) =
        (blocks as u64 * BLOCK as u64, runs.iter().map(|run| u64::from(run.2)).sum::<u64>());
    if listed != slots {
        return Err(format!(
            "`slots` lists {listed} slots, where the blocks of `shapes` have {slots}"
        ));
    }
    entities.try_reserve(blocks).map_err(|error| error.to_string())?;
    entities.cover(blocks);

    // There are as many ids as slots, so they are a permutation if each is in range and is new.
    let (mut seen, mut masks) = (BitSet::EMPTY, vec![[0; 2]; blocks]);
    for &(status, first, count) in runs {
        if u64::from(first.index()) + u64::from(count) > slots {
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
            if status != Status::Free {
                masks[slot.block()][usize::from(status == Status::Retired)] |= slot.bit();
            }
            entities.set_disabled(slot, status == Status::Disabled);
            entities.restore_id(slot, id);
        }
    }
    Ok(masks)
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
