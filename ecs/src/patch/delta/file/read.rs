//! From a deserialiser to a delta that has yet to be [checked](super::check).

use super::{CHANGES, DELTA, VERSION};
use crate::bits::BitSet;
use crate::entity::Entity;
use crate::format::{Kind, List, Notes, Outline, Record, find_entry, unknown_name};
use crate::format::{LoadError, Loader, Persistent};
use crate::patch::delta::{Changes, Delta};
use crate::patch::prefab::ReadValue;
use crate::raw::{Lists, Schema};
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use core::fmt;
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

impl<'de, W: Persistent> Deserialize<'de> for Delta<W> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Loader::new().load_delta(from).map_err(D::Error::custom)
    }
}

impl Loader {
    /// Reads a [`Delta`], as its `Deserialize` does. With [`skip_unknown`](Self::skip_unknown) it passes
    /// over the entries that the world lacks or has as transient, in a format that describes itself.
    ///
    /// # Errors
    /// If the input is malformed or inconsistent, is of another format version, or has an entry that
    /// is neither declared nor skipped.
    pub fn load_delta<'de, W: Persistent>(
        &mut self,
        deserializer: impl Deserializer<'de>,
    ) -> Result<Delta<W>, LoadError> {
        self.skipped.clear();
        let mut reading = Reading {
            delta: Delta { outline: Default::default(), values: Lists::EMPTY },
            skipped: self.skip_unknown.then(BTreeSet::new),
            notes: Notes::default(),
        };
        if let Err(error) = reading.read(deserializer) {
            return Err(LoadError(reading.notes.explain(error)));
        }
        reading.delta.outline.sort_and_check::<W>().map_err(LoadError)?;
        self.skipped.extend(reading.skipped.into_iter().flatten());
        Ok(reading.delta)
    }
}

struct Reading<W: Schema> {
    delta: Delta<W>,
    /// `None` if nothing may be skipped.
    skipped: Option<BTreeSet<String>>,
    notes: Notes,
}

impl<'de, W: Persistent> Record<'de> for Reading<W> {
    const OUTLINE: Outline = DELTA;

    fn field<D: Deserializer<'de>>(&mut self, name: &'static str, from: D) -> Result<(), D::Error> {
        self.notes.place = Some(format!("cannot read the `{name}` of the delta"));
        let outline = &mut self.delta.outline;
        match name {
            "version" => {
                let version = u32::deserialize(from)?;
                if version != VERSION {
                    return Err(self.notes.refuse(format!(
                        "the delta has format version {version}, and only {VERSION} can be read"
                    )));
                }
            }
            "spawned" => outline.spawned = List::deserialize(from)?.0,
            "despawned" => outline.despawned = List::deserialize(from)?.0,
            "disabled" => outline.disabled = List::deserialize(from)?.0,
            "enabled" => outline.enabled = List::deserialize(from)?.0,
            "components" => from.deserialize_map(Section(self, Kind::Component))?,
            _ => from.deserialize_map(Section(self, Kind::Resource))?,
        }
        self.notes.place = Some("cannot read the delta".into());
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
        let Self(Reading { delta, skipped, notes }, kind) = self;
        let mut listed = BitSet::EMPTY;
        while let Some(name) = map.next_key::<String>()? {
            let found = find_entry::<W>(kind, &name).filter(|&entry| !W::ENTRIES[entry].transient);
            let action = if found.is_some() { "read" } else { "skip" };
            notes.place = Some(format!("cannot {action} the {kind} `{name}` of the delta"));
            let values = &mut delta.values;
            match (found, &mut *skipped) {
                (None, None) => return Err(notes.refuse(unknown_name::<W>(kind, &name))),
                (None, Some(skipped)) => {
                    map.next_value::<IgnoredAny>()?;
                    skipped.insert(name);
                }
                (Some(entry), _) if !listed.insert(entry) => {
                    return Err(notes.refuse(format!("the {kind} `{name}` is listed twice")));
                }
                (Some(entry), _) if kind == Kind::Resource => {
                    map.next_value_seed(ReadValue { values, entry, row: 0 })?;
                }
                (Some(column), _) => {
                    let mut changes = Changes { column, ..Changes::default() };
                    map.next_value_seed(Column { values, changes: &mut changes })?;
                    delta.outline.columns.push(changes);
                }
            }
        }
        Ok(())
    }
}

/// Reads what has happened to one component.
struct Column<'a, W: Schema> {
    values: &'a mut Lists<W>,
    changes: &'a mut Changes,
}

impl<'de, W: Persistent> DeserializeSeed<'de> for Column<'_, W> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(mut self, from: D) -> Result<(), D::Error> {
        self.read(from)
    }
}

impl<'de, W: Persistent> Record<'de> for Column<'_, W> {
    const OUTLINE: Outline = CHANGES;

    fn field<D: Deserializer<'de>>(&mut self, name: &'static str, from: D) -> Result<(), D::Error> {
        match name {
            "changed" if W::ENTRIES[self.changes.column].behaviour.is_link() => {
                self.changes.changed = List::deserialize(from)?.0;
            }
            "changed" => from.deserialize_seq(Rows(self))?,
            "removed" => self.changes.removed = List::deserialize(from)?.0,
            _ => self.changes.relinks = List::deserialize(from)?.0,
        }
        Ok(())
    }
}

struct Rows<'a, 'b, W: Schema>(&'a mut Column<'b, W>);

impl<'de, W: Persistent> Visitor<'de> for Rows<'_, '_, W> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        while seq.next_element_seed(Row(self.0))?.is_some() {}
        Ok(())
    }
}

/// Reads one pair of an id and a value.
struct Row<'a, 'b, W: Schema>(&'a mut Column<'b, W>);

const ROW: &str = "a pair of an id and a value";

impl<'de, W: Persistent> DeserializeSeed<'de> for Row<'_, '_, W> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_tuple(2, self)
    }
}

impl<'de, W: Persistent> Visitor<'de> for Row<'_, '_, W> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(ROW)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        let Column { values, changes } = self.0;
        let id: Entity = seq.next_element()?.ok_or_else(|| Error::invalid_length(0, &ROW))?;
        let value = ReadValue { values, entry: changes.column, row: changes.changed.len() as u32 };
        changes.changed.push(id);
        seq.next_element_seed(value)?.ok_or_else(|| Error::invalid_length(1, &ROW))
    }
}
