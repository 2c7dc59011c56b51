//! From a deserialiser to the entities of a prefab, whose ids have yet to be [checked](super::check).

use super::{ENTITY, PREFAB, VERSION, field_for, unnamed};
use crate::bits::BitSet;
use crate::entity::Entity;
use crate::format::Loader;
use crate::format::codec::{
    Each, Entries, Item, Kind, Label, Named, Persistent, ReadStrictly, ReadStruct, ReadValue,
    Reader, Seq, Struct,
};
use crate::patch::{Lists, Prefab};
use crate::raw::{Schema, rivals};
use crate::schema::LinkEdit;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use serde::de::{DeserializeSeed, Error, IgnoredAny};
use serde::{Deserialize, Deserializer};

impl<'de, W: Persistent> Deserialize<'de> for Prefab<W> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Loader::new().load_prefab(from).map_err(D::Error::custom)
    }
}

pub struct Reading<W> {
    pub(super) reader: Reader,
    version: u32,
    pub(super) copied: bool,
    /// The links that the entities do not list, by the names of their components.
    pub(super) edits: Named<Seq<LinkEdit>>,
    /// The field of the last entity that is being read.
    field: &'static str,
    /// By row.
    pub(super) ids: Vec<Option<Entity>>,
    pub(super) disabled: Vec<u32>,
    pub(super) values: Lists<W>,
    /// For each column of links, the rows that list it, each with the ids that it lists.
    pub(super) links: BTreeMap<usize, Vec<(u32, Vec<Entity>)>>,
}

impl<W: Schema> Reading<W> {
    pub fn new(is_text: bool) -> Self {
        // Neither JSON's reader nor RON's names a byte order mark as the cause of its error.
        let hint = if is_text {
            "; if the text starts with a byte order mark, strip that first"
        } else {
            ""
        };
        let mut reader = Reader::default();
        reader.place = format!("cannot read the start of the prefab{hint}");
        Self {
            reader,
            version: VERSION,
            copied: false,
            edits: Named::default(),
            field: "",
            ids: Vec::new(),
            disabled: Vec::new(),
            values: Lists::EMPTY,
            links: BTreeMap::new(),
        }
    }

    pub(super) fn label(&self, row: u32) -> Label {
        Label(row, self.ids[row as usize].filter(|&id| id != unnamed(row)))
    }

    fn last_row(&self) -> u32 {
        self.ids.len() as u32 - 1
    }
}

impl<'de, W: Persistent> ReadStruct<'de> for Reading<W> {
    const STRUCT: Struct = PREFAB;

    fn is_optional(&self, name: &str) -> bool {
        matches!(name, "copied" | "links" | "forms")
    }

    fn predates(&self, name: &str) -> bool {
        self.version == 1 && self.is_optional(name)
    }

    fn field<D: Deserializer<'de>>(&mut self, name: &str, from: D) -> Result<(), D::Error> {
        self.reader.place = format!("cannot read the `{name}` of the prefab");
        match name {
            "entities" => Each(self).deserialize(from)?,
            "copied" => self.copied = bool::deserialize(from)?,
            "links" => self.edits = Named::deserialize(from)?,
            "forms" => self.reader.read_forms(from)?,
            _ => self.version = self.reader.version("prefab", VERSION, from)?,
        }
        self.reader.place = "cannot read the prefab".into();
        Ok(())
    }
}

/// Reads one entity.
impl<'de, W: Persistent> Item<'de> for Reading<W> {
    fn read_item<D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
        self.ids.push(None);
        self.reader.entity = Some(self.label(self.last_row()));
        let outcome = OneEntity(self).read(from);
        if let (Some(label), Err(_)) = (self.reader.entity.take(), &outcome) {
            self.reader.failed_in(&label);
        }
        outcome
    }
}

struct OneEntity<'a, W>(&'a mut Reading<W>);

impl<'de, W: Persistent> ReadStruct<'de> for OneEntity<'_, W> {
    const STRUCT: Struct = ENTITY;

    fn is_optional(&self, _: &str) -> bool {
        true
    }

    fn field<D: Deserializer<'de>>(&mut self, name: &'static str, from: D) -> Result<(), D::Error> {
        let (row, prefab) = (self.0.last_row(), &mut *self.0);
        prefab.field = name;
        let outcome = match name {
            "id" => Entity::deserialize(from).map(|id| {
                prefab.ids[row as usize] = Some(id);
                prefab.reader.entity = Some(prefab.label(row));
            }),
            "disabled" => bool::deserialize(from)
                .map(|disabled| prefab.disabled.extend(disabled.then_some(row))),
            _ => prefab.entries(Kind::Component, from),
        };
        if outcome.is_err() && !prefab.reader.has_failed() {
            prefab.reader.failed_in(&format_args!("`{name}`"));
        }
        outcome
    }
}

/// Reads the components of the last entity, or its links of one kind.
impl<'de, W: Persistent> Entries<'de> for Reading<W> {
    type World = W;

    fn reader(&mut self) -> &mut Reader {
        &mut self.reader
    }

    fn check(&self, column: usize, listed: &BitSet) -> Result<(), String> {
        let (info, field) = (&W::ENTRIES[column], self.field);
        let (name, home) = (info.name, info.behaviour.links.map_or("components", field_for));
        if home != field {
            return Err(format!("`{name}` goes under `{home}`, not `{field}`"));
        }
        match rivals::<W>(column).find(|&rival| listed.contains(rival)) {
            Some(rival) => {
                Err(format!("`{}` and `{name}` exclude each other", W::ENTRIES[rival].name))
            }
            None => Ok(()),
        }
    }

    fn entry<D: Deserializer<'de>>(&mut self, column: usize, from: D) -> Result<(), D::Error> {
        let row = self.last_row();
        if W::ENTRIES[column].behaviour.is_link() {
            self.links.entry(column).or_default().push((row, Seq::deserialize(from)?.0));
            return Ok(());
        }
        let list = self.values.open(column);
        list.rows.push(row);
        if self.reader.skip_unknown {
            ReadValue(&mut list.values).deserialize(from)
        } else {
            ReadStrictly(&mut list.values).deserialize(from)
        }
    }

    /// Links are lists of ids, which any format can read past.
    fn skip<D: Deserializer<'de>>(&mut self, _: Kind, from: D) -> Result<(), D::Error> {
        match self.field {
            "components" => IgnoredAny::deserialize(from).map(drop),
            _ => Seq::<Entity>::deserialize(from).map(drop),
        }
    }
}
