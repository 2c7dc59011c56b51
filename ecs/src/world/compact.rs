//! When a world is compacted, and what compaction sees of its columns.

use crate::bits::BLOCK;
use crate::entity::{EntityTable, Slot};
use crate::layout::{Columns, Compaction, Journal, Tables};
use crate::raw::{Schema, Store, WorldState};
use crate::schema::EntryKind;
use alloc::boxed::Box;

/// The tables by block are cut down once the blocks in use lie in so small a part of them.
const SHRUNK: usize = 16;
/// Tables of no more blocks than this are left as they are.
const SMALL: usize = 64;

impl<W: Schema> WorldState<W> {
    /// Deals with every change at once, in at most `limit` moves.
    pub(crate) fn compact(&mut self, limit: usize) {
        self.with_compaction(&|records, tables| records.settle(tables, limit));
    }

    /// Spends on moves what loops have lost to holes. Call it only where the order of iteration may change: after
    /// a call that has spawned, despawned, inserted or removed what is not transient, or after a schedule's run.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn keep_compact(&mut self) {
        if self.entities.waste() != 0 {
            self.with_compaction(&Compaction::spend);
        }
    }

    /// The same after a despawn, whose hole may be filled at once.
    #[inline(always)]
    pub(crate) fn keep_compact_after_despawn(&mut self) {
        self.keep_compact();
        if self.entities.despawns().is_multiple_of(Compaction::BATCH)
            && self.compaction.as_ref().is_some_and(Compaction::is_following)
        {
            self.with_compaction(&Compaction::follow);
        }
    }

    #[cold]
    #[inline(never)]
    fn with_compaction(&mut self, run: &dyn Fn(&mut Compaction, Tables<'_>)) {
        let Self { compaction, entities, allocator, store, queue, .. } = self;
        // A spawn that waits behind a queued closure has a slot, which is neither free nor alive.
        if queue.reserved == 0 {
            entities.cover(allocator.blocks());
            let mut tables = Tables { entities, allocator, columns: store };
            run(compaction.get_or_insert_with(|| Compaction::begin(&mut tables)), tables);
            self.cut_down_tables();
        }
    }

    /// Lets the cost of a clone or a save follow a world that has shrunk. It changes no order, and no id to come.
    #[cold]
    #[inline(never)]
    pub(super) fn cut_down_tables(&mut self) {
        if self.allocator.blocks() > SMALL.max(SHRUNK * self.entities.extent())
            && self.queue.reserved == 0
            && let Some(blocks) = self.allocator.truncate()
        {
            self.entities.truncate(blocks);
            self.compaction.iter_mut().for_each(|compaction| compaction.truncate(blocks));
            (0..W::COMPONENTS).for_each(|column| self.store.any_column(column).truncate(blocks));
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
