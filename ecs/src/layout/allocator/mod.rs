use super::Shape;
mod copy;

pub use copy::{PastRoster, copy_roster};

use crate::bits::{BLOCK, BitSet, RUN};
#[cfg(feature = "serde")]
use crate::entity::{Entity, EntityTable};
use crate::entity::{Slot, TakenIndices};
use crate::stamps::{Form, Live, Table};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::mem;

/// The most blocks that a world can have. It keeps every slot and every count within a `u32`.
pub const MAX_BLOCKS: usize = u32::MAX as usize / BLOCK;

/// How many shapes may have blocks before data can add no more. A save may have four times as many.
const CHOSEN_SHAPES: usize = 1 << 12;

/// The table of shapes has this many places for each. Nearly every shape is then at its home, where
/// `take` looks first.
const SLACK: usize = 16;

/// A shape that has this many blocks gets its new ones in runs.
const COMMON: u32 = RUN as u32;
/// The rest of a run is kept for its shape only while it is among so many of the last blocks.
const RECENT: usize = 64 * RUN;

/// So many blocks share a stamp.
const CHUNK: usize = 8;

/// The end of a list of blocks.
const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Block {
    free: u64,
    /// The slots that have used up their generations.
    retired: u64,
    shape: Shape,
    /// The links of an open block. `previous` means nothing in the first of a list.
    previous: u32,
    next: u32,
}

impl Block {
    fn new(free: u64, retired: u64) -> Self {
        Self { free, retired, shape: Shape::NONE, previous: END, next: END }
    }

    /// Whether it has both an entity and a free slot, and so is in its shape's list.
    fn is_open(&self) -> bool {
        self.shape != Shape::NONE && self.free != 0
    }
}

/// The blocks of one shape.
#[derive(Clone, Copy)]
struct ShapeList {
    shape: Shape,
    /// The first of those that are open.
    first: u32,
    /// How many there are, open or not.
    blocks: u32,
}

impl ShapeList {
    const UNUSED: Self = Self { shape: Shape::NONE, first: END, blocks: 0 };
}

/// Hands out slots, keeping entities of one [`Shape`] together.
#[derive(Clone, Default)]
pub struct Allocator<F: Form = Live> {
    blocks: F::Table<Block, CHUNK>,
    /// A hash table with open addressing. Its length is zero or a power of two.
    lists: F::Table<ShapeList, 16>,
    /// How many of the lists are for a shape.
    shapes: usize,
    /// How many of those have a block.
    shapes_in_use: usize,
    /// The empty blocks. The lowest goes first, which keeps a world compact.
    pool: BitSet,
    /// The blocks that may have entities of another shape, although no journal says so.
    pub(super) unsorted: BitSet,
    /// Whether a block may have a hole that compaction has yet to deal with.
    pub(super) disturbed: bool,
    /// It is here and not in the entity table so that `Commands` can issue ids while queries read that.
    pub taken: TakenIndices<F>,
}

impl Allocator {
    pub const EMPTY: Self = Self {
        blocks: Table::EMPTY,
        lists: Table::EMPTY,
        shapes: 0,
        shapes_in_use: 0,
        pool: BitSet::EMPTY,
        unsorted: BitSet::EMPTY,
        disturbed: false,
        taken: TakenIndices::EMPTY,
    };

    /// Reserves a slot for a new entity: the lowest free one of its shape's first open block.
    ///
    /// # Panics
    /// If every slot that an id can name is taken.
    #[inline(always)]
    pub fn take(&mut self, shape: Shape) -> Slot {
        let home = shape.0 as usize & self.lists.len().wrapping_sub(1);
        let (list, block) = match self.lists.get(home) {
            Some(list) if list.shape == shape && list.first != END => (home, list.first as usize),
            _ => self.find_open_block(shape),
        };
        let open = &mut self.blocks[block];
        let slot = Slot::new(block, open.free.trailing_zeros() as usize);
        open.free &= open.free - 1;
        if open.free == 0 {
            self.lists[list].first = open.next;
        }
        slot
    }

    /// As [`take`](Self::take), for components that were chosen at run time. Data can bring any
    /// number of shapes, so beyond [`CHOSEN_SHAPES`] the new ones share blocks.
    #[inline(always)]
    pub fn take_chosen(&mut self, shape: Shape) -> Slot {
        if self.shapes_in_use >= CHOSEN_SHAPES && !self.has_blocks(shape) {
            return self.take_mixed();
        }
        self.take(shape)
    }

    #[cold]
    fn take_mixed(&mut self) -> Slot {
        let slot = self.take(Shape::MIXED);
        // Compaction may find that the shape is common after all.
        self.mark_unsorted(slot.block());
        slot
    }

    /// Tells compaction that the block may have entities of another shape than its own.
    pub fn mark_unsorted(&mut self, block: usize) {
        self.unsorted.insert(block);
    }

    /// How many new entities would go into the free slots of open blocks, counting up to `most`.
    pub fn room_in_open_blocks(&self, shape: Shape, most: usize) -> usize {
        let (mut open, mut room) = (self.open_blocks(shape), 0);
        while room < most
            && let Some(block) = open.next()
        {
            room += self.blocks[block].free.count_ones() as usize;
        }
        room.min(most)
    }

    /// The mask of a block's free slots.
    #[inline]
    pub fn free(&self, block: usize) -> u64 {
        self.blocks[block].free
    }

    /// The mask of a block's slots that have used up their generations.
    pub fn retired(&self, block: usize) -> u64 {
        self.blocks[block].retired
    }

    /// The mask of a block's slots that are alive, retired or reserved.
    pub fn held(&self, block: usize) -> u64 {
        self.blocks.get(block).map_or(0, |block| !block.free)
    }

    /// Reserves some of the free slots of a block that is in use.
    #[inline]
    pub fn reserve_lanes(&mut self, block: usize, mask: u64) {
        let state = &mut self.blocks[block];
        state.free &= !mask;
        if mask != 0 && state.free == 0 {
            self.unlink(block);
        }
    }

    /// Takes back the lanes of `freed`, to be used again, and those of `retired`, which never will
    /// be. Returns whether that emptied the block.
    #[inline(always)]
    pub fn release(&mut self, block: usize, freed: u64, retired: u64) -> bool {
        self.disturbed = true;

        let state = &mut self.blocks[block];
        let was_open = state.free != 0;
        state.free |= freed;
        if retired != 0 {
            state.retired |= retired;
        }
        let emptied = state.free | state.retired == !0;
        if emptied {
            self.recycle(block, was_open);
        } else if freed != 0 && !was_open {
            self.link(block);
        }
        emptied
    }

    #[cold]
    fn recycle(&mut self, block: usize, was_open: bool) {
        if was_open {
            self.unlink(block);
        }
        self.set_shape(block, Shape::NONE);
        if self.blocks[block].free != 0 {
            self.pool.insert(block);
        }
    }

    /// Changes the shape of a block that is in no list, and keeps the counts right.
    #[inline]
    fn set_shape(&mut self, block: usize, shape: Shape) {
        let old = mem::replace(&mut self.blocks[block].shape, shape);
        if old != Shape::NONE {
            let list = self.list(old);
            self.lists[list].blocks -= 1;
            self.shapes_in_use -= usize::from(self.lists[list].blocks == 0);
        }
        if shape != Shape::NONE {
            let list = self.list(shape);
            self.shapes_in_use += usize::from(self.lists[list].blocks == 0);
            self.lists[list].blocks += 1;
        }
    }

    /// Returns the shape's list and its first block, opening one if it has none.
    #[inline(never)]
    fn find_open_block(&mut self, shape: Shape) -> (usize, usize) {
        let list = self.list(shape);
        if self.lists[list].first == END {
            let block = match self.choose_from_pool(shape) {
                Some(block) => block,
                None => {
                    let takes_turns = self.blocks.last().is_some_and(|last| last.shape != shape);
                    self.add_blocks(takes_turns && self.lists[list].blocks >= COMMON)
                }
            };
            self.pool.remove(block);
            self.set_shape(block, shape);
            self.blocks[block].next = END;
            self.lists[list].first = block as u32;
        }
        (list, self.lists[list].first as usize)
    }

    /// The lowest empty block that is not kept for another shape.
    ///
    /// When shapes are spawned in turn their blocks would alternate, and a loop over some of them would have the
    /// processor prefetch the others. So the empty blocks that follow a common shape's, to the end of their run, are
    /// kept for that shape. This follows from the blocks alone, so a save needs no record of it.
    #[inline]
    fn choose_from_pool(&mut self, shape: Shape) -> Option<usize> {
        let mut block = self.pool.first()?;
        while self.is_kept_from(shape, block) {
            block = self.pool.next_from(block.next_multiple_of(RUN))?;
        }
        Some(block)
    }

    /// Whether an empty block begins the rest of a run that another shape, a common one, is filling.
    #[inline]
    fn is_kept_from(&self, shape: Shape, block: usize) -> bool {
        !block.is_multiple_of(RUN)
            && self.blocks[block - 1].shape != shape
            && block + RECENT >= self.blocks.len()
            && (block..block.next_multiple_of(RUN)).all(|rest| self.pool.contains(rest))
            && self.blocks_of(self.blocks[block - 1].shape) >= COMMON
    }

    /// Adds one empty block, or a `run` of them, and returns the first.
    fn add_blocks(&mut self, run: bool) -> usize {
        let first = self.blocks.len();
        assert!(first < MAX_BLOCKS, "the world has run out of entity ids");
        let end = if run { (first + 1).next_multiple_of(RUN).min(MAX_BLOCKS) } else { first + 1 };
        self.blocks.resize(end, Block::new(!0, 0));
        (first + 1..end).for_each(|block| _ = self.pool.insert(block));
        first
    }

    /// Adds empty blocks until there are at least so many.
    pub(super) fn cover(&mut self, blocks: usize) {
        while self.blocks.len() < blocks {
            let block = self.add_blocks(false);
            self.pool.insert(block);
        }
    }

    /// Puts a block first in its shape's list.
    #[inline]
    fn link(&mut self, block: usize) {
        let list = self.list(self.blocks[block].shape);
        let next = mem::replace(&mut self.lists[list].first, block as u32);
        self.blocks[block].next = next;
        if let Some(next) = self.blocks.get_mut(next as usize) {
            next.previous = block as u32;
        }
    }

    fn unlink(&mut self, block: usize) {
        let Block { shape, previous, next, .. } = self.blocks[block];
        let list = self.list(shape);
        if self.lists[list].first == block as u32 {
            self.lists[list].first = next;
        } else {
            self.blocks[previous as usize].next = next;
            if let Some(next) = self.blocks.get_mut(next as usize) {
                next.previous = previous;
            }
        }
    }

    /// The place of the shape's list in the table, to which it is added if need be.
    #[inline]
    fn list(&mut self, shape: Shape) -> usize {
        let place = self.probe(shape);
        match self.lists.get(place) {
            Some(list) if list.shape == shape => place,
            _ => self.add_list(shape),
        }
    }

    /// Where the shape's list is, or would go.
    #[inline]
    fn probe(&self, shape: Shape) -> usize {
        let mask = self.lists.len().wrapping_sub(1);
        let mut place = shape.0 as usize & mask;
        while self.lists.get(place).is_some_and(|l| l.shape != shape && l.shape != Shape::NONE) {
            // The step depends on the whole shape. So however a save chooses its shapes, few of them
            // share a path.
            place = place.wrapping_add((shape.rank(0) >> 8) as usize | 1) & mask;
        }
        place
    }

    #[cold]
    fn add_list(&mut self, shape: Shape) -> usize {
        if (self.shapes + 1) * SLACK > self.lists.len() {
            self.rebuild_lists();
        }
        self.shapes += 1;
        let place = self.probe(shape);
        self.lists[place].shape = shape;
        place
    }

    /// Drops the lists of shapes that have no block, and leaves room for a quarter more than the rest.
    fn rebuild_lists(&mut self) {
        let kept = Vec::from_iter(self.lists.iter().copied().filter(|l| l.blocks != 0));
        self.shapes = kept.len();
        let size = ((self.shapes + self.shapes / 4 + 1) * SLACK).next_power_of_two().max(64);
        self.lists = Table::EMPTY;
        self.lists.resize(size, ShapeList::UNUSED);
        for list in kept {
            let place = self.probe(list.shape);
            self.lists[place] = list;
        }
    }

    /// How many more blocks the tables need if `blocks` empty ones are to be at hand.
    pub fn shortfall(&self, blocks: usize) -> usize {
        blocks.saturating_sub(self.pool.len())
    }

    pub fn blocks(&self) -> usize {
        self.blocks.len()
    }

    /// Drops the blocks above the last that is in use or has a retired slot, but never all of them.
    /// Returns how many are left, unless too few could go to be worth the work.
    pub fn truncate(&mut self) -> Option<usize> {
        let blocks = self.blocks.iter().rposition(|block| block.free != !0).unwrap_or(0) + 1;
        if blocks > self.blocks.len() / 2 {
            return None;
        }
        self.blocks.truncate(blocks);
        self.pool.truncate(blocks);
        self.unsorted.truncate(blocks);
        self.taken.truncate(blocks);
        Some(blocks)
    }

    /// The next id of each free index that has been used too lately to go without a record.
    #[cfg(feature = "serde")]
    pub fn next_ids(&self, entities: &EntityTable) -> Vec<Entity> {
        entities.above_floor(&|block| self.held(block), &self.taken)
    }

    pub fn try_reserve(&mut self, blocks: usize) -> Result<(), TryReserveError> {
        let with_run = if blocks == 0 { 0 } else { blocks.saturating_add(RUN) };
        self.blocks.try_reserve(with_run)?;
        self.pool.try_reserve(self.blocks.len() + with_run)
    }

    pub fn shrink_to_fit(&mut self) {
        self.blocks.shrink_to_fit();
        self.taken.shrink_to_fit();
        self.drop_unused_lists();
    }

    pub fn heap_bytes(&self) -> usize {
        self.blocks.heap_bytes()
            + self.lists.heap_bytes()
            + self.pool.heap_bytes()
            + self.unsorted.heap_bytes()
            + self.taken.heap_bytes()
    }
}

/// Shapes and their blocks, for compaction and for saves.
impl Allocator {
    pub fn shape(&self, block: usize) -> Shape {
        self.blocks[block].shape
    }

    /// Whether no block has a hole or a mark that compaction has yet to deal with.
    pub(super) fn is_at_rest(&self) -> bool {
        !self.disturbed && self.unsorted.len() == 0
    }

    /// How many different shapes the blocks have.
    pub(super) fn shapes_in_use(&self) -> usize {
        self.shapes_in_use
    }

    pub(super) fn has_blocks(&self, shape: Shape) -> bool {
        self.blocks_of(shape) != 0
    }

    fn blocks_of(&self, shape: Shape) -> u32 {
        self.lists.get(self.probe(shape)).map_or(0, |list| list.blocks)
    }

    /// Gives a block that is in use another shape.
    pub(super) fn reshape(&mut self, block: usize, shape: Shape) {
        let open = self.blocks[block].is_open();
        if open {
            self.unlink(block);
        }
        self.set_shape(block, shape);
        if open {
            self.link(block);
            self.disturbed = true;
        }
    }

    /// The open blocks of a shape, in the order in which they will be filled.
    pub fn open_blocks(&self, shape: Shape) -> impl Iterator<Item = usize> {
        let first = self.lists.get(self.probe(shape)).map_or(END, |list| list.first);
        let exists = |block: u32| (block != END).then_some(block as usize);
        core::iter::successors(exists(first), move |&block| exists(self.blocks[block].next))
    }

    /// Each shape that has an open block, in ascending order.
    pub fn open_shapes(&self) -> Vec<Shape> {
        let open = self.lists.iter().filter(|list| list.first != END);
        let mut shapes: Vec<_> = open.map(|list| list.shape).collect();
        // A list's place in the table depends on its history, so equal allocators may disagree.
        shapes.sort_unstable();
        shapes
    }

    /// Makes the table of shapes smaller if it is mostly of those that are gone, so that to go
    /// through it costs no more than those in use do.
    pub(super) fn drop_unused_lists(&mut self) {
        if self.shapes > 4 * self.shapes_in_use + 16 {
            self.rebuild_lists();
        }
    }

    /// Adds a block of a save, which has these disjoint masks. It must then be given to
    /// [`reopen`](Self::reopen).
    #[cfg(feature = "serde")]
    pub fn restore_block(&mut self, alive: u64, retired: u64, shape: u32) {
        let free = !(alive | retired);
        let block = self.blocks.len();
        self.blocks.push(Block::new(free, retired));
        if alive != 0 {
            self.set_shape(block, Shape::new(shape));
        } else if free != 0 {
            self.pool.insert(block);
        }
    }

    /// Makes a restored block the first that its shape fills, if it is open. Call it once for each.
    #[cfg(feature = "serde")]
    pub fn reopen(&mut self, block: usize) {
        if self.blocks[block].is_open() {
            self.link(block);
        }
    }
}
