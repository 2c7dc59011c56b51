#[cfg(feature = "serde")]
mod layout;

use super::Slot;
use crate::bits::{BLOCK, BitSet, heap_bytes};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::mem;

/// The most blocks that a world can have. It keeps every slot and every count within a `u32`.
pub const MAX_BLOCKS: usize = u32::MAX as usize / BLOCK;

/// The end of a list of blocks.
const END: u32 = u32::MAX;

/// A hash of the set of components that an entity is spawned with. Entities of one shape share
/// blocks. Nothing but locality depends on it, so a collision is harmless.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Shape(u32);

impl Shape {
    /// The shape of an empty block and of an unused list.
    const NONE: Self = Self(0);

    /// The shape whose components' [`part`](Self::part)s add up to `sum`.
    pub const fn new(sum: u32) -> Self {
        Self(sum | 1 << 31)
    }

    /// What a component adds to a shape. It depends on the entry's name and not on its number, so
    /// that a save keeps its layout in a world that lists the entries in another order.
    pub const fn part(name: &str) -> u32 {
        let (mut hash, mut i) = (0x811c_9dc5_u32, 0);
        while i < name.len() {
            hash = (hash ^ name.as_bytes()[i] as u32).wrapping_mul(0x9e37_79b1);
            hash ^= hash >> 15;
            i += 1;
        }
        hash
    }
}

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
    /// Whether it has both an entity and a free slot, and so is in its shape's list.
    fn is_open(&self) -> bool {
        self.shape != Shape::NONE && self.free != 0
    }
}

/// The open blocks of one shape.
#[derive(Clone, Copy)]
struct List {
    shape: Shape,
    first: u32,
}

/// Hands out slots, keeping entities of one [`Shape`] together.
pub struct Allocator {
    blocks: Vec<Block>,
    /// A hash table with linear probing. Its length is zero or a power of two.
    lists: Vec<List>,
    shapes: usize,
    /// The empty blocks, which any shape may take. The lowest goes first, which keeps a world
    /// compact.
    pool: BitSet,
}

impl Allocator {
    pub const EMPTY: Self =
        Self { blocks: Vec::new(), lists: Vec::new(), shapes: 0, pool: BitSet::EMPTY };

    /// Reserves the lowest free slot of the shape's first open block.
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

    /// The mask of a block's free slots.
    #[inline]
    pub fn free(&self, block: usize) -> u64 {
        self.blocks[block].free
    }

    /// Reserves more slots of the block that [`take`](Self::take) has just used.
    pub fn take_more(&mut self, block: usize, mask: u64) {
        self.blocks[block].free &= !mask;
        if mask != 0 && self.blocks[block].free == 0 {
            self.unlink(block);
        }
    }

    /// Takes a slot back, to be used again if it is `reusable`. Returns whether that emptied its
    /// block.
    #[inline(always)]
    pub fn release(&mut self, slot: Slot, reusable: bool) -> bool {
        let block = &mut self.blocks[slot.block()];
        let was_open = block.free != 0;
        if reusable {
            block.free |= slot.bit();
        } else {
            block.retired |= slot.bit();
        }
        let emptied = block.free | block.retired == !0;
        if emptied {
            self.recycle(slot.block(), was_open);
        } else if reusable && !was_open {
            self.link(slot.block());
        }
        emptied
    }

    #[cold]
    fn recycle(&mut self, block: usize, was_open: bool) {
        if was_open {
            self.unlink(block);
        }
        self.blocks[block].shape = Shape::NONE;
        if self.blocks[block].free != 0 {
            self.pool.insert(block);
        }
    }

    /// Returns the shape's list and its first block, opening one if it has none.
    #[inline(never)]
    fn find_open_block(&mut self, shape: Shape) -> (usize, usize) {
        let list = self.list(shape);
        if self.lists[list].first == END {
            let block = self.pool.pop_first().unwrap_or_else(|| {
                assert!(self.blocks.len() < MAX_BLOCKS, "the world has run out of entity ids");
                self.blocks.push(Block { free: !0, retired: 0, shape, previous: END, next: END });
                self.blocks.len() - 1
            });
            self.blocks[block].shape = shape;
            self.blocks[block].next = END;
            self.lists[list].first = block as u32;
        }
        (list, self.lists[list].first as usize)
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
            place = (place + 1) & mask;
        }
        place
    }

    #[cold]
    fn add_list(&mut self, shape: Shape) -> usize {
        self.shapes += 1;
        // A table this empty has nearly every shape at its home, where `take` looks first.
        let size = (self.shapes * 16).next_power_of_two().max(64);
        if size > self.lists.len() {
            let empty = alloc::vec![List { shape: Shape::NONE, first: END }; size];
            for list in mem::replace(&mut self.lists, empty) {
                if list.shape != Shape::NONE {
                    let place = self.probe(list.shape);
                    self.lists[place] = list;
                }
            }
        }
        let place = self.probe(shape);
        self.lists[place].shape = shape;
        place
    }

    /// How many more blocks the tables need if `blocks` empty ones are to be at hand.
    pub fn shortfall(&self, blocks: usize) -> usize {
        blocks.saturating_sub(self.pool.len())
    }

    pub fn blocks(&self) -> usize {
        self.blocks.len()
    }

    pub fn try_reserve(&mut self, blocks: usize) -> Result<(), TryReserveError> {
        self.blocks.try_reserve(blocks)
    }

    pub fn shrink_to_fit(&mut self) {
        self.blocks.shrink_to_fit();
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.blocks.clone_from(&source.blocks);
        self.lists.clone_from(&source.lists);
        self.shapes = source.shapes;
        self.pool.copy_from(&source.pool);
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.blocks) + heap_bytes(&self.lists) + self.pool.heap_bytes()
    }
}

/// Two allocators are equal if they would hand out the same slots. The pool and the heads of the
/// lists follow from the blocks.
impl PartialEq for Allocator {
    fn eq(&self, other: &Self) -> bool {
        let essence = |b: &Block| (b.free, b.retired, b.shape, b.is_open().then_some(b.next));
        self.blocks.iter().map(essence).eq(other.blocks.iter().map(essence))
    }
}
