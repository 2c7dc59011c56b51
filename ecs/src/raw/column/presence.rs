use super::row::{Header, Row, Writes};
use crate::bits::{BLOCK, BitSet, Ones, bit, heap_bytes, next_one, ones, try_reserve_total};
use crate::entity::Slot;

use crate::raw::cpu;
use crate::stamps::{Mismatch, Versions};
use alloc::borrow::ToOwned;
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::ops::Range;

/// Which slots have a value in a column, and at which position.
///
/// Unsafe code relies on two things. Each block with a value has a page of 64 positions to itself,
/// below [`pages`](Self::pages). And a block is in the summary exactly if it has a value.
pub struct Presence {
    /// One for each block. There are 64 for each word of `summary`.
    rows: Vec<Row>,
    summary: Vec<u64>,
    pub writes: Writes,
    /// The pages that no block has. The lowest goes first, which keeps iteration sequential.
    spare: BitSet,
    /// How many pages are [kept](Self::keep_pages) for blocks. Those are not among the spare ones.
    kept: usize,
    pages: usize,
    /// How many pages have come or gone since they were last sorted, but for those added at the end
    /// for the highest block. Only speed depends on it.
    pub disorder: usize,
}

impl Presence {
    pub const EMPTY: Self = Self {
        rows: Vec::new(),
        writes: Writes::new(false),
        summary: Vec::new(),
        spare: BitSet::EMPTY,
        kept: 0,
        pages: 0,
        disorder: 0,
    };

    #[inline(always)]
    pub fn rows(&self) -> &[Row] {
        self.rows.as_slice()
    }

    #[inline(always)]
    pub fn header(&self, block: usize) -> Header {
        Row::header_of(self.rows(), block)
    }

    /// Starts to bring a block's row into the cache. A snapshot that was last used some frames ago has none there.
    #[inline]
    pub fn prefetch(&self, block: usize) {
        cpu::prefetch(self.rows.as_ptr().wrapping_add(block).cast(), 1);
    }

    /// A bit for each of the 64 blocks from `word * 64` that has a value.
    #[inline(always)]
    pub fn summary(&self, word: usize) -> u64 {
        let summary = self.summary.as_slice();
        if word < summary.len() { summary[word] } else { 0 }
    }

    /// The position of the slot's value.
    #[inline(always)]
    pub fn position(&self, slot: Slot) -> Option<usize> {
        let (rows, block) = (self.rows(), slot.block());
        if block < rows.len() && rows[block].mask >> slot.lane() & 1 != 0 {
            // The same as `+`, which the optimiser would split into two multiplications.
            return Some(rows[block].header().start | slot.lane());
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

    pub fn pages_in_use(&self) -> usize {
        self.pages - self.spare.len() - self.kept
    }

    /// The blocks that have a value, in ascending order.
    pub fn blocks(&self) -> impl Iterator<Item = (usize, Header)> {
        ones(&self.summary).map(|block| (block, self.rows[block].header()))
    }

    /// The first slot from `slot` on that has a value.
    #[inline]
    pub fn next_from(&self, slot: Slot) -> Option<Slot> {
        match Ones(self.header(slot.block()).mask & !(slot.bit() - 1)).next() {
            Some(lane) => Some(Slot::new(slot.block(), lane)),
            None => self.first_from_block(slot.block() + 1),
        }
    }

    fn first_from_block(&self, from: usize) -> Option<Slot> {
        let block = next_one(&self.summary, from)?;
        Some(Slot::new(block, self.rows[block].mask.trailing_zeros() as usize))
    }

    /// Notes that some lanes of a block, which has this row, are about to be written. With none, it is for their ticks.
    #[inline(always)]
    pub fn touch(&self, row: &Row, block: usize, lanes: u64) {
        if row.is_watched() {
            self.writes.note(row, block, lanes);
        }
    }

    /// Adds `mask` to a block, whose values may then be written, and returns its header as it was. It does nothing if the
    /// block has no page.
    #[inline(always)]
    pub fn add(&mut self, block: usize, mask: u64) -> Option<Header> {
        let row = self.rows.as_mut_slice().get_mut(block).filter(|row| row.mask != 0)?;
        if row.is_watched_alone() {
            self.writes.note(row, block, mask);
        }
        let before = row.header();
        row.mask |= mask;
        Some(before)
    }

    /// The same for one slot, in the usual case. It does nothing if the row is watched.
    #[inline(always)]
    pub fn add_unwatched(&mut self, slot: Slot) -> Option<Header> {
        let row = self.rows.as_mut_slice().get_mut(slot.block())?;
        if row.is_watched_alone() {
            return None;
        }
        let before = row.header();
        row.mask |= slot.bit();
        Some(before)
    }

    /// Adds those of `next` that directly follow `first` in its block and are not present. Returns how many.
    #[inline]
    pub fn add_neighbours(&mut self, first: Slot, next: &[Slot]) -> usize {
        let room = (!self.header(first.block()).mask >> first.lane() >> 1).trailing_ones() as usize;
        let follows = |&(i, slot): &(usize, &Slot)| slot.number() == first.number() + 1 + i;
        let count = next.iter().take(room).enumerate().take_while(follows).count();
        self.add(first.block(), ((1 << count) - 1) << first.lane() << 1).map_or(0, |_| count)
    }

    /// The page that is kept for a block.
    #[inline]
    fn kept_page(&self, block: usize) -> Option<usize> {
        self.rows.get(block)?.kept_page()
    }

    /// Whether [`open`](Self::open) would add a page for this block.
    #[inline]
    pub fn needs_new_page(&self, block: usize) -> bool {
        self.spare.len() == 0 && self.kept_page(block).is_none()
    }

    /// Adds a page for each of these blocks that has none, so that they lie side by side in whatever order the blocks
    /// of the column come to be opened.
    pub fn keep_pages(&mut self, blocks: Range<usize>) {
        for block in blocks {
            self.extend_to(block);
            if self.rows[block].mask == 0 && self.kept_page(block).is_none() {
                self.rows[block].set_page(self.pages, true);
                (self.pages, self.kept) = (self.pages + 1, self.kept + 1);
            }
        }
    }

    /// Makes the pages that are kept spare.
    pub fn release_kept_pages(&mut self) {
        let mut block = self.rows.len();
        while self.kept != 0 {
            block -= 1;
            if let Some(page) = self.kept_page(block) {
                self.rows[block].set_page(0, false);
                self.kept -= 1;
                self.spare.insert(page);
            }
        }
    }

    /// Gives a page and the lanes of `mask` to a block that has none, and returns the page's start.
    #[inline]
    pub fn open(&mut self, block: usize, mask: u64) -> usize {
        assert!(mask != 0);
        if block >= self.rows.len() {
            self.extend_to(block);
        }
        let page = if let Some(page) = self.kept_page(block) {
            self.kept -= 1;
            page
        } else {
            let page = self.spare.pop_first().unwrap_or(self.pages);
            let is_highest =
                self.summary[block / BLOCK] < bit(block) && block + BLOCK >= self.rows.len();
            self.disorder += usize::from(page < self.pages || !is_highest);
            self.pages = self.pages.max(page + 1);
            page
        };
        let row = &mut self.rows[block];
        row.set_page(page, false);
        row.mask = mask;
        self.writes.note_opened(row, block);
        self.summary[block / BLOCK] |= bit(block);
        page * BLOCK
    }

    #[cold]
    fn extend_to(&mut self, block: usize) {
        // A sparse index keeps the number of a slot in a `u32`.
        assert!(block <= u32::MAX as usize / BLOCK);
        let words = self.summary.len().max(block / BLOCK + 1);
        self.writes.resize(words * BLOCK);
        self.rows.resize_with(words * BLOCK, Row::empty);
        self.summary.resize(words, 0);
    }

    /// Takes a slot out, and returns the position that it had.
    #[inline(always)]
    pub fn remove(&mut self, slot: Slot) -> Option<usize> {
        let row = self.rows.as_mut_slice().get_mut(slot.block())?;
        if row.mask & slot.bit() == 0 {
            return None;
        }
        let Header { mask, start } = row.header();
        row.mask = mask & !slot.bit();
        if row.is_watched_alone() || row.mask == 0 {
            self.finish_forgetting(slot.block(), mask);
        }
        Some(start | slot.lane())
    }

    /// Takes the lanes of `mask` out of a block. In a block that has been written, there is no branch on whether they were there.
    #[inline(always)]
    pub fn forget(&mut self, block: usize, mask: u64) {
        if let Some(row) = self.rows.as_mut_slice().get_mut(block) {
            let before = row.mask;
            row.mask &= !mask;
            if row.is_watched_alone() | (row.mask == 0) {
                self.finish_forgetting(block, before);
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn finish_forgetting(&mut self, block: usize, before: u64) {
        let Header { mask, start } = self.rows[block].header();
        if mask != before {
            self.touch(&self.rows[block], block, mask ^ before);
            if mask == 0 {
                self.close(block, start);
            }
        }
    }

    fn close(&mut self, block: usize, start: usize) {
        self.rows[block].watch();
        self.summary[block / BLOCK] &= !bit(block);
        self.spare.insert(start / BLOCK);
        self.disorder += 1;
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.writes.resize(0);
        self.summary.clear();
        self.spare.clear();
        (self.pages, self.kept, self.disorder) = (0, 0, 0);
    }

    /// Makes room for `blocks` blocks in all.
    pub fn try_reserve(&mut self, blocks: usize) -> Result<(), TryReserveError> {
        let words = blocks.div_ceil(BLOCK);
        try_reserve_total(&mut self.rows, words * BLOCK)?;
        self.writes.try_reserve(words * BLOCK)?;
        try_reserve_total(&mut self.summary, words)
    }

    /// Gives the blocks the first pages, in order, calling `swap` with the starts of each two
    /// different pages that change places. Stops after `limit` of those, and returns how many.
    pub fn sort_pages(&mut self, limit: usize, swap: &mut dyn FnMut(usize, usize)) -> usize {
        self.release_kept_pages();
        let mut owners = alloc::vec![None; self.pages];
        self.blocks().for_each(|(block, header)| owners[header.start / BLOCK] = Some(block as u32));
        let mut swaps = 0;
        for (page, block) in ones(&self.summary).enumerate() {
            let old = self.rows[block].header().start / BLOCK;
            if old == page {
                continue;
            } else if swaps == limit {
                return swaps;
            }
            swaps += 1;
            swap(old * BLOCK, page * BLOCK);
            self.rows[block].set_page(page, false);
            owners[old] = owners[page];
            if let Some(displaced) = owners[old] {
                self.rows[displaced as usize].set_page(old, false);
            } else {
                self.spare.remove(page);
                self.spare.insert(old);
            }
        }
        self.drop_spare_pages();
        swaps
    }

    /// Gives the blocks the first pages, in order, with no regard for what those hold.
    pub fn renumber_pages(&mut self) {
        self.release_kept_pages();
        for (page, block) in ones(&self.summary).enumerate() {
            self.rows[block].set_page(page, false);
        }
        self.drop_spare_pages();
    }

    /// The blocks have the first pages, in order.
    fn drop_spare_pages(&mut self) {
        self.pages -= self.spare.len();
        self.spare.clear();
        self.disorder = 0;
    }

    /// Gives back the memory of the tables that is not in use.
    pub fn shrink_to_fit(&mut self) {
        self.release_kept_pages();
        if self.spare.len() == 0 {
            self.spare = BitSet::EMPTY;
        }
        let words = self.words_in_use();
        self.summary.truncate(words);
        self.summary.shrink_to_fit();
        self.rows.truncate(words * BLOCK);
        self.rows.shrink_to_fit();
        self.writes.resize(words * BLOCK);
        self.writes.shrink_to_fit();
    }

    /// How many words of the summary it takes to reach the last block with a value.
    pub fn words_in_use(&self) -> usize {
        self.summary.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1)
    }

    /// Takes on the masks, the pages and the stamps of a source that has been sealed.
    pub fn copy_from(&mut self, source: &Self) {
        let words = if source.kept == 0 { source.words_in_use() } else { source.summary.len() };

        self.rows.clear();
        self.rows.extend(source.rows[..words * BLOCK].iter().map(Row::copy));
        self.writes.copy_from(&source.writes, words * BLOCK);
        source.summary[..words].clone_into(&mut self.summary);
        self.spare.copy_from(&source.spare);
        (self.pages, self.kept, self.disorder) = (source.pages, source.kept, source.disorder);
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.rows)
            + self.writes.heap_bytes()
            + heap_bytes(&self.summary)
            + self.spare.heap_bytes()
    }

    pub fn seal(&self, trusted: bool) {
        self.writes.seal(&self.rows, trusted);
    }

    /// See [`Writes::adopt`].
    pub fn adopt(&mut self, mismatch: &Mismatch<'_>, versions: &dyn Fn(usize) -> Option<Versions>) {
        if mismatch.group < self.summary.len() {
            self.writes.adopt(&mut self.rows, mismatch, versions);
        }
    }
}
