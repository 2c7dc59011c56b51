use crate::format::Persistent;
use crate::format::{AnyValue, Serde, Stored, StoredVisitor};
use crate::raw::{HasComponent, HasResource, Lists, Schema};
use crate::schema::Component;
use core::marker::PhantomData;
use serde::Deserializer;
use serde::de::DeserializeSeed;

/// Reads one component or resource onto the end of its list.
pub struct ReadValue<'a, W: Schema> {
    pub values: &'a mut Lists<W>,
    pub entry: usize,
    pub row: u32,
}

impl<'de, W: Persistent> DeserializeSeed<'de> for ReadValue<'_, W> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        W::EntryList::visit(self.entry, Typed { into: self, from, input: PhantomData })
    }
}

struct Typed<'a, 'de, W: Schema, D> {
    into: ReadValue<'a, W>,
    from: D,
    input: PhantomData<&'de ()>,
}

impl<'de, W: Schema, D: Deserializer<'de>> StoredVisitor<W> for Typed<'_, 'de, W, D> {
    type Output = Result<(), D::Error>;

    fn component<T: Component + Serde>(self) -> Self::Output
    where
        W: HasComponent<T>,
    {
        let value = AnyValue::<T>::SEED.deserialize(self.from)?;
        let (rows, values) = self.into.values.open();
        values.push(value);
        rows.push(self.into.row);
        Ok(())
    }

    fn resource<T: Serde>(self) -> Self::Output
    where
        W: HasResource<T>,
    {
        self.into.values.open_resource().push(AnyValue::<T>::SEED.deserialize(self.from)?);
        Ok(())
    }
}
