//! The section `entities` of a save: the ids, and all that decides which come next.
//!
//! This is the only section in which the format's versions differ. A world that has never been
//! compacted, and has no disabled entity, is saved in version 1, and any other in version 2.

mod blocks;
mod compaction;
mod version1;
mod version2;

use super::containers::List;
use super::write::Save;
use crate::entity::{Allocator, Entity, EntityTable};
use crate::raw::{Schema, WorldState};
use alloc::format;
use alloc::string::String;
use compaction::SavedCompaction;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use version1::Version1;
use version2::{Run, Version2};

/// The version in which a world is saved.
pub fn version_of<W: Schema>(state: &WorldState<W>) -> u32 {
    if state.allocator.sweep.is_some() || !state.entities.disabled().is_empty() { 2 } else { 1 }
}

/// Writes the section.
pub struct Entities<'a, W: Schema>(pub Save<'a, W>);

impl<W: Schema> Serialize for Entities<'_, W> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let state = self.0.structure;
        let (mut entities, mut allocator) = (&state.entities, &state.allocator);
        let mut copies = (EntityTable::new(W::COMPONENTS), Allocator::EMPTY);
        if state.queue.reserved().next().is_some() {
            state.copy_entities(&mut copies.0, &mut copies.1);
            (entities, allocator) = (&copies.0, &copies.1);
        }
        if version_of(state) == 1 {
            return version1::write(entities, allocator, to);
        }
        version2::write(
            entities,
            allocator,
            SavedCompaction::of(allocator, &self.0.state.store),
            to,
        )
    }
}

/// The section as it has been read, with the fields of either version. In a text it may come before
/// the number of the version does.
#[derive(Deserialize, Default)]
#[serde(rename = "Entities", default, deny_unknown_fields)]
pub struct Layout {
    alive: Field<List<Entity>>,
    free: Field<List<Entity>>,
    retired: Field<List<u32>>,
    shapes: Field<List<u32>>,
    open: Field<List<u32>>,
    slots: Field<List<Run>>,
    compaction: Field<Option<SavedCompaction>>,
}

impl Layout {
    /// Reads the section in the given version, or in either if that is not known yet.
    pub fn read<'de, D: Deserializer<'de>>(
        version: Option<u32>,
        from: D,
    ) -> Result<Self, D::Error> {
        Ok(match version {
            None => Self::deserialize(from)?,
            Some(1) => {
                let Version1 { alive, free, retired, shapes, open } = Version1::deserialize(from)?;
                Self { alive, free, retired, shapes, open, ..Self::default() }
            }
            Some(_) => {
                let Version2 { slots, shapes, open, compaction } = Version2::deserialize(from)?;
                Self { slots, shapes, open, compaction, ..Self::default() }
            }
        })
    }

    /// Fills the tables of a new world. What is returned is to be restored after its columns.
    pub fn restore<W: Schema>(
        self,
        version: u32,
        state: &mut WorldState<W>,
    ) -> Result<Option<SavedCompaction>, String> {
        let Self { alive, free, retired, shapes, open, slots, compaction } = self;
        let fields = [
            ("alive", alive.0.is_some(), version == 1),
            ("free", free.0.is_some(), version == 1),
            ("retired", retired.0.is_some(), version == 1),
            ("slots", slots.0.is_some(), version == 2),
            ("shapes", shapes.0.is_some(), true),
            ("open", open.0.is_some(), true),
            ("compaction", compaction.0.is_some(), version == 2),
        ];
        if let Some((name, given, _)) = fields.into_iter().find(|(_, given, due)| given != due) {
            let fault = if given { "unknown" } else { "missing" };
            return Err(format!(
                "{fault} field `{name}` in the `entities` of format version {version}"
            ));
        }
        let mut blocks = blocks::Blocks::new(shapes.items(), &mut state.entities)?;
        if version == 1 {
            version1::restore(&alive.items(), &free.items(), &retired.items(), &mut blocks)?;
        } else {
            version2::restore(&slots.items(), &mut blocks)?;
        }
        blocks.finish(&open.items(), &mut state.allocator)?;
        Ok(compaction.0.flatten())
    }
}

/// A field that may be absent. Unlike an `Option`, it is written as its value alone in any format.
struct Field<T>(Option<T>);

impl<T> Field<List<T>> {
    fn items(self) -> alloc::vec::Vec<T> {
        self.0.unwrap_or_default().0
    }
}

impl<T> Default for Field<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Field<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        T::deserialize(from).map(|value| Self(Some(value)))
    }
}

/// A sequence that is written as it is made, with no list in memory. The function gives its items,
/// once to count them, as binary formats need the length first, and once more to write them.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        let mut sequence = to.serialize_seq(Some(self.0().count()))?;
        self.0().try_for_each(|item| sequence.serialize_element(&item))?;
        sequence.end()
    }
}
