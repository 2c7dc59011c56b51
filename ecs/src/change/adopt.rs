//! Giving a schedule's readers the cursors that an earlier version of the program has left.

use super::{Bookmark, Cursor, CursorKey, Cursors, Identity, Reader};
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

/// Says whether an entry is not transient.
type IsLasting = fn(usize) -> bool;

/// Whether a cursor has been left by a reader like this one.
fn reads_alike(cursor: &Cursor, key: &CursorKey, reader: &Reader, is_lasting: IsLasting) -> bool {
    let logs = reader.logs.iter().copied().filter(|&entry| is_lasting(entry));
    // A cursor from an older version of the format says only which logs it follows.
    let watches = match cursor.watches.lasting {
        0 if cursor.lasting => {
            logs.clone().next().is_some() || cursor.key().system() == key.system()
        }
        0 => cursor.watches == reader.watches,
        watches => watches == reader.watches.lasting,
    };
    watches
        && cursor
            .bookmarks
            .iter()
            .map(|bookmark| bookmark.entry)
            .filter(|&entry| is_lasting(entry))
            .eq(logs)
        && (cursor.key().condition() == 0) == (key.condition() == 0)
}

impl Cursors {
    /// To be called before a schedule's first run on these cursors. `readers` are its own, in the order in which they run.
    /// Returns whether anything has changed, for which the caller must tell the logs of their audiences.
    /// `renamed` gets each name that is gone, with the one that its cursor has now, if any.
    #[cold]
    pub fn adopt<'k>(
        &mut self,
        who: &Identity,
        readers: &[(&'k CursorKey, &Reader)],
        is_lasting: IsLasting,
        renamed: &mut Vec<(String, Option<&'k str>)>,
    ) -> bool {
        // A schedule that reads only transient entries must leave alone all that a save holds.
        let lasting = readers.iter().any(|(_, reader)| reader.lasting);
        let is_ours = |cursor: &Cursor| {
            cursor.key().schedule().is_some_and(|name| who.schedules.contains(name))
                && (lasting || !cursor.lasting)
        };
        let cursors = self.as_slice();
        let is_left = |&index: &usize| {
            is_ours(&cursors[index]) && !who.cursors.contains_key(cursors[index].name())
        };
        let mut left = Vec::from_iter((0..cursors.len()).filter(is_left));
        left.sort_by_key(|&index| (cursors[index].last_run.lasting, cursors[index].name()));
        let mut new =
            Vec::from_iter(readers.iter().filter(|(key, _)| self.find(key.name()).is_none()));
        if left.is_empty() && new.is_empty() {
            return false;
        }
        let mut furthest = BTreeMap::new();
        let ours = cursors.iter().filter(|c| is_ours(c)).flat_map(Cursor::bookmarks);
        for &Bookmark { entry, next, .. } in ours.filter(|bookmark| is_lasting(bookmark.entry)) {
            furthest
                .entry(entry)
                .and_modify(|most: &mut u64| *most = next.max(*most))
                .or_insert(next);
        }

        // One that reads what a left one did has been moved to another schedule, or else renamed.
        for moved in [true, false] {
            new.retain(|(key, reader)| {
                let fits = |&index: &usize| {
                    let cursor = &self.as_slice()[index];
                    reads_alike(cursor, key, reader, is_lasting)
                        && (!moved || cursor.key().system() == key.system())
                };
                let Some(index) = left.iter().position(fits).map(|place| left.remove(place)) else {
                    return true;
                };
                renamed.push((self.as_slice()[index].name().into(), Some(key.name())));
                self.rename(index, key);
                false
            });
        }
        let unclaimed = self.unclaimed();
        for (key, reader) in new {
            let index = self.find_or_add(key, 0);
            self.ready(index, reader);
            for (place, entry) in reader.logs.iter().enumerate() {
                self.as_mut_slice()[index]
                    .skip_to(place, furthest.get(entry).copied().unwrap_or(0));
            }
            // Its whole schedule may have been renamed.
            let cursors = self.as_mut_slice();
            let is_former = |other: &&Cursor| {
                other.key().system() == key.system() && reads_alike(other, key, reader, is_lasting)
            };
            let former = unclaimed.iter().map(|&other| &cursors[other]).filter(is_former);
            cursors[index].last_run.lasting =
                former.map(|other| other.last_run.lasting).max().unwrap_or(0);
        }
        renamed.extend(left.iter().map(|&index| (self.as_slice()[index].name().into(), None)));
        left.sort_unstable();
        self.remove_each(&left);
        true
    }

    /// The indices of the established cursors whose schedules have not run on this world.
    fn unclaimed(&self) -> Vec<usize> {
        let is_unclaimed = |cursor: &Cursor| {
            cursor.is_established()
                && cursor.key().schedule().is_some_and(|name| !self.visits.has(name))
        };
        self.as_slice()
            .iter()
            .enumerate()
            .filter_map(|(index, cursor)| is_unclaimed(cursor).then_some(index))
            .collect()
    }
}
