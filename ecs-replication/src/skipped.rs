//! Finding a field that serde leaves out of a value. postcard has no names for fields, and would read the next in its place.

use serde::de::value::Error;
use serde::ser::{self, Serialize, Serializer};

/// Fails at the first such field, and names it.
pub fn check(value: &impl Serialize) -> Result<(), Error> {
    value.serialize(Walk)
}

/// A serialiser that writes nothing.
struct Walk;

type Done = Result<(), Error>;
type Name = &'static str;

/// Implements the methods that have no part to go into yet.
macro_rules! passing {
    ($result:expr, $Output:ty; $($method:ident($($argument:ty),*))*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<$Output, Error> {
            Ok($result)
        }
    )*};
}

/// Implements the methods whose last argument is a part.
macro_rules! entering {
    ($Receiver:ty; $($method:ident($($argument:ty),*))*) => {$(
        fn $method<T: Serialize + ?Sized>(self: $Receiver, $(_: $argument,)* part: &T) -> Done {
            part.serialize(Walk)
        }
    )*};
}

impl Serializer for Walk {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    passing! { (), ();
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8]) serialize_f32(f32) serialize_f64(f64)
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
        serialize_none() serialize_unit() serialize_unit_struct(Name) serialize_unit_variant(Name, u32, Name)
    }
    passing! { Walk, Self;
        serialize_seq(Option<usize>) serialize_map(Option<usize>) serialize_tuple(usize)
        serialize_tuple_struct(Name, usize) serialize_tuple_variant(Name, u32, Name, usize)
        serialize_struct(Name, usize) serialize_struct_variant(Name, u32, Name, usize)
    }
    entering! { Self; serialize_some() serialize_newtype_struct(Name) serialize_newtype_variant(Name, u32, Name) }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! compounds {
    ($($Compound:ident { $($method:ident $arguments:tt)* } $($skip_field:ident)?;)*) => {$(
        impl ser::$Compound for Walk {
            type Ok = ();
            type Error = Error;

            entering! { &mut Self; $($method $arguments)* }
            passing! { (), (); end() }

            $(fn $skip_field(&mut self, field: Name) -> Done {
                Err(ser::Error::custom(format_args!(
                    "a packet cannot leave out the field `{field}`; remove its `skip_serializing_if`"
                )))
            })?
        }
    )*};
}

compounds! {
    SerializeSeq { serialize_element() };
    SerializeTuple { serialize_element() };
    SerializeTupleStruct { serialize_field() };
    SerializeTupleVariant { serialize_field() };
    SerializeMap { serialize_key() serialize_value() };
    SerializeStruct { serialize_field(Name) } skip_field;
    SerializeStructVariant { serialize_field(Name) } skip_field;
}
