//! When a world is compacted, and what compaction sees of its columns.

use crate::bits::BLOCK;
use crate::entity::{EntityTable, Slot};
use crate::layout::{Allocator, Columns, Compaction, Journal};
use crate::raw::{Schema, Store, WorldState};
use crate::schema::EntryKind;
use alloc::boxed::Box;

impl<W: Schema> WorldState<W> {
    /// Deals with every change at once, in at most `limit` moves.
    pub(crate) fn compact(&mut self, limit: usize) {
        self.with_compaction(|records, entities, allocator, columns, _| {
            records.settle(entities, allocator, columns, limit)
        });
    }

    /// Spends on moves what loops have lost to holes. Call it only where the order of iteration may change: after
    /// a call that has spawned, despawned, inserted or removed what is not transient, or after a schedule's run.
    #[inline(always)]
    pub(crate) fn keep_compact(&mut self) {
        if self.entities.waste() != 0 {
            self.spend_waste();
        }
    }

    #[cold]
    #[inline(never)]
    fn spend_waste(&mut self) {
        self.with_compaction(Compaction::spend);
    }

    fn with_compaction(
        &mut self,
        run: impl FnOnce(&mut Compaction, &mut EntityTable, &mut Allocator, &mut dyn Columns, u32),
    ) {
        let Self { compaction, entities, allocator, store, queue, .. } = self;
        // A spawn that waits behind a queued closure has a slot, which is neither free nor alive.
        if queue.reserved == 0 {
            let waste = entities.waste();
            entities.set_waste(0);
            let records =
                compaction.get_or_insert_with(|| Compaction::begin(entities, allocator, store));
            run(records, entities, allocator, store, waste);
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
