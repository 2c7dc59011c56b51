//! The allocator's state in plain numbers, for saving and loading.

use super::{Allocator, Block, END, List, Shape};
use alloc::vec::Vec;

impl Allocator {
    /// The mask of a block's retired slots.
    pub fn retired(&self, block: usize) -> u64 {
        self.blocks[block].retired
    }

    /// The number of a block's shape, which is 0 if it is empty.
    pub fn shape(&self, block: usize) -> u32 {
        self.blocks[block].shape.0
    }

    /// The open blocks, by shape, and within a shape in the order in which they will be filled.
    pub fn open_blocks(&self) -> Vec<u32> {
        // A list's place in the table depends on its history, so equal allocators may disagree.
        let mut lists: Vec<&List> = self.lists.iter().filter(|list| list.first != END).collect();
        lists.sort_unstable_by_key(|list| list.shape.0);
        let next = |&block: &u32| Some(self.blocks[block as usize].next).filter(|&b| b != END);
        lists.iter().flat_map(|list| core::iter::successors(Some(list.first), next)).collect()
    }

    /// Adds a block with these disjoint masks. It must then be given to [`reopen`](Self::reopen).
    pub fn restore_block(&mut self, alive: u64, retired: u64, shape: u32) {
        let free = !(alive | retired);
        let shape = if alive == 0 { Shape::NONE } else { Shape::new(shape) };
        if alive == 0 && free != 0 {
            self.pool.insert(self.blocks.len());
        }
        self.blocks.push(Block { free, retired, shape, previous: END, next: END });
    }

    /// Makes a restored block the first that its shape fills, if it is open. Call it once for each.
    pub fn reopen(&mut self, block: usize) {
        if self.blocks[block].is_open() {
            self.link(block);
        }
    }
}
