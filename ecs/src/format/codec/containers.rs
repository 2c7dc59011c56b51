//! Sequences, maps and structs that are safe to read from untrusted input: they grow with what
//! they have read, and never by the length that the input claims.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::ser::{SerializeMap, SerializeSeq};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A sequence whose items each take some input.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Seq<T>(pub Vec<T>);

impl<T> Default for Seq<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Seq<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut items = Vec::new();
        Each(&mut items).deserialize(deserializer)?;
        Ok(Self(items))
    }
}

/// Reads a sequence into something that keeps each [`Item`].
pub struct Each<'a, S>(pub &'a mut S);

/// What reads the items of a sequence one by one, and keeps them.
pub trait Item<'de> {
    fn read_item<D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error>;
}

impl<'de, T: Deserialize<'de>> Item<'de> for Vec<T> {
    fn read_item<D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
        T::deserialize(from).map(|item| self.push(item))
    }
}

impl<'de, S: Item<'de>> DeserializeSeed<'de> for Each<'_, S> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_seq(self)
    }
}

impl<'de, S: Item<'de>> Visitor<'de> for Each<'_, S> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        while seq.next_element_seed(Next(self.0))?.is_some() {}
        Ok(())
    }
}

struct Next<'a, S>(&'a mut S);

impl<'de, S: Item<'de>> DeserializeSeed<'de> for Next<'_, S> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.0.read_item(from)
    }
}

/// A sequence of so many items, which are written as the function gives them, with no list in memory.
pub struct Streamed<F>(pub usize, pub F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut sequence = to.serialize_seq(Some(self.0))?;
        for item in self.1() {
            sequence.serialize_element(&item)?;
        }
        sequence.end()
    }
}

/// A map from names, whose entries the function gives: once to count them, and once to be written.
pub struct NamedMap<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item = (&'static str, V)>, V: Serialize> Serialize for NamedMap<F> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(Some(self.0().count()))?;
        for (name, value) in self.0() {
            map.serialize_entry(name, &value)?;
        }
        map.end()
    }
}

/// A map from names, which keeps any repeats for its reader to find.
pub struct Named<T>(pub Vec<(String, T)>);

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Serialize> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(NamedVisitor(PhantomData))
    }
}

struct NamedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for NamedVisitor<T> {
    type Value = Named<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from names")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Named<T>, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = map.next_entry()? {
            entries.push(entry);
        }
        Ok(Named(entries))
    }
}

/// The name and the fields of a struct.
pub struct Struct {
    pub name: &'static str,
    pub fields: &'static [&'static str],
}

/// A struct that is read into something that already exists, which serde's derive cannot do. Each
/// field comes once: by name in any order, or without names in the order listed.
pub trait ReadStruct<'de>: Sized {
    const STRUCT: Struct;

    /// Whether the field may be left out where fields come by name.
    fn is_optional(&self, _name: &str) -> bool {
        false
    }

    /// Whether the version that is being read is older than the field, which is among the last.
    fn predates(&self, _name: &str) -> bool {
        false
    }

    fn field<D: Deserializer<'de>>(&mut self, name: &'static str, value: D)
    -> Result<(), D::Error>;

    fn read<D: Deserializer<'de>>(&mut self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_struct(Self::STRUCT.name, Self::STRUCT.fields, StructVisitor(self))
    }
}

struct StructVisitor<'a, R>(&'a mut R);

impl<'de, R: ReadStruct<'de>> Visitor<'de> for StructVisitor<'_, R> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a struct with the fields {}", R::STRUCT.fields.join(", "))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        R::STRUCT.fields.iter().try_for_each(|name| {
            if self.0.predates(name) {
                return Ok(());
            }
            seq.next_element_seed(FieldSeed(self.0, name))?
                .ok_or_else(|| Error::missing_field(name))
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let mut missing = R::STRUCT.fields.to_vec();
        while let Some(name) = map.next_key_seed(FieldName(R::STRUCT.fields))? {
            let place = missing.iter().position(|&field| field == name);
            missing.remove(place.ok_or_else(|| Error::duplicate_field(name))?);
            map.next_value_seed(FieldSeed(self.0, name))?;
        }
        missing
            .iter()
            .find(|name| !self.0.is_optional(name) && !self.0.predates(name))
            .map_or(Ok(()), |name| Err(Error::missing_field(name)))
    }
}

struct FieldSeed<'a, R>(&'a mut R, &'static str);

impl<'de, R: ReadStruct<'de>> DeserializeSeed<'de> for FieldSeed<'_, R> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.0.field(self.1, deserializer)
    }
}

/// Reads one of these names, which a format may also give as bytes or by its number.
struct FieldName(&'static [&'static str]);

impl<'de> DeserializeSeed<'de> for FieldName {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<&'static str, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for FieldName {
    type Value = &'static str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a field")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<&'static str, E> {
        let field = self.0.iter().copied().find(|&field| field == name);
        field.ok_or_else(|| E::unknown_field(name, self.0))
    }

    fn visit_bytes<E: Error>(self, name: &[u8]) -> Result<&'static str, E> {
        self.visit_str(&String::from_utf8_lossy(name))
    }

    fn visit_u64<E: Error>(self, index: u64) -> Result<&'static str, E> {
        let field = usize::try_from(index).ok().and_then(|index| self.0.get(index).copied());
        field.ok_or_else(|| E::invalid_value(Unexpected::Unsigned(index), &self))
    }
}
