use super::{CHANGES, DELTA, VERSION};
use crate::format::codec::{NamedMap, Persistent, Streamed, WriteValue, each_in, write_forms};
use crate::patch::Lists;
use crate::patch::delta::{ColumnChanges, Delta};
use crate::raw::Schema;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

impl<W: Persistent> Serialize for Delta<W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (summary, values) = (&self.summary, &self.values);
        let name = |entry: usize| W::ENTRIES[entry].name;
        let components = || {
            summary
                .columns
                .iter()
                .map(|changes| (name(changes.column), WriteColumn { values, changes }))
        };
        let resources = || self.resources().map(|entry| (name(entry), value(values, entry, 0)));
        let is_text = to.is_human_readable();
        let mut delta =
            to.serialize_struct(DELTA.name, DELTA.fields.len() - usize::from(is_text))?;
        delta.serialize_field("version", &VERSION)?;
        delta.serialize_field("spawned", &summary.spawned)?;
        delta.serialize_field("despawned", &summary.despawned)?;
        delta.serialize_field("disabled", &summary.disabled)?;
        delta.serialize_field("enabled", &summary.enabled)?;
        delta.serialize_field("components", &NamedMap(components))?;
        delta.serialize_field("resources", &NamedMap(resources))?;
        delta.serialize_field("left", &summary.left)?;
        // Not every format has a null, so the list is in a list.
        delta.serialize_field("spared", summary.spared.as_slice())?;
        write_forms(&mut delta, is_text, &|visit| {
            values.iter().for_each(|listed| each_in(&listed.values, visit))
        })?;
        delta.end()
    }
}

struct WriteColumn<'a, W: Schema> {
    values: &'a Lists<W>,
    changes: &'a ColumnChanges,
}

impl<W: Persistent> Serialize for WriteColumn<'_, W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut changes = to.serialize_struct(CHANGES.name, CHANGES.fields.len())?;
        if W::ENTRIES[self.changes.column].behaviour.is_link() {
            changes.serialize_field("changed", &self.changes.changed)?;
        } else {
            let ColumnChanges { column, changed, .. } = self.changes;
            let row = |(place, id)| (id, value(self.values, *column, place));
            changes.serialize_field(
                "changed",
                &Streamed(changed.len(), || changed.iter().enumerate().map(row)),
            )?;
        }
        changes.serialize_field("removed", &self.changes.removed)?;
        changes.serialize_field("links", &self.changes.edits)?;
        changes.end()
    }
}

fn value<W: Schema>(values: &Lists<W>, entry: usize, place: usize) -> WriteValue<'_, W> {
    WriteValue(values.get(entry).expect("it has changed").get(place))
}
