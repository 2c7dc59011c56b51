use crate::entity::Entity;
use crate::raw::{HasEvent, HasResource, Schema, WorldState, state};
use crate::snapshot::Printed;
use crate::world::{AsComponent, AsEvent, AsResource, Declared, Entry, Transient, Visitor, Visits};
use alloc::format;
use alloc::vec::Vec;
use core::fmt::{self, Debug};

/// Prints each entity with its components, and then the resources and events.
#[doc(hidden)]
pub fn debug<W: Declared<EntryList: for<'a> Visits<Printer<'a, W>>>>(
    world: &W,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let state = state(world);
    let mut printer = Printer { state, fields: Vec::new() };
    W::EntryList::visit(&mut printer);
    let mut fields = f.debug_struct(W::NAME);
    fields.field("entities", &Entities(state));
    printer.fields.into_iter().for_each(|(name, value)| _ = fields.field(name, value));
    fields.finish()
}

struct Entities<'a, W: Schema>(&'a WorldState<W>);

impl<W: Schema> Debug for Entities<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.entities.iter().map(|id| Described(self.0, id))).finish()
    }
}

/// An entity that prints as its id and its components, in any world.
pub struct Described<'w, W: Schema>(pub &'w WorldState<W>, pub Entity);

impl<'w, W: Schema> Described<'w, W> {
    /// Each component's name, and something that prints its value.
    pub fn components(&self) -> impl Iterator<Item = (&'static str, Value<'w, W>)> + use<'w, W> {
        let Self(state, entity) = *self;
        let columns = state.entities.slot(entity).map(|slot| state.columns_of(slot));
        let named = move |column: usize| (W::ENTRIES[column].name, Value { state, entity, column });
        columns.into_iter().flatten().map(named)
    }
}

impl<W: Schema> Debug for Described<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(WorldState { entities, .. }, entity) = *self;
        let is_disabled = entities.has_disabled(entity);
        let note = if is_disabled { " (disabled)" } else { "" };
        let mut fields = f.debug_struct(&format!("{entity}{note}"));
        self.components().for_each(|(name, value)| _ = fields.field(name, &value));
        fields.finish()
    }
}

pub struct Value<'w, W: Schema> {
    state: &'w WorldState<W>,
    entity: Entity,
    column: usize,
}

impl<W: Schema> Debug for Value<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match W::PRINTERS[self.column] {
            Some(print) => print(self.state, self.entity, f),
            None => f.write_str(".."),
        }
    }
}

/// Gathers the resources and events.
pub struct Printer<'a, W: Schema> {
    state: &'a WorldState<W>,
    fields: Vec<(&'static str, &'a dyn Debug)>,
}

/// Components are printed with their entities.
impl<W: Schema, T, const N: usize> Visitor<Entry<AsComponent, T, N>> for Printer<'_, W> {
    fn visit(&mut self) {}
}

impl<W: HasResource<T>, T, const N: usize> Visitor<Entry<AsResource, T, N>> for Printer<'_, W>
where
    T: Printed<W, N> + 'static,
{
    fn visit(&mut self) {
        self.fields.push((W::ENTRIES[N].name, self.state.store.resource::<T>().get()));
    }
}

impl<W: HasEvent<T>, T, const N: usize> Visitor<Entry<AsEvent, T, N>> for Printer<'_, W>
where
    T: Printed<W, N> + 'static,
{
    fn visit(&mut self) {
        self.fields.push((W::ENTRIES[N].name, self.state.store.events::<T>().items()));
    }
}

impl<W: Schema, E> Visitor<Transient<E>> for Printer<'_, W> {
    fn visit(&mut self) {}
}
