//! From a world to a serialiser.

use super::checksum::hash_world;
use super::entities;
use super::sections::{LogKind, Position, SavedChanges, SavedLog, SavedReader, VERSION, WORLD};
use crate::change::{Cursor, Cursors};
use crate::entity::{EntityTable, Slot};
use crate::format::codec::{
    Kind, Named, NamedMap, Persistent, Seq, Streamed, WriteValue, write_forms,
};
use crate::layout::Allocator;
use crate::raw::{Directory, EntryInfo, Overdue, Schema, ValueRef, WorldState, state};
use crate::snapshot::{ChecksumError, Unhashed};
use alloc::vec::Vec;
use core::any::type_name;
use serde::ser::{Error, SerializeStruct};
use serde::{Serialize, Serializer};

#[doc(hidden)]
pub fn serialize<W: Persistent, S: Serializer>(world: &W, to: S) -> Result<S::Ok, S::Error> {
    // So `ecs::checksum` of a world is that world's own checksum, and costs no more.
    if type_name::<S::Error>() == type_name::<ChecksumError>() {
        return to.serialize_u64(
            hash_world(state(world)).map_err(|error| S::Error::custom(error.reason()))?,
        );
    }
    Save { state: state(world), structure: state(world) }.serialize(to)
}

pub struct Save<'a, W: Schema> {
    pub state: &'a WorldState<W>,
    /// What has the ids, the links and the removals. It is another state if entities are left out.
    pub structure: &'a WorldState<W>,
}

impl<W: Schema> Clone for Save<'_, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W: Schema> Copy for Save<'_, W> {}

impl<'a, W: Schema> Save<'a, W> {
    /// The state that has an entry's values.
    fn holder(self, entry: usize) -> &'a WorldState<W> {
        if W::ENTRIES[entry].behaviour.is_link() { self.structure } else { self.state }
    }

    fn each_value(self, visit: &mut dyn FnMut(ValueRef<'_, W>)) {
        for (entry, info) in W::ENTRIES.iter().enumerate() {
            let store = &self.holder(entry).store;
            match Kind::of(info) {
                _ if info.transient => {}
                Kind::Component => {
                    for slot in kept_in_order(store.directory(entry), &self.structure.entities) {
                        visit(store.value(entry, slot).expect("a slot of the column"));
                    }
                }
                Kind::Resource => visit(store.resource_value(entry)),
                Kind::Event => {
                    for event in store.events(entry) {
                        visit(event);
                    }
                }
            }
        }
    }
}

impl<W: Persistent> Serialize for Save<'_, W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.structure.with_roster(|table, allocator| self.write(table, allocator, to))
    }
}

impl<W: Persistent> Save<'_, W> {
    fn write<S: Serializer>(
        &self,
        table: &EntityTable,
        allocator: &Allocator,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        let Self { state, structure } = *self;

        let values = |kind| {
            NamedMap(move || {
                named::<W, _>(move |info| Kind::of(info) == kind, |entry| Values(*self, entry))
            })
        };
        let ticks = |column| ticks(self.holder(column).store.directory(column), table);
        let removals = |column| {
            let log = structure.store.directory(column).removals().expect("a tracked column");
            SavedLog { first: log.first(), items: log.items() }
        };
        let lent = named::<W, _>(|info| info.watched, |entry| state.store.lent(entry));
        let changes = SavedChanges {
            clock: state.clock,
            ticks: NamedMap(|| named::<W, _>(EntryInfo::is_tracked, ticks)),
            removals: NamedMap(|| named::<W, _>(EntryInfo::is_tracked, removals)),
            resources: Named(lent.map(|(name, tick)| (name.into(), tick)).collect()),
            readers: readers(&state.cursors, position::<W>),
            overdue: overdue(state),
        };

        let is_text = to.is_human_readable();
        let mut save =
            to.serialize_struct(WORLD.name, WORLD.fields.len() - usize::from(is_text))?;
        save.serialize_field("version", &VERSION)?;
        save.serialize_field(
            "entities",
            &entities::section(table, allocator, state.compaction.as_ref(), &state.store),
        )?;
        save.serialize_field("components", &values(Kind::Component))?;
        save.serialize_field("resources", &values(Kind::Resource))?;
        save.serialize_field("events", &values(Kind::Event))?;
        save.serialize_field("changes", &changes)?;
        write_forms(&mut save, is_text, &|visit| self.each_value(visit))?;
        save.end()
    }
}

/// The name of each entry that is `wanted` and not transient, with what `value` gives for its number.
fn named<W: Schema, T>(
    wanted: impl Fn(&EntryInfo<W>) -> bool,
    value: impl Fn(usize) -> T,
) -> impl Iterator<Item = (&'static str, T)> {
    let mut entries = 0..W::ENTRIES.len();
    core::iter::from_fn(move || {
        loop {
            let entry = entries.next()?;
            let info = &W::ENTRIES[entry];
            if !info.transient && wanted(info) {
                return Some((info.name, value(entry)));
            }
        }
    })
}

fn position<W: Schema>(entry: usize, number: u64) -> Option<Position> {
    let log = if entry < W::COMPONENTS { LogKind::Removals } else { LogKind::Events };
    let info = &W::ENTRIES[entry];
    if info.transient { None } else { Some((log, info.name.into(), number)) }
}

fn overdue<W: Schema>(state: &WorldState<W>) -> Seq<(Position, u32)> {
    let mut logs = Vec::new();
    for entry in 0..W::ENTRIES.len() {
        if let Some(log) = state.store.log(entry)
            && let Overdue { frames: frames @ 1.., end } = log.overdue()
            && let Some(position) = position::<W>(entry, end)
        {
            logs.push((position, frames));
        }
    }
    Seq(logs)
}

/// The cursors by name, so that equal worlds give equal bytes. `position` gives none in a transient log.
fn readers(cursors: &Cursors, position: fn(usize, u64) -> Option<Position>) -> Seq<SavedReader> {
    let reader = |cursor: &Cursor| {
        let positions =
            Seq(cursor.bookmarks().iter().filter_map(|b| position(b.entry, b.next)).collect());
        let reader = SavedReader::new(cursor.key(), cursor.last_run.lasting, positions);
        SavedReader { runs: cursor.runs, watches: Unhashed(cursor.watches.lasting), ..reader }
    };
    Seq(Vec::from_iter(cursors.by_name().filter(|cursor| cursor.lasting).map(reader)))
}

/// What the entry that has this number holds.
struct Values<'a, W: Schema>(Save<'a, W>, usize);

impl<W: Persistent> Serialize for Values<'_, W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Self(save, entry) = *self;
        let (store, kept) = (&save.holder(entry).store, &save.structure.entities);
        match Kind::of(&W::ENTRIES[entry]) {
            Kind::Component => {
                let directory = store.directory(entry);
                let row = |slot| {
                    (
                        kept.id(slot),
                        WriteValue(store.value(entry, slot).expect("a slot of the column")),
                    )
                };
                Streamed(count(directory, kept), || kept_in_order(directory, kept).map(row))
                    .serialize(to)
            }
            Kind::Resource => WriteValue(store.resource_value(entry)).serialize(to),
            Kind::Event => {
                let log = store.log(entry).expect("a log of events");
                let items = Streamed(log.len(), || store.events(entry).map(WriteValue));
                SavedLog { first: log.first(), items }.serialize(to)
            }
        }
    }
}

/// How many of a column's values belong to entities that are kept.
fn count(directory: &Directory, kept: &EntityTable) -> usize {
    directory.masks().map(|(block, mask)| (mask & kept.alive(block)).count_ones() as usize).sum()
}

/// Their slots, in the order of the column.
#[inline]
fn kept_in_order(directory: &Directory, kept: &EntityTable) -> impl Iterator<Item = Slot> {
    directory.in_order().filter(|&slot| kept.is_alive(slot))
}

/// Each id that is kept, with the times of its value.
fn ticks(directory: &Directory, kept: &EntityTable) -> impl Serialize {
    let row = |slot| {
        let (added, changed) = directory.times(slot).expect("a tracked value");
        (kept.id(slot), added, changed)
    };
    Streamed(count(directory, kept), move || {
        directory.slots().filter(|&slot| kept.is_alive(slot)).map(row)
    })
}
