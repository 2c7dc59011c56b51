//! Reading tags, and other values without data, from serde's buffers.
//!
//! A world under `tag`, `untagged` or `flatten` is read into a buffer first. That keeps CBOR's unit
//! as none and MessagePack's as an empty sequence, and then may refuse to give either as a unit.

use core::fmt;
use serde::Deserializer;
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor};

/// A buffer that gives a unit for each form of one.
pub struct Units<D>(pub D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Units<D> {
    type Error = D::Error;

    fn deserialize_unit<V: Visitor<'de>>(self, to: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(Nothing)?;
        to.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &str,
        to: V,
    ) -> Result<V::Value, D::Error> {
        self.deserialize_unit(to)
    }

    /// A newtype around a unit is written as that unit.
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        to: V,
    ) -> Result<V::Value, D::Error> {
        to.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        to: V,
    ) -> Result<V::Value, D::Error> {
        self.0.deserialize_enum(name, variants, to)
    }

    fn deserialize_option<V: Visitor<'de>>(self, to: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_option(to)
    }

    fn deserialize_any<V: Visitor<'de>>(self, to: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(to)
    }

    // A buffer knows what it holds, and needs no hint.
    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        seq tuple tuple_struct map struct identifier ignored_any
    }
}

struct Nothing;

impl<'de> Visitor<'de> for Nothing {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a unit")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        let item = seq.next_element::<IgnoredAny>()?;
        item.map_or(Ok(()), |_| Err(Error::invalid_type(Unexpected::Seq, &self)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let key = map.next_key::<IgnoredAny>()?;
        key.map_or(Ok(()), |_| Err(Error::invalid_type(Unexpected::Map, &self)))
    }
}
