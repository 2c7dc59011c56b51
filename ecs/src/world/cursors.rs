//! Finding each system's cursor, and trimming the logs by what the cursors have read.

use crate::history::{Bookmark, Cursor};
use crate::raw::{Schema, State};

impl Cursor {
    /// The bookmarks that a snapshot keeps: those in the logs of entries that are not transient.
    pub fn lasting_bookmarks<W: Schema>(&self) -> impl Iterator<Item = Bookmark> {
        self.bookmarks.iter().copied().filter(|bookmark| !W::ENTRIES[bookmark.entry].transient)
    }
}

impl<W: Schema> State<W> {
    /// Finds or adds the cursor called `name`, trying the index `hint` first, and puts its
    /// bookmarks in the order of `logs`. Returns its index.
    pub(crate) fn cursor(&mut self, name: &str, logs: &[usize], hint: usize) -> usize {
        let index = if self.cursors.get(hint).is_some_and(|cursor| cursor.name == name) {
            hint
        } else {
            self.cursors.iter().position(|cursor| cursor.name == name).unwrap_or_else(|| {
                self.cursors.push(Cursor { name: name.into(), ..Cursor::default() });
                self.cursors.len() - 1
            })
        };
        let bookmarks = &mut self.cursors[index].bookmarks;
        for (place, &entry) in logs.iter().enumerate() {
            if let Some(distance) = bookmarks[place..].iter().position(|b| b.entry == entry) {
                bookmarks[place..=place + distance].rotate_right(1);
            } else {
                bookmarks.insert(place, Bookmark { entry, next: 0 });
                if let Some(log) = self.store.log(entry) {
                    log.set_followed(true);
                }
            }
        }
        index
    }

    /// Drops from these logs what all their readers have seen.
    pub(crate) fn trim_logs(&mut self, logs: &[usize]) {
        for &entry in logs {
            if let Some(log) = self.store.log(entry) {
                log.trim(&|| bookmarks_in(&self.cursors, entry).min().unwrap_or(0));
            }
        }
    }

    /// Tells an entry's log, if it has one, whether it has a reader.
    pub(crate) fn update_followed(&mut self, entry: usize) {
        if let Some(log) = self.store.log(entry) {
            log.set_followed(bookmarks_in(&self.cursors, entry).next().is_some());
        }
    }

    /// Forgets the cursor called `name`, or all those of the schedule called `name`.
    pub(crate) fn forget_cursors(&mut self, name: &str) {
        self.cursors.retain(|cursor| {
            !cursor.name.strip_prefix(name).is_some_and(|r| r.is_empty() || r.starts_with('/'))
        });
        (0..W::ENTRIES.len()).for_each(|entry| self.update_followed(entry));
    }
}

/// How far each reader of an entry's log has read.
fn bookmarks_in(cursors: &[Cursor], entry: usize) -> impl Iterator<Item = u64> {
    let bookmarks = cursors.iter().flat_map(|cursor| &cursor.bookmarks);
    bookmarks.filter(move |bookmark| bookmark.entry == entry).map(|bookmark| bookmark.next)
}
