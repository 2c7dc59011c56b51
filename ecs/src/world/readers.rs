//! How far each reader of changes, removals and events has read. This lives in the world, so that
//! rolling the world back rolls back its readers.

use super::{Schema, State};
use crate::bits::heap_bytes;
use alloc::string::String;
use alloc::vec::Vec;

/// A place in the log of the entry numbered `entry`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Position {
    pub entry: usize,
    /// The number of the first item that has not been read.
    pub next: u64,
}

/// The cursor of one system.
#[derive(Default, Debug)]
pub struct Reader {
    pub name: String,
    /// The tick of its last run, or 0.
    pub tick: u64,
    /// One for each parameter that follows a log, in their order. After them come any that other
    /// systems have left under this name.
    pub positions: Vec<Position>,
}

impl Reader {
    pub fn copy_from(&mut self, source: &Self) {
        self.name.clone_from(&source.name);
        self.tick = source.tick;
        self.positions.clone_from(&source.positions);
    }

    /// The positions that a snapshot keeps: those in the logs of entries that are not transient.
    pub fn lasting_positions<W: Schema>(&self) -> impl Iterator<Item = Position> {
        self.positions.iter().copied().filter(|position| !W::ENTRIES[position.entry].transient)
    }

    pub fn heap_bytes(&self) -> usize {
        self.name.capacity() + heap_bytes(&self.positions)
    }
}

impl<W: Schema> State<W> {
    /// Finds or adds the reader called `name`, trying the index `hint` first, and puts its
    /// positions in the order of `logs`. Returns its index.
    pub(crate) fn reader(&mut self, name: &str, logs: &[usize], hint: usize) -> usize {
        let index = if self.readers.get(hint).is_some_and(|reader| reader.name == name) {
            hint
        } else {
            self.readers.iter().position(|reader| reader.name == name).unwrap_or_else(|| {
                self.readers.push(Reader { name: name.into(), ..Reader::default() });
                self.readers.len() - 1
            })
        };
        let positions = &mut self.readers[index].positions;
        for (place, &entry) in logs.iter().enumerate() {
            if let Some(distance) = positions[place..].iter().position(|p| p.entry == entry) {
                positions[place..=place + distance].rotate_right(1);
            } else {
                positions.insert(place, Position { entry, next: 0 });
                if let Some(log) = self.store.entry_mut(entry).log() {
                    log.set_followed(true);
                }
            }
        }
        index
    }

    /// Drops from these logs what all their readers have seen.
    pub(crate) fn trim_logs(&mut self, logs: &[usize]) {
        for &entry in logs {
            if let Some(log) = self.store.entry_mut(entry).log() {
                log.trim(&|| positions_in(&self.readers, entry).min().unwrap_or(0));
            }
        }
    }

    /// Tells an entry's log, if it has one, whether it has a reader.
    pub(crate) fn update_followed(&mut self, entry: usize) {
        if let Some(log) = self.store.entry_mut(entry).log() {
            log.set_followed(positions_in(&self.readers, entry).next().is_some());
        }
    }

    /// Forgets the cursor called `name`, or all those of the schedule called `name`.
    pub(crate) fn forget_cursors(&mut self, name: &str) {
        self.readers.retain(|reader| {
            !reader.name.strip_prefix(name).is_some_and(|r| r.is_empty() || r.starts_with('/'))
        });
        (0..W::ENTRIES.len()).for_each(|entry| self.update_followed(entry));
    }
}

fn positions_in(readers: &[Reader], entry: usize) -> impl Iterator<Item = u64> {
    let positions = readers.iter().flat_map(|reader| &reader.positions);
    positions.filter(move |position| position.entry == entry).map(|position| position.next)
}
