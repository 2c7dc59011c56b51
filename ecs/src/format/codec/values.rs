//! Reading and writing one value of any entry, and a component's rows.

use super::containers::Item;
use super::survey::{self, Losses};
use super::units::Units;
use crate::entity::{Entity, is_buffer};
use crate::raw::{List, Schema, ValueRef};
use crate::snapshot::{ChecksumError, Hasher};
use crate::world::{EntryOf, Movable};
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use serde::de::{DeserializeOwned, DeserializeSeed, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

/// A world with `#[world(serde)]`, which [`Loader::load`](crate::Loader::load) needs.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a world that can be saved and loaded",
    note = "add `#[world(serde)]` to it, inside `world!`"
)]
pub trait Persistent: Movable {
    /// Runs the job with the type of an entry, or panics if that is transient. This is the table for serde.
    /// It is a function because its entries are generic over the format.
    #[doc(hidden)]
    fn with_type<J: WithType<Self>>(entry: usize, job: J) -> J::Output;
}

/// What is to be done with an entry of the world `W`, once its type is known.
#[doc(hidden)]
pub trait WithType<W>: Sized {
    type Output;

    /// It is compiled for each entry, so it does as little as it can.
    fn run<E: EntryOf<W, Value: Storable>>(self) -> Self::Output;

    fn transient(self) -> Self::Output {
        unreachable!("no file holds a transient entry")
    }
}

/// All that saving and loading need of an entry's type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved and loaded",
    label = "needs `Serialize` and `Deserialize`",
    note = "derive both if your crate defines the type, or mark the entry `#[transient]` to leave it out of snapshots"
)]
pub trait Storable: Serialize + DeserializeOwned {}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned> Storable for T {}

pub struct WriteValue<'a, W>(pub ValueRef<'a, W>);

struct WriteTyped<'a, W, S>(ValueRef<'a, W>, S);

impl<W: Persistent> Serialize for WriteValue<'_, W> {
    #[inline]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let losses = Losses::of::<S>();
        if losses != Losses::default()
            && let Err(why) = survey::check(self, losses, to.is_human_readable())
        {
            let name = W::ENTRIES[self.0.entry()].name;
            return Err(ser::Error::custom(format_args!(
                "cannot write `{name}`: {why}; `ecs::save` can"
            )));
        }
        W::with_type(self.0.entry(), WriteTyped(self.0, to))
    }
}

#[doc(hidden)]
pub fn fingerprint<W: Persistent>(value: ValueRef<'_, W>) -> Option<u64> {
    let mut hasher = Hasher::NEW;
    hash_values(value, &mut hasher).ok().map(|()| hasher.finish())
}

/// Adds each of the values to a hash.
pub fn hash_values<W: Persistent>(
    values: ValueRef<'_, W>,
    hasher: &mut Hasher,
) -> Result<(), ChecksumError> {
    W::with_type(values.entry(), HashTyped(values, hasher))
}

struct HashTyped<'a, W>(ValueRef<'a, W>, &'a mut Hasher);

impl<W> WithType<W> for HashTyped<'_, W> {
    type Output = Result<(), ChecksumError>;

    #[allow(clippy::question_mark)] // `?` would be more code for each entry.
    fn run<E: EntryOf<W, Value: Storable>>(self) -> Self::Output {
        // The loop has a hasher of its own, which can stay in registers.
        let (values, mut hasher, mut i) = (self.0.all(E::TYPED), *self.1, 0);
        while i < values.len() {
            if let Err(error) = values[i].serialize(&mut hasher) {
                return Err(error);
            }
            i += 1;
        }
        *self.1 = hasher;
        Ok(())
    }
}

impl<W, S: Serializer> WithType<W> for WriteTyped<'_, W, S> {
    type Output = Result<S::Ok, S::Error>;

    fn run<E: EntryOf<W, Value: Storable>>(self) -> Self::Output {
        self.0.get(E::TYPED).serialize(self.1)
    }
}

/// Reads a value onto the end of a list.
pub struct ReadValue<'a, W>(pub &'a mut List<W>);

struct ReadTyped<'a, 'de, W, D>(&'a mut List<W>, D, PhantomData<&'de ()>);

impl<'de, W: Persistent> DeserializeSeed<'de> for ReadValue<'_, W> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        W::with_type(self.0.entry(), ReadTyped(self.0, from, PhantomData))
    }
}

impl<'de, W: Schema, D: Deserializer<'de>> WithType<W> for ReadTyped<'_, 'de, W, D> {
    type Output = Result<(), D::Error>;

    fn run<E: EntryOf<W, Value: Storable>>(self) -> Self::Output {
        let value = if const { size_of::<E::Value>() == 0 } && is_buffer::<D>() {
            E::Value::deserialize(Units(self.1))
        } else {
            E::Value::deserialize(self.1)
        };
        // `?` would be two more functions to compile for each entry.
        match value {
            Ok(value) => {
                self.0.push(E::TYPED, value);
                Ok(())
            }
            Err(error) => Err(error),
        }
    }
}

/// As [`ReadValue`], for text that a person may have typed. A field that the type lacks is an error.
pub struct ReadStrictly<'a, W>(pub &'a mut List<W>);

impl<'de, W: Persistent> DeserializeSeed<'de> for ReadStrictly<'_, W> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        // Ids and units are read from a buffer in ways of their own, for which it must not be wrapped.
        if !from.is_human_readable() || is_buffer::<D>() {
            return self.unwrapped(from);
        }
        // A value may hold a prefab, whose own values are read here again. Each wrapping makes `D` larger, so this ends
        // what would be an endless series of types. The wrappers so far still see every field.
        let read: fn(_, D) -> _ =
            const { if size_of::<D>() > 192 { Self::unwrapped } else { Self::wrapped } };
        read(self, from)
    }
}

impl<W: Persistent> ReadStrictly<'_, W> {
    fn unwrapped<'de, D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        ReadValue(self.0).deserialize(from)
    }

    fn wrapped<'de, D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        let mut unknown = None;
        let mut note = |path: serde_ignored::Path<'_>| {
            if let serde_ignored::Path::Map { key, .. } = path {
                unknown.get_or_insert(key);
            }
        };
        self.unwrapped(serde_ignored::Deserializer::new(from, &mut note))?;
        unknown.map_or(Ok(()), |field| Err(Error::custom(format_args!("unknown field `{field}`"))))
    }
}

/// Reads a component's rows, each a pair of an id and a value.
pub struct ReadRows<'a, W> {
    pub ids: &'a mut Vec<Entity>,
    pub values: &'a mut List<W>,
}

const ROW: &str = "a pair of an id and a value";

impl<'de, W: Persistent> Item<'de> for ReadRows<'_, W> {
    fn read_item<D: Deserializer<'de>>(&mut self, from: D) -> Result<(), D::Error> {
        from.deserialize_tuple(2, self)
    }
}

impl<'de, W: Persistent> Visitor<'de> for &mut ReadRows<'_, W> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(ROW)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<(), A::Error> {
        self.ids.push(seq.next_element()?.ok_or_else(|| Error::invalid_length(0, &ROW))?);
        seq.next_element_seed(ReadValue(self.values))?.ok_or_else(|| Error::invalid_length(1, &ROW))
    }
}
