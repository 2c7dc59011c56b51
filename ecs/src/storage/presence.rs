use crate::bits::{BLOCK, BitSet, Ones, bit, heap_bytes, ones, try_reserve_total};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;

/// What a column has in one block.
#[derive(Clone, Copy)]
pub struct Row {
    /// The slots that have a value.
    pub mask: u64,
    /// The position of the page's first value. It means nothing while `mask` is zero.
    pub start: usize,
}

impl Row {
    const EMPTY: Self = Self { mask: 0, start: 0 };

    /// A block's row. A table need not reach the blocks that have no value.
    #[inline(always)]
    pub fn of(rows: &[Row], block: usize) -> Row {
        if block < rows.len() { rows[block] } else { Row::EMPTY }
    }
}

/// Which slots have a value in a column, and at which position.
///
/// Each block with a value has a page of 64 positions to itself, and every page is below
/// [`pages`](Self::pages). Unsafe code in `Column` relies on both.
pub struct Presence {
    /// One for each block. There are 64 for each word of `summary`.
    rows: Vec<Row>,
    /// A bit for each block whose mask is not zero.
    summary: Vec<u64>,
    /// The pages that no block has. The lowest goes first, which keeps iteration sequential.
    spare: BitSet,
    pages: usize,
}

impl Presence {
    pub const EMPTY: Self =
        Self { rows: Vec::new(), summary: Vec::new(), spare: BitSet::EMPTY, pages: 0 };

    #[inline(always)]
    pub fn rows(&self) -> &[Row] {
        self.rows.as_slice()
    }

    #[inline(always)]
    pub fn row(&self, block: usize) -> Row {
        Row::of(self.rows(), block)
    }

    /// A bit for each of the 64 blocks from `word * 64` that has a value.
    #[inline(always)]
    pub fn summary(&self, word: usize) -> u64 {
        let summary = self.summary.as_slice();
        if word < summary.len() { summary[word] } else { 0 }
    }

    #[inline(always)]
    pub fn contains(&self, slot: usize) -> bool {
        self.position(slot).is_some()
    }

    /// The position of the slot's value.
    #[inline(always)]
    pub fn position(&self, slot: usize) -> Option<usize> {
        let (rows, block) = (self.rows(), slot / BLOCK);
        if block < rows.len() && rows[block].mask & bit(slot) != 0 {
            return Some(rows[block].start + slot % BLOCK);
        }
        None
    }

    /// The number of pages, spare ones included.
    #[inline]
    pub fn pages(&self) -> usize {
        self.pages
    }

    pub fn spare_pages(&self) -> usize {
        self.spare.len()
    }

    /// The blocks that have a value, in ascending order.
    pub fn blocks(&self) -> impl Iterator<Item = (usize, Row)> {
        ones(&self.summary).map(|block| (block, self.rows[block]))
    }

    /// Each slot that has a value, with its position, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize)> {
        self.blocks().flat_map(|(block, row)| {
            Ones(row.mask).map(move |lane| (block * BLOCK + lane, row.start + lane))
        })
    }

    /// The first slot from `slot` on that has a value.
    pub fn next_from(&self, slot: usize) -> Option<usize> {
        let block = slot / BLOCK;
        if let Some(lane) = Ones(self.row(block).mask & !(bit(slot) - 1)).next() {
            return Some(block * BLOCK + lane);
        }
        let (word, later) = ((block + 1) / BLOCK, !(bit(block + 1) - 1));
        let block = match Ones(self.summary(word) & later).next() {
            Some(i) => word * BLOCK + i,
            None => (word + 1) * BLOCK + ones(self.summary.get(word + 1..)?).next()?,
        };
        Some(block * BLOCK + self.rows[block].mask.trailing_zeros() as usize)
    }

    pub fn len(&self) -> usize {
        self.blocks().map(|(_, row)| row.mask.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.spare.len() == self.pages
    }

    /// Adds `mask` to a block and returns its row as it was, or does nothing if it has no page.
    #[inline(always)]
    pub fn add(&mut self, block: usize, mask: u64) -> Option<Row> {
        match self.rows.as_mut_slice().get_mut(block) {
            Some(row) if row.mask != 0 => {
                let before = *row;
                row.mask |= mask;
                Some(before)
            }
            _ => None,
        }
    }

    /// The number of pages that there will be after the next [`open`](Self::open).
    #[inline]
    pub fn pages_after_open(&self) -> usize {
        self.pages + usize::from(self.spare.len() == 0)
    }

    /// Gives a page to the slot's block, which has none, and returns the slot's position.
    #[inline]
    pub fn open(&mut self, slot: usize) -> usize {
        let block = slot / BLOCK;
        if block >= self.rows.len() {
            self.extend_to(block);
        }
        let page = self.spare.pop_first().unwrap_or(self.pages);
        self.pages = self.pages.max(page + 1);
        self.summary[block / BLOCK] |= bit(block);
        self.rows[block] = Row { mask: bit(slot), start: page * BLOCK };
        page * BLOCK + slot % BLOCK
    }

    #[cold]
    fn extend_to(&mut self, block: usize) {
        let words = block / BLOCK + 1;
        self.rows.resize(words * BLOCK, Row::EMPTY);
        self.summary.resize(words, 0);
    }

    /// Takes a slot out, and returns the position that it had.
    #[inline(always)]
    pub fn remove(&mut self, slot: usize) -> Option<usize> {
        let row = self.rows.as_mut_slice().get_mut(slot / BLOCK)?;
        if row.mask & bit(slot) == 0 {
            return None;
        }
        row.mask &= !bit(slot);
        let start = row.start;
        if row.mask == 0 {
            self.close(slot / BLOCK, start);
        }
        Some(start + slot % BLOCK)
    }

    /// [`remove`](Self::remove) without a branch on whether the slot was there.
    #[inline(always)]
    pub fn forget(&mut self, slot: usize) {
        if let Some(row) = self.rows.as_mut_slice().get_mut(slot / BLOCK) {
            let before = *row;
            row.mask &= !bit(slot);
            if before.mask == bit(slot) {
                self.close(slot / BLOCK, before.start);
            }
        }
    }

    #[cold]
    fn close(&mut self, block: usize, start: usize) {
        self.summary[block / BLOCK] &= !bit(block);
        self.spare.insert(start / BLOCK);
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.summary.clear();
        self.spare.clear();
        self.pages = 0;
    }

    /// Makes room for `blocks` blocks in all.
    pub fn try_reserve(&mut self, blocks: usize) -> Result<(), TryReserveError> {
        let words = blocks.div_ceil(BLOCK);
        try_reserve_total(&mut self.rows, words * BLOCK)?;
        try_reserve_total(&mut self.summary, words)
    }

    /// Closes the gaps between the pages in use, calling `relocate(from, to)` with the starts of
    /// each page that moves, and gives back the spare memory.
    pub fn compact(&mut self, relocate: &mut dyn FnMut(usize, usize)) {
        self.pages -= self.spare.len();
        for block in ones(&self.summary) {
            let row = &mut self.rows[block];
            if row.start / BLOCK >= self.pages {
                // For each page in use past the new end, a spare one lies before it.
                let to = self.spare.pop_first().expect("a spare page") * BLOCK;
                relocate(row.start, to);
                row.start = to;
            }
        }
        self.spare = BitSet::EMPTY;
        let words = self.summary.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        self.summary.truncate(words);
        self.summary.shrink_to_fit();
        self.rows.truncate(words * BLOCK);
        self.rows.shrink_to_fit();
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.rows.clone_from(&source.rows);
        self.summary.clone_from(&source.summary);
        self.spare.copy_from(&source.spare);
        self.pages = source.pages;
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.rows) + heap_bytes(&self.summary) + self.spare.heap_bytes()
    }
}
