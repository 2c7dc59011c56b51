//! An id is a string such as `"12v1"` in text formats, and `(12, 1, mark)` in binary ones.
//!
//! For `tag`, `untagged` and `flatten`, serde reads a value into a buffer first, and that calls
//! itself a text format whatever the input was. So an id must be known there by its form alone.
//! The mark tells it from a pair of numbers, and takes no bytes in a format such as postcard.

use super::Entity;
use core::any::type_name;
use core::fmt;
use core::num::NonZeroU32;
use serde::de::{Error, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Whether `D` is one of serde's own deserialisers, as its buffers are. All of those can say what
/// they hold, which not every text format can.
pub fn is_buffer<D>() -> bool {
    let name = type_name::<D>();
    name.starts_with("serde::") || name.starts_with("serde_core::")
}

/// A sequence of one unit, which is `[null]` where it is written at all.
#[derive(Serialize, Deserialize)]
#[serde(rename = "ecs::IdMark")]
struct Mark(((),));

impl Serialize for Entity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            (self.index(), self.generation(), Mark(((),))).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            deserializer.deserialize_tuple(3, Binary)
        } else if is_buffer::<D>() {
            deserializer.deserialize_any(Text)
        } else {
            deserializer.deserialize_str(Text)
        }
    }
}

/// Reads the index and the generation.
fn numbers<'de, A: SeqAccess<'de>>(seq: &mut A) -> Result<Entity, A::Error> {
    let index: u32 = seq.next_element()?.ok_or_else(|| Error::invalid_length(0, &Binary))?;
    let generation: NonZeroU32 =
        seq.next_element()?.ok_or_else(|| Error::invalid_length(1, &Binary))?;
    Ok(Entity::new(index, generation))
}

/// Reads an id where the input must be one, so the mark may be absent, as it is in older saves.
struct Binary;

impl<'de> Visitor<'de> for Binary {
    type Value = Entity;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the index and the generation of an entity id")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Entity, A::Error> {
        let entity = numbers(&mut seq)?;
        seq.next_element::<Mark>()?;
        Ok(entity)
    }
}

/// Reads an id from a text format, or from a buffer.
struct Text;

impl<'de> Visitor<'de> for Text {
    type Value = Entity;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an entity id such as \"12v1\"")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Entity, E> {
        text.parse().map_err(|_| E::invalid_value(Unexpected::Str(text), &self))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Entity, A::Error> {
        let entity = numbers(&mut seq)?;
        // A buffer may hold a null as a unit or as none, and an option takes either.
        let mark = seq.next_element::<(Option<()>,)>()?;
        mark.map(|_| entity).ok_or_else(|| Error::invalid_type(Unexpected::Seq, &self))
    }
}
