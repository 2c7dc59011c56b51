use crate::bits::{BLOCK, BitSet, Ones, bit, heap_bytes, next_one, ones, try_reserve_total};
use crate::entity::Slot;
use alloc::borrow::ToOwned;
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::ops::Range;

/// What a column has in one block.
#[derive(Clone, Copy)]
pub struct Header {
    /// The lanes that have a value.
    pub mask: u64,
    /// The position of the page's first lane. While `mask` is zero it means nothing, unless it has [`KEPT`] added.
    pub start: usize,
}

/// Marks the start of a page that is kept for a block which has no value yet.
const KEPT: usize = 1;

impl Header {
    const EMPTY: Self = Self { mask: 0, start: 0 };

    /// A block's header. A table need not reach the blocks that have no value.
    #[inline(always)]
    pub fn of(headers: &[Header], block: usize) -> Header {
        if block < headers.len() { headers[block] } else { Header::EMPTY }
    }
}

/// Which slots have a value in a column, and at which position.
///
/// Unsafe code relies on two things. Each block with a value has a page of 64 positions to itself,
/// below [`pages`](Self::pages). And a block is in the summary exactly if it has a value.
pub struct Presence {
    /// One for each block. There are 64 for each word of `summary`.
    headers: Vec<Header>,
    summary: Vec<u64>,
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
        headers: Vec::new(),
        summary: Vec::new(),
        spare: BitSet::EMPTY,
        kept: 0,
        pages: 0,
        disorder: 0,
    };

    #[inline(always)]
    pub fn headers(&self) -> &[Header] {
        self.headers.as_slice()
    }

    #[inline(always)]
    pub fn header(&self, block: usize) -> Header {
        Header::of(self.headers(), block)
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
        let (headers, block) = (self.headers(), slot.block());
        if block < headers.len() && headers[block].mask >> slot.lane() & 1 != 0 {
            // The same as `+`, which the optimiser would split into two multiplications.
            return Some(headers[block].start | slot.lane());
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
        ones(&self.summary).map(|block| (block, self.headers[block]))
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
        Some(Slot::new(block, self.headers[block].mask.trailing_zeros() as usize))
    }

    /// A block's header, if the table reaches it. Every change to the mask of a block begins here.
    #[inline(always)]
    fn header_mut(&mut self, block: usize) -> Option<&mut Header> {
        self.headers.as_mut_slice().get_mut(block)
    }

    /// Adds `mask` to a block and returns its header as it was, or does nothing if it has no page.
    #[inline(always)]
    pub fn add(&mut self, block: usize, mask: u64) -> Option<Header> {
        match self.header_mut(block) {
            Some(header) if header.mask != 0 => {
                let before = *header;
                header.mask |= mask;
                Some(before)
            }
            _ => None,
        }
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
        let start = self.header(block).start;
        (start & KEPT != 0).then_some(start / BLOCK)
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
            if self.headers[block].mask == 0 && self.kept_page(block).is_none() {
                self.headers[block].start = self.pages * BLOCK + KEPT;
                (self.pages, self.kept) = (self.pages + 1, self.kept + 1);
            }
        }
    }

    /// Makes the pages that are kept spare.
    pub fn release_kept_pages(&mut self) {
        let mut block = self.headers.len();
        while self.kept != 0 {
            block -= 1;
            if let Some(page) = self.kept_page(block) {
                (self.headers[block].start, self.kept) = (0, self.kept - 1);
                self.spare.insert(page);
            }
        }
    }

    /// Gives a page and the lanes of `mask` to a block that has none, and returns the page's start.
    #[inline]
    pub fn open(&mut self, block: usize, mask: u64) -> usize {
        assert!(mask != 0);
        if block >= self.headers.len() {
            self.extend_to(block);
        }
        let page = if let Some(page) = self.kept_page(block) {
            self.kept -= 1;
            page
        } else {
            let page = self.spare.pop_first().unwrap_or(self.pages);
            let is_highest =
                self.summary[block / BLOCK] < bit(block) && block + BLOCK >= self.headers.len();
            self.disorder += usize::from(page < self.pages || !is_highest);
            self.pages = self.pages.max(page + 1);
            page
        };
        self.summary[block / BLOCK] |= bit(block);
        *self.header_mut(block).expect("the table reaches it") =
            Header { mask, start: page * BLOCK };
        page * BLOCK
    }

    #[cold]
    fn extend_to(&mut self, block: usize) {
        // A sparse index keeps the number of a slot in a `u32`.
        assert!(block <= u32::MAX as usize / BLOCK);
        let words = self.summary.len().max(block / BLOCK + 1);
        self.headers.resize(words * BLOCK, Header::EMPTY);
        self.summary.resize(words, 0);
    }

    /// Takes a slot out, and returns the position that it had.
    #[inline(always)]
    pub fn remove(&mut self, slot: Slot) -> Option<usize> {
        let header = self.header_mut(slot.block())?;
        if header.mask & slot.bit() == 0 {
            return None;
        }
        header.mask &= !slot.bit();
        let start = header.start;
        if header.mask == 0 {
            self.close(slot.block(), start);
        }
        Some(start | slot.lane())
    }

    /// Takes the lanes of `mask` out of a block, without a branch on whether they were there.
    #[inline(always)]
    pub fn forget(&mut self, block: usize, mask: u64) {
        if let Some(header) = self.header_mut(block) {
            let before = *header;
            header.mask &= !mask;
            if header.mask == 0 && before.mask != 0 {
                self.close(block, before.start);
            }
        }
    }

    #[cold]
    fn close(&mut self, block: usize, start: usize) {
        self.summary[block / BLOCK] &= !bit(block);
        self.spare.insert(start / BLOCK);
        self.disorder += 1;
    }

    pub fn clear(&mut self) {
        self.headers.clear();
        self.summary.clear();
        self.spare.clear();
        (self.pages, self.kept, self.disorder) = (0, 0, 0);
    }

    /// Makes room for `blocks` blocks in all.
    pub fn try_reserve(&mut self, blocks: usize) -> Result<(), TryReserveError> {
        let words = blocks.div_ceil(BLOCK);
        try_reserve_total(&mut self.headers, words * BLOCK)?;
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
            let old = self.headers[block].start / BLOCK;
            if old == page {
                continue;
            } else if swaps == limit {
                return swaps;
            }
            swaps += 1;
            swap(old * BLOCK, page * BLOCK);
            self.headers[block].start = page * BLOCK;
            owners[old] = owners[page];
            if let Some(displaced) = owners[old] {
                self.headers[displaced as usize].start = old * BLOCK;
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
            self.headers[block].start = page * BLOCK;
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
        self.headers.truncate(words * BLOCK);
        self.headers.shrink_to_fit();
    }

    /// How many words of the summary it takes to reach the last block with a value.
    pub fn words_in_use(&self) -> usize {
        self.summary.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1)
    }

    /// Takes on the source's masks and its pages.
    pub fn copy_from(&mut self, source: &Self) {
        let words = if source.kept == 0 { source.words_in_use() } else { source.summary.len() };
        source.headers[..words * BLOCK].clone_into(&mut self.headers);
        source.summary[..words].clone_into(&mut self.summary);
        self.spare.copy_from(&source.spare);
        (self.pages, self.kept, self.disorder) = (source.pages, source.kept, source.disorder);
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.headers) + heap_bytes(&self.summary) + self.spare.heap_bytes()
    }
}
