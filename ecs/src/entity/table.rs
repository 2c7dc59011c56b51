use super::{Entity, NoSuchEntity, Slot};
use crate::bits::{BLOCK, Ones, heap_bytes, ones};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::num::NonZeroU32;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const WORD: usize = usize::BITS as usize;

/// Which slots are alive, which id each has, and which columns each block has used.
pub struct EntityTable {
    /// For a living slot its entity's generation, and for a free one the next entity's.
    generations: Vec<NonZeroU32>,
    /// A mask for each block.
    alive: Vec<u64>,
    /// `stride` words for each block, with a bit for each column that has had a value in the block
    /// since it was last empty. Atomic because two `Edit`s may write one word from two threads.
    used: Vec<AtomicUsize>,
    stride: usize,
    len: usize,
}

impl EntityTable {
    /// The number of words that hold a bit for each of `columns`.
    pub const fn stride(columns: usize) -> usize {
        columns.div_ceil(WORD)
    }

    pub const fn new(columns: usize) -> Self {
        let stride = Self::stride(columns);
        Self { generations: Vec::new(), alive: Vec::new(), used: Vec::new(), stride, len: 0 }
    }

    /// The number of living entities.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn blocks(&self) -> usize {
        self.alive.len()
    }

    /// The mask of a block's living slots.
    #[inline(always)]
    pub fn alive(&self, block: usize) -> u64 {
        if block < self.alive.len() { self.alive[block] } else { 0 }
    }

    /// The slot that has this id. That may be a free one, which is to get the id next. A free slot
    /// has no components, so this is all that a caller needs who goes on to look for one.
    #[inline(always)]
    pub fn find(&self, entity: Entity) -> Option<Slot> {
        let (generations, index) = (self.generations.as_slice(), entity.index() as usize);
        if index < generations.len() && generations[index] == entity.generation() {
            return Some(Slot::nth(index));
        }
        None
    }

    /// The slot of a living entity.
    #[inline(always)]
    pub fn slot(&self, entity: Entity) -> Result<Slot, NoSuchEntity> {
        match self.find(entity) {
            Some(slot) if self.alive(slot.block()) & slot.bit() != 0 => Ok(slot),
            _ => Err(NoSuchEntity(entity)),
        }
    }

    #[inline(always)]
    pub fn contains(&self, entity: Entity) -> bool {
        self.slot(entity).is_ok()
    }

    /// The id of the slot's entity, or of its next one.
    #[inline(always)]
    pub fn id(&self, slot: Slot) -> Entity {
        let generation = self.generations.get(slot.number()).copied();
        Entity::new(slot.number() as u32, generation.unwrap_or(NonZeroU32::MIN))
    }

    /// The ids of all of a block's slots.
    #[inline(always)]
    pub fn ids(&self, block: usize) -> BlockIds<'_> {
        BlockIds {
            first: (block * BLOCK) as u32,
            generations: &self.generations.as_chunks().0[block],
        }
    }

    /// The living slots, in ascending order.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        ones(&self.alive).map(Slot::nth)
    }

    /// The living entities, in the order of their slots.
    pub fn iter(&self) -> impl Iterator<Item = Entity> {
        self.slots().map(|slot| self.id(slot))
    }

    /// Brings a reserved slot to life.
    #[inline(always)]
    pub fn activate(&mut self, slot: Slot) {
        self.activate_many(slot.block(), slot.bit(), 1);
    }

    /// Brings to life the `count` reserved slots in `mask`.
    #[inline(always)]
    pub fn activate_many(&mut self, block: usize, mask: u64, count: usize) {
        if block >= self.alive.len() {
            self.grow(block + 1);
        }
        self.alive[block] |= mask;
        self.len += count;
    }

    /// Ends a living slot's entity. Returns `false` if the slot has no generation left.
    #[inline(always)]
    pub fn deactivate(&mut self, slot: Slot) -> bool {
        self.alive[slot.block()] &= !slot.bit();
        self.len -= 1;
        let generation = &mut self.generations[slot.number()];
        generation.checked_add(1).map(|next| *generation = next).is_some()
    }

    /// Puts a slot that the tables cover at this id's generation.
    #[cfg(feature = "serde")]
    pub fn restore_generation(&mut self, id: Entity) {
        self.generations[id.index() as usize] = id.generation();
    }

    /// Makes the tables cover `blocks` blocks, which is no fewer than they do.
    #[cold]
    pub fn grow(&mut self, blocks: usize) {
        self.generations.reserve((blocks - self.alive.len()) * BLOCK);
        while self.alive.len() < blocks {
            self.generations.extend_from_slice(&[NonZeroU32::MIN; BLOCK]);
            self.used.extend((0..self.stride).map(|_| AtomicUsize::new(0)));
            self.alive.push(0);
        }
    }

    #[inline]
    pub fn mark_used(&self, block: usize, column: usize) {
        let (word, bit) = (&self.used[block * self.stride + column / WORD], 1 << (column % WORD));
        if word.load(Relaxed) & bit == 0 {
            word.fetch_or(bit, Relaxed);
        }
    }

    /// The columns in which the block may have values, in ascending order. `stride` is passed in
    /// because callers know it as a constant.
    #[inline(always)]
    pub fn used(&self, block: usize, stride: usize) -> impl Iterator<Item = usize> {
        let words = &self.used[block * stride..][..stride];
        words.iter().enumerate().flat_map(|(word, bits)| {
            Ones(bits.load(Relaxed) as u64).map(move |bit| word * WORD + bit)
        })
    }

    pub fn clear_used(&mut self, block: usize) {
        self.used[block * self.stride..][..self.stride].fill_with(AtomicUsize::default);
    }

    pub fn try_reserve(&mut self, blocks: usize) -> Result<(), TryReserveError> {
        self.generations.try_reserve(blocks.saturating_mul(BLOCK))?;
        self.used.try_reserve(blocks.saturating_mul(self.stride))?;
        self.alive.try_reserve(blocks)
    }

    pub fn shrink_to_fit(&mut self) {
        self.generations.shrink_to_fit();
        self.used.shrink_to_fit();
        self.alive.shrink_to_fit();
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.generations.clone_from(&source.generations);
        self.alive.clone_from(&source.alive);
        self.used.clear();
        self.used.extend(source.used.iter().map(|word| AtomicUsize::new(word.load(Relaxed))));
        self.len = source.len;
    }

    /// Whether the two would issue the same id for each slot.
    pub fn same_generations(&self, other: &Self) -> bool {
        self.generations == other.generations
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.generations) + heap_bytes(&self.alive) + heap_bytes(&self.used)
    }
}

/// The ids of the 64 slots of one block.
#[derive(Clone, Copy, Debug)]
pub struct BlockIds<'a> {
    first: u32,
    generations: &'a [NonZeroU32; BLOCK],
}

impl BlockIds<'_> {
    /// Stands in where there is no block.
    pub const NONE: Self = Self { first: 0, generations: &[NonZeroU32::MIN; BLOCK] };

    #[inline(always)]
    pub fn get(self, lane: usize) -> Entity {
        Entity::new(self.first + lane as u32, self.generations[lane % BLOCK])
    }

    /// Whether the ids have consecutive indices and one generation, as those of a new block do.
    #[inline(always)]
    pub fn are_consecutive(self) -> bool {
        // Unlike `all`, this has no early exit, and so it vectorises.
        let first = self.generations[0].get();
        self.generations.iter().fold(0, |differ, next| differ | (next.get() ^ first)) == 0
    }
}
