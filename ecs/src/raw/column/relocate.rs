//! Moving values to other slots, and pages to other positions. Neither runs any user code.

use super::directory::Directory;
use super::erased::AnyColumn;
use super::memory::ColumnType;
use super::sparse::SparseIndex;
use crate::bits::BLOCK;
use crate::entity::{EntityTable, Slot};
use crate::raw::value::swap_bytes;
use core::ptr;

impl AnyColumn<'_> {
    /// For each pair of slots, moves the first one's value to the second, if it has one. The value
    /// keeps its ticks, and in a sparse column its place.
    ///
    /// # Panics
    /// If a second slot has a value already.
    pub(in crate::raw) fn relocate(&mut self, moves: &[(Slot, Slot)], entities: &EntityTable) {
        // A copy of a known size is a few instructions, and one of any other is a call.
        match self.field.value.size {
            4 => self.relocate_sized(4, moves, entities),
            8 => self.relocate_sized(8, moves, entities),
            12 => self.relocate_sized(12, moves, entities),
            16 => self.relocate_sized(16, moves, entities),
            size => self.relocate_sized(size, moves, entities),
        }
    }

    /// `size` is that of a value.
    #[inline(always)]
    fn relocate_sized(&mut self, size: usize, moves: &[(Slot, Slot)], entities: &EntityTable) {
        // Only a dense column moves its values, and ticks are copied as they are.
        let of = ColumnType { size, ..ColumnType::NONE };
        for &(from, to) in moves {
            let Some(source) = self.directory.presence.position(from) else { continue };
            let start = match self.directory.presence.add(to.block(), to.bit()) {
                Some(header) if header.mask & to.bit() != 0 => panic!("the slot is taken"),
                Some(header) => header.start,
                None => {
                    self.grow_gently(to.block());
                    self.reborrow().add(to, entities, true, false).start
                }
            };
            let target = start + to.lane();
            let (page, _) = self.directory.page_mut(&of, to.block(), start, 0);
            let Directory { presence, sparse, changes, first, .. } = self.directory;
            if let Some(sparse) = sparse {
                let SparseIndex { owners, places } = &mut **sparse;
                places[target] = places[source];
                owners[places[target] as usize] = to.number() as u32;
            } else {
                // SAFETY: both positions are in pages of this column. They differ, as only `source`
                // had a value, and it leaves the directory below.
                unsafe {
                    ptr::copy_nonoverlapping(
                        first.add(source * size),
                        page.address(&of, to.lane()),
                        size,
                    )
                };
            }
            presence.remove(from);
            if let Some(changes) = changes {
                let (added, changed) = (changes.added[source].get(), changes.changed[source].get());
                changes.set_times(to.block(), target, added, changed);
            }
        }
    }

    /// Moves need few more pages than are in use, so the room for one more is not worth doubling.
    fn grow_gently(&mut self, block: usize) {
        let Directory { presence, sparse, units, .. } = &*self.directory;
        if sparse.is_none() && presence.needs_new_page(block) && presence.pages() == *units {
            self.resize(units + units / 8 + 1);
        }
    }

    /// Puts the pages in the order of their blocks, with no gaps, moving at most `limit` of them.
    /// Returns how many it moved. Nothing that can be observed depends on the order of pages.
    pub fn sort_pages(&mut self, limit: usize) -> usize {
        let (first, value) = (self.directory.first, &self.field.value);
        let Directory { presence, sparse, changes, .. } = self.directory;
        presence.sort_pages(limit, &mut |a, b| {
            if let Some(sparse) = sparse {
                (0..BLOCK).for_each(|lane| sparse.places.swap(a + lane, b + lane));
            } else {
                // SAFETY: these are the starts of two different pages of the column, which is ours
                // alone. `presence` exchanges them too.
                unsafe { swap_bytes(value.at(first, a), value.at(first, b), BLOCK * value.size) };
            }
            for ticks in changes.iter_mut().flat_map(|changes| changes.both()) {
                (0..BLOCK).for_each(|lane| ticks.swap(a + lane, b + lane));
            }
        })
    }

    /// Counts the pages as being in order, although they have not been sorted.
    pub fn accept_page_order(&mut self) {
        self.directory.presence.disorder = 0;
    }
}
