use super::containers::{List, Named};
use super::format::{Kind, LogKind, SavedChanges, SavedCursor, SavedLog, WORLD};
use super::layout;
use super::persistent::{Persistent, Serde, Stored, StoredVisitor};
use crate::change::{Bookmark, Log};
use crate::entity::{Entity, EntityTable, Slot};
use crate::raw::{
    ColumnRef, Directory, EntryInfo, HasComponent, HasEvent, HasResource, Schema, WorldState, state,
};
use crate::schema::Component;
use alloc::string::String;
use alloc::vec::Vec;
use serde::ser::{SerializeMap, SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

#[doc(hidden)]
pub fn serialize<W: Persistent, S: Serializer>(world: &W, to: S) -> Result<S::Ok, S::Error> {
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
}

impl<W: Persistent> Serialize for Save<'_, W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let entries = |section| Entries { save: *self, section };
        let changes = SavedChanges {
            clock: self.state.clock,
            ticks: entries(Section::Ticks),
            removals: entries(Section::Removals),
            cursors: cursors(self.state),
        };
        let mut save = to.serialize_struct(WORLD.name, WORLD.fields.len())?;
        save.serialize_field("version", &layout::version_of(self.structure))?;
        save.serialize_field("entities", &layout::Entities(*self))?;
        save.serialize_field("components", &entries(Section::Values(Kind::Component)))?;
        save.serialize_field("resources", &entries(Section::Values(Kind::Resource)))?;
        save.serialize_field("events", &entries(Section::Values(Kind::Event)))?;
        save.serialize_field("changes", &changes)?;
        save.end()
    }
}

/// The cursors by name, so that equal worlds give equal bytes.
fn cursors<W: Schema>(state: &WorldState<W>) -> Named<SavedCursor> {
    let position = |Bookmark { entry, next }| {
        let log = if entry < W::COMPONENTS { LogKind::Removals } else { LogKind::Events };
        (log, W::ENTRIES[entry].name.into(), next)
    };
    let cursors = state.cursors.lasting().map(|cursor| {
        let positions = List(cursor.lasting_bookmarks::<W>().map(position).collect());
        (String::from(cursor.name()), SavedCursor { tick: cursor.last_run.lasting, positions })
    });
    by_name(cursors.collect())
}

/// It is apart so that the sort is not compiled for each world.
fn by_name(mut cursors: Vec<(String, SavedCursor)>) -> Named<SavedCursor> {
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
    save: Save<'a, W>,
    section: Section,
}

impl<W: Persistent> Serialize for Entries<'_, W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { save, section } = *self;
        let held = || W::ENTRIES.iter().enumerate().filter(|(_, info)| section.holds(info));
        let mut map = serializer.serialize_map(Some(held().count()))?;
        for (entry, info) in held() {
            map.serialize_key(info.name)?;
            let (state, kept) = (save.holder(entry), &save.structure.entities);
            match section {
                Section::Values(_) => {
                    W::EntryList::visit(entry, Values { state, kept, map: &mut map })?
                }
                Section::Ticks => {
                    map.serialize_value(&Ticks(state.store.directory(entry), kept))?
                }
                Section::Removals => {
                    let removals = save.structure.store.directory(entry).removals();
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
    state: &'a WorldState<W>,
    /// The entities whose components are written.
    kept: &'a EntityTable,
    map: &'a mut M,
}

impl<W: Schema, M: SerializeMap> StoredVisitor<W> for Values<'_, W, M> {
    type Output = Result<(), M::Error>;

    fn component<T: Component + Serde>(self) -> Self::Output
    where
        W: HasComponent<T>,
    {
        self.map.serialize_value(&Rows(self.state.store.column::<T>(self.kept)))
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

/// How many of a column's values belong to entities that are kept.
fn count(directory: &Directory, kept: &EntityTable) -> usize {
    directory.masks().map(|(block, mask)| (mask & kept.alive(block)).count_ones() as usize).sum()
}

/// Those entities and their slots, in the order of the column. The iterator is the same for every
/// component, and so is compiled only once.
#[inline]
fn kept_in_order(
    directory: &Directory,
    kept: &EntityTable,
) -> impl Iterator<Item = (Entity, Slot)> {
    directory.in_order().filter(|&slot| kept.is_alive(slot)).map(|slot| (kept.id(slot), slot))
}

/// Each id with its value. The column comes with the table of the entities that are kept.
struct Rows<'a, T>(ColumnRef<'a, T>);

impl<T: Component + Serialize> Serialize for Rows<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let column = self.0;
        let mut rows =
            serializer.serialize_seq(Some(count(column.directory(), column.entities)))?;
        for (id, slot) in kept_in_order(column.directory(), column.entities) {
            rows.serialize_element(&(id, column.at(slot).expect("a slot of the column")))?;
        }
        rows.end()
    }
}

/// Each id that is kept, with the times of its value.
struct Ticks<'a>(&'a Directory, &'a EntityTable);

impl Serialize for Ticks<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(directory, kept) = *self;
        let mut rows = serializer.serialize_seq(Some(count(directory, kept)))?;
        for slot in directory.slots().filter(|&slot| kept.is_alive(slot)) {
            let (added, changed) = directory.times(slot).expect("a tracked value");
            rows.serialize_element(&(kept.id(slot), added, changed))?;
        }
        rows.end()
    }
}
