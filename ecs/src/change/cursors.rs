//! The cursors of one world.

use super::slowest::Slowest;
use super::{Bookmark, Cursor, CursorKey, Reader, Visits};
use crate::bits::heap_bytes;
use alloc::vec::Vec;

/// Who reads a log.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    None,
    /// Only readers outside any schedule.
    Others,
    Schedules,
}

/// Cursors with different names, in an order that means nothing.
#[derive(Default)]
pub struct Cursors {
    list: Vec<Cursor>,
    /// The indices of the cursors, in the order of their names.
    by_name: Vec<u32>,
    slowest: Slowest,
    /// The entries whose logs count as having a reader until a real one comes.
    presumed: Vec<usize>,
    /// Whether any is established, or may be.
    any_established: bool,
    pub visits: Visits,
}

impl Cursors {
    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [Cursor] {
        &mut self.list
    }

    pub fn as_slice(&self) -> &[Cursor] {
        &self.list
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

    /// Readies the cursor that has this index for `reader`. Returns whether it has come to follow a log, which the
    /// caller must then tell of its audience.
    #[inline]
    pub fn ready(&mut self, index: usize, reader: &Reader) -> bool {
        let cursor = &mut self.list[index];
        if reader.lasting {
            (cursor.lasting, cursor.watches.lasting) = (true, reader.watches.lasting);
        }
        cursor.watches.transient = reader.watches.transient;
        self.arrange(index, &reader.logs)
    }

    /// Puts a cursor's bookmarks in the order of `logs`. Returns whether it lacked any.
    #[inline]
    fn arrange(&mut self, index: usize, logs: &[usize]) -> bool {
        let mut lacked = false;
        for (place, &entry) in logs.iter().enumerate() {
            let bookmarks = &mut self.list[index].bookmarks;
            match bookmarks[place..].iter().position(|b| b.entry == entry) {
                Some(0) => {}
                Some(distance) => bookmarks[place..=place + distance].rotate_right(1),
                None => {
                    self.add_bookmark(index, place, entry);
                    lacked = true;
                }
            }
        }
        lacked
    }

    /// A new reader must not act again on what a program has long dealt with, as when a save is loaded by a version
    /// that has another reader. So it starts where the furthest of the established readers is. A reader outside a
    /// schedule goes only by others of its kind, so that it can look at what a schedule has just sent.
    #[cold]
    fn add_bookmark(&mut self, index: usize, place: usize, entry: usize) {
        let in_schedule = self.list[index].key.schedule().is_some();
        let counts = |other: &&Cursor| {
            other.is_established() && (in_schedule || other.key.schedule().is_none())
        };
        // While all are new, as in a schedule's first run, there is nothing to look for.
        let others = self.list.iter().take_while(|_| self.any_established).filter(counts);
        let next = others.filter_map(|other| other.position(entry)).max().unwrap_or(0);
        self.list[index].bookmarks.insert(place, Bookmark::new(entry, next));
        self.slowest.add(entry, index);
        self.presumed.retain(|&presumed| presumed != entry);
    }

    /// Notes that a cursor's schedule, or its name, is being run.
    #[inline]
    pub fn count_run(&mut self, index: usize) {
        self.list[index].runs = (self.list[index].runs + 1).min(Cursor::ESTABLISHED);
        self.any_established |= self.list[index].is_established();
    }

    /// Gives a cursor another key, which no cursor has.
    pub fn rename(&mut self, index: usize, key: &CursorKey) {
        self.by_name.retain(|&other| other as usize != index);
        let (Ok(rank) | Err(rank)) = self.rank(key.name());
        self.by_name.insert(rank, index as u32);
        self.list[index].key.copy_from(key);
    }

    /// Takes out the cursors that have these indices, which are in ascending order.
    pub fn remove_each(&mut self, indices: &[usize]) {
        self.by_name.retain(|&index| indices.binary_search(&(index as usize)).is_err());
        indices.iter().rev().for_each(|&index| _ = self.swap_remove(index as u32));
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

    /// Puts all the readers of an entry's log at this position.
    pub fn move_all(&mut self, entry: usize, next: u64) {
        let bookmarks = self.list.iter_mut().flat_map(|cursor| &mut cursor.bookmarks);
        bookmarks
            .filter(|bookmark| bookmark.entry == entry)
            .for_each(|bookmark| bookmark.next = next);
        self.slowest.invalidate();
    }

    /// Who reads an entry's log, or is presumed to.
    pub fn audience(&self, entry: usize) -> Audience {
        let readers = self.list.iter().filter(|cursor| cursor.position(entry).is_some());
        let mut in_schedules = readers.map(|cursor| cursor.key.schedule().is_some()).peekable();
        match (in_schedules.peek().is_some(), in_schedules.any(|is| is)) {
            (_, true) => Audience::Schedules,
            (true, _) => Audience::Others,
            _ if self.presumed.contains(&entry) => Audience::Schedules,
            _ => Audience::None,
        }
    }

    /// How far the slowest reader of an entry's log has read.
    pub fn slowest(&mut self, entry: usize) -> Option<u64> {
        self.slowest.position(&self.list, entry)
    }

    /// Becomes a copy of `source`, but for what its readers know of the entries that are `kept`. Those are transient
    /// components, which outlive a rollback.
    pub fn roll_back_to(&mut self, source: &Self, is_kept: &dyn Fn(usize) -> bool) {
        let own = self.list.iter().filter(|cursor| cursor.watches.transient != 0).map(|cursor| {
            let (mut key, bookmarks) =
                (CursorKey::default(), cursor.bookmarks.iter().filter(|b| is_kept(b.entry)));
            key.copy_from(&cursor.key);
            (
                key,
                cursor.last_run.transient,
                cursor.watches.transient,
                Vec::from_iter(bookmarks.cloned()),
            )
        });
        let own = Vec::from_iter(own);
        self.copy_from(source);
        for cursor in &mut self.list {
            cursor.last_run.transient = 0;
            cursor
                .bookmarks
                .iter_mut()
                .filter(|b| is_kept(b.entry))
                .for_each(|bookmark| bookmark.next = 0);
        }
        for (key, last_run, watches, bookmarks) in own {
            let index = self.find(key.name()).unwrap_or_else(|| self.look_up(&key));
            let cursor = &mut self.list[index];
            (cursor.last_run.transient, cursor.watches.transient) = (last_run, watches);
            cursor.bookmarks.retain(|bookmark| !is_kept(bookmark.entry));
            cursor.bookmarks.extend(bookmarks);
        }
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.by_name.clone_from(&source.by_name);
        self.list.resize_with(source.list.len(), Cursor::default);
        self.list.iter_mut().zip(&source.list).for_each(|(to, from)| to.copy_from(from));
        self.slowest.invalidate();
        self.presumed.clone_from(&source.presumed);
        self.any_established = source.any_established;
        self.visits.outdate();
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.list)
            + self.list.iter().map(Cursor::heap_bytes).sum::<usize>()
            + heap_bytes(&self.by_name)
            + self.slowest.heap_bytes()
            + heap_bytes(&self.presumed)
            + self.visits.heap_bytes()
    }
}

#[cfg(feature = "serde")]
impl Cursors {
    /// In the order of their names.
    pub fn by_name(&self) -> impl Iterator<Item = &Cursor> {
        self.by_name.iter().map(|&index| &self.list[index as usize])
    }

    /// Adds a cursor from a save.
    pub fn restore(&mut self, key: &CursorKey, tick: u64, bookmarks: Vec<Bookmark>) -> &mut Cursor {
        let index = self.look_up(key);
        self.slowest.invalidate();
        self.any_established = true;
        let cursor = &mut self.list[index];
        (cursor.lasting, cursor.last_run.lasting, cursor.bookmarks) = (true, tick, bookmarks);
        cursor
    }

    /// Has an entry's log count as having a reader until a real one comes.
    pub fn presume_reader(&mut self, entry: usize) {
        self.presumed.push(entry);
    }
}
