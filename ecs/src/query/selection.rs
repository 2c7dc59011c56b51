//! A query's terms and filter together, and the walk over the blocks that they match.

use super::Fetch;
use super::select::{Ref, Select};
use crate::bits::{BLOCK, Ones, bit};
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
    pub fn summary(&self, word: usize) -> u64 {
        let summary = self.data.summary(word) & self.filter.summary(word);
        if const { D::LEADS || F::LEADS } {
            return summary;
        }
        match self.slots.blocks() - word * BLOCK {
            blocks @ ..BLOCK => summary & (bit(blocks) - 1),
            _ => summary,
        }
    }

    /// The block's matching slots, out of those in `among`.
    #[inline(always)]
    pub fn mask(&self, block: usize, among: u64) -> u64 {
        let mut mask = among & self.data.mask(block) & self.filter.mask(block);
        if const { !D::LEADS && !F::LEADS } {
            mask &= self.slots.alive(block);
        }
        if F::REFINES { self.filter.refine(block, mask) } else { mask }
    }

    #[inline(always)]
    pub fn matches(&self, slot: usize) -> bool {
        self.mask(slot / BLOCK, bit(slot)) != 0
    }

    #[inline(always)]
    pub fn contains(&self, entity: Entity) -> bool {
        self.slots.is_current(entity) && self.matches(entity.slot())
    }

    /// A cursor before the first block.
    #[inline(always)]
    pub fn start(&self) -> Cursor {
        let words = self.slots.blocks().div_ceil(BLOCK);
        Cursor { lanes: 0, block: 0, blocks: 0, next_word: 0, words }
    }
}

/// What is left of a walk over the matching slots, in ascending order.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    /// The matches that are left in `block`.
    pub lanes: u64,
    pub block: usize,
    /// The candidates that are left in the word before `next_word`.
    pub blocks: u64,
    pub next_word: usize,
    pub words: usize,
}

impl Cursor {
    /// Moves to the next block that has a match. Returns `false` if there is none.
    #[inline(always)]
    pub fn advance<D: Fetch, F: Select>(&mut self, selection: &Selection<D, F>) -> bool {
        loop {
            while self.blocks == 0 {
                if self.next_word >= self.words {
                    self.lanes = 0;
                    return false;
                }
                self.blocks = selection.summary(self.next_word);
                self.next_word += 1;
            }
            self.block = (self.next_word - 1) * BLOCK + self.blocks.trailing_zeros() as usize;
            self.blocks &= self.blocks - 1;
            self.lanes = selection.mask(self.block, !0);
            if self.lanes != 0 {
                return true;
            }
        }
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

    /// No fewer than the matches that are left.
    pub fn upper_bound(&self) -> Option<usize> {
        let blocks = (self.words - self.next_word) * BLOCK + self.blocks.count_ones() as usize;
        blocks.checked_mul(BLOCK)?.checked_add(self.lanes.count_ones() as usize)
    }
}
