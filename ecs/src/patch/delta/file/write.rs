use super::{CHANGES, DELTA, VERSION};
use crate::format::Persistent;
use crate::format::{Serde, Stored, StoredVisitor};
use crate::patch::delta::{Changes, Delta};
use crate::raw::{HasComponent, HasResource, Lists, Schema};
use crate::schema::Component;
use alloc::vec::Vec;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

impl<W: Persistent> Serialize for Delta<W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (outline, values) = (&self.outline, &self.values);
        let components =
            outline.columns.iter().map(|changes| (changes.column, Column { values, changes }));
        let resources = self.resources().map(|entry| (entry, Value { values, entry, place: 0 }));
        let mut delta = to.serialize_struct(DELTA.name, DELTA.fields.len())?;
        delta.serialize_field("version", &VERSION)?;
        delta.serialize_field("spawned", &outline.spawned)?;
        delta.serialize_field("despawned", &outline.despawned)?;
        delta.serialize_field("disabled", &outline.disabled)?;
        delta.serialize_field("enabled", &outline.enabled)?;
        delta.serialize_field("components", &ByName::of::<W>(components))?;
        delta.serialize_field("resources", &ByName::of::<W>(resources))?;
        delta.end()
    }
}

/// A map from the names of entries.
struct ByName<T>(Vec<(&'static str, T)>);

impl<T> ByName<T> {
    fn of<W: Schema>(entries: impl Iterator<Item = (usize, T)>) -> Self {
        Self(entries.map(|(entry, value)| (W::ENTRIES[entry].name, value)).collect())
    }
}

impl<T: Serialize> Serialize for ByName<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

struct Column<'a, W: Schema> {
    values: &'a Lists<W>,
    changes: &'a Changes,
}

impl<W: Persistent> Serialize for Column<'_, W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut changes = to.serialize_struct(CHANGES.name, CHANGES.fields.len())?;
        if W::ENTRIES[self.changes.column].behaviour.is_link() {
            changes.serialize_field("changed", &self.changes.changed)?;
        } else {
            changes.serialize_field("changed", &Rows(self))?;
        }
        changes.serialize_field("removed", &self.changes.removed)?;
        changes.serialize_field("links", &self.changes.relinks)?;
        changes.end()
    }
}

/// Each id with its value.
struct Rows<'a, W: Schema>(&'a Column<'a, W>);

impl<W: Persistent> Serialize for Rows<'_, W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Column { values, changes } = *self.0;
        let row = |(place, id)| (id, Value { values, entry: changes.column, place });
        to.collect_seq(changes.changed.iter().enumerate().map(row))
    }
}

/// One component or resource.
struct Value<'a, W: Schema> {
    values: &'a Lists<W>,
    entry: usize,
    place: usize,
}

impl<W: Persistent> Serialize for Value<'_, W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        W::EntryList::visit(self.entry, Typed(self, to))
    }
}

struct Typed<'a, W: Schema, S>(&'a Value<'a, W>, S);

impl<W: Schema, S: Serializer> StoredVisitor<W> for Typed<'_, W, S> {
    type Output = Result<S::Ok, S::Error>;

    fn component<T: Component + Serde>(self) -> Self::Output
    where
        W: HasComponent<T>,
    {
        self.0.values.get::<T>().1[self.0.place].serialize(self.1)
    }

    fn resource<T: Serde>(self) -> Self::Output
    where
        W: HasResource<T>,
    {
        self.0.values.resource::<T>().expect("it has changed").serialize(self.1)
    }
}
