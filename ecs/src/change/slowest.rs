//! Finding the slowest reader of a log without asking every reader.

use super::Cursor;
use crate::bits::heap_bytes;
use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

/// A position that a cursor has had in a log, and the cursor's index.
type Sighting = Reverse<(u64, usize)>;

/// For each entry, the readers of its log, by where they were last seen. Readers only move forward,
/// so the first is the slowest if it is still there.
#[derive(Default)]
pub struct Slowest {
    by_entry: Vec<BinaryHeap<Sighting>>,
    /// Whether `by_entry` has every reader. It is filled when it is first needed.
    complete: bool,
}

impl Slowest {
    /// To be called when a bookmark has gone or moved back, or a cursor has another index.
    pub fn invalidate(&mut self) {
        self.complete = false;
    }

    /// Notes that the cursor with this index has a new bookmark.
    pub fn add(&mut self, entry: usize, cursor: usize) {
        if self.complete {
            self.by_entry.resize_with(self.by_entry.len().max(entry + 1), BinaryHeap::new);
            self.by_entry[entry].push(Reverse((0, cursor)));
        }
    }

    /// The lowest position that any of `cursors` has in an entry's log.
    pub fn position(&mut self, cursors: &[Cursor], entry: usize) -> Option<u64> {
        if !self.complete {
            self.complete = true;
            self.by_entry.iter_mut().for_each(BinaryHeap::clear);
            for (index, cursor) in cursors.iter().enumerate() {
                cursor.bookmarks.iter().for_each(|bookmark| self.add(bookmark.entry, index));
            }
        }
        let readers = self.by_entry.get_mut(entry)?;
        loop {
            let mut first = readers.peek_mut()?;
            let Reverse((seen, index)) = *first;
            let position = cursors[index].position(entry)?;
            if position == seen {
                return Some(position);
            }
            *first = Reverse((position, index));
        }
    }

    pub fn heap_bytes(&self) -> usize {
        let sightings: usize = self.by_entry.iter().map(BinaryHeap::capacity).sum();
        heap_bytes(&self.by_entry) + sightings * size_of::<Sighting>()
    }
}
