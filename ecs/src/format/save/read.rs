//! From a deserialiser to the sections of a save.

use super::sections::{LOG, MAX_COUNT, SavedLog, VERSION, WORLD};

use crate::entity::Entity;
use crate::format::codec::{
    Each, Entries, Item, Kind, Persistent, ReadRows, ReadStruct, ReadValue, Reader, Seq, Struct,
    each_in,
};
use crate::format::old::{AnyChanges, AnyEntities};
use crate::raw::{List, MOST_ITEMS, Schema, WorldState};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use serde::de::{DeserializeSeed, Error, IgnoredAny};
use serde::{Deserialize, Deserializer};

#[doc(hidden)]
pub fn deserialize<'de, W: Persistent, D: Deserializer<'de>>(from: D) -> Result<W, D::Error> {
    let mut reading = Reading::new();
    reading.read(from)?;
    reading.finish().map_err(D::Error::custom)
}

/// A save that is being read. Resources and events go straight into `state`. Components wait until the
/// entities are known.
pub struct Reading<W: Schema> {
    pub(super) reader: Reader,
    pub(super) state: WorldState<W>,
    pub(super) version: Option<u32>,
    pub(super) entities: AnyEntities,
    pub(super) changes: AnyChanges,
    /// The values of each component that the save has, with their entities.
    pub(super) columns: Vec<(Vec<Entity>, List<W>)>,
}

impl<W: Schema> Reading<W> {
    pub fn new() -> Self {
        let (mut reader, entities, changes) = <(Reader, _, _)>::default();
        (reader.is_save, reader.place) = (true, "cannot read the save".into());
        Self {
            reader,
            state: WorldState::new(),
            version: None,
            entities,
            changes,
            columns: Vec::new(),
        }
    }

    /// Which fields a save has depends on its version, so an error names that if it is known.
    fn enter(&mut self, part: &str) {
        let version =
            self.version.map_or(String::new(), |version| format!(" (format version {version})"));
        self.reader.place = format!("cannot read {part}{version}");
    }
}

impl<W: Persistent> Reading<W> {
    pub fn finish(mut self) -> Result<W, String> {
        let (columns, store) = (&self.columns, &self.state.store);
        self.reader.check_forms(&|visit| {
            for (_, values) in columns {
                each_in(values, visit);
            }
            for entry in W::COMPONENTS..W::ENTRIES.len() {
                match Kind::of(&W::ENTRIES[entry]) {
                    Kind::Event => {
                        for event in store.events(entry) {
                            visit(event);
                        }
                    }
                    _ if store.len(entry) != 0 => visit(store.resource_value(entry)),
                    _ => {}
                }
            }
        })?;
        self.restore()
    }
}

impl<'de, W: Persistent> ReadStruct<'de> for Reading<W> {
    const STRUCT: Struct = WORLD;

    fn is_optional(&self, name: &str) -> bool {
        name == "forms"
    }

    fn predates(&self, name: &str) -> bool {
        name == "forms" && self.version < Some(3)
    }

    fn field<D: Deserializer<'de>>(&mut self, name: &str, from: D) -> Result<(), D::Error> {
        self.enter(&format!("`{name}`"));
        match name {
            "version" => self.version = Some(self.reader.version("save", VERSION, from)?),
            "entities" => self.entities = AnyEntities::read(self.version, from)?,
            "components" => self.entries(Kind::Component, from)?,
            "resources" => self.entries(Kind::Resource, from)?,
            "events" => self.entries(Kind::Event, from)?,
            "forms" => self.reader.read_forms(from)?,
            _ => self.changes = AnyChanges::read(self.version, from)?,
        }
        self.enter("the save");
        Ok(())
    }
}

impl<'de, W: Persistent> Entries<'de> for Reading<W> {
    type World = W;

    fn reader(&mut self) -> &mut Reader {
        &mut self.reader
    }

    fn entry<D: Deserializer<'de>>(&mut self, entry: usize, from: D) -> Result<(), D::Error> {
        let mut values = List::new(entry);
        match Kind::of(&W::ENTRIES[entry]) {
            Kind::Component => {
                let mut ids = Vec::new();
                Each(&mut ReadRows { ids: &mut ids, values: &mut values }).deserialize(from)?;
                self.columns.push((ids, values));
            }
            Kind::Resource => {
                ReadValue(&mut values).deserialize(from)?;
                self.state.store.replace_values(values);
            }
            Kind::Event => {
                let mut log = Events { first: 0, items: values, reader: &mut self.reader };
                log.read(from)?;
                let Events { first, items, .. } = log;
                self.state.store.replace_values(items);
                self.state.store.log_mut(entry).expect("a log of events").renumber(first);
            }
        }
        Ok(())
    }

    /// A format that does not describe itself can read past an entry only if that has no values.
    fn skip<D: Deserializer<'de>>(&mut self, kind: Kind, from: D) -> Result<(), D::Error> {
        match kind {
            Kind::Component => Seq::<IgnoredAny>::deserialize(from).map(drop),
            Kind::Resource => IgnoredAny::deserialize(from).map(drop),
            Kind::Event => SavedLog::<Seq<IgnoredAny>>::deserialize(from).map(drop),
        }
    }
}

/// Says what is wrong with a log that starts at `first` and has `len` items, if anything.
pub(super) fn check_log(first: u64, len: usize) -> Result<(), String> {
    if first > MAX_COUNT {
        return Err(format!("its log starts at {first}, which is above {MAX_COUNT}"));
    }
    if len > MOST_ITEMS {
        return Err(format!("a log holds at most {MOST_ITEMS} items"));
    }
    Ok(())
}

/// Reads a log of events. An event may take no input at all, so only the limit ends the reading.
struct Events<'a, W> {
    first: u64,
    items: List<W>,
    reader: &'a mut Reader,
}

impl<W: Schema> Events<'_, W> {
    fn check<E: Error>(&mut self) -> Result<(), E> {
        let name = W::ENTRIES[self.items.entry()].name;
        check_log(self.first, self.items.len())
            .map_err(|why| self.reader.refuse(format!("event `{name}`: {why}")))
    }
}

impl<'de, W: Persistent> ReadStruct<'de> for Events<'_, W> {
    const STRUCT: Struct = LOG;

    fn field<D: Deserializer<'de>>(&mut self, name: &str, from: D) -> Result<(), D::Error> {
        if name == "items" {
            return Each(self).deserialize(from);
        }
        self.first = u64::deserialize(from)?;
        self.check()
    }
}

impl<'de, W: Persistent> Item<'de> for Events<'_, W> {
    fn read_item<D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
        ReadValue(&mut self.items).deserialize(from)?;
        self.check()
    }
}
