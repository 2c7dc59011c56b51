//! From a deserialiser to a [`Draft`], in which ids have yet to be matched with entities.

use super::check::{Draft, Label};
use super::{ENTITY, PREFAB, ReadValue, VERSION, field_for};
use crate::bits::BitSet;
use crate::entity::Entity;
use crate::format::{Kind, List, Named, Notes, Outline, Record, find_entry, unknown_name};
use crate::format::{LoadError, Loader, Persistent};
use crate::patch::prefab::Prefab;
use crate::raw::{Schema, set_of};
use crate::world::link_table;
use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use core::fmt;
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

impl<'de, W: Persistent> Deserialize<'de> for Prefab<W> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Loader::new().load_prefab(from).map_err(D::Error::custom)
    }
}

impl Loader {
    /// Reads a [`Prefab`], as its `Deserialize` does. With [`skip_unknown`](Self::skip_unknown) it
    /// passes over the components that the world lacks or has as transient.
    ///
    /// # Errors
    /// If the input is malformed or inconsistent, is of another format version, or has a component
    /// that is neither declared nor skipped. The error names the entity and the component.
    pub fn load_prefab<'de, W: Persistent>(
        &mut self,
        deserializer: impl Deserializer<'de>,
    ) -> Result<Prefab<W>, LoadError> {
        self.skipped.clear();
        let mut reading = Reading {
            draft: Draft::new(),
            skipped: self.skip_unknown.then(BTreeSet::new),
            notes: Notes::default(),
        };
        // Neither JSON's reader nor RON's says so, if that is why it stops at once.
        let hint = "; if the text starts with a byte order mark, strip that first";
        let hint = if deserializer.is_human_readable() { hint } else { "" };
        reading.notes.place = Some(format!("cannot read the start of the prefab{hint}"));
        if let Err(error) = reading.read(deserializer) {
            return Err(LoadError(reading.notes.explain(error)));
        }
        let prefab = reading.draft.finish().map_err(LoadError)?;
        self.skipped.extend(reading.skipped.into_iter().flatten());
        Ok(prefab)
    }
}

struct Reading<W: Schema> {
    draft: Draft<W>,
    /// `None` if nothing may be skipped.
    skipped: Option<BTreeSet<String>>,
    notes: Notes,
}

impl<W: Persistent> Reading<W> {
    /// The entity that is being read.
    fn label(&self) -> Label {
        self.draft.label(self.draft.last_row())
    }

    fn refuse<E: Error>(&mut self, why: fmt::Arguments<'_>) -> E {
        let label = self.label();
        self.notes.refuse(format!("{label}: {why}"))
    }

    /// The number of a component that the entity lists under `field`, or `None` if it is to be
    /// skipped. `listed` are those that it has listed so far.
    fn column<E: Error>(
        &mut self,
        field: &str,
        name: &str,
        listed: &mut BitSet,
    ) -> Result<Option<usize>, E> {
        let found = find_entry::<W>(Kind::Component, name);
        let Some(column) = found.filter(|&column| !W::ENTRIES[column].transient) else {
            if let Some(skipped) = &mut self.skipped {
                skipped.insert(name.into());
                return Ok(None);
            }
            return Err(self.refuse(format_args!("{}", unknown_name::<W>(Kind::Component, name))));
        };
        let home = link_table::<W>(column).map_or("components", |table| field_for(table.kind));
        if home != field {
            return Err(self.refuse(format_args!("`{name}` goes under `{home}`, not `{field}`")));
        } else if !listed.insert(column) {
            return Err(self.refuse(format_args!("the component `{name}` is listed twice")));
        } else if let Some(&rival) =
            set_of::<W>(column).iter().find(|&&c| c != column && listed.contains(c))
        {
            let rival = W::ENTRIES[rival].name;
            return Err(self.refuse(format_args!("`{rival}` and `{name}` exclude each other")));
        }
        Ok(Some(column))
    }
}

impl<'de, W: Persistent> Record<'de> for Reading<W> {
    const OUTLINE: Outline = PREFAB;

    fn field<D: Deserializer<'de>>(&mut self, name: &str, value: D) -> Result<(), D::Error> {
        self.notes.place = Some(format!("cannot read the `{name}` of the prefab"));
        if name == "entities" {
            value.deserialize_seq(Entities(self))?;
        } else {
            let version = u32::deserialize(value)?;
            if version != VERSION {
                return Err(self.notes.refuse(format!(
                    "the prefab has format version {version}, and only {VERSION} can be read"
                )));
            }
        }
        self.notes.place = Some("cannot read the prefab".into());
        Ok(())
    }
}

struct Entities<'a, W: Schema>(&'a mut Reading<W>);

impl<'de, W: Persistent> Visitor<'de> for Entities<'_, W> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of entities")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        while seq.next_element_seed(One { reading: self.0, at: None })?.is_some() {}
        Ok(())
    }
}

/// Reads one entity.
struct One<'a, W: Schema> {
    reading: &'a mut Reading<W>,
    /// The part of it that is being read, for an error to name.
    at: Option<&'static str>,
}

impl<'de, W: Persistent> DeserializeSeed<'de> for One<'_, W> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(mut self, from: D) -> Result<(), D::Error> {
        self.reading.draft.ids.push(None);
        self.read(from).inspect_err(|_| {
            let part = self.at.map_or(String::new(), |part| format!("`{part}` of "));
            self.reading.notes.place = Some(format!("cannot read {part}{}", self.reading.label()));
        })
    }
}

impl<'de, W: Persistent> Record<'de> for One<'_, W> {
    const OUTLINE: Outline = ENTITY;
    const OPTIONAL: bool = true;

    fn field<D: Deserializer<'de>>(&mut self, name: &'static str, from: D) -> Result<(), D::Error> {
        self.at = Some(name);
        let row = self.reading.draft.last_row();
        match name {
            "id" => self.reading.draft.ids[row as usize] = Some(Entity::deserialize(from)?),
            "components" => from.deserialize_map(&mut *self)?,
            "disabled" => {
                self.reading.draft.disabled.extend(bool::deserialize(from)?.then_some(row))
            }
            _ => {
                let mut listed = BitSet::EMPTY;
                for (entry, List(targets)) in Named::deserialize(from)?.0 {
                    if let Some(column) = self.reading.column(name, &entry, &mut listed)? {
                        self.reading.draft.links.entry(column).or_default().push((row, targets));
                    }
                }
            }
        }
        self.at = None;
        Ok(())
    }
}

impl<'de, W: Persistent> Visitor<'de> for &mut One<'_, W> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from the names of components to their values")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (row, mut listed) = (self.reading.draft.last_row(), BitSet::EMPTY);
        while let Some(name) = map.next_key::<String>()? {
            let Some(column) = self.reading.column("components", &name, &mut listed)? else {
                if let Err(error) = map.next_value::<IgnoredAny>() {
                    return Err(self.reading.refuse(format_args!("cannot skip `{name}`: {error}")));
                }
                continue;
            };
            self.at = Some(W::ENTRIES[column].name);
            map.next_value_seed(ReadValue {
                values: &mut self.reading.draft.values,
                entry: column,
                row,
            })?;
            self.at = Some("components");
        }
        Ok(())
    }
}
