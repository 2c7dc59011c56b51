//! Reading and writing a [`State`](crate::State) or a [`Watched`](crate::Watched) by name as its value, in any format.
//!
//! Each serialises as a tuple of its value and its own records. The two types here stand between it and the format.

use serde::de::value::{BoolDeserializer, U32Deserializer, UnitDeserializer};
use serde::de::{DeserializeSeed, SeqAccess};
use serde::ser::{Error, Impossible, SerializeTuple};
use serde::{Deserializer, Serialize, Serializer};

/// Gives a value from `D`, and then the records of a state that is in no change. A `Watched` reads only the first of those.
pub struct AtRest<D> {
    value: Option<D>,
    given: usize,
}

impl<D> AtRest<D> {
    pub fn new(value: D) -> Self {
        Self { value: Some(value), given: 0 }
    }
}

impl<'de, D: Deserializer<'de>> SeqAccess<'de> for AtRest<D> {
    type Error = D::Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, D::Error> {
        self.given += 1;
        match (self.value.take(), self.given) {
            (Some(value), _) => seed.deserialize(value),
            (_, 2 | 3) => seed.deserialize(UnitDeserializer::new()),
            (_, 4) => seed.deserialize(BoolDeserializer::new(false)),
            _ => seed.deserialize(U32Deserializer::new(0)),
        }
        .map(Some)
    }
}

/// Writes the first item of a tuple to `S`, and nothing else.
pub enum FirstItem<S: Serializer> {
    Waiting(S),
    Writing,
    Written(S::Ok),
}

impl<S: Serializer> SerializeTuple for FirstItem<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), S::Error> {
        *self = match core::mem::replace(self, Self::Writing) {
            Self::Waiting(to) => Self::Written(item.serialize(to)?),
            other => other,
        };
        Ok(())
    }

    fn end(self) -> Result<S::Ok, S::Error> {
        if let Self::Written(done) = self { Ok(done) } else { no_tuple() }
    }
}

fn no_tuple<T, E: Error>() -> Result<T, E> {
    Err(E::custom("a `State` or a `Watched` is a tuple"))
}

macro_rules! refused {
    ($($method:ident $(<$T:ident>)? ($($argument:ty),*) -> $Output:ident;)*) => {$(
        fn $method $(<$T: Serialize + ?Sized>)? (self, $(_: $argument),*) -> Result<Self::$Output, S::Error> {
            no_tuple()
        }
    )*};
}

type Name = &'static str;

impl<S: Serializer> Serializer for FirstItem<S> {
    type Ok = S::Ok;
    type Error = S::Error;
    type SerializeTuple = Self;
    type SerializeSeq = Impossible<S::Ok, S::Error>;
    type SerializeTupleStruct = Self::SerializeSeq;
    type SerializeTupleVariant = Self::SerializeSeq;
    type SerializeMap = Self::SerializeSeq;
    type SerializeStruct = Self::SerializeSeq;
    type SerializeStructVariant = Self::SerializeSeq;

    fn serialize_tuple(self, _: usize) -> Result<Self, S::Error> {
        Ok(self)
    }

    refused! {
        serialize_bool(bool) -> Ok; serialize_char(char) -> Ok; serialize_str(&str) -> Ok; serialize_bytes(&[u8]) -> Ok;
        serialize_i8(i8) -> Ok; serialize_i16(i16) -> Ok; serialize_i32(i32) -> Ok; serialize_i64(i64) -> Ok;
        serialize_u8(u8) -> Ok; serialize_u16(u16) -> Ok; serialize_u32(u32) -> Ok; serialize_u64(u64) -> Ok;
        serialize_f32(f32) -> Ok; serialize_f64(f64) -> Ok;
        serialize_none() -> Ok; serialize_some<T>(&T) -> Ok; serialize_unit() -> Ok;
        serialize_unit_struct(Name) -> Ok; serialize_unit_variant(Name, u32, Name) -> Ok;
        serialize_newtype_struct<T>(Name, &T) -> Ok; serialize_newtype_variant<T>(Name, u32, Name, &T) -> Ok;
        serialize_seq(Option<usize>) -> SerializeSeq; serialize_map(Option<usize>) -> SerializeSeq;
        serialize_tuple_struct(Name, usize) -> SerializeSeq; serialize_struct(Name, usize) -> SerializeSeq;
        serialize_tuple_variant(Name, u32, Name, usize) -> SerializeSeq;
        serialize_struct_variant(Name, u32, Name, usize) -> SerializeSeq;
    }
}
