//! From a deserialiser to a [`Draft`].

use super::containers::{Fill, List, Record};
use super::draft::Draft;
use super::format::{Kind, LOG, Outline, SavedLog, VERSIONS, WORLD};
use super::layout::Layout;
use super::persistent::{Persistent, Serde, Stored, StoredVisitor};
use super::rows::Rows;
use super::units::AnyValue;
use crate::change::Log;
use crate::raw::{HasComponent, HasEvent, HasResource, Schema};
use crate::schema::Component;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// A load in progress.
pub struct Reading<W: Schema> {
    pub draft: Draft<W>,
    pub skipped: Vec<String>,
    pub notes: Notes,
}

/// What an error should say. It is kept on the side, since some formats drop an error's text.
#[derive(Default)]
pub struct Notes {
    /// What is being read.
    pub place: Option<String>,
    /// Why this crate has refused the input.
    refusal: Option<String>,
}

impl Notes {
    pub fn refuse<E: Error>(&mut self, reason: String) -> E {
        E::custom(self.refusal.insert(reason))
    }

    /// The fullest account of the error that ended the reading.
    pub fn explain(self, error: impl fmt::Display) -> String {
        let error = error.to_string();
        match (self.refusal, self.place) {
            // A format that keeps the text adds a line and a column to it.
            (Some(refusal), _) if !error.contains(&refusal) => refusal,
            (None, Some(place)) => format!("{place}: {error}"),
            _ => error,
        }
    }
}

impl<W: Schema> Reading<W> {
    pub fn new(skip_unknown: bool) -> Self {
        Self { draft: Draft::new(skip_unknown), skipped: Vec::new(), notes: Notes::default() }
    }

    /// Which fields a save has depends on its version, so an error names that if it is known.
    fn of_version(&self) -> String {
        self.draft.version.map_or(String::new(), |version| format!(" (format version {version})"))
    }
}

impl<'de, W: Persistent> Record<'de> for Reading<W> {
    const OUTLINE: Outline = WORLD;

    fn field<D: Deserializer<'de>>(&mut self, name: &str, value: D) -> Result<(), D::Error> {
        self.notes.place = Some(format!("cannot read `{name}`{}", self.of_version()));
        match name {
            "version" => {
                let version = u32::deserialize(value)?;
                if !VERSIONS.contains(&version) {
                    return Err(self.notes.refuse(format!(
                        "the save has format version {version}, and only 1 to {} can be read",
                        VERSIONS.end()
                    )));
                }
                self.draft.version = Some(version);
            }
            "entities" => self.draft.layout = Layout::read(self.draft.version, value)?,
            "components" => value.deserialize_map(Section(self, Kind::Component))?,
            "resources" => value.deserialize_map(Section(self, Kind::Resource))?,
            "events" => value.deserialize_map(Section(self, Kind::Event))?,
            _ => self.draft.changes = Deserialize::deserialize(value)?,
        }
        self.notes.place = Some(format!("cannot read the save{}", self.of_version()));
        Ok(())
    }
}

/// Reads the entries of one kind.
struct Section<'a, W: Schema>(&'a mut Reading<W>, Kind);

impl<'de, W: Persistent> Visitor<'de> for Section<'_, W> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a map from the names of {}s", self.1)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self(reading, kind) = self;
        let (mut names, mut entries) = (BTreeSet::new(), BTreeSet::new());
        while let Some(name) = map.next_key::<String>()? {
            let found = reading.draft.find(kind, &name).map_err(|why| reading.notes.refuse(why))?;
            // An entry may also come once under its name and once under an alias.
            if !names.insert(name.clone()) || found.is_some_and(|entry| !entries.insert(entry)) {
                return Err(reading.notes.refuse(format!("the {kind} `{name}` is listed twice")));
            }
            let action = if found.is_some() { "read" } else { "skip" };
            let outer = reading.notes.place.replace(format!("cannot {action} the {kind} `{name}`"));
            if let Some(entry) = found {
                W::EntryList::visit(entry, Value { reading, map: &mut map, input: PhantomData })?;
            } else {
                skip(kind, &mut map, &mut reading.notes)?;
                reading.skipped.push(name);
            }
            reading.notes.place = outer;
        }
        Ok(())
    }
}

/// Reads past an entry. A format that does not describe itself can do so only if it has no values.
fn skip<'de, A: MapAccess<'de>>(
    kind: Kind,
    map: &mut A,
    notes: &mut Notes,
) -> Result<(), A::Error> {
    match kind {
        Kind::Component => map.next_value::<List<IgnoredAny>>().map(drop),
        Kind::Resource => map.next_value::<IgnoredAny>().map(drop),
        Kind::Event => map.next_value_seed(Events::<IgnoredAny>::new(notes)).map(drop),
    }
}

/// Reads a map's next value as an entry.
struct Value<'a, 'de, W: Schema, A> {
    reading: &'a mut Reading<W>,
    map: &'a mut A,
    input: PhantomData<&'de ()>,
}

impl<'de, W: Persistent, A: MapAccess<'de>> Value<'_, 'de, W, A> {
    fn rows(self, column: usize) -> Result<(), A::Error> {
        let draft = &mut self.reading.draft;
        let rows = self.map.next_value_seed(Rows { store: &mut draft.state.store, column })?;
        draft.columns[column] = Some(rows);
        Ok(())
    }
}

impl<'de, W: Persistent, A: MapAccess<'de>> StoredVisitor<W> for Value<'_, 'de, W, A> {
    type Output = Result<(), A::Error>;

    fn component<T: Component + Serde>(self) -> Self::Output
    where
        W: HasComponent<T>,
    {
        self.rows(<W as HasComponent<T>>::INDEX)
    }

    fn resource<T: Serde>(self) -> Self::Output
    where
        W: HasResource<T>,
    {
        let value = self.map.next_value_seed(AnyValue::SEED)?;
        self.reading.draft.state.store.resource_mut::<T>().0 = Some(value);
        Ok(())
    }

    fn event<T: Serde>(self) -> Self::Output
    where
        W: HasEvent<T>,
    {
        let Reading { draft, notes, .. } = self.reading;
        let log = self.map.next_value_seed(Events::new(notes))?;
        draft.set_events::<T>(log).map_err(|why| notes.refuse(why))
    }
}

/// Reads a log of events. An event may take no input at all, so only the limit ends the reading.
struct Events<'a, T> {
    first: u64,
    items: Vec<T>,
    notes: &'a mut Notes,
}

impl<'a, T> Events<'a, T> {
    fn new(notes: &'a mut Notes) -> Self {
        Self { first: 0, items: Vec::new(), notes }
    }
}

impl<'de, T: Deserialize<'de>> Record<'de> for Events<'_, T> {
    const OUTLINE: Outline = LOG;

    fn field<D: Deserializer<'de>>(&mut self, name: &str, value: D) -> Result<(), D::Error> {
        if name == "first" {
            return u64::deserialize(value).map(|first| self.first = first);
        }
        let limit = Log::<T>::MAX_LEN;
        let result = value.deserialize_seq(Fill { items: &mut self.items, limit });
        if self.items.len() > limit {
            let place = self.notes.place.take().unwrap_or_default();
            return Err(self.notes.refuse(format!("{place}: a log holds at most {limit} items")));
        }
        result
    }
}

impl<'de, T: Deserialize<'de>> DeserializeSeed<'de> for Events<'_, T> {
    type Value = SavedLog<List<T>>;

    fn deserialize<D: Deserializer<'de>>(mut self, from: D) -> Result<Self::Value, D::Error> {
        self.read(from)?;
        Ok(SavedLog { first: self.first, items: List(self.items) })
    }
}
