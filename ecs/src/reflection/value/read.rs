//! Making any type that is `Deserialize` of a [`Value`].
//!
//! The value may have come from text, which knows no ids, variants or options. So where the type asks for one of those,
//! its spelling in JSON will do.

use super::{Fault, Value};
use alloc::string::ToString;
use alloc::vec::Vec;
use serde::de::value::{
    MapAccessDeserializer, MapDeserializer, SeqDeserializer, StringDeserializer,
};
use serde::de::{Deserialize, Deserializer, Error, IntoDeserializer, Visitor};

pub fn read<T: Deserialize<'static>>(value: Value) -> Result<T, Fault> {
    T::deserialize(Reader(value))
}

struct Reader(Value);

impl IntoDeserializer<'_, Fault> for Reader {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn map<'de>(
    pairs: Vec<(Value, Value)>,
) -> MapDeserializer<'de, impl Iterator<Item = (Reader, Reader)>, Fault> {
    MapDeserializer::new(pairs.into_iter().map(|(key, value)| (Reader(key), Reader(value))))
}

/// What a text format has in place of a value of this crate's own kinds.
fn plain(value: Value) -> Value {
    match value {
        Value::Entity(id) => Value::Text(id.to_string()),
        Value::Struct(fields) => Value::Map(
            fields.into_iter().map(|(name, value)| (Value::Text(name.into()), value)).collect(),
        ),
        Value::Variant(name, None) => Value::Text(name.into()),
        Value::Variant(name, Some(held)) => {
            Value::Map(Vec::from([(Value::Text(name.into()), *held)]))
        }
        value => value,
    }
}

/// As the key of a map, a number is a text in JSON.
macro_rules! integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            self.parsed().deserialize_any(visitor)
        }
    )*};
}

impl Reader {
    fn parsed(self) -> Self {
        let Value::Text(text) = &self.0 else { return self };
        text.parse().map(Value::Signed).map_or(self, Self)
    }
}

impl<'de> Deserializer<'de> for Reader {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match plain(self.0) {
            Value::Unit => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(value),
            // Most visitors take no more than 64 bits.
            Value::Signed(value) => match (u64::try_from(value), i64::try_from(value)) {
                (Ok(value), _) => visitor.visit_u64(value),
                (_, Ok(value)) => visitor.visit_i64(value),
                _ => visitor.visit_i128(value),
            },
            Value::Unsigned(value) => match u64::try_from(value) {
                Ok(value) => visitor.visit_u64(value),
                Err(_) => visitor.visit_u128(value),
            },
            Value::F32(value) => visitor.visit_f32(value),
            Value::F64(value) => visitor.visit_f64(value),
            Value::Text(text) => visitor.visit_string(text),
            Value::None => visitor.visit_none(),
            Value::Some(held) => visitor.visit_some(Self(*held)),
            Value::Tuple(items) | Value::List(items) => {
                SeqDeserializer::new(items.into_iter().map(Self)).deserialize_any(visitor)
            }
            Value::Map(pairs) => map(pairs).deserialize_any(visitor),
            _ => Err(Fault::custom("a part of the value is missing")),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0 {
            Value::None | Value::Unit => visitor.visit_none(),
            Value::Some(held) => visitor.visit_some(Self(*held)),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    /// A map may have been typed by a person, so a field that the type lacks is an error.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if let Value::Map(pairs) = &self.0 {
            for (key, _) in pairs {
                if let Value::Text(name) = key
                    && !fields.contains(&name.as_str())
                {
                    return Err(Fault::unknown_field(name, fields));
                }
            }
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match plain(self.0) {
            Value::Text(name) => visitor.visit_enum(StringDeserializer::new(name)),
            Value::Map(pairs) if pairs.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(map(pairs)))
            }
            other => Self(other).deserialize_any(visitor),
        }
    }

    integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    serde::forward_to_deserialize_any! {
        bool f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map identifier ignored_any
    }
}
