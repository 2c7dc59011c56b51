//! Finding each system's cursor, and trimming the logs by what the cursors have read.

use crate::change::{Bookmark, Clocks, Cursor, portable};
use crate::raw::{Schema, WorldState};
use alloc::collections::BTreeSet;
use alloc::vec::Vec;

impl Cursor {
    /// The bookmarks that a snapshot keeps: those in the logs of entries that are not transient.
    pub fn lasting_bookmarks<W: Schema>(&self) -> impl Iterator<Item = Bookmark> {
        self.bookmarks().iter().copied().filter(|bookmark| !W::ENTRIES[bookmark.entry].transient)
    }
}

/// What a system needs of its cursor.
pub struct Reader {
    /// The entries whose logs it follows, in the order of its parameters.
    pub logs: Vec<usize>,
    /// Whether it reads the changes, removals or events of any entry that is not transient.
    pub lasting: bool,
    /// For each of those logs whose events expire: its place in `logs`, and where it ended when the
    /// reader's turn came.
    pub expiring: Vec<(usize, u64)>,
}

impl Reader {
    pub fn has_expiring(&self) -> bool {
        !self.expiring.is_empty()
    }
}

impl<W: Schema> WorldState<W> {
    /// Readies the cursor that has this index for `reader`.
    pub(crate) fn ready_cursor(&mut self, index: usize, reader: &Reader) {
        self.cursors.as_mut_slice()[index].lasting |= reader.lasting;
        self.cursors.arrange(index, &reader.logs, |entry| {
            if let Some(mut log) = self.store.log_mut(entry) {
                log.set_followed(true);
            }
        });
    }

    /// Drops the bookmarks that other systems have left in a cursor which is ready for `reader`, if
    /// they are more than `patience` items behind. Until then such a system may come back.
    #[inline]
    pub(crate) fn drop_unused_bookmarks(&mut self, index: usize, reader: &Reader, patience: usize) {
        let count = self.cursors.as_mut_slice()[index].bookmarks().len();
        for place in (reader.logs.len()..count).rev() {
            let Bookmark { entry, next } = self.cursors.as_mut_slice()[index].bookmarks()[place];
            let behind = self.store.log(entry).map_or(0, |log| log.end().saturating_sub(next));
            // A reader of only transient entries must leave alone all that a save holds.
            if behind > patience as u64 && (reader.lasting || W::ENTRIES[entry].transient) {
                self.cursors.remove_bookmark(index, place);
                self.update_followed(entry);
            }
        }
    }

    /// Reads the clocks for a run of `reader`, and moves them on, so that later writes are news to it.
    #[inline]
    pub(crate) fn take_ticks(&mut self, reader: &Reader) -> Clocks {
        let now = self.now();
        self.clock += u64::from(reader.lasting);
        self.transient_clock += 1;
        now
    }

    /// Notes which events will expire with the reader's turn. Those that it sends itself will not.
    #[inline]
    pub(crate) fn note_ends(&mut self, reader: &mut Reader) {
        for (place, end) in &mut reader.expiring {
            *end = self.store.log(reader.logs[*place]).map_or(0, |log| log.end());
        }
    }

    /// Moves a cursor, which is ready for `reader`, past the events that have been noted.
    #[inline]
    pub(crate) fn expire(&mut self, index: usize, reader: &Reader) {
        for &(place, end) in &reader.expiring {
            self.cursors.as_mut_slice()[index].skip_to(place, end);
        }
    }

    /// Drops from these logs what all their readers have seen.
    pub(crate) fn trim_logs(&mut self, logs: &[usize]) {
        for &entry in logs {
            if let Some(mut log) = self.store.log_mut(entry) {
                log.trim(&mut || self.cursors.slowest(entry).unwrap_or(0));
            }
        }
    }

    /// Tells an entry's log, if it has one, whether it has a reader.
    pub(crate) fn update_followed(&mut self, entry: usize) {
        if let Some(mut log) = self.store.log_mut(entry) {
            log.set_followed(self.cursors.follow(entry));
        }
    }

    /// The names of the lasting cursors, in an order that follows from what a save holds.
    pub(crate) fn cursor_names(&self) -> impl ExactSizeIterator<Item = &str> {
        let mut cursors: Vec<_> = self.cursors.lasting().collect();
        cursors.sort_unstable_by_key(|cursor| (cursor.last_run.lasting, cursor.name()));
        cursors.into_iter().map(Cursor::name)
    }

    /// Forgets the cursor called `name` and those of its conditions, or all those of the schedule
    /// called `name`.
    pub(crate) fn forget_cursors(&mut self, name: &str) {
        let forgotten = self.cursors.remove(&portable(name));
        let bookmarks = forgotten.iter().flat_map(Cursor::bookmarks);
        let logs: BTreeSet<_> = bookmarks.map(|bookmark| bookmark.entry).collect();
        logs.into_iter().for_each(|entry| self.update_followed(entry));
    }
}
