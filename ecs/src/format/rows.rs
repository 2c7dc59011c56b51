//! Reading a component's rows, with as little code for each type of component as can be.
//!
//! The ids are gathered in a list, and the values wait in the column's queue of pending values.

use super::persistent::{Persistent, Serde, Stored, StoredVisitor};
use super::units::AnyValue;
use crate::entity::{Entity, Slot};
use crate::queue::Origin;
use crate::raw::{HasComponent, Schema, Store, WorldState};
use crate::schema::Component;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;
use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, SeqAccess, Visitor};

/// The tick of a row until its own is known. It is below all others, so the column's upper bounds
/// end up as low as they can be.
const UNSTAMPED: u64 = 0;

/// Gives the slot the next value that waits.
type Place<W> = fn(&mut WorldState<W>, Slot);

/// The rows of one component that have been read: the entity of each, and the way to its value.
pub type Staged<W> = Vec<(Entity, Place<W>)>;

/// Reads the sequence of rows of the component numbered `column`.
pub struct Rows<'a, W: Schema> {
    pub store: &'a mut Store<W>,
    pub column: usize,
}

impl<'de, W: Persistent> DeserializeSeed<'de> for Rows<'_, W> {
    type Value = Staged<W>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Staged<W>, D::Error> {
        from.deserialize_seq(self)
    }
}

impl<'de, W: Persistent> Visitor<'de> for Rows<'_, W> {
    type Value = Staged<W>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut seq: A) -> Result<Staged<W>, A::Error> {
        core::iter::from_fn(|| seq.next_element_seed(Row(&mut self)).transpose()).collect()
    }
}

/// Reads one pair of an id and a value.
struct Row<'a, 'b, W: Schema>(&'a mut Rows<'b, W>);

impl<'de, W: Persistent> DeserializeSeed<'de> for Row<'_, '_, W> {
    type Value = (Entity, Place<W>);

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Self::Value, D::Error> {
        from.deserialize_tuple(2, self)
    }
}

impl<'de, W: Persistent> Visitor<'de> for Row<'_, '_, W> {
    type Value = (Entity, Place<W>);

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(ROW)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Self::Value, A::Error> {
        let entity = seq.next_element()?.ok_or_else(|| Error::invalid_length(0, &ROW))?;
        let place = seq.next_element_seed(Value(self.0))?;
        Ok((entity, place.ok_or_else(|| Error::invalid_length(1, &ROW))?))
    }
}

const ROW: &str = "a pair of an id and a value";

/// Reads one value.
struct Value<'a, 'b, W: Schema>(&'a mut Rows<'b, W>);

impl<'de, W: Persistent> DeserializeSeed<'de> for Value<'_, '_, W> {
    type Value = Place<W>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Place<W>, D::Error> {
        W::EntryList::visit(self.0.column, Stage { store: self.0.store, from, input: PhantomData })
    }
}

struct Stage<'a, 'de, W: Schema, D> {
    store: &'a mut Store<W>,
    from: D,
    input: PhantomData<&'de ()>,
}

impl<'de, W: Schema, D: Deserializer<'de>> StoredVisitor<W> for Stage<'_, 'de, W, D> {
    type Output = Result<Place<W>, D::Error>;

    fn component<T: Component + Serde>(self) -> Self::Output
    where
        W: HasComponent<T>,
    {
        self.store.pending().push(Origin::System(0), AnyValue::<T>::SEED.deserialize(self.from)?);
        Ok(place::<W, T>)
    }
}

fn place<W: HasComponent<T>, T: Component>(state: &mut WorldState<W>, slot: Slot) {
    let value = state.store.pending().pop(Origin::System(0));
    state.store.column_mut::<T>(&state.entities, UNSTAMPED).insert(slot, value);
}
