//! Finding each system's cursor, and trimming the logs by what the cursors have read.

use crate::bits::{BitSet, bit};
use crate::change::{Bookmark, Clocks, Cursor, CursorKey, Identity, Reader, portable};
use crate::layout::Shape;
use crate::raw::{Schema, WorldState};
use crate::schema::{EntryKind, Role};

use alloc::vec::Vec;

impl Cursor {
    /// The entry and the position of each bookmark that a snapshot keeps: those in the logs of entries that are not transient.
    pub fn lasting_bookmarks<W: Schema>(&self) -> impl Iterator<Item = (usize, u64)> {
        let all = self.bookmarks().iter().map(|bookmark| (bookmark.entry, bookmark.next));
        all.filter(|&(entry, _)| !W::ENTRIES[entry].transient)
    }
}

/// An entry's bit in [`Cursor::watches`].
pub fn watch_bit<W: Schema>(entry: usize) -> u64 {
    bit(Shape::part(W::ENTRIES[entry].name) as usize)
}

impl<W: Schema> WorldState<W> {
    /// Takes over the cursors that an earlier version of a schedule has left.
    #[cold]
    pub(crate) fn adopt_cursors(&mut self, who: &Identity, readers: &[(&CursorKey, &Reader)]) {
        let mut renamed = Vec::new();
        if self.cursors.adopt(who, readers, |entry| !W::ENTRIES[entry].transient, &mut renamed) {
            (0..W::ENTRIES.len()).for_each(|entry| self.update_audience(entry));
        }
        renamed.iter().for_each(|(old, new)| self.rename_locals(old, *new));
    }

    /// Has the values of `Local`s follow a cursor that has a new name, or has been forgotten.
    fn rename_locals(&mut self, old: &str, new: Option<&str>) {
        for info in &W::ENTRIES[W::COMPONENTS..] {
            if let Role::Locals(rename) = info.role {
                rename(self.as_world_mut(), old, new);
            }
        }
    }

    /// Counts a run of a cursor's schedule or name. A reader of only transient entries must leave alone all that a save holds.
    #[inline]
    pub(crate) fn count_run(&mut self, index: usize, reader: &Reader) {
        if reader.lasting {
            self.cursors.count_run(index);
        }
    }

    /// Drops the bookmarks that other systems have left in a cursor which is ready for `reader`, if
    /// they are more than `patience` items behind. Until then such a system may come back.
    #[inline]
    pub(crate) fn drop_unused_bookmarks(&mut self, index: usize, reader: &Reader, patience: usize) {
        let count = self.cursors.as_mut_slice()[index].bookmarks().len();
        for place in (reader.logs.len()..count).rev() {
            let Bookmark { entry, next, .. } =
                self.cursors.as_mut_slice()[index].bookmarks()[place];
            let behind = self.store.log(entry).map_or(0, |log| log.end().saturating_sub(next));
            // A reader of only transient entries must leave alone all that a save holds.
            if behind > patience as u64 && (reader.lasting || W::ENTRIES[entry].transient) {
                self.cursors.remove_bookmark(index, place);
                self.update_audience(entry);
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

    /// Tells an entry's log, if it has one, who reads it.
    pub(crate) fn update_audience(&mut self, entry: usize) {
        if let Some(mut log) = self.store.log_mut(entry) {
            log.set_audience(self.cursors.audience(entry), entry >= W::COMPONENTS);
        }
    }

    /// Tells the logs that a frame has passed: those of transient entries, and if `lasting` all the others.
    #[inline]
    pub(crate) fn age_logs(&mut self, lasting: bool) {
        for (entry, info) in W::ENTRIES.iter().enumerate() {
            if (info.kind() == EntryKind::Event || info.is_tracked()) && (lasting || info.transient)
            {
                self.store.log_mut(entry).iter_mut().for_each(|log| log.age());
            }
        }
    }

    /// A program without a schedule has no frames. So for events that have no reader, so many despawns count as one too.
    #[inline(always)]
    pub(super) fn age_logs_after_despawn(&mut self) {
        const DESPAWNS_PER_FRAME: u64 = 1 << 10;
        if const { W::ENTRIES.len() > W::COMPONENTS }
            && self.entities.despawns().is_multiple_of(DESPAWNS_PER_FRAME)
        {
            self.age_unread_logs();
        }
    }

    #[cold]
    #[inline(never)]
    fn age_unread_logs(&mut self) {
        for entry in W::COMPONENTS..W::ENTRIES.len() {
            self.store.log_mut(entry).iter_mut().for_each(|log| log.age_if_unread());
        }
    }

    /// Drops every event. No reader counts one as missed.
    pub(super) fn drop_events(&mut self) {
        for entry in
            (W::COMPONENTS..W::ENTRIES.len()).filter(|&e| W::ENTRIES[e].kind() == EntryKind::Event)
        {
            self.cursors.move_all(entry, self.store.log(entry).map_or(0, |log| log.end()));
            self.store.log_mut(entry).iter_mut().for_each(|log| log.drop_all());
        }
    }

    /// For each log of events that a cursor, which is ready for `reader`, has not read to its end: the place of the
    /// bookmark, and that end.
    pub(crate) fn unread_events(
        &self,
        index: usize,
        reader: &Reader,
    ) -> impl Iterator<Item = (usize, u64)> {
        let bookmarks =
            self.cursors.as_slice()[index].bookmarks()[..reader.logs.len()].iter().enumerate();
        bookmarks.filter(|(_, bookmark)| bookmark.entry >= W::COMPONENTS).filter_map(
            |(place, bookmark)| {
                Some((place, self.store.log(bookmark.entry)?.end()))
                    .filter(|&(_, end)| end > bookmark.next)
            },
        )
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
        forgotten.iter().for_each(|cursor| self.rename_locals(cursor.name(), None));
        let mut logs = BitSet::EMPTY;
        for bookmark in forgotten.iter().flat_map(Cursor::bookmarks) {
            if logs.insert(bookmark.entry) {
                self.update_audience(bookmark.entry);
            }
        }
    }
}
