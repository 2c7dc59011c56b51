//! The allocator's state in plain numbers, for saving and loading.

use super::{Allocator, Block, Shape};

impl Allocator {
    /// The mask of a block's retired slots.
    pub fn retired(&self, block: usize) -> u64 {
        self.blocks[block].retired
    }

    /// Adds a block with these disjoint masks. It must then be given to [`reopen`](Self::reopen).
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
    pub fn reopen(&mut self, block: usize) {
        if self.blocks[block].is_open() {
            self.link(block);
        }
    }
}
