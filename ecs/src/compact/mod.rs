//! Moving entities so that those with the same components fill whole blocks.
//!
//! One call has three steps:
//!
//! 1. [`strays`] finds entities whose components no longer suit their block, and moves them.
//! 2. [`holes`] fills the holes in each shape's blocks with entities from the last of them.
//! 3. [`pages`] puts the pages of each column back in order.
//!
//! The first two change the order of iteration and the ids to come. So they decide only by state that
//! is in a snapshot, and never by a transient or sparse column, or by which pages a column has.

mod holes;
mod moves;
mod pages;
mod strays;

use crate::bits::{BitSet, is_prefix};
use crate::entity::Slot;
use crate::raw::{Schema, WorldState};
use alloc::boxed::Box;
use alloc::vec::Vec;

/// One call to `compact`.
struct Pass<'a, W: Schema> {
    state: &'a mut WorldState<W>,
    /// How many more entities or pages it may move.
    budget: usize,
    /// The columns whose journals have recent changes.
    changing: Vec<usize>,
    /// The entities that are about to move, which are all in one block, and where to.
    moves: Vec<(Slot, Slot)>,
}

impl<W: Schema> WorldState<W> {
    /// Moves at most `limit` entities or pages.
    pub(crate) fn compact(&mut self, limit: usize) {
        // A spawn that waits behind a queued closure has a slot, which is neither free nor alive.
        if self.queue.reserved().next().is_some() {
            return;
        }
        if self.allocator.sweep.is_none() {
            let mut pending = BitSet::EMPTY;
            self.entities.blocks_in_use().for_each(|block| _ = pending.insert(block));
            self.allocator.begin_compacting(pending);
            self.begin_journals();
        }
        let mut pass = Pass { state: self, budget: limit, changing: Vec::new(), moves: Vec::new() };
        pass.move_strays();
        pass.fill_holes();
        pass.sort_pages();
    }

    /// Gives a journal to each column by which entities are grouped.
    pub(crate) fn begin_journals(&mut self) {
        for column in (0..W::COMPONENTS).filter(|&column| W::ENTRIES[column].groups_entities()) {
            *self.store.journal_mut(column) = Some(Box::default());
        }
    }

    /// How many entities are in blocks over which some loop could not run as it does over a slice.
    pub(crate) fn scattered(&self) -> usize {
        let scattered = |block| {
            let alive = self.entities.alive(block);
            let divides = |column: usize| {
                let mask = self.store.directory(column).mask(block);
                W::ENTRIES[column].groups_entities() && mask != 0 && mask != alive
            };
            let is_even = is_prefix(alive)
                && [0, alive].contains(&self.entities.disabled().mask(block))
                && !self.entities.used(block, Self::STRIDE).any(divides);
            if is_even { 0 } else { alive.count_ones() as usize }
        };
        self.entities.blocks_in_use().map(scattered).sum()
    }
}
