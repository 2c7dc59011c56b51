//! From serde's data model to CBOR. A struct is a map from names, and a variant its name or a map of one entry.

use super::{DEEPEST, Error, NEGATIVE, POSITIVE, SOME};
use alloc::vec::Vec;
use minicbor::Encoder;
use serde::ser::{self, Serialize, Serializer};

type Done = Result<(), Error>;

pub struct Output {
    encoder: Encoder<Vec<u8>>,
    depth: usize,
    /// Where the content of the latest `Some` starts, and how many `Some`s start there.
    somes: (usize, usize),
}

impl Output {
    pub fn after(header: Vec<u8>) -> Self {
        Self { encoder: Encoder::new(header), depth: 0, somes: (0, 0) }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.encoder.into_writer()
    }

    /// How many `Some`s the next value is the content of.
    fn open_somes(&self) -> usize {
        if self.somes.0 == self.encoder.writer().len() { self.somes.1 } else { 0 }
    }

    /// Writes a value that is inside another.
    #[inline]
    fn part(&mut self, levels: usize, value: &(impl Serialize + ?Sized)) -> Done {
        self.depth += levels;
        if self.depth > DEEPEST {
            return Err(Error::too_deep());
        }
        value.serialize(&mut *self)?;
        self.depth -= levels;
        Ok(())
    }

    #[inline]
    fn begin(
        &mut self,
        variant: Option<&str>,
        is_map: bool,
        len: Option<usize>,
    ) -> Result<Compound<'_>, Error> {
        if let Some(variant) = variant {
            self.encoder.map(1)?.str(variant)?;
        }
        match (is_map, len) {
            (false, Some(len)) => self.encoder.array(len as u64),
            (true, Some(len)) => self.encoder.map(len as u64),
            (false, None) => self.encoder.begin_array(),
            (true, None) => self.encoder.begin_map(),
        }?;
        Ok(Compound { output: self, left: len, levels: 1 + usize::from(variant.is_some()) })
    }
}

macro_rules! leaves {
    ($($method:ident $write:ident $type:ty;)*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Done {
            self.encoder.$write(value)?;
            Ok(())
        }
    )*};
}

macro_rules! compounds {
    ($($method:ident($($argument:tt: $type:ty),*) $begin:tt;)*) => {$(
        #[inline]
        fn $method(self, $($argument: $type),*) -> Result<Compound<'a>, Error> {
            self.begin $begin
        }
    )*};
}

impl<'a> Serializer for &'a mut Output {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Compound<'a>;
    type SerializeTuple = Compound<'a>;
    type SerializeTupleStruct = Compound<'a>;
    type SerializeTupleVariant = Compound<'a>;
    type SerializeMap = Compound<'a>;
    type SerializeStruct = Compound<'a>;
    type SerializeStructVariant = Compound<'a>;

    leaves! {
        serialize_bool bool bool; serialize_str str &str; serialize_bytes bytes &[u8];
        serialize_i8 i8 i8; serialize_i16 i16 i16; serialize_i32 i32 i32; serialize_i64 i64 i64;
        serialize_u8 u8 u8; serialize_u16 u16 u16; serialize_u32 u32 u32; serialize_u64 u64 u64;
        serialize_f32 f32 f32; serialize_f64 f64 f64;
    }

    compounds! {
        serialize_seq(len: Option<usize>) (None, false, len);
        serialize_map(len: Option<usize>) (None, true, len);
        serialize_tuple(len: usize) (None, false, Some(len));
        serialize_tuple_struct(_: &'static str, len: usize) (None, false, Some(len));
        serialize_struct(_: &'static str, len: usize) (None, true, Some(len));
        serialize_tuple_variant(_: &'static str, _: u32, name: &'static str, len: usize) (Some(name), false, Some(len));
        serialize_struct_variant(_: &'static str, _: u32, name: &'static str, len: usize) (Some(name), true, Some(len));
    }

    fn serialize_char(self, value: char) -> Done {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_u128(self, value: u128) -> Done {
        match u64::try_from(value) {
            Ok(small) => self.encoder.u64(small),
            Err(_) => self.encoder.tag(POSITIVE)?.bytes(&value.to_be_bytes()),
        }?;
        Ok(())
    }

    fn serialize_i128(self, value: i128) -> Done {
        match (i64::try_from(value), u128::try_from(value)) {
            (Ok(small), _) => self.encoder.i64(small),
            (_, Ok(positive)) => return self.serialize_u128(positive),
            _ => self.encoder.tag(NEGATIVE)?.bytes(&(!value).to_be_bytes()),
        }?;
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> Done {
        for _ in 0..self.open_somes() {
            self.encoder.tag(SOME)?;
        }
        self.encoder.null()?;
        Ok(())
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.somes = (self.encoder.writer().len(), self.open_somes() + 1);
        self.part(1, value)
    }

    #[inline]
    fn serialize_unit(self) -> Done {
        self.serialize_none()
    }

    #[inline]
    fn serialize_unit_struct(self, _: &str) -> Done {
        self.serialize_none()
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Done {
        self.serialize_str(name)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Done {
        value.serialize(self)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Done {
        self.encoder.map(1)?.str(name)?;
        self.part(1, value)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

pub struct Compound<'a> {
    output: &'a mut Output,
    /// How many more items it has announced, if it has.
    left: Option<usize>,
    /// How much deeper its items are than it is.
    levels: usize,
}

impl Compound<'_> {
    #[inline]
    fn item(&mut self, value: &(impl Serialize + ?Sized)) -> Done {
        self.left = self.left.map(|left| left.wrapping_sub(1));
        self.output.part(self.levels, value)
    }

    #[inline]
    fn finish(self) -> Done {
        match self.left {
            Some(0) => {}
            Some(_) => {
                return Err(Error::new(
                    "a value has another number of items than it has announced",
                ));
            }
            None => _ = self.output.encoder.end()?,
        }
        Ok(())
    }
}

macro_rules! items {
    ($($compound:ident $method:ident($($key:ident)?) { $($more:tt)* })*) => {$(
        impl ser::$compound for Compound<'_> {
            type Ok = ();
            type Error = Error;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Done {
                $(self.output.encoder.str($key)?;)?
                self.item(value)
            }

            $($more)*

            #[inline]
            fn end(self) -> Done {
                self.finish()
            }
        }
    )*};
}

items! {
    SerializeSeq serialize_element() {}
    SerializeTuple serialize_element() {}
    SerializeTupleStruct serialize_field() {}
    SerializeTupleVariant serialize_field() {}
    SerializeStruct serialize_field(key) {}
    SerializeStructVariant serialize_field(key) {}
    SerializeMap serialize_value() {
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
            self.output.part(self.levels, key)
        }
    }
}
