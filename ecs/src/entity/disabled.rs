use crate::bits::{BLOCK, bit, heap_bytes};
use crate::stamps::{Chunks, Form, Live, Past, Table, differing};
use alloc::vec::Vec;

/// The slots whose entities queries skip. All of them are alive.
///
/// Its tables reach only as far as such slots have, so a world without any pays one test for a block.
#[derive(Clone, Default)]
pub struct Disabled<F: Form = Live> {
    /// A mask for each block.
    masks: F::Table<u64, BLOCK>,
    /// For each 64 blocks, a bit for each that has such a slot, and a bit for each that has 64.
    summary: Vec<(u64, u64)>,
    len: usize,
}

impl Disabled {
    pub const EMPTY: Self = Self { masks: Table::EMPTY, summary: Vec::new(), len: 0 };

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

    /// The blocks whose masks differ from those of another world, in ascending order, each with the lanes that do.
    pub fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (usize, u64)> {
        let blocks = differing(self.masks.stamps(), other.masks.stamps())
            .flat_map(|chunk| chunk * BLOCK..(chunk + 1) * BLOCK);
        blocks
            .map(|block| (block, self.mask(block) ^ other.mask(block)))
            .filter(|&(_, lanes)| lanes != 0)
    }

    /// The masks, 64 to a chunk.
    #[cfg(feature = "serde")]
    pub fn masks(&self) -> &dyn Chunks<u64> {
        &self.masks
    }

    pub fn heap_bytes(&self) -> usize {
        self.masks.heap_bytes() + heap_bytes(&self.summary)
    }
}

impl<F: Form> Disabled<F> {
    pub fn copy_from<G: Form>(&mut self, source: &Disabled<G>) {
        self.masks.copy_from(&source.masks);
        self.summary.clone_from(&source.summary);
        self.len = source.len;
    }
}

impl Disabled<Past> {
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        self.masks.bytes_beyond(&other.masks) + heap_bytes(&self.summary)
    }
}
