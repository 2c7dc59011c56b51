//! The cursors of one world.

use super::slowest::Slowest;
use super::{Bookmark, Cursor, CursorKey};
use crate::bits::heap_bytes;
use alloc::vec::Vec;

/// Cursors with different names, in an order that means nothing.
#[derive(Default)]
pub struct Cursors {
    list: Vec<Cursor>,
    /// The indices of the cursors, in the order of their names.
    by_name: Vec<u32>,
    slowest: Slowest,
    /// The entries whose logs count as having a reader until a real one comes.
    presumed: Vec<usize>,
}

impl Cursors {
    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [Cursor] {
        &mut self.list
    }

    /// Those that count in comparisons and saves.
    pub fn lasting(&self) -> impl Iterator<Item = &Cursor> {
        self.list.iter().filter(|cursor| cursor.lasting)
    }

    /// The index of the cursor for `key`, which is added if need be. It tries `hint` first.
    #[inline]
    pub fn find_or_add(&mut self, key: &CursorKey, hint: usize) -> usize {
        if self.list.get(hint).is_some_and(|cursor| cursor.key == *key) {
            return hint;
        }
        self.look_up(key)
    }

    /// The index of the cursor that has this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        Some(self.by_name[self.rank(name).ok()?] as usize)
    }

    /// Two keys may spell one name. The cursor then belongs to the one that has used it last.
    fn look_up(&mut self, key: &CursorKey) -> usize {
        let rank = self.rank(key.name()).unwrap_or_else(|rank| {
            self.by_name.insert(rank, self.list.len() as u32);
            self.list.push(Cursor::default());
            rank
        });
        let index = self.by_name[rank] as usize;
        self.list[index].key.copy_from(key);
        index
    }

    /// Where `name` is in `by_name`, or else where it would go.
    fn rank(&self, name: &str) -> Result<usize, usize> {
        self.by_name.binary_search_by_key(&name, |&index| self.list[index as usize].name())
    }

    /// Puts a cursor's bookmarks in the order of `logs`, and tells `added` of each that it lacked.
    #[inline]
    pub fn arrange(&mut self, index: usize, logs: &[usize], mut added: impl FnMut(usize)) {
        let bookmarks = &mut self.list[index].bookmarks;
        for (place, &entry) in logs.iter().enumerate() {
            match bookmarks[place..].iter().position(|b| b.entry == entry) {
                Some(0) => {}
                Some(distance) => bookmarks[place..=place + distance].rotate_right(1),
                None => {
                    bookmarks.insert(place, Bookmark { entry, next: 0 });
                    self.slowest.add(entry, index);
                    self.presumed.retain(|&presumed| presumed != entry);
                    added(entry);
                }
            }
        }
    }

    /// Takes a cursor's bookmark out of this place in its list.
    pub fn remove_bookmark(&mut self, index: usize, place: usize) {
        self.list[index].bookmarks.remove(place);
        self.slowest.invalidate();
    }

    /// Takes out the cursors that [belong to](CursorKey::belongs_to) `name`.
    pub fn remove(&mut self, name: &str) -> Vec<Cursor> {
        // Every name that goes on with a slash comes before the first that goes on with a `0`.
        let near = |other: &str| other.strip_prefix(name).is_some_and(|rest| rest < "0");
        let (Ok(start) | Err(start)) = self.rank(name);
        let count = self.by_name[start..].partition_point(|&i| near(self.list[i as usize].name()));
        let goes = |&mut index: &mut u32| self.list[index as usize].key.belongs_to(name);
        let mut indices: Vec<_> = self.by_name.extract_if(start..start + count, goes).collect();
        indices.sort_unstable();
        indices.into_iter().rev().map(|index| self.swap_remove(index)).collect()
    }

    /// Takes out a cursor that `by_name` no longer has, and gives its index to the last.
    fn swap_remove(&mut self, index: u32) -> Cursor {
        if let Ok(rank) = self.rank(self.list[self.list.len() - 1].name()) {
            self.by_name[rank] = index;
        }
        self.slowest.invalidate();
        self.list.swap_remove(index as usize)
    }

    /// Sends the readers of an entry's log back to its start.
    pub fn rewind(&mut self, entry: usize) {
        let bookmarks = self.list.iter_mut().flat_map(|cursor| &mut cursor.bookmarks);
        bookmarks.filter(|bookmark| bookmark.entry == entry).for_each(|bookmark| bookmark.next = 0);
        self.slowest.invalidate();
    }

    /// Whether an entry's log has a reader, or is presumed to.
    pub fn follow(&self, entry: usize) -> bool {
        self.presumed.contains(&entry) || self.list.iter().any(|c| c.position(entry).is_some())
    }

    /// How far the slowest reader of an entry's log has read.
    pub fn slowest(&mut self, entry: usize) -> Option<u64> {
        self.slowest.position(&self.list, entry)
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.by_name.clone_from(&source.by_name);
        self.list.resize_with(source.list.len(), Cursor::default);
        self.list.iter_mut().zip(&source.list).for_each(|(to, from)| to.copy_from(from));
        self.slowest.invalidate();
        self.presumed.clone_from(&source.presumed);
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.list)
            + self.list.iter().map(Cursor::heap_bytes).sum::<usize>()
            + heap_bytes(&self.by_name)
            + self.slowest.heap_bytes()
            + heap_bytes(&self.presumed)
    }
}

#[cfg(feature = "serde")]
impl Cursors {
    /// In the order of their names.
    pub fn by_name(&self) -> impl Iterator<Item = &Cursor> {
        self.by_name.iter().map(|&index| &self.list[index as usize])
    }

    /// Adds a cursor from a save.
    pub fn restore(&mut self, key: &CursorKey, tick: u64, bookmarks: Vec<Bookmark>) {
        let index = self.look_up(key);
        let cursor = &mut self.list[index];
        (cursor.lasting, cursor.last_run.lasting, cursor.bookmarks) = (true, tick, bookmarks);
        self.slowest.invalidate();
    }

    /// Has an entry's log count as having a reader until a real one comes.
    pub fn presume_reader(&mut self, entry: usize) {
        self.presumed.push(entry);
    }
}
