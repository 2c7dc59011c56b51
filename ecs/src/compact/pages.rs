//! Putting each column's pages in the order of their blocks, so that a loop reads memory in order.
//!
//! Sorting may move every page, so it waits until a good share of them has come or gone. Its cost
//! then stays in proportion to those changes.

use super::Pass;
use crate::bits::BLOCK;
use crate::raw::{EntryKind, Schema};

impl<W: Schema> Pass<'_, W> {
    pub(super) fn sort_pages(&mut self) {
        let allocator = &self.state.allocator;
        let at_rest = self.changing.is_empty()
            && !allocator.disturbed
            && allocator.sweep.as_ref().is_some_and(|sweep| sweep.pending.len() == 0);
        // While the world goes on changing, an order would not last.
        let share = if at_rest { 16 } else { 2 };
        for column in 0..W::COMPONENTS {
            let directory = self.state.store.directory(column);
            let pages = directory.pages_in_use();
            if directory.disorder() <= pages / share || self.budget == 0 {
                continue;
            }
            // A loop does not read in order what is sparse, or lies in pages that are mostly empty.
            let gains = W::ENTRIES[column].kind() == EntryKind::Dense
                && directory.len() >= pages * BLOCK / 4;
            let mut column = self.state.store.any_column(column);
            if gains {
                self.budget -= column.sort_pages(self.budget);
            } else {
                column.accept_page_order();
            }
        }
    }
}
