//! A query's terms and filter together, and the walk over the blocks that they match.

use super::fetch::Fetch;
use super::select::{Ref, Select};
use crate::access::types::Maybe;
use crate::bits::{BLOCK, Ones, bit, is_prefix};
use crate::entity::{Disabled, EntityTable, Slot};
use crate::raw::cpu;
use alloc::vec::Vec;

#[derive(Clone, Copy)]
pub(super) struct Selection<D, F> {
    pub entities: Ref<EntityTable>,
    /// The slots that it skips.
    pub hidden: Ref<Disabled>,
    /// Whether its loops count towards compaction: they write, and no entry that they name is transient.
    pub counts: bool,
    pub data: D,
    pub filter: F,
}

impl<D: Fetch, F: Select> Selection<D, F> {
    #[inline(always)]
    pub fn read_only(self) -> Selection<D::ReadOnly, F> {
        let Self { entities, hidden, data, filter, .. } = self;
        Selection { entities, hidden, counts: false, data: data.read_only(), filter }
    }

    /// A bit for each of the 64 blocks from `word * 64` that may have a match.
    #[inline(always)]
    fn summary(&self, word: usize) -> u64 {
        let summary =
            self.data.summary(word) & self.filter.summary(word) & !self.hidden.get().all(word);
        if const { D::IMPLIES_ALIVE || F::IMPLIES_ALIVE } {
            return summary;
        }
        summary & self.entities.get().summary(word)
    }

    /// Those lanes of `mask` that are alive, are not hidden and have the right ticks.
    ///
    /// # Safety
    /// `mask` has passed the masks of both the data and the filter.
    #[inline(always)]
    unsafe fn refine(&self, block: usize, mask: u64) -> u64 {
        let mut mask = mask & self.hidden.get().exclude(block, mask);
        if const { !D::IMPLIES_ALIVE && !F::IMPLIES_ALIVE } {
            mask &= self.entities.get().alive(block);
        }
        // SAFETY: that is every term of the query.
        if F::REFINES { unsafe { self.filter.refine(block, mask) } } else { mask }
    }

    #[inline(always)]
    pub fn matches(&self, slot: Slot) -> bool {
        let block = slot.block();
        let mask = slot.bit() & self.data.mask(block) & self.filter.mask(block);
        // SAFETY: it has just passed both masks.
        unsafe { self.refine(block, mask) != 0 }
    }

    /// # Safety
    /// The caller holds the slot for `'w`, and gives that up if the terms write.
    #[inline(always)]
    pub unsafe fn item<'w>(&self, slot: Slot) -> D::Item<'w> {
        // SAFETY: to hold a slot is to know that it matches, which is what `page` needs.
        unsafe { D::item(self.data.page(slot.block(), slot.bit()), slot.lane()) }
    }

    /// A walk that stands before the first block.
    #[inline(always)]
    pub fn walk(self) -> Walk<D, F> {
        let end = self.entities.get().reach();
        Walk { selection: self, lanes: 0, block: 0, candidates: 0, base: 0, next: 0, end, waste: 0 }
    }
}

/// What is left of a walk over the matching slots, in ascending order.
#[derive(Clone, Copy)]
pub(super) struct Walk<D, F> {
    pub selection: Selection<D, F>,
    /// The matches that are left in `block`.
    pub lanes: u64,
    pub block: usize,
    /// What is left of the summary of the 64 blocks from `base`.
    candidates: u64,
    base: usize,
    /// The blocks whose summaries are yet to be read.
    next: usize,
    end: usize,
    /// The work that a loop has done so far in blocks that have gaps.
    waste: u32,
}

impl<D: Fetch, F: Select> Walk<D, F> {
    /// Moves to the next block that may have a match. Returns `false` if there is none.
    #[inline(always)]
    pub fn step(&mut self) -> bool {
        while self.candidates == 0 {
            cpu::cold();
            if self.next >= self.end {
                self.lanes = 0;
                return false;
            }
            self.candidates = self.selection.summary(self.next / BLOCK);
            (self.base, self.next) = (self.next, self.next + BLOCK);
        }
        let block = self.base + self.candidates.trailing_zeros() as usize;
        self.candidates &= self.candidates - 1;
        let Selection { data, filter, .. } = &self.selection;
        // SAFETY: the block's bit was set in the summaries of both, and `refine` gets both masks.
        self.lanes = unsafe {
            self.selection.refine(block, data.candidate_mask(block) & filter.candidate_mask(block))
        };
        self.block = block;
        true
    }

    /// Notes that a loop is about to go through the block's matches one by one.
    #[inline(always)]
    pub fn note_gaps(&mut self) {
        /// To come to a block costs about as much as this many items.
        const PER_BLOCK: u32 = 8;
        if const { D::Writes::FOUND } && !is_prefix(self.lanes) {
            self.waste = self.waste.wrapping_add(PER_BLOCK + self.lanes.count_ones());
        }
    }

    /// Tells the world of that work, at the end of the loop. One that stops early counts for nothing.
    #[inline(always)]
    pub fn report_waste(&mut self) {
        if const { D::Writes::FOUND } && self.waste != 0 && self.selection.counts {
            self.selection.entities.get().add_waste(self.waste);
            self.waste = 0;
        }
    }

    /// The next block that is in the summary, if that is known already.
    #[inline(always)]
    pub fn peek(&self) -> Option<usize> {
        Some(self.base + Ones(self.candidates).next()?)
    }

    /// Whether the walk is yet to come to a slot that matches.
    #[inline]
    pub fn reaches(&self, slot: Slot) -> bool {
        let block = slot.block();
        (block == self.block && self.lanes & slot.bit() != 0)
            || (block / BLOCK == self.base / BLOCK && self.candidates & bit(block) != 0)
            || (self.next..self.end).contains(&block)
    }

    /// Moves to the next block that has a match. Returns `false` if there is none.
    #[inline(always)]
    pub fn advance(&mut self) -> bool {
        while self.step() {
            if self.lanes != 0 {
                return true;
            }
        }
        false
    }

    /// The same, for a loop whose work counts towards compaction.
    #[inline(always)]
    pub fn advance_counting(&mut self) -> bool {
        let found = self.advance();
        if found {
            self.note_gaps()
        } else {
            self.report_waste()
        }
        found
    }

    #[inline]
    pub fn next_slot(&mut self) -> Option<Slot> {
        if self.lanes == 0 && !self.advance() {
            return None;
        }
        let lane = self.lanes.trailing_zeros() as usize;
        self.lanes &= self.lanes - 1;
        Some(Slot::new(self.block, lane))
    }

    #[inline]
    pub fn count(mut self) -> usize {
        let mut count = self.lanes.count_ones() as usize;
        while self.advance() {
            count += self.lanes.count_ones() as usize;
        }
        count
    }

    pub fn collect(mut self) -> Vec<Slot> {
        let mut slots = Vec::new();
        loop {
            slots.extend(Slot::each(self.block, self.lanes));
            if !self.advance() {
                return slots;
            }
        }
    }

    /// No fewer than the matches that are left.
    pub fn upper_bound(&self) -> Option<usize> {
        let blocks = self.end.saturating_sub(self.next) + self.candidates.count_ones() as usize;
        blocks.checked_mul(BLOCK)?.checked_add(self.lanes.count_ones() as usize)
    }
}

#[cfg(feature = "parallel")]
impl<D: Fetch, F: Select> Selection<D, F> {
    /// About `pieces` walks, which share no block and together have every match.
    ///
    /// Summaries may name blocks without a match, and which those are is no part of a snapshot. An
    /// `exact` split looks at the masks first, so that only the matches decide where it cuts.
    pub fn split(self, pieces: usize, exact: bool) -> Vec<Walk<D, F>> {
        let whole = self.walk();
        let mut summaries = alloc::vec![0_u64; whole.end.div_ceil(BLOCK)];
        if exact {
            let mut walk = whole;
            while walk.advance() {
                summaries[walk.block / BLOCK] |= bit(walk.block);
            }
        } else {
            (0..).zip(&mut summaries).for_each(|(word, summary)| *summary = self.summary(word));
        }
        let blocks: usize = summaries.iter().map(|word| word.count_ones() as usize).sum();
        let size = (blocks / pieces).max(1);
        let mut walks = Vec::new();
        for (word, summary) in summaries.into_iter().enumerate() {
            let mut left = Ones(summary);
            while left.0 != 0 {
                let candidates = left.by_ref().take(size).fold(0, |mask, block| mask | 1 << block);
                walks.push(Walk { candidates, base: word * BLOCK, next: whole.end, ..whole });
            }
        }
        walks
    }
}
