//! An id is a string such as `"12v1"` in text formats, and the pair `(12, 1)` in binary ones.

use super::Entity;
use core::fmt;
use core::num::NonZeroU32;
use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

impl Serialize for Entity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            (self.index(), self.generation()).serialize(serializer)
        }
    }
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return deserializer.deserialize_str(Text);
        }
        let (index, generation) = <(u32, NonZeroU32)>::deserialize(deserializer)?;
        Ok(Self::new(index, generation))
    }
}

struct Text;

impl Visitor<'_> for Text {
    type Value = Entity;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an entity id such as \"12v1\"")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Entity, E> {
        let parse = |(index, generation): (&str, &str)| {
            Some(Entity::new(index.parse().ok()?, generation.parse().ok()?))
        };
        let entity = text.split_once('v').and_then(parse);
        entity.ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self))
    }
}
