//! A serialiser that writes nothing. It learns a value's form, and whether a format would lose a part of it.

use alloc::string::{String, ToString};
use core::any::type_name;
use core::fmt;
use serde::ser::{self, Serialize, Serializer};

/// What a format writes without complaint, and reads back as something else.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Losses {
    /// Infinities and NaN, which become a null.
    non_finite: bool,
    /// `Some(None)` and `Some(())`, which become `None`.
    some_null: bool,
    /// A field that serde leaves out, in whose place the next one is read.
    skipped_field: bool,
}

impl Losses {
    /// Serde has no way to ask a format, so the common ones are known by the crates of their errors.
    #[inline]
    pub fn of<S: Serializer>() -> Self {
        let name = type_name::<S::Error>();
        let is_json = name.starts_with("serde_json::");
        let others = ["ciborium::", "serde_cbor::", "minicbor_serde::", "rmp_serde::"];
        Self {
            non_finite: is_json,
            some_null: is_json || others.iter().any(|other| name.starts_with(other)),
            skipped_field: false,
        }
    }

    /// Those of a format that has no names for fields. They are looked for as the forms are found, which saves a pass.
    pub fn of_fields<S: Serializer>() -> Self {
        Self { skipped_field: type_name::<S::Error>().starts_with("postcard::"), ..Self::default() }
    }
}

/// Why a value cannot be written.
#[derive(Debug)]
pub struct Lost(String);

impl fmt::Display for Lost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl core::error::Error for Lost {}

impl ser::Error for Lost {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(message.to_string())
    }
}

type Done = Result<(), Lost>;

pub struct Survey<'a> {
    /// The sum of a hash for each part, of its type and of the way to it. So neither the values of numbers and strings
    /// count, nor the order in a collection, nor the names of types.
    sum: &'a mut u64,
    /// A hash of the way to this part.
    way: u64,
    losses: Losses,
    /// Whether this part is the content of a `Some`.
    in_some: bool,
    is_text: bool,
}

/// The form of a value, as a binary format has it.
pub fn form(value: &impl Serialize, losses: Losses) -> Result<u64, Lost> {
    let mut sum = 0;
    value.serialize(Survey { sum: &mut sum, way: 0, losses, in_some: false, is_text: false })?;
    Ok(sum)
}

/// Fails if a format with these losses would not give the value back.
pub fn check(value: &impl Serialize, losses: Losses, is_text: bool) -> Done {
    value.serialize(Survey { sum: &mut 0, way: 0, losses, in_some: false, is_text })
}

/// Adds a word to a hash.
#[inline]
pub fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline]
pub fn mix_name(hash: u64, name: &str) -> u64 {
    mix(
        hash,
        name.bytes().fold(0, |sum: u64, byte| sum.wrapping_mul(257).wrapping_add(byte.into())),
    )
}

impl Survey<'_> {
    #[inline]
    fn leaf(self, kind: &str) -> Done {
        *self.sum = self.sum.wrapping_add(mix_name(self.way, kind));
        Ok(())
    }

    #[inline]
    fn float(self, kind: &str, value: f64) -> Done {
        if self.losses.non_finite && !value.is_finite() {
            return Err(ser::Error::custom(format_args!(
                "this format has no way to write {value}"
            )));
        }
        self.leaf(kind)
    }

    #[inline]
    fn null(self, kind: &str) -> Done {
        if self.losses.some_null && self.in_some {
            return Err(ser::Error::custom(
                "this format would turn `Some(None)` or `Some(())` into `None`",
            ));
        }
        self.leaf(kind)
    }

    #[inline]
    fn variant(self, number: u32, name: &str) -> Self {
        Self { way: mix(self.way, number.into()), ..self }.enter(name)
    }

    /// Goes into a container.
    #[inline]
    fn enter(self, name: &str) -> Self {
        Self { way: mix_name(self.way, name), in_some: false, ..self }
    }

    #[inline]
    fn part(&mut self, name: &str, value: &(impl Serialize + ?Sized)) -> Done {
        value.serialize(Survey { sum: self.sum, ..*self }.enter(name))
    }

    fn skip(&self, key: &str) -> Done {
        if self.losses.skipped_field {
            return Err(ser::Error::custom(format_args!(
                "this format cannot leave out the field `{key}`; remove its `skip_serializing_if`"
            )));
        }
        Ok(())
    }

    /// A part of a tuple or a struct, whose place counts.
    #[inline]
    fn next_part(&mut self, name: &str, value: &(impl Serialize + ?Sized)) -> Done {
        self.way = mix(self.way, 0);
        self.part(name, value)
    }
}

macro_rules! leaves {
    ($($method:ident $type:ty, $kind:literal;)*) => {$(
        #[inline]
        fn $method(self, _: $type) -> Done {
            self.leaf($kind)
        }
    )*};
}

/// Implements the methods that begin a compound, each with the call that enters it.
macro_rules! compounds {
    ($($method:ident($($argument:tt: $type:ty),*) $enter:ident $name:tt;)*) => {$(
        #[inline]
        fn $method(self, $($argument: $type),*) -> Result<Self, Lost> {
            Ok(self.$enter $name)
        }
    )*};
}

impl Serializer for Survey<'_> {
    type Ok = ();
    type Error = Lost;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    leaves! {
        serialize_bool bool, "b"; serialize_char char, "c"; serialize_str &str, "s"; serialize_bytes &[u8], "y";
        serialize_i8 i8, "i1"; serialize_i16 i16, "i2"; serialize_i32 i32, "i4"; serialize_i64 i64, "i8";
        serialize_u8 u8, "u1"; serialize_u16 u16, "u2"; serialize_u32 u32, "u4"; serialize_u64 u64, "u8";
        serialize_i128 i128, "i16"; serialize_u128 u128, "u16";
    }

    compounds! {
        serialize_seq(_: Option<usize>) enter("[");
        serialize_map(_: Option<usize>) enter("{");
        serialize_tuple(_: usize) enter("(");
        serialize_tuple_struct(_: &'static str, _: usize) enter("(");
        serialize_struct(_: &'static str, _: usize) enter("(");
        serialize_tuple_variant(_: &'static str, n: u32, name: &'static str, _: usize) variant(n, name);
        serialize_struct_variant(_: &'static str, n: u32, name: &'static str, _: usize) variant(n, name);
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Done {
        self.float("f4", value.into())
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Done {
        self.float("f8", value)
    }

    #[inline]
    fn serialize_none(self) -> Done {
        self.null("n")
    }

    #[inline]
    fn serialize_unit(self) -> Done {
        self.null("")
    }

    #[inline]
    fn serialize_unit_struct(self, _: &str) -> Done {
        self.null("")
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        value.serialize(Self { in_some: true, ..self.enter("?") })
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, number: u32, variant: &str) -> Done {
        self.variant(number, variant).leaf("")
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Done {
        value.serialize(self)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        number: u32,
        variant: &str,
        value: &T,
    ) -> Done {
        value.serialize(self.variant(number, variant))
    }

    #[inline]
    fn collect_str<T: fmt::Display + ?Sized>(self, _: &T) -> Done {
        self.leaf("s")
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        self.is_text
    }
}

/// Implements a compound. Each of its methods takes a part, and gives it to `$take` under a name.
macro_rules! parts {
    ($($compound:ident { $($method:ident($($key:ident)?) $take:ident($name:expr);)* })*) => {$(
        impl ser::$compound for Survey<'_> {
            type Ok = ();
            type Error = Lost;

            $(#[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Done {
                self.$take($name, value)
            }

            $(fn skip_field(&mut self, $key: &'static str) -> Done {
                self.skip($key)
            })?)*

            #[inline]
            fn end(self) -> Done {
                self.leaf(")")
            }
        }
    )*};
}

parts! {
    SerializeSeq { serialize_element() part(""); }
    SerializeMap { serialize_key() part("k"); serialize_value() part("v"); }
    SerializeTuple { serialize_element() next_part(""); }
    SerializeTupleStruct { serialize_field() next_part(""); }
    SerializeTupleVariant { serialize_field() next_part(""); }
    SerializeStruct { serialize_field(key) next_part(key); }
    SerializeStructVariant { serialize_field(key) next_part(key); }
}
