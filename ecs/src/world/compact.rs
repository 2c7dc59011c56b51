//! Showing a world's columns to compaction.

use crate::bits::BLOCK;
use crate::entity::{EntityTable, Slot};
use crate::layout::{Columns, Compaction, Journal};
use crate::raw::{Schema, Store, WorldState};
use crate::schema::EntryKind;
use alloc::boxed::Box;

impl<W: Schema> WorldState<W> {
    /// Moves at most `limit` entities or pages.
    pub(crate) fn compact(&mut self, limit: usize) {
        let Self { compaction, entities, allocator, store, queue, .. } = self;
        // A spawn that waits behind a queued closure has a slot, which is neither free nor alive.
        if queue.reserved == 0 {
            let compaction =
                compaction.get_or_insert_with(|| Compaction::begin(entities, allocator, store));
            compaction.run(entities, allocator, store, limit);
        }
    }
}

impl<W: Schema> Columns for Store<W> {
    fn count(&self) -> usize {
        W::COMPONENTS
    }

    fn shape_part(&self, column: usize) -> Option<u32> {
        W::ENTRIES[column].shape_part
    }

    fn mask(&self, column: usize, block: usize) -> u64 {
        self.directory(column).mask(block)
    }

    fn journal(&self, column: usize) -> Option<&Journal> {
        self.directory(column).journal()
    }

    fn journal_mut(&mut self, column: usize) -> &mut Option<Box<Journal>> {
        Store::journal_mut(self, column)
    }

    fn relocate(&mut self, column: usize, moves: &[(Slot, Slot)], entities: &EntityTable) {
        Store::relocate(self, column, moves, entities);
    }

    fn tidy_pages(&mut self, column: usize, share: usize, limit: usize) -> usize {
        let directory = self.directory(column);
        let pages = directory.pages_in_use();
        if directory.disorder() * share <= pages {
            return 0;
        }
        // A loop does not read in order what is sparse, or lies in pages that are mostly empty.
        if W::ENTRIES[column].kind() == EntryKind::Dense && directory.len() >= pages * BLOCK / 4 {
            return self.any_column(column).sort_pages(limit);
        }
        self.any_column(column).accept_page_order();
        0
    }
}
