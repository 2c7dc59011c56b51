//! Giving a schedule's readers the cursors that an earlier version of the program has left.

use super::Reader;
use crate::change::{Cursor, CursorKey, Identity};
use crate::raw::{Schema, WorldState};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

/// Whether a cursor has been left by a reader like this one.
fn reads_alike<W: Schema>(cursor: &Cursor, key: &CursorKey, reader: &Reader) -> bool {
    let logs = reader.logs.iter().copied().filter(|&entry| !W::ENTRIES[entry].transient);
    // A cursor from an older version of the format says only which logs it follows.
    let watches = match cursor.watches.lasting {
        0 if cursor.lasting => {
            logs.clone().next().is_some() || cursor.key().system() == key.system()
        }
        0 => cursor.watches == reader.watches,
        watches => watches == reader.watches.lasting,
    };
    watches
        && cursor.lasting_bookmarks::<W>().map(|(entry, _)| entry).eq(logs)
        && (cursor.key().condition() == 0) == (key.condition() == 0)
}

impl<W: Schema> WorldState<W> {
    /// To be called before a schedule's first run on these cursors. `readers` are its own, in the order in which they run.
    #[cold]
    pub(crate) fn adopt_cursors(&mut self, who: &Identity, readers: &[(&CursorKey, &Reader)]) {
        // A schedule that reads only transient entries must leave alone all that a save holds.
        let lasting = readers.iter().any(|(_, reader)| reader.lasting);
        let is_ours = |cursor: &Cursor| {
            cursor.key().schedule().is_some_and(|name| who.schedules.contains(name))
                && (lasting || !cursor.lasting)
        };
        let cursors = self.cursors.as_slice();
        let is_left = |&index: &usize| {
            is_ours(&cursors[index]) && !who.cursors.contains_key(cursors[index].name())
        };
        let mut left = Vec::from_iter((0..cursors.len()).filter(is_left));
        left.sort_by_key(|&index| (cursors[index].last_run.lasting, cursors[index].name()));
        let mut new = Vec::from_iter(
            readers.iter().filter(|(key, _)| self.cursors.find(key.name()).is_none()),
        );
        if left.is_empty() && new.is_empty() {
            return;
        }
        let mut furthest = BTreeMap::new();
        for (entry, next) in
            cursors.iter().filter(|c| is_ours(c)).flat_map(Cursor::lasting_bookmarks::<W>)
        {
            furthest
                .entry(entry)
                .and_modify(|most: &mut u64| *most = next.max(*most))
                .or_insert(next);
        }

        // One that reads what a left one did has been moved to another schedule, or else renamed.
        for moved in [true, false] {
            new.retain(|(key, reader)| {
                let fits = |&index: &usize| {
                    let cursor = &self.cursors.as_slice()[index];
                    reads_alike::<W>(cursor, key, reader)
                        && (!moved || cursor.key().system() == key.system())
                };
                left.iter()
                    .position(fits)
                    .map(|place| self.cursors.rename(left.remove(place), key))
                    .is_none()
            });
        }
        let unclaimed = self.unclaimed_cursors();
        for (key, reader) in new {
            let index = self.cursors.find_or_add(key, 0);
            self.ready_cursor(index, reader);
            for (place, entry) in reader.logs.iter().enumerate() {
                self.cursors.as_mut_slice()[index]
                    .skip_to(place, furthest.get(entry).copied().unwrap_or(0));
            }
            // Its whole schedule may have been renamed.
            let cursors = self.cursors.as_mut_slice();
            let is_former = |other: &&Cursor| {
                other.key().system() == key.system() && reads_alike::<W>(other, key, reader)
            };
            let former = unclaimed.iter().map(|&other| &cursors[other]).filter(is_former);
            cursors[index].last_run.lasting =
                former.map(|other| other.last_run.lasting).max().unwrap_or(0);
        }
        left.sort_unstable();
        let gone = self.cursors.remove_each(&left);
        self.update_audiences(&gone);
        let logs = BTreeSet::from_iter(readers.iter().flat_map(|(_, reader)| &reader.logs));
        logs.into_iter().for_each(|&entry| self.update_audience(entry));
    }

    /// The indices of the established cursors whose schedules have not run on this world.
    fn unclaimed_cursors(&self) -> Vec<usize> {
        let is_unclaimed = |cursor: &Cursor| {
            cursor.is_established()
                && cursor.key().schedule().is_some_and(|name| !self.cursors.visits.has(name))
        };
        self.cursors
            .as_slice()
            .iter()
            .enumerate()
            .filter_map(|(index, cursor)| is_unclaimed(cursor).then_some(index))
            .collect()
    }
}
