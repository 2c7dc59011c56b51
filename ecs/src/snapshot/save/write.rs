use super::containers::{List, Named};
use super::format::{Cursor, Kind, LogKind, SavedChanges, SavedLog, VERSION, WORLD};
use super::layout::Layout;
use super::persistent::{EntryVisitor, Persistent, Storable, walk};
use crate::storage::Log;
use crate::world::{
    EntryInfo, HasComponent, HasEvent, HasResource, Position, Schema, State, state,
};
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
    save.serialize_field("version", &VERSION)?;
    save.serialize_field("entities", &Layout::of(&state.slots, &state.allocator))?;
    save.serialize_field("components", &entries(Section::Values(Kind::Component)))?;
    save.serialize_field("resources", &entries(Section::Values(Kind::Resource)))?;
    save.serialize_field("events", &entries(Section::Values(Kind::Event)))?;
    save.serialize_field("changes", &changes)?;
    save.end()
}

/// The cursors by name, so that equal worlds give equal bytes.
fn cursors<W: Schema>(state: &State<W>) -> Named<Cursor> {
    let position = |Position { entry, next }| {
        let log = if entry < W::COMPONENTS { LogKind::Removals } else { LogKind::Events };
        (log, W::ENTRIES[entry].name.into(), next)
    };
    let cursors = state.readers.iter().map(|reader| {
        let positions = List(reader.lasting_positions::<W>().map(position).collect());
        (reader.name.clone(), Cursor { tick: reader.tick, positions })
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
            Self::Ticks | Self::Removals => entry.tracked,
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
        let len = W::ENTRIES.iter().filter(|entry| section.holds(entry)).count();
        let map = serializer.serialize_map(Some(len))?;
        let writer = walk::<W, _>(Writer { state, section, map, result: Ok(()) });
        writer.result?;
        writer.map.end()
    }
}

struct Writer<'a, W: Schema, M: SerializeMap> {
    state: &'a State<W>,
    section: Section,
    map: M,
    result: Result<(), M::Error>,
}

impl<W: Schema, M: SerializeMap> Writer<'_, W, M> {
    /// Writes an entry if it belongs in the section, and nothing has failed.
    fn write(&mut self, entry: usize, value: &impl Serialize) {
        if self.result.is_ok() && self.section.holds(&W::ENTRIES[entry]) {
            self.result = self.map.serialize_entry(W::ENTRIES[entry].name, value);
        }
    }

    fn write_log<T: Serialize>(&mut self, entry: usize, log: &Log<T>) {
        self.write(entry, &SavedLog { first: log.first(), items: log.items() });
    }
}

impl<W: Schema, M: SerializeMap> EntryVisitor<W> for Writer<'_, W, M> {
    fn component<T: Storable>(&mut self)
    where
        W: HasComponent<T>,
    {
        let (slots, column) = (&self.state.slots, self.state.store.column::<T>());
        let len = || column.presence().len();
        match (self.section, column.changes()) {
            (Section::Values(_), _) => {
                let row = |slot| Some((slots.id(slot), column.lookup(slot)?));
                self.write(W::INDEX, &Rows(|| (len(), column.slots().filter_map(row))));
            }
            (Section::Ticks, Some(changes)) => {
                let row = |(slot, position)| {
                    let (added, changed) = changes.get(position);
                    (slots.id(slot), added, changed)
                };
                self.write(W::INDEX, &Rows(|| (len(), column.presence().iter().map(row))));
            }
            (Section::Removals, Some(changes)) => self.write_log(W::INDEX, &changes.removed),
            (Section::Ticks | Section::Removals, None) => {}
        }
    }

    fn resource<T: Storable>(&mut self)
    where
        W: HasResource<T>,
    {
        self.write(W::INDEX, self.state.store.resource::<T>().get());
    }

    fn event<T: Storable>(&mut self)
    where
        W: HasEvent<T>,
    {
        self.write_log(W::INDEX, &self.state.store.event::<T>().log);
    }
}

/// A sequence, from a function that gives its length and its items. Binary formats need the length
/// first.
struct Rows<F>(F);

impl<F: Fn() -> (usize, I), I: Iterator<Item: Serialize>> Serialize for Rows<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (len, mut rows) = self.0();
        let mut sequence = serializer.serialize_seq(Some(len))?;
        rows.try_for_each(|row| sequence.serialize_element(&row))?;
        sequence.end()
    }
}
