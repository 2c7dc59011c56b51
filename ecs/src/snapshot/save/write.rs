use super::containers::{List, Named};
use super::format::{Kind, LogKind, SavedChanges, SavedCursor, SavedLog, WORLD};
use super::layout;
use super::persistent::{Persistent, Serde, Stored, StoredVisitor};
use crate::component::Component;
use crate::history::{Bookmark, Log};
use crate::raw::{ColumnRef, EntryInfo, HasComponent, HasEvent, HasResource, Schema, State, state};
use alloc::string::String;
use alloc::vec::Vec;
use serde::ser::{SerializeMap, SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

#[doc(hidden)]
pub fn serialize<W: Persistent, S: Serializer>(world: &W, to: S) -> Result<S::Ok, S::Error> {
    let state = state(world);
    let entries = |section| Entries { state, section };
    let changes = SavedChanges {
        clock: state.clock,
        ticks: entries(Section::Ticks),
        removals: entries(Section::Removals),
        cursors: cursors(state),
    };
    let mut save = to.serialize_struct(WORLD.name, WORLD.fields.len())?;
    save.serialize_field("version", &layout::version_of(state))?;
    save.serialize_field("entities", &layout::Entities(state))?;
    save.serialize_field("components", &entries(Section::Values(Kind::Component)))?;
    save.serialize_field("resources", &entries(Section::Values(Kind::Resource)))?;
    save.serialize_field("events", &entries(Section::Values(Kind::Event)))?;
    save.serialize_field("changes", &changes)?;
    save.end()
}

/// The cursors by name, so that equal worlds give equal bytes.
fn cursors<W: Schema>(state: &State<W>) -> Named<SavedCursor> {
    let position = |Bookmark { entry, next }| {
        let log = if entry < W::COMPONENTS { LogKind::Removals } else { LogKind::Events };
        (log, W::ENTRIES[entry].name.into(), next)
    };
    let cursors = state.cursors.lasting().map(|cursor| {
        let positions = List(cursor.lasting_bookmarks::<W>().map(position).collect());
        (String::from(cursor.name()), SavedCursor { tick: cursor.last_run.lasting, positions })
    });
    let mut cursors: Vec<_> = cursors.collect();
    cursors.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Named(cursors)
}

/// The maps that are keyed by the names of entries.
#[derive(Clone, Copy)]
enum Section {
    Values(Kind),
    Ticks,
    Removals,
}

impl Section {
    fn holds<W: Schema>(self, entry: &EntryInfo<W>) -> bool {
        match self {
            _ if entry.transient => false,
            Self::Values(kind) => Kind::of(entry) == kind,
            Self::Ticks | Self::Removals => entry.is_tracked(),
        }
    }
}

struct Entries<'a, W: Schema> {
    state: &'a State<W>,
    section: Section,
}

impl<W: Persistent> Serialize for Entries<'_, W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { state, section } = *self;
        let held = || W::ENTRIES.iter().enumerate().filter(|(_, info)| section.holds(info));
        let mut map = serializer.serialize_map(Some(held().count()))?;
        for (entry, info) in held() {
            map.serialize_key(info.name)?;
            match section {
                Section::Values(_) => W::List::visit(entry, Values { state, map: &mut map })?,
                Section::Ticks => map.serialize_value(&Ticks { state, column: entry })?,
                Section::Removals => {
                    let removals = state.store.directory(entry).removals();
                    map.serialize_value(&saved_log(removals.expect("a tracked column")))?;
                }
            }
        }
        map.end()
    }
}

fn saved_log<T: Serialize>(log: &Log<T>) -> impl Serialize {
    SavedLog { first: log.first(), items: log.items() }
}

/// Writes what an entry holds as the next value of a map.
struct Values<'a, W: Schema, M> {
    state: &'a State<W>,
    map: &'a mut M,
}

impl<W: Schema, M: SerializeMap> StoredVisitor<W> for Values<'_, W, M> {
    type Output = Result<(), M::Error>;

    fn component<T: Component + Serde>(self) -> Self::Output
    where
        W: HasComponent<T>,
    {
        self.map.serialize_value(&Rows(self.state.column::<T>()))
    }

    fn resource<T: Serde>(self) -> Self::Output
    where
        W: HasResource<T>,
    {
        self.map.serialize_value(self.state.store.resource::<T>().get())
    }

    fn event<T: Serde>(self) -> Self::Output
    where
        W: HasEvent<T>,
    {
        self.map.serialize_value(&saved_log(self.state.store.events::<T>()))
    }
}

/// Each id with its value.
struct Rows<'a, T>(ColumnRef<'a, T>);

impl<T: Component + Serialize> Serialize for Rows<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let column = self.0;
        let mut rows = serializer.serialize_seq(Some(column.directory().len()))?;
        // A plain loop over an iterator that is the same for every `T` is quick to compile.
        for slot in column.directory().in_order() {
            if let Some(value) = column.at(slot) {
                rows.serialize_element(&(column.entities.id(slot), value))?;
            }
        }
        rows.end()
    }
}

/// Each id with the times of its value.
struct Ticks<'a, W: Schema> {
    state: &'a State<W>,
    column: usize,
}

impl<W: Schema> Serialize for Ticks<'_, W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let directory = self.state.store.directory(self.column);
        let mut rows = serializer.serialize_seq(Some(directory.len()))?;
        for slot in directory.slots() {
            let (added, changed) = directory.times(slot).expect("a tracked value");
            rows.serialize_element(&(self.state.entities.id(slot), added, changed))?;
        }
        rows.end()
    }
}
