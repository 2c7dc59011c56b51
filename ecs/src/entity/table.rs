use super::ids::Ids;
use super::{BlockIds, Disabled, Entity, NoSuchEntity, Slot, TakenIndices};
use crate::bits::{BLOCK, Ones, RUN, bit, heap_bytes, ones};
use crate::stamps::{Form, Past};
use alloc::boxed::Box;
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::ops::Range;
use core::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

const WORD: usize = usize::BITS as usize;

/// Which slots are alive, which id each has, and which columns each block has used.
pub struct EntityTable {
    ids: Ids,
    /// A mask for each block.
    alive: Vec<u64>,
    /// A bit for each block that has an entity. It ends with the last word that has one.
    summary: Vec<u64>,
    /// `stride` words for each block, with a bit for each column that has had a value in the block
    /// since it was last empty. Atomic because two `Edit`s may write one word from two threads.
    used: Vec<AtomicUsize>,
    stride: usize,
    disabled: Disabled,
    len: usize,
    /// See [`add_waste`](Self::add_waste). It is on the heap so that a shared world has no cell in it, which
    /// would keep the optimiser from holding its fields in registers.
    waste: Box<AtomicU32>,
}

impl EntityTable {
    /// The number of words that hold a bit for each of `columns`.
    pub const fn stride(columns: usize) -> usize {
        columns.div_ceil(WORD)
    }

    pub fn new(columns: usize) -> Self {
        Self {
            ids: Ids::EMPTY,
            alive: Vec::new(),
            summary: Vec::new(),
            used: Vec::new(),
            stride: Self::stride(columns),
            disabled: Disabled::EMPTY,
            len: 0,
            waste: Box::default(),
        }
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

    /// A bit for each of the 64 blocks from `word * 64` that has an entity.
    #[inline(always)]
    pub fn summary(&self, word: usize) -> u64 {
        if word < self.summary.len() { self.summary[word] } else { 0 }
    }

    /// No block from this one on has an entity.
    #[inline(always)]
    pub fn reach(&self) -> usize {
        self.summary.len() * BLOCK
    }

    /// Where the empty blocks that follow this one end, if they are the rest of its run and later blocks are in use.
    /// Otherwise it is the next block.
    #[inline]
    pub fn end_of_run(&self, block: usize) -> usize {
        let end = (block + 1).next_multiple_of(RUN);
        match self.alive.get(block + 1..end) {
            Some(rest) if end < self.extent() && rest.iter().all(|&alive| alive == 0) => end,
            _ => block + 1,
        }
    }

    /// The blocks that have an entity, in ascending order.
    pub fn blocks_in_use(&self) -> impl Iterator<Item = usize> {
        ones(&self.summary)
    }

    /// The slot that has this id. For an id that is yet to be issued it may give a free slot. That
    /// has no components, so this is all that a caller needs who goes on to look for one.
    #[inline(always)]
    pub fn find(&self, entity: Entity) -> Option<Slot> {
        self.ids.find(entity)
    }

    #[inline(always)]
    pub fn is_alive(&self, slot: Slot) -> bool {
        let alive = self.alive.as_slice();
        slot.block() < alive.len() && alive[slot.block()] & slot.bit() != 0
    }

    #[inline(always)]
    pub fn disabled(&self) -> &Disabled {
        &self.disabled
    }

    #[inline]
    pub fn is_disabled(&self, slot: Slot) -> bool {
        self.disabled.mask(slot.block()) & slot.bit() != 0
    }

    /// [`is_disabled`](Self::is_disabled) by id. It is `false` for a dead one.
    #[inline]
    pub fn has_disabled(&self, entity: Entity) -> bool {
        self.find(entity).is_some_and(|slot| self.is_disabled(slot))
    }

    /// The slot is alive.
    pub fn set_disabled(&mut self, slot: Slot, disabled: bool) {
        if disabled {
            self.disabled.insert(slot.block(), slot.bit());
        } else {
            self.disabled.remove(slot.block(), slot.bit());
        }
    }

    /// The slot of a living entity.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn slot(&self, entity: Entity) -> Result<Slot, NoSuchEntity> {
        match self.find(entity) {
            Some(slot) if self.is_alive(slot) => Ok(slot),
            _ => Err(NoSuchEntity(entity)),
        }
    }

    #[inline(always)]
    pub fn contains(&self, entity: Entity) -> bool {
        self.slot(entity).is_ok()
    }

    /// Whether the id is alive, or never will be.
    pub fn has_issued(&self, entity: Entity) -> bool {
        entity.generation() < self.ids.next_generation(entity.index()) || self.contains(entity)
    }

    /// The id of a slot that is alive or retired.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn id(&self, slot: Slot) -> Entity {
        self.ids.get(slot)
    }

    /// The ids of all of a block's slots.
    #[inline(always)]
    pub fn ids(&self, block: usize) -> BlockIds<'_> {
        self.ids.of_block(block)
    }

    /// The lanes of a block in which another world has the same living entity.
    pub fn same_lanes(&self, other: &Self, block: usize) -> u64 {
        match self.alive(block) & other.alive(block) {
            0 => 0,
            both => both & self.ids(block).same_lanes(other.ids(block)),
        }
    }

    /// The living slots, in ascending order.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        Slot::each_of(self.blocks_in_use().map(|block| (block, self.alive[block])))
    }

    /// The living entities, in the order of their slots.
    pub fn iter(&self) -> impl Iterator<Item = Entity> {
        self.slots().map(|slot| self.id(slot))
    }

    /// Chooses the id for a slot that has just been reserved.
    #[inline(always)]
    pub fn issue(&self, slot: Slot, taken: &mut TakenIndices) -> Entity {
        self.ids.issue(slot, taken)
    }

    /// Brings a reserved slot to life, with the id that was issued for it.
    #[inline(always)]
    pub fn activate(&mut self, slot: Slot, id: Entity) {
        self.occupy(slot.block(), slot.bit(), 1);
        if !self.ids.set(slot, id) {
            self.cover_and_set(slot, id);
        }
    }

    /// An index may be ahead of the tables if a spawn that was reserved before it has yet to be applied.
    #[cold]
    fn cover_and_set(&mut self, slot: Slot, id: Entity) {
        self.cover(id.index() as usize / BLOCK + 1);
        self.ids.set(slot, id);
    }

    /// Issues ids for the `count` reserved slots that directly follow `first`, and brings them to life.
    #[inline(always)]
    pub fn activate_after(&mut self, first: Slot, count: usize, taken: &mut TakenIndices) {
        self.occupy(first.block(), ((1 << count) - 1) << first.lane() << 1, count);
        self.ids.issue_many(first.number() + 1..first.number() + 1 + count, taken);
    }

    /// Marks the `count` slots of `mask` as alive. The block must not be left empty.
    #[inline(always)]
    pub fn occupy(&mut self, block: usize, mask: u64, count: usize) {
        match self.alive.as_mut_slice().get_mut(block) {
            Some(alive) if *alive != 0 => *alive |= mask,
            _ => self.begin_block(block, mask),
        }
        self.len += count;
    }

    #[cold]
    fn begin_block(&mut self, block: usize, mask: u64) {
        self.cover(block + 1);
        self.alive[block] = mask;
        if block / BLOCK >= self.summary.len() {
            self.summary.resize(block / BLOCK + 1, 0);
        }
        self.summary[block / BLOCK] |= bit(block);
    }

    /// Ends an entity that lives in `slot`. Returns `false` if its index has no generation left.
    #[inline(always)]
    pub fn deactivate(&mut self, entity: Entity, slot: Slot, taken: &mut TakenIndices) -> bool {
        self.vacate(slot.block(), slot.bit(), 1);
        self.ids.end(entity, taken)
    }

    /// Ends every entity of a block. Returns the lanes whose indices have no generation left.
    pub fn deactivate_block(&mut self, block: usize, taken: &mut TakenIndices) -> u64 {
        let mask = self.alive[block];
        self.vacate(block, mask, mask.count_ones() as usize);
        self.ids.end_many(block, mask, taken)
    }

    #[inline(always)]
    fn vacate(&mut self, block: usize, mask: u64, count: usize) {
        self.alive[block] &= !mask;
        self.len -= count;
        self.disabled.remove(block, mask);
        if self.alive[block] == 0 {
            self.end_block(block);
        }
    }

    #[cold]
    fn end_block(&mut self, block: usize) {
        self.summary[block / BLOCK] &= !bit(block);
        while self.summary.pop_if(|word| *word == 0).is_some() {}
    }

    /// Moves a living entity to a reserved slot. [`begin_moving`](Self::begin_moving) has been called.
    #[inline]
    pub fn relocate(&mut self, from: Slot, to: Slot) {
        self.occupy(to.block(), to.bit(), 1);
        if self.is_disabled(from) {
            self.set_disabled(to, true);
        }
        self.vacate(from.block(), from.bit(), 1);
        self.ids.relocate(from, to);
    }

    /// Readies a part of the memory that the first move needs.
    pub fn prepare_to_move(&mut self, slots: Range<usize>) {
        self.ids.prepare_to_move(slots);
    }

    /// Builds the tables that a move needs, unless they exist. `held` gives the mask of a block's slots that
    /// are alive or retired. None may be reserved.
    pub fn begin_moving(&mut self, held: &dyn Fn(usize) -> u64) -> Option<TakenIndices> {
        (!self.ids.has_moved()).then(|| self.ids.begin_moving(held))
    }

    /// How many entities have been despawned.
    #[inline(always)]
    pub fn despawns(&self) -> u64 {
        self.ids.despawns()
    }

    /// See [`Ids::above_floor`].
    #[cfg(feature = "serde")]
    pub fn above_floor(&self, held: &dyn Fn(usize) -> u64, taken: &TakenIndices) -> Vec<Entity> {
        self.ids.above_floor(held, taken)
    }

    /// An id for each of these reserved slots. Together they have the indices that were issued for those.
    pub fn reserved_ids(&self, slots: &[Slot], taken: &TakenIndices) -> Vec<Entity> {
        let id = |index: usize| Entity::new(index as u32, self.ids.next_generation(index as u32));
        if self.ids.has_moved() {
            return self.ids.reserved(taken).map(id).collect();
        }
        slots.iter().map(|slot| id(slot.number())).collect()
    }

    /// How many blocks it takes to reach the last that has an entity.
    #[inline]
    pub fn extent(&self) -> usize {
        self.reach() - self.summary.last().map_or(0, |word| word.leading_zeros() as usize)
    }

    /// Cuts the tables down to so many blocks, which is at least one. The slots beyond are all free.
    pub fn truncate(&mut self, blocks: usize) {
        self.ids.truncate(blocks);
        self.alive.truncate(blocks);
        self.used.truncate(blocks * self.stride);
        self.disabled.shrink_to_fit();
    }

    /// Makes the tables cover at least `blocks` blocks.
    #[inline]
    pub fn cover(&mut self, blocks: usize) {
        while self.alive.len() < blocks {
            self.ids.add_block();
            self.alive.push(0);
            (0..self.stride).for_each(|_| self.used.push(AtomicUsize::new(0)));
        }
    }

    /// See [`Ids::restore`].
    #[cfg(feature = "serde")]
    pub fn restore_ids(
        &mut self,
        despawns: u64,
        held: impl Iterator<Item = (Slot, Entity)> + Clone,
        above_floor: &[Entity],
    ) -> Result<TakenIndices, Entity> {
        self.ids.restore(despawns, held, above_floor)
    }

    /// Notes that a column has a value in the block. If the caller is `alone`, no other thread can
    /// be doing the same, which saves a slow atomic write.
    #[inline]
    pub fn mark_used(&self, block: usize, column: usize, alone: bool) {
        let (word, bit) = (&self.used[block * self.stride + column / WORD], 1 << (column % WORD));
        let before = word.load(Relaxed);
        if alone {
            word.store(before | bit, Relaxed);
        } else if before & bit == 0 {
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

    /// Notes that a column has no value in the block any more. No other column may be in use.
    pub fn mark_unused(&self, block: usize, column: usize) {
        if let Some(word) = self.used.get(block * self.stride + column / WORD) {
            word.store(word.load(Relaxed) & !(1 << (column % WORD)), Relaxed);
        }
    }

    pub fn try_reserve(&mut self, blocks: usize) -> Result<(), TryReserveError> {
        self.ids.try_reserve(blocks.saturating_mul(BLOCK))?;
        self.used.try_reserve(blocks.saturating_mul(self.stride))?;
        self.summary.try_reserve(blocks.div_ceil(BLOCK))?;
        self.alive.try_reserve(blocks)
    }

    pub fn shrink_to_fit(&mut self) {
        self.ids.shrink_to_fit();
        self.used.shrink_to_fit();
        self.disabled.shrink_to_fit();
        self.summary.shrink_to_fit();
        self.alive.shrink_to_fit();
    }

    pub fn heap_bytes(&self) -> usize {
        let masks = heap_bytes(&self.alive) + heap_bytes(&self.summary);
        self.ids.heap_bytes()
            + masks
            + heap_bytes(&self.used)
            + self.disabled.heap_bytes()
            + size_of::<AtomicU32>()
    }
}

/// What a timeline keeps of an [`EntityTable`]. Which slots are alive follows from the allocator, and which columns a
/// block uses from those columns.
#[derive(Clone, Default)]
pub struct PastEntities {
    ids: Ids<Past>,
    disabled: Disabled<Past>,
    waste: u32,
}

impl PastEntities {
    pub fn copy_from(&mut self, source: &EntityTable) {
        self.ids.copy_from(&source.ids);
        self.disabled.copy_from(&source.disabled);
        self.waste = source.waste();
    }

    pub fn bytes_beyond(&self, other: &Self) -> usize {
        self.ids.bytes_beyond(&other.ids) + self.disabled.bytes_beyond(&other.disabled)
    }
}

/// Sets the mask of a block's living slots.
pub type SetAlive<'a> = &'a mut dyn FnMut(usize, u64);

/// Copying. The masks have no stamps, as one changes only with its block in the allocator. So each method takes a
/// function, `masks`, which copies the allocator and sets the mask of each block that differs there.
impl EntityTable {
    pub fn copy_from(&mut self, source: &Self, masks: &mut dyn FnMut(SetAlive<'_>)) {
        self.copy_parts(&source.ids, &source.disabled, source.waste(), masks);
    }

    pub fn restore(&mut self, past: &PastEntities, masks: &mut dyn FnMut(SetAlive<'_>)) {
        self.copy_parts(&past.ids, &past.disabled, past.waste, masks);
    }

    fn copy_parts<F: Form>(
        &mut self,
        ids: &Ids<F>,
        disabled: &Disabled<F>,
        waste: u32,
        masks: &mut dyn FnMut(SetAlive<'_>),
    ) {
        self.ids.copy_from(ids);
        self.disabled.copy_from(disabled);
        self.set_waste(waste);
        let blocks = self.ids.len() / BLOCK;
        self.resize(blocks.max(self.blocks()));
        masks(&mut |block, mask| self.set_alive(block, mask));
        self.resize(blocks);
    }

    fn resize(&mut self, blocks: usize) {
        self.alive.resize(blocks, 0);
        self.used.resize_with(blocks * self.stride, AtomicUsize::default);
    }

    fn set_alive(&mut self, block: usize, mask: u64) {
        let before = self.alive(block);
        if before == mask {
            return;
        }
        self.len = self.len + mask.count_ones() as usize - before.count_ones() as usize;
        if before == 0 {
            self.begin_block(block, mask);
        } else {
            self.alive[block] = mask;
            if mask == 0 {
                self.end_block(block);
                self.clear_used(block);
            }
        }
    }

    /// The tables of ids, to compare or to hash them.
    pub fn id_tables(&self) -> &Ids {
        &self.ids
    }
}

/// What loops have lost to holes, which is what compaction may spend.
impl EntityTable {
    /// In a world of no more blocks than this, there is nothing to gain.
    const FEW_BLOCKS: usize = 4;

    /// Adds the work that a loop has done one entity at a time. Sums wrap, so loops on several threads may add
    /// in any order.
    #[inline(never)]
    pub fn add_waste(&self, waste: u32) {
        if self.blocks() > Self::FEW_BLOCKS {
            self.waste.fetch_add(waste, Relaxed);
        }
    }

    #[inline(always)]
    pub fn waste(&self) -> u32 {
        self.waste.load(Relaxed)
    }

    pub fn take_waste(&mut self) -> u32 {
        core::mem::take(self.waste.get_mut())
    }

    pub fn set_waste(&mut self, waste: u32) {
        *self.waste.get_mut() = waste;
    }
}
