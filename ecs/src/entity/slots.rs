use super::{Entity, NoSuchEntity};
use crate::bits::{BLOCK, Ones, bit, heap_bytes, ones};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::num::NonZeroU32;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const WORD: usize = usize::BITS as usize;

/// Which slots are alive, with their generations, and which columns each block has used.
pub struct Slots {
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

impl Slots {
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

    /// Whether the slot is at this id's generation. A free slot has no components, so this is all
    /// that a caller needs who goes on to look for one.
    #[inline(always)]
    pub fn is_current(&self, entity: Entity) -> bool {
        let generations = self.generations.as_slice();
        entity.slot() < generations.len() && generations[entity.slot()] == entity.generation()
    }

    #[inline(always)]
    pub fn contains(&self, entity: Entity) -> bool {
        self.is_current(entity) && self.alive(entity.slot() / BLOCK) & bit(entity.slot()) != 0
    }

    #[inline(always)]
    pub fn check(&self, entity: Entity) -> Result<(), NoSuchEntity> {
        if self.contains(entity) { Ok(()) } else { Err(NoSuchEntity(entity)) }
    }

    /// The id of the slot's entity, or of its next one.
    #[inline(always)]
    pub fn id(&self, slot: usize) -> Entity {
        Entity::new(slot, self.generations.get(slot).copied().unwrap_or(NonZeroU32::MIN))
    }

    #[inline(always)]
    pub fn generations(&self, block: usize) -> &[NonZeroU32; BLOCK] {
        &self.generations.as_chunks().0[block]
    }

    /// The living entities, in slot order.
    pub fn iter(&self) -> impl Iterator<Item = Entity> {
        ones(&self.alive).map(|slot| self.id(slot))
    }

    /// Brings a reserved slot to life.
    #[inline(always)]
    pub fn activate(&mut self, slot: usize) {
        self.activate_many(slot / BLOCK, bit(slot), 1);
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
    pub fn deactivate(&mut self, slot: usize) -> bool {
        self.alive[slot / BLOCK] &= !bit(slot);
        self.len -= 1;
        let generation = &mut self.generations[slot];
        generation.checked_add(1).map(|next| *generation = next).is_some()
    }

    /// Puts a slot that the tables cover at this id's generation.
    #[cfg(feature = "serde")]
    pub fn restore_generation(&mut self, id: Entity) {
        self.generations[id.slot()] = id.generation();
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
