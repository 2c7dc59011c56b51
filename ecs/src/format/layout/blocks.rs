//! What both versions say of the blocks: each slot's status, each block's shape, and their order.

use super::{List, Streamed};
use crate::bits::{BLOCK, BitSet};
use crate::entity::{Allocator, Entity, EntityTable, MAX_BLOCKS, Slot};
use alloc::collections::BTreeSet;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use serde::{Deserialize, Serialize};

/// The most shapes that a save may have. A program has one for each type of bundle that it spawns,
/// and compaction adds at most half of this. Many more, chosen to collide, would make the
/// allocator's hash table crawl.
pub const MAX_SHAPES: usize = 1 << 14;

#[derive(Serialize, Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Alive,
    Free,
    /// Its index has used up its generations.
    Retired,
    /// Alive, and hidden from queries. Only version 2 has it.
    Disabled,
}

impl Status {
    pub fn of(slot: Slot, entities: &EntityTable, allocator: &Allocator) -> Self {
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

/// The field `shapes`. It has an item for each block, so the size of the input bounds every index.
pub fn shapes(allocator: &Allocator) -> impl Serialize {
    Streamed(|| (0..allocator.blocks()).map(|block| allocator.shape(block).number()))
}

/// The field `open`: the partly filled blocks, by shape, and within a shape in the order in which
/// they will be filled.
pub fn open(allocator: &Allocator) -> List<u32> {
    let shapes = allocator.demands().into_iter();
    List(shapes.flat_map(|(shape, _)| allocator.open_blocks(shape)).map(|b| b as u32).collect())
}

/// The blocks of a world that is being loaded.
pub struct Blocks<'a> {
    shapes: Vec<u32>,
    /// For each block, the lanes that have been given each status.
    masks: Vec<[u64; 3]>,
    entities: &'a mut EntityTable,
}

impl<'a> Blocks<'a> {
    pub fn new(shapes: Vec<u32>, entities: &'a mut EntityTable) -> Result<Self, String> {
        if shapes.len() > MAX_BLOCKS {
            return Err(format!("{} blocks are more than a world can have", shapes.len()));
        }
        if shapes.iter().collect::<BTreeSet<_>>().len() > MAX_SHAPES {
            return Err(format!("the blocks have more than {MAX_SHAPES} different shapes"));
        }
        entities.try_reserve(shapes.len()).map_err(|error| error.to_string())?;
        entities.cover(shapes.len());
        Ok(Self { masks: vec![[0; 3]; shapes.len()], shapes, entities })
    }

    pub fn slots(&self) -> usize {
        self.shapes.len() * BLOCK
    }

    /// The status that a slot has been given so far.
    pub fn status(&self, slot: Slot) -> Option<Status> {
        let has = |&status: &Status| self.masks[slot.block()][status as usize] & slot.bit() != 0;
        [Status::Alive, Status::Free, Status::Retired].into_iter().find(has)
    }

    /// Gives a slot its status, and an id whose index no other slot is given.
    pub fn set(&mut self, slot: Slot, id: Entity, status: Status) {
        let is_disabled = status == Status::Disabled;
        let status = if is_disabled { Status::Alive } else { status };
        self.masks[slot.block()][status as usize] |= slot.bit();
        self.entities.set_disabled(slot, is_disabled);
        self.entities.restore_id(slot, id);
    }

    /// The slots decide which blocks are open, and `open` only their order. Those that it leaves out
    /// come last.
    pub fn finish(self, open: &[u32], allocator: &mut Allocator) -> Result<(), String> {
        for (block, (&[alive, _, retired], shape)) in self.masks.iter().zip(self.shapes).enumerate()
        {
            if alive != 0 {
                self.entities.activate_many(block, alive, alive.count_ones() as usize);
            }
            allocator.restore_block(alive, retired, shape);
        }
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
}
