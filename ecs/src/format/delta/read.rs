//! From a deserialiser to a delta that has yet to be [checked](super::check).

use super::{CHANGES, DELTA, VERSION};

use crate::format::Loader;
use crate::format::codec::{
    Each, Entries, Kind, Persistent, ReadRows, ReadStruct, ReadValue, Reader, Seq, Struct, each_in,
};
use crate::patch::Lists;
use crate::patch::delta::{ColumnChanges, Delta};
use crate::raw::Schema;
use alloc::format;
use alloc::string::String;
use serde::de::{DeserializeSeed, Error};
use serde::{Deserialize, Deserializer};

impl<'de, W: Persistent> Deserialize<'de> for Delta<W> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Loader::new().load_delta(from).map_err(D::Error::custom)
    }
}

pub struct Reading<W: Schema> {
    reader: Reader,
    delta: Delta<W>,
    version: u32,
}

impl<W: Persistent> Reading<W> {
    pub fn new() -> Self {
        let mut reader = Reader::default();
        reader.place = "cannot read the delta".into();
        Self {
            reader,
            delta: Delta { summary: Default::default(), values: Lists::EMPTY },
            version: VERSION,
        }
    }

    pub fn finish(mut self) -> Result<Delta<W>, String> {
        let values = &self.delta.values;
        self.reader.check_forms(&|visit| {
            values.iter().for_each(|listed| each_in(&listed.values, visit))
        })?;
        self.delta.summary.sort_and_check::<W>()?;
        Ok(self.delta)
    }
}

impl<'de, W: Persistent> ReadStruct<'de> for Reading<W> {
    const STRUCT: Struct = DELTA;

    fn is_optional(&self, name: &str) -> bool {
        name == "forms"
    }

    fn predates(&self, name: &str) -> bool {
        self.version == 1 && matches!(name, "left" | "spared" | "forms")
    }

    fn field<D: Deserializer<'de>>(&mut self, name: &'static str, from: D) -> Result<(), D::Error> {
        let summary = &mut self.delta.summary;
        let outcome = match name {
            "version" => {
                self.reader.version("delta", VERSION, from).map(|version| self.version = version)
            }
            "spawned" => Each(&mut summary.spawned).deserialize(from),
            "despawned" => Each(&mut summary.despawned).deserialize(from),
            "disabled" => Each(&mut summary.disabled).deserialize(from),
            "enabled" => Each(&mut summary.enabled).deserialize(from),
            "left" => Each(&mut summary.left).deserialize(from),
            "spared" => Seq::deserialize(from)
                .map(|Seq(mut lists)| summary.spared = lists.pop().map(|Seq(ids)| ids)),
            "forms" => self.reader.read_forms(from),
            "components" => self.entries(Kind::Component, from),
            _ => self.entries(Kind::Resource, from),
        };
        outcome.inspect_err(|_| {
            if !self.reader.has_failed() {
                self.reader.failed_in(&format!("the `{name}`"));
            }
            self.reader.failed_in(&"the delta");
        })
    }
}

impl<'de, W: Persistent> Entries<'de> for Reading<W> {
    type World = W;

    fn reader(&mut self) -> &mut Reader {
        &mut self.reader
    }

    fn entry<D: Deserializer<'de>>(&mut self, entry: usize, from: D) -> Result<(), D::Error> {
        let Delta { summary, values } = &mut self.delta;
        if entry >= W::COMPONENTS {
            return ReadValue(&mut values.open(entry).values).deserialize(from);
        }
        let mut column = ReadColumn {
            values,
            changes: ColumnChanges { column: entry, ..ColumnChanges::default() },
        };
        column.read(from)?;
        summary.columns.push(column.changes);
        Ok(())
    }
}

/// Reads what has happened to one component.
struct ReadColumn<'a, W> {
    values: &'a mut Lists<W>,
    changes: ColumnChanges,
}

impl<'de, W: Persistent> ReadStruct<'de> for ReadColumn<'_, W> {
    const STRUCT: Struct = CHANGES;

    fn field<D: Deserializer<'de>>(&mut self, name: &'static str, from: D) -> Result<(), D::Error> {
        let ColumnChanges { column, changed, removed, edits, .. } = &mut self.changes;
        match name {
            "changed" if W::ENTRIES[*column].behaviour.is_link() => Each(changed).deserialize(from),
            "changed" => {
                Each(&mut ReadRows { ids: changed, values: &mut self.values.open(*column).values })
                    .deserialize(from)
            }
            "removed" => Each(removed).deserialize(from),
            _ => Each(edits).deserialize(from),
        }
    }
}
