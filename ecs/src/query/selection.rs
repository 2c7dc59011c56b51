//! A query's terms and filter together, and the walk over the blocks that they match.
#![allow(unsafe_code)]

use super::Fetch;
use super::select::{Ref, Select};
use crate::bits::{BLOCK, Ones, bit};
use crate::cpu;
use crate::entity::{Entity, Slots};
use alloc::vec::Vec;

#[derive(Clone, Copy)]
pub struct Selection<D, F> {
    pub slots: Ref<Slots>,
    pub data: D,
    pub filter: F,
}

impl<D: Fetch, F: Select> Selection<D, F> {
    #[inline(always)]
    pub fn read_only(self) -> Selection<D::ReadOnly, F> {
        Selection { slots: self.slots, data: self.data.read_only(), filter: self.filter }
    }

    /// A bit for each of the 64 blocks from `word * 64` that may have a match.
    #[inline(always)]
    fn summary(&self, word: usize) -> u64 {
        let summary = self.data.summary(word) & self.filter.summary(word);
        if const { D::LEADS || F::LEADS } {
            return summary;
        }
        match self.slots.blocks() - word * BLOCK {
            blocks @ ..BLOCK => summary & (bit(blocks) - 1),
            _ => summary,
        }
    }

    /// The block's matching slots, out of those that have the right components.
    #[inline(always)]
    fn refine(&self, block: usize, mut mask: u64) -> u64 {
        if const { !D::LEADS && !F::LEADS } {
            mask &= self.slots.alive(block);
        }
        if F::REFINES { self.filter.refine(block, mask) } else { mask }
    }

    #[inline(always)]
    pub fn matches(&self, slot: usize) -> bool {
        let block = slot / BLOCK;
        self.refine(block, bit(slot) & self.data.mask(block) & self.filter.mask(block)) != 0
    }

    #[inline(always)]
    pub fn contains(&self, entity: Entity) -> bool {
        self.slots.is_current(entity) && self.matches(entity.slot())
    }

    /// A cursor before the first block.
    #[inline(always)]
    pub fn start(&self) -> Cursor {
        Cursor { lanes: 0, block: 0, blocks: 0, base: 0, next: 0, end: self.slots.blocks() }
    }
}

/// What is left of a walk over the matching slots, in ascending order. It is only ever used with
/// the selection that it came from.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    /// The matches that are left in `block`.
    pub lanes: u64,
    pub block: usize,
    /// The candidates that are left among the 64 blocks from `base`.
    blocks: u64,
    base: usize,
    /// The blocks whose summaries are yet to be read.
    next: usize,
    end: usize,
}

impl Cursor {
    /// Moves to the next block that may have a match. Returns `false` if there is none.
    #[inline(always)]
    pub fn step<D: Fetch, F: Select>(&mut self, selection: &Selection<D, F>) -> bool {
        while self.blocks == 0 {
            cpu::cold();
            if self.next >= self.end {
                self.lanes = 0;
                return false;
            }
            self.blocks = selection.summary(self.next / BLOCK);
            (self.base, self.next) = (self.next, self.next + BLOCK);
        }
        let block = self.base + self.blocks.trailing_zeros() as usize;
        self.blocks &= self.blocks - 1;
        // SAFETY: the block's bit was set in both summaries.
        let mask = unsafe {
            selection.data.candidate_mask(block) & selection.filter.candidate_mask(block)
        };
        (self.block, self.lanes) = (block, selection.refine(block, mask));
        true
    }

    /// The next block that may have a match, if that is known already.
    #[inline(always)]
    pub fn peek(&self) -> Option<usize> {
        Some(self.base + Ones(self.blocks).next()?)
    }

    /// Moves to the next block that has a match. Returns `false` if there is none.
    #[inline(always)]
    pub fn advance<D: Fetch, F: Select>(&mut self, selection: &Selection<D, F>) -> bool {
        while self.step(selection) {
            if self.lanes != 0 {
                return true;
            }
        }
        false
    }

    #[inline]
    pub fn next_slot<D: Fetch, F: Select>(&mut self, selection: &Selection<D, F>) -> Option<usize> {
        if self.lanes == 0 && !self.advance(selection) {
            return None;
        }
        let lane = self.lanes.trailing_zeros() as usize;
        self.lanes &= self.lanes - 1;
        Some(self.block * BLOCK + lane)
    }

    #[inline]
    pub fn count<D: Fetch, F: Select>(mut self, selection: &Selection<D, F>) -> usize {
        let mut count = self.lanes.count_ones() as usize;
        while self.advance(selection) {
            count += self.lanes.count_ones() as usize;
        }
        count
    }

    pub fn collect<D: Fetch, F: Select>(mut self, selection: &Selection<D, F>) -> Vec<usize> {
        let mut slots = Vec::new();
        loop {
            slots.extend(Ones(self.lanes).map(|lane| self.block * BLOCK + lane));
            if !self.advance(selection) {
                return slots;
            }
        }
    }

    /// Cuts a walk that has not begun into about `pieces` walks, which share no block.
    #[cfg(feature = "parallel")]
    pub fn split<D: Fetch, F: Select>(
        self,
        selection: &Selection<D, F>,
        pieces: usize,
    ) -> Vec<Self> {
        let words = 0..self.end.div_ceil(BLOCK);
        let summaries: Vec<u64> = words.map(|word| selection.summary(word)).collect();
        let blocks: usize = summaries.iter().map(|word| word.count_ones() as usize).sum();
        let size = (blocks / pieces).max(1);
        let mut cursors = Vec::new();
        for (word, summary) in summaries.into_iter().enumerate() {
            let mut left = Ones(summary);
            while left.0 != 0 {
                let blocks = left.by_ref().take(size).fold(0, |mask, block| mask | bit(block));
                cursors.push(Self { blocks, base: word * BLOCK, next: self.end, ..self });
            }
        }
        cursors
    }

    /// No fewer than the matches that are left.
    pub fn upper_bound(&self) -> Option<usize> {
        let blocks = self.end.saturating_sub(self.next) + self.blocks.count_ones() as usize;
        blocks.checked_mul(BLOCK)?.checked_add(self.lanes.count_ones() as usize)
    }
}
