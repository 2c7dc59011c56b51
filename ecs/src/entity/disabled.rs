use crate::bits::{BLOCK, bit, heap_bytes};
use alloc::vec::Vec;

/// The slots whose entities queries skip. All of them are alive.
///
/// Its tables reach only as far as such slots have, so a world without any pays one test for a block.
pub struct Disabled {
    /// A mask for each block.
    masks: Vec<u64>,
    /// For each 64 blocks, a bit for each that has such a slot, and a bit for each that has 64.
    summary: Vec<(u64, u64)>,
    len: usize,
}

impl Disabled {
    pub const EMPTY: Self = Self { masks: Vec::new(), summary: Vec::new(), len: 0 };

    /// For a query that skips nothing.
    #[inline(always)]
    pub fn none() -> &'static Self {
        static NONE: Disabled = Disabled::EMPTY;
        &NONE
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn mask(&self, block: usize) -> u64 {
        if block < self.masks.len() { self.masks[block] } else { 0 }
    }

    /// The lanes of `mask` that are not disabled.
    #[inline(always)]
    pub fn exclude(&self, block: usize, mask: u64) -> u64 {
        if block < self.masks.len() { mask & !self.masks[block] } else { mask }
    }

    /// A bit for each of the 64 blocks from `word * 64` that has a disabled slot.
    #[inline(always)]
    pub fn any(&self, word: usize) -> u64 {
        if word < self.summary.len() { self.summary[word].0 } else { 0 }
    }

    /// A bit for each of those that has nothing else.
    #[inline(always)]
    pub fn all(&self, word: usize) -> u64 {
        if word < self.summary.len() { self.summary[word].1 } else { 0 }
    }

    pub fn insert(&mut self, block: usize, mask: u64) {
        if block >= self.masks.len() {
            self.summary.resize(block / BLOCK + 1, (0, 0));
            self.masks.resize(self.summary.len() * BLOCK, 0);
        }
        self.set(block, self.masks[block] | mask);
    }

    #[inline(always)]
    pub fn remove(&mut self, block: usize, mask: u64) {
        if self.mask(block) & mask != 0 {
            self.set(block, self.masks[block] & !mask);
        }
    }

    #[cold]
    fn set(&mut self, block: usize, mask: u64) {
        self.len = self.len + mask.count_ones() as usize - self.masks[block].count_ones() as usize;
        self.masks[block] = mask;
        let with = |word: u64, on: bool| if on { word | bit(block) } else { word & !bit(block) };
        let (any, all) = self.summary[block / BLOCK];
        self.summary[block / BLOCK] = (with(any, mask != 0), with(all, mask == !0));
    }

    /// The tables stay while a pool goes from none to some and back, and are dropped only here.
    pub fn shrink_to_fit(&mut self) {
        while self.summary.pop_if(|&mut (any, _)| any == 0).is_some() {}
        self.masks.truncate(self.summary.len() * BLOCK);
        self.masks.shrink_to_fit();
        self.summary.shrink_to_fit();
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.masks.clone_from(&source.masks);
        self.summary.clone_from(&source.summary);
        self.len = source.len;
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.masks) + heap_bytes(&self.summary)
    }
}
