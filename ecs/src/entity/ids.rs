//! Which id each slot has.
//!
//! Every slot has an id, and no two have the same index: a living slot has its entity's, and a free
//! one that of its next entity. Until an entity is moved, a slot's number is its index.

use super::{Entity, Slot};
use crate::bits::{BLOCK, heap_bytes};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::num::NonZeroU32;

/// Either `generations` is in use, or the other two are. As the rest is empty, the bounds check of a
/// lookup also tells which, and a world in which nothing has moved pays for no more than that.
pub struct Ids {
    /// By index, before the first move.
    generations: Vec<NonZeroU32>,
    /// By index, after it. A lookup finds all that it needs in one cache line.
    records: Vec<IdRecord>,
    /// By slot, after it.
    indices: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct IdRecord {
    slot: u32,
    generation: NonZeroU32,
}

const FIRST: NonZeroU32 = NonZeroU32::MIN;

impl Ids {
    pub const EMPTY: Self =
        Self { generations: Vec::new(), records: Vec::new(), indices: Vec::new() };

    fn has_moved(&self) -> bool {
        !self.records.is_empty()
    }

    fn len(&self) -> usize {
        self.generations.len() + self.records.len()
    }

    #[inline(always)]
    pub fn find(&self, entity: Entity) -> Option<Slot> {
        let (generations, records) = (self.generations.as_slice(), self.records.as_slice());
        let index = entity.index() as usize;
        if index < generations.len() {
            if generations[index] == entity.generation() {
                return Some(Slot::nth(index));
            }
        } else if index < records.len() && records[index].generation == entity.generation() {
            return Some(Slot::nth(records[index].slot as usize));
        }
        None
    }

    /// The generation of an index's living entity, or of its next one.
    pub fn generation(&self, index: u32) -> NonZeroU32 {
        let moved = self.records.get(index as usize).map(|record| record.generation);
        moved.or(self.generations.get(index as usize).copied()).unwrap_or(FIRST)
    }

    /// A slot that the tables do not cover yet has the first id of its own number.
    #[inline(always)]
    pub fn get(&self, slot: Slot) -> Entity {
        let number = slot.number();
        if let Some(&generation) = self.generations.get(number) {
            return Entity::new(number as u32, generation);
        }
        match self.indices.get(number) {
            Some(&index) => id_of(index, &self.records),
            None => Entity::new(number as u32, FIRST),
        }
    }

    #[inline(always)]
    pub fn of_block(&self, block: usize) -> BlockIds<'_> {
        match self.generations.as_chunks().0.get(block) {
            Some(generations) => BlockIds::InPlace { first: (block * BLOCK) as u32, generations },
            None => {
                let indices = &self.indices.as_chunks().0[block];
                BlockIds::Moved { indices, records: &self.records }
            }
        }
    }

    /// Gives an index its next generation. Returns `false` if there is none.
    #[inline(always)]
    pub fn advance(&mut self, index: u32) -> bool {
        let generation = match self.generations.get_mut(index as usize) {
            Some(generation) => generation,
            None => &mut self.records[index as usize].generation,
        };
        generation.checked_add(1).map(|next| *generation = next).is_some()
    }

    /// [`advance`](Self::advance) for the lanes of `mask`. Returns those that have no next.
    pub fn advance_many(&mut self, block: usize, mask: u64) -> u64 {
        if let Some(generations) = self.generations.as_chunks_mut::<BLOCK>().0.get_mut(block)
            && mask == !0
            && generations.iter().fold(0, |bits, next| bits | next.get()) != u32::MAX
        {
            generations.iter_mut().for_each(|next| *next = next.saturating_add(1));
            return 0;
        }
        Slot::each(block, mask).fold(0, |last, slot| {
            last | (u64::from(!self.advance(self.get(slot).index())) << slot.lane())
        })
    }

    /// Exchanges the ids of two slots.
    #[inline]
    pub fn swap(&mut self, a: Slot, b: Slot) {
        if !self.has_moved() {
            self.begin_moving();
        }
        self.indices.swap(a.number(), b.number());
        for slot in [a.number(), b.number()] {
            self.records[self.indices[slot] as usize].slot = slot as u32;
        }
    }

    #[cold]
    fn begin_moving(&mut self) {
        let generations = core::mem::take(&mut self.generations);
        let record = |(slot, &generation): (usize, _)| IdRecord { slot: slot as u32, generation };
        self.records = generations.iter().enumerate().map(record).collect();
        self.indices = (0..generations.len() as u32).collect();
    }

    #[inline]
    pub fn add_block(&mut self) {
        if !self.has_moved() {
            return self.generations.extend_from_slice(&[FIRST; BLOCK]);
        }
        let new = self.len() as u32..(self.len() + BLOCK) as u32;
        if self.records.capacity() < self.len() + BLOCK {
            let room = self.room_for(new.len());
            self.records.reserve_exact(room);
            self.indices.reserve_exact(room);
        }
        self.records.extend(new.clone().map(|slot| IdRecord { slot, generation: FIRST }));
        self.indices.extend(new);
    }

    /// At 12 bytes for each slot, the tables of moved ids are too large to grow by doubling.
    fn room_for(&self, slots: usize) -> usize {
        slots.max(self.len() / 16)
    }

    #[cfg(feature = "serde")]
    pub fn set(&mut self, slot: Slot, id: Entity) {
        let (slot, index, generation) = (slot.number(), id.index() as usize, id.generation());
        if !self.has_moved() {
            if index == slot {
                self.generations[slot] = generation;
                return;
            }
            self.begin_moving();
        }
        self.indices[slot] = id.index();
        self.records[index] = IdRecord { slot: slot as u32, generation };
    }

    pub fn try_reserve(&mut self, slots: usize) -> Result<(), TryReserveError> {
        if !self.has_moved() {
            return self.generations.try_reserve(slots);
        }
        if self.records.capacity() - self.len() < slots {
            let room = self.room_for(slots);
            self.records.try_reserve_exact(room)?;
            self.indices.try_reserve_exact(room)?;
        }
        Ok(())
    }

    pub fn shrink_to_fit(&mut self) {
        self.generations.shrink_to_fit();
        self.records.shrink_to_fit();
        self.indices.shrink_to_fit();
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.generations.clone_from(&source.generations);
        self.records.clone_from(&source.records);
        self.indices.clone_from(&source.indices);
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.generations) + heap_bytes(&self.records) + heap_bytes(&self.indices)
    }
}

impl PartialEq for Ids {
    fn eq(&self, other: &Self) -> bool {
        if self.has_moved() == other.has_moved() {
            return self.generations == other.generations && self.records == other.records;
        }
        // Entities may have moved away and back.
        let same = |slot| self.get(Slot::nth(slot)) == other.get(Slot::nth(slot));
        self.len() == other.len() && (0..self.len()).all(same)
    }
}

/// It cannot panic, so a loop that does not use the id does not look it up.
#[inline(always)]
fn id_of(index: u32, records: &[IdRecord]) -> Entity {
    let in_range = (index as usize) < records.len();
    Entity::new(index, if in_range { records[index as usize].generation } else { FIRST })
}

/// The ids of the 64 slots of one block.
#[derive(Clone, Copy)]
pub enum BlockIds<'a> {
    InPlace { first: u32, generations: &'a [NonZeroU32; BLOCK] },
    Moved { indices: &'a [u32; BLOCK], records: &'a [IdRecord] },
}

impl BlockIds<'_> {
    /// Stands in where there is no block.
    pub const NONE: Self = Self::InPlace { first: 0, generations: &[FIRST; BLOCK] };

    #[inline(always)]
    pub fn get(self, lane: usize) -> Entity {
        match self {
            Self::InPlace { first, generations } => {
                Entity::new(first + lane as u32, generations[lane % BLOCK])
            }
            Self::Moved { indices, records } => id_of(indices[lane % BLOCK], records),
        }
    }

    /// The lanes that have the same id in both. They are the ids of one block, in two worlds.
    pub fn same_lanes(self, other: BlockIds<'_>) -> u64 {
        if let (Self::InPlace { generations, .. }, BlockIds::InPlace { generations: theirs, .. }) =
            (self, other)
            && generations == theirs
        {
            return !0;
        }
        (0..BLOCK).fold(0, |same, lane| same | u64::from(self.get(lane) == other.get(lane)) << lane)
    }

    /// Whether the ids have consecutive indices and one generation, as those of a new
    /// block do.
    #[inline(always)]
    pub fn are_consecutive(self) -> bool {
        match self {
            // Unlike `all`, a fold has no early exit, and so it vectorises.
            Self::InPlace { generations: all, .. } => {
                all.iter().fold(0, |differ, next| differ | (next.get() ^ all[0].get())) == 0
            }
            Self::Moved { .. } => {
                let first = self.get(0).to_bits();
                (1..BLOCK).all(|lane| self.get(lane).to_bits() == first + lane as u64)
            }
        }
    }
}

impl core::fmt::Debug for BlockIds<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_list().entries((0..BLOCK).map(|lane| self.get(lane))).finish()
    }
}
