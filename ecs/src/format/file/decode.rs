//! From CBOR to serde's data model: the reverse of [`encode`](super::encode).

use super::{DEEPEST, Error, NEGATIVE, POSITIVE, SOME};
use minicbor::Decoder;
use minicbor::data::Type;
use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};

pub(in crate::format) struct Input<'de> {
    decoder: Decoder<'de>,
    depth: usize,
}

impl<'de> Input<'de> {
    pub fn new(bytes: &'de [u8]) -> Self {
        Self { decoder: Decoder::new(bytes), depth: 0 }
    }

    pub fn is_at_end(&self) -> bool {
        self.decoder.position() == self.decoder.input().len()
    }

    /// Reads a value that is inside another.
    #[inline]
    fn part<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        if self.depth == DEEPEST {
            return Err(Error::too_deep());
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    /// Has `read` go through an array or a map, whose length has been read.
    #[inline]
    fn items<T>(
        &mut self,
        left: Option<u64>,
        read: impl FnOnce(&mut Items<'_, 'de>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut items = Items { input: self, left, key: 0 };
        let value = read(&mut items)?;
        if items.has_next()? {
            Err(Error::new("there are more items than the type takes"))
        } else {
            Ok(value)
        }
    }

    /// Reads a null, if that is next.
    #[inline]
    fn null(&mut self) -> Result<bool, Error> {
        Ok(self.decoder.datatype()? == Type::Null && self.decoder.null().is_ok())
    }

    fn big_number(&mut self) -> Result<u128, Error> {
        self.decoder.bytes()?.try_into().map(u128::from_be_bytes).map_err(Error::new)
    }
}

impl<'de> Deserializer<'de> for &mut Input<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, to: V) -> Result<V::Value, Error> {
        let from = &mut self.decoder;
        match from.datatype()? {
            Type::Bool => to.visit_bool(from.bool()?),
            Type::U8 | Type::U16 | Type::U32 | Type::U64 => to.visit_u64(from.u64()?),
            Type::I8 | Type::I16 | Type::I32 | Type::I64 => to.visit_i64(from.i64()?),
            Type::F32 => to.visit_f32(from.f32()?),
            Type::F64 => to.visit_f64(from.f64()?),
            Type::String => to.visit_borrowed_str(from.str()?),
            Type::Bytes => to.visit_borrowed_bytes(from.bytes()?),
            Type::Null => from.null().map_err(Error::from).and_then(|()| to.visit_unit()),
            Type::Array | Type::ArrayIndef => {
                let len = from.array()?;
                self.items(len, |items| to.visit_seq(items))
            }
            Type::Map | Type::MapIndef => {
                let len = from.map()?;
                self.items(len, |items| to.visit_map(items))
            }
            Type::Tag => match from.tag()? {
                SOME => self.part(|input| to.visit_some(input)),
                POSITIVE => to.visit_u128(self.big_number()?),
                NEGATIVE => to.visit_i128(!i128::try_from(self.big_number()?).map_err(Error::new)?),
                other => Err(Error::new(format_args!("unexpected tag {other}"))),
            },
            other => Err(Error::new(format_args!("unexpected {other}"))),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, to: V) -> Result<V::Value, Error> {
        if self.null()? {
            return to.visit_none();
        }
        if self.decoder.datatype()? == Type::Tag && self.decoder.probe().tag()? == SOME {
            self.decoder.tag()?;
        }
        self.part(|input| to.visit_some(input))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        to: V,
    ) -> Result<V::Value, Error> {
        to.visit_newtype_struct(self)
    }

    /// A tag may have become a struct whose fields have defaults.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        to: V,
    ) -> Result<V::Value, Error> {
        if self.null()? {
            self.items(Some(0), |none| to.visit_map(none))
        } else {
            self.deserialize_any(to)
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        to: V,
    ) -> Result<V::Value, Error> {
        if self.decoder.datatype()? == Type::String {
            return to.visit_enum(self.decoder.str()?.into_deserializer());
        }
        let len = self.decoder.map()?;
        self.items(len, |entry| to.visit_enum(MapAccessDeserializer::new(entry)))
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct map identifier ignored_any
    }
}

struct Items<'a, 'de> {
    input: &'a mut Input<'de>,
    /// How many are left, unless a mark ends them.
    left: Option<u64>,
    /// Where the latest key starts.
    key: usize,
}

impl Items<'_, '_> {
    #[inline]
    fn has_next(&mut self) -> Result<bool, Error> {
        let decoder = &mut self.input.decoder;
        if self.left.is_none() && decoder.datatype()? == Type::Break {
            decoder.set_position(decoder.position() + 1);
            self.left = Some(0);
        }
        let has_next = self.left != Some(0);
        self.left = self.left.map(|left| left.saturating_sub(1));
        Ok(has_next)
    }

    #[cold]
    fn under_key(&self, mut error: Error) -> Error {
        let key = Decoder::new(&self.input.decoder.input()[self.key..]).str();
        error.0.keys.extend(key.map(Into::into));
        error
    }
}

impl<'de> SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        if self.has_next()? {
            self.input.part(|input| seed.deserialize(input)).map(Some)
        } else {
            Ok(None)
        }
    }
}

impl<'de> MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.key = self.input.decoder.position();
        self.next_element_seed(seed)
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.input.part(|input| seed.deserialize(input)).map_err(|error| self.under_key(error))
    }
}
