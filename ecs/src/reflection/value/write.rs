//! Making a [`Value`] of any type that is `Serialize`.

use super::{Fault, Value};
use crate::entity::Entity;
use alloc::boxed::Box;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::any::type_name;
use core::fmt::Display;
use serde::ser::{self, Serialize, Serializer};

/// Keeps at most so many `items` of lists and maps.
pub fn write<T: Serialize>(value: &T, mut items: usize) -> Result<Value, Fault> {
    value.serialize(Writer(&mut items))
}

/// It has the number of items that may still be kept.
struct Writer<'a>(&'a mut usize);

macro_rules! scalars {
    ($($method:ident($type:ty) $variant:ident;)*) => {$(
        fn $method(self, value: $type) -> Result<Value, Fault> {
            Ok(Value::$variant(value.into()))
        }
    )*};
}

impl<'a> Writer<'a> {
    fn begin(self, empty: Value, variant: Option<&'static str>) -> Result<Compound<'a>, Fault> {
        Ok(Compound { room: self.0, value: empty, variant, key: None, left_out: 0 })
    }
}

impl<'a> Serializer for Writer<'a> {
    type Ok = Value;
    type Error = Fault;
    type SerializeSeq = Compound<'a>;
    type SerializeTuple = Compound<'a>;
    type SerializeTupleStruct = Compound<'a>;
    type SerializeTupleVariant = Compound<'a>;
    type SerializeMap = Compound<'a>;
    type SerializeStruct = Compound<'a>;
    type SerializeStructVariant = Compound<'a>;

    scalars! {
        serialize_bool(bool) Bool;
        serialize_i8(i8) Signed; serialize_i16(i16) Signed; serialize_i32(i32) Signed; serialize_i64(i64) Signed;
        serialize_u8(u8) Unsigned; serialize_u16(u16) Unsigned; serialize_u32(u32) Unsigned; serialize_u64(u64) Unsigned;
        serialize_i128(i128) Signed; serialize_u128(u128) Unsigned;
        serialize_f32(f32) F32; serialize_f64(f64) F64;
        serialize_char(char) Text; serialize_str(&str) Text;
    }

    /// An id comes here with its type, which is how it is told from a text that looks like one.
    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Result<Value, Fault> {
        let text = value.to_string();
        let id = (type_name::<T>() == type_name::<Entity>()).then(|| text.parse().ok()).flatten();
        Ok(id.map_or(Value::Text(text), Value::Entity))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Value, Fault> {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result<Value, Fault> {
        Ok(Value::None)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Value, Fault> {
        Ok(Value::Some(Box::new(value.serialize(self)?)))
    }

    fn serialize_unit(self) -> Result<Value, Fault> {
        Ok(Value::Unit)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<Value, Fault> {
        Ok(Value::Unit)
    }

    fn serialize_unit_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
    ) -> Result<Value, Fault> {
        Ok(Value::Variant(name, None))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<Value, Fault> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Result<Value, Fault> {
        Ok(Value::Variant(name, Some(Box::new(value.serialize(self)?))))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'a>, Fault> {
        self.begin(Value::List(Vec::new()), None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound<'a>, Fault> {
        self.begin(Value::Tuple(Vec::new()), None)
    }

    fn serialize_tuple_struct(self, _: &'static str, len: usize) -> Result<Compound<'a>, Fault> {
        self.serialize_tuple(len)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, Fault> {
        self.begin(Value::Tuple(Vec::new()), Some(name))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'a>, Fault> {
        self.begin(Value::Map(Vec::new()), None)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Compound<'a>, Fault> {
        self.begin(Value::Struct(Vec::new()), None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, Fault> {
        self.begin(Value::Struct(Vec::new()), Some(name))
    }
}

/// A value with parts, while those are being added.
struct Compound<'a> {
    room: &'a mut usize,
    value: Value,
    /// The variant that holds it.
    variant: Option<&'static str>,
    /// In a map, the key that waits for its value.
    key: Option<Value>,
    left_out: usize,
}

impl Compound<'_> {
    /// Takes the room for one more part, or counts that as left out. The fields of a tuple or a struct take none.
    fn admit(&mut self) -> bool {
        if let Value::List(_) | Value::Map(_) = self.value {
            match self.room.checked_sub(1) {
                Some(room) => *self.room = room,
                None => self.left_out += 1,
            }
        }
        self.left_out == 0
    }

    fn push(&mut self, name: &'static str, part: Value) {
        match &mut self.value {
            Value::Tuple(items) | Value::List(items) => items.push(part),
            Value::Map(pairs) => pairs.push((self.key.take().unwrap_or(Value::Unit), part)),
            Value::Struct(fields) => fields.push((name, part)),
            _ => unreachable!("only these are begun"),
        }
    }

    fn add<T: Serialize + ?Sized>(&mut self, name: &'static str, part: &T) -> Result<(), Fault> {
        if self.key.is_some() || self.admit() {
            let part = part.serialize(Writer(self.room))?;
            self.push(name, part);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Value, Fault> {
        if self.left_out != 0 {
            self.push("", Value::More(self.left_out));
        }
        Ok(match self.variant {
            Some(name) => Value::Variant(name, Some(Box::new(self.value))),
            None => self.value,
        })
    }
}

macro_rules! compounds {
    ($($Trait:ident $method:ident($($name:ident)?);)*) => {$(
        impl ser::$Trait for Compound<'_> {
            type Ok = Value;
            type Error = Fault;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? part: &T) -> Result<(), Fault> {
                self.add([$($name,)? ""][0], part)
            }

            fn end(self) -> Result<Value, Fault> {
                self.finish()
            }
        }
    )*};
}

compounds! {
    SerializeSeq serialize_element();
    SerializeTuple serialize_element();
    SerializeTupleStruct serialize_field();
    SerializeTupleVariant serialize_field();
    SerializeStruct serialize_field(name);
    SerializeStructVariant serialize_field(name);
}

impl ser::SerializeMap for Compound<'_> {
    type Ok = Value;
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Fault> {
        if self.admit() {
            self.key = Some(key.serialize(Writer(self.room))?);
        }
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
        if self.key.is_some() { self.add("", value) } else { Ok(()) }
    }

    fn end(self) -> Result<Value, Fault> {
        self.finish()
    }
}
