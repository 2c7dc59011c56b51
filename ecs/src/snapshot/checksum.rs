//! A serialiser that hashes. Each value becomes 64-bit words, whatever the platform.

use alloc::string::{String, ToString};
use core::fmt;
use serde::ser::{self, Serialize, Serializer};

/// A hash of all that `value` serialises, which is the same on every platform. For a world it is that world's
/// [`checksum`](crate::World::checksum).
///
/// All NaNs count as one value, while `0.0` and `-0.0` differ. The order of a map's entries does
/// not count, and neither do the names of types, fields and variants. The order of a sequence does,
/// and to serde a `HashSet` is one. The hash is not cryptographic.
///
/// ```
/// assert_eq!(ecs::checksum(&[1.5, f32::NAN])?, ecs::checksum(&[1.5, -f32::NAN])?);
/// assert_ne!(ecs::checksum(&[1, 2])?, ecs::checksum(&[2, 1])?);
/// # Ok::<(), ecs::ChecksumError>(())
/// ```
///
/// # Errors
/// Only if a `Serialize` implementation gives one.
pub fn checksum<T: Serialize + ?Sized>(value: &T) -> Result<u64, ChecksumError> {
    let mut hasher = Hasher::NEW;
    value.serialize(&mut hasher)?;
    Ok(hasher.finish())
}

/// The error that a value gave when [`checksum`] serialised it.
///
/// ```
/// let cell = std::cell::RefCell::new(1);
/// let _borrowed = cell.borrow_mut(); // so serde cannot read it
/// let error = ecs::checksum(&cell).unwrap_err();
/// assert!(error.to_string().starts_with("cannot take a checksum"));
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct ChecksumError(String);

impl ChecksumError {
    pub(crate) fn reason(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ChecksumError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot take a checksum: {}", self.0)
    }
}

impl core::error::Error for ChecksumError {}

impl ser::Error for ChecksumError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(message.to_string())
    }
}

/// A part of a file that says nothing of the world's state, and so is left out of a checksum.
#[derive(serde::Serialize, serde::Deserialize, Default)]
#[serde(rename = "EcsUnhashed")]
pub struct Unhashed<T>(pub T);

/// The name under which that is serialised.
pub const UNHASHED: &str = "EcsUnhashed";

type Done = Result<(), ChecksumError>;

/// 2^64 over the golden ratio. It is odd, so multiplying by it loses nothing.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

/// Words that keep `[[1], []]` apart from `[[], [1]]`, and an absent field from the next one.
const OPEN: u64 = SPREAD.rotate_left(16);
const CLOSE: u64 = SPREAD.rotate_left(32);
const ABSENT: u64 = SPREAD.rotate_left(48);

/// Four hashes that take the words in turn, so that the processor works on all at once.
#[derive(Clone, Copy)]
pub struct Hasher(u64, u64, u64, u64);

/// Each step can be undone, so a change to any one word changes the result.
#[inline(always)]
fn step(hash: u64, word: u64) -> u64 {
    let product = (hash ^ word).wrapping_mul(SPREAD);
    (product ^ product >> 29).wrapping_add(SPREAD)
}

impl Hasher {
    pub const NEW: Self = Self(SPREAD, !SPREAD, OPEN, CLOSE);

    /// The hash of two words. Such hashes, like those from [`finish`](Self::finish), can be added up.
    #[inline]
    pub fn of(a: u64, b: u64) -> u64 {
        step(step(step(step(SPREAD, a), 0), b), 0)
    }

    #[inline]
    pub fn add(&mut self, word: u64) -> &mut Self {
        *self = Self(self.1, self.2, self.3, step(self.0, word));
        self
    }

    #[inline]
    pub fn add_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        let (words, rest) = bytes.as_chunks();
        self.add(bytes.len() as u64);
        words.iter().for_each(|&word| _ = self.add(u64::from_le_bytes(word)));
        // The last word may overlap the one before it, which is quicker than to put the rest together.
        let short = || rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        self.add(bytes.last_chunk().map_or_else(short, |&word| u64::from_le_bytes(word)))
    }

    /// [`add`](Self::add), as the last thing that a method of a serialiser does.
    #[inline]
    fn put(&mut self, word: u64) -> Done {
        self.add(word);
        Ok(())
    }

    /// Feeds the hashes to each other, with enough steps to carry the last word to every bit.
    #[inline]
    pub fn finish(&self) -> u64 {
        step(Self::of(Self::of(self.0, self.1), Self::of(self.2, self.3)), 0)
    }
}

macro_rules! integers {
    ($($method:ident $type:ty)*) => {$(
        #[inline]
        fn $method(self, value: $type) -> Done {
            self.put(value as u64)
        }
    )*};
}

impl<'a> Serializer for &'a mut Hasher {
    type Ok = ();
    type Error = ChecksumError;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Unordered<'a>;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    integers! {
        serialize_bool bool serialize_char char
        serialize_i8 i8 serialize_i16 i16 serialize_i32 i32 serialize_i64 i64
        serialize_u8 u8 serialize_u16 u16 serialize_u32 u32 serialize_u64 u64
    }

    #[inline]
    fn serialize_i128(self, value: i128) -> Done {
        self.serialize_u128(value as u128)
    }

    #[inline]
    fn serialize_u128(self, value: u128) -> Done {
        self.add(value as u64).put((value >> 64) as u64)
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Done {
        self.put(if value.is_nan() { u64::MAX } else { value.to_bits().into() })
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Done {
        self.put(if value.is_nan() { u64::MAX } else { value.to_bits() })
    }

    #[inline]
    fn serialize_str(self, value: &str) -> Done {
        self.serialize_bytes(value.as_bytes())
    }

    #[inline]
    fn serialize_bytes(self, value: &[u8]) -> Done {
        self.add_bytes(value);
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> Done {
        self.put(0)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        value.serialize(self.add(1))
    }

    /// It adds a word, so that a sequence of units has a length.
    #[inline]
    fn serialize_unit(self) -> Done {
        self.put(0)
    }

    #[inline]
    fn serialize_unit_struct(self, _: &str) -> Done {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, variant: u32, _: &str) -> Done {
        self.put(variant.into())
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Done {
        if name == UNHASHED { Ok(()) } else { value.serialize(self) }
    }

    #[inline]
    fn serialize_newtype_variant<T>(self, _: &str, variant: u32, _: &str, value: &T) -> Done
    where
        T: Serialize + ?Sized,
    {
        value.serialize(self.add(variant.into()))
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Self, ChecksumError> {
        Ok(self.add(OPEN))
    }

    #[inline]
    fn serialize_tuple(self, len: usize) -> Result<Self, ChecksumError> {
        // A value without fields adds a word, as a unit does.
        Ok(if len == 0 { self.add(0) } else { self })
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &str, len: usize) -> Result<Self, ChecksumError> {
        self.serialize_tuple(len)
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        _: &str,
        variant: u32,
        _: &str,
        _: usize,
    ) -> Result<Self, ChecksumError> {
        Ok(self.add(variant.into()))
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Unordered<'a>, ChecksumError> {
        Ok(Unordered { outer: self, entry: Hasher::NEW, sum: 0 })
    }

    #[inline]
    fn serialize_struct(self, _: &str, len: usize) -> Result<Self, ChecksumError> {
        self.serialize_tuple(len)
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        name: &'static str,
        variant: u32,
        variant_name: &'static str,
        len: usize,
    ) -> Result<Self, ChecksumError> {
        self.serialize_tuple_variant(name, variant, variant_name, len)
    }

    #[inline]
    fn is_human_readable(&self) -> bool {
        false
    }
}

/// Implements a compound whose parts are hashed in order.
macro_rules! in_order {
    ($($compound:ident: $part:ident($($key:ty, $skip:ident)?) $(then $last:ident)?;)*) => {$(
        impl ser::$compound for &mut Hasher {
            type Ok = ();
            type Error = ChecksumError;

            #[inline]
            fn $part<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Done {
                value.serialize(&mut **self)
            }

            $(fn $skip(&mut self, _: $key) -> Done {
                self.put(ABSENT)
            })?

            #[inline]
            fn end(self) -> Done {
                $(self.add($last);)?
                Ok(())
            }
        }
    )*};
}

in_order! {
    SerializeSeq: serialize_element() then CLOSE;
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeStruct: serialize_field(&'static str, skip_field);
    SerializeStructVariant: serialize_field(&'static str, skip_field);
}

/// Hashes each entry of a map by itself, and adds the hashes up.
pub struct Unordered<'a> {
    outer: &'a mut Hasher,
    entry: Hasher,
    sum: u64,
}

impl ser::SerializeMap for Unordered<'_> {
    type Ok = ();
    type Error = ChecksumError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
        self.entry = Hasher::NEW;
        key.serialize(&mut self.entry)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        value.serialize(&mut self.entry)?;
        self.sum = self.sum.wrapping_add(self.entry.finish());
        Ok(())
    }

    fn end(self) -> Done {
        self.outer.put(self.sum)
    }
}
