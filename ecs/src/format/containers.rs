//! Sequences, maps and structs that are safe to read from untrusted input: they grow with what
//! they have read, and never by the length that the input claims.

use super::format::Outline;
use super::units::AnyValue;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A sequence whose items each take some input.
#[derive(Serialize)]
#[serde(transparent)]
pub struct List<T>(pub Vec<T>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut items = Vec::new();
        deserializer.deserialize_seq(Fill { items: &mut items, limit: usize::MAX })?;
        Ok(Self(items))
    }
}

/// Reads a sequence into `items`, and fails once they are more than `limit`.
pub struct Fill<'a, T> {
    pub items: &'a mut Vec<T>,
    pub limit: usize,
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Fill<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        while let Some(item) = seq.next_element_seed(AnyValue::SEED)? {
            self.items.push(item);
            if self.items.len() > self.limit {
                return Err(A::Error::custom("too many items"));
            }
        }
        Ok(())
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
        let entries = core::iter::from_fn(|| map.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Named)
    }
}

/// A struct that is read into something that already exists, which serde's derive cannot do. Each
/// field comes once: by name in any order, or without names in the order of the outline.
pub trait Record<'de>: Sized {
    const OUTLINE: Outline;
    /// Whether fields that come by name may be left out.
    const OPTIONAL: bool = false;

    fn field<D: Deserializer<'de>>(&mut self, name: &'static str, value: D)
    -> Result<(), D::Error>;

    fn read<D: Deserializer<'de>>(&mut self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_struct(Self::OUTLINE.name, Self::OUTLINE.fields, Fields(self))
    }
}

struct Fields<'a, R>(&'a mut R);

impl<'de, R: Record<'de>> Visitor<'de> for Fields<'_, R> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a struct with the fields {}", R::OUTLINE.fields.join(", "))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        R::OUTLINE.fields.iter().try_for_each(|name| {
            seq.next_element_seed(Field(self.0, name))?.ok_or_else(|| Error::missing_field(name))
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let mut missing = R::OUTLINE.fields.to_vec();
        while let Some(name) = map.next_key_seed(FieldName(R::OUTLINE.fields))? {
            let place = missing.iter().position(|&field| field == name);
            missing.remove(place.ok_or_else(|| Error::duplicate_field(name))?);
            map.next_value_seed(Field(self.0, name))?;
        }
        missing
            .first()
            .filter(|_| !R::OPTIONAL)
            .map_or(Ok(()), |name| Err(Error::missing_field(name)))
    }
}

struct Field<'a, R>(&'a mut R, &'static str);

impl<'de, R: Record<'de>> DeserializeSeed<'de> for Field<'_, R> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.0.field(self.1, deserializer)
    }
}

/// Reads one of these names.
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
}
