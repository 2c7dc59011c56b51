use crate::entity::Entity;
use crate::raw::{PrintFn, Schema, ValueRef, WorldState, state};
use crate::schema::EntryKind;
use crate::world::EntryOf;
use alloc::format;
use alloc::vec::Vec;
use core::fmt::{self, Debug};

#[doc(hidden)]
pub const fn printer<W, E: EntryOf<W, Value: Debug>>() -> PrintFn<W> {
    |value, f| value.get(E::TYPED).fmt(f)
}

/// Prints each entity with its components, and then the resources and events. `printers` has one for each
/// entry, or `None` if it is transient.
#[doc(hidden)]
pub fn debug<W: Schema>(
    world: &W,
    printers: &[Option<PrintFn<W>>],
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let state = state(world);
    let mut fields = f.debug_struct(W::NAME);
    fields.field("entities", &Entities(state));
    for (entry, info) in W::ENTRIES.iter().enumerate().filter(|(_, info)| !info.transient) {
        let printed = |value| Printed(value, printers[entry]);
        match info.kind() {
            EntryKind::Resource => {
                fields.field(info.name, &printed(state.store.resource_value(entry)))
            }
            EntryKind::Event => {
                fields.field(info.name, &Vec::from_iter(state.store.events(entry).map(printed)))
            }
            _ => continue,
        };
    }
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
    pub fn components(&self) -> impl Iterator<Item = (&'static str, Printed<'w, W>)> + use<'w, W> {
        let Self(state, entity) = *self;
        let of_slot = move |slot| {
            let value = move |column| {
                Printed(
                    state.store.value(column, slot).expect("the slot has it"),
                    W::PRINTERS[column],
                )
            };
            state.columns_of(slot).map(move |column| (W::ENTRIES[column].name, value(column)))
        };
        state.entities.slot(entity).map(of_slot).into_iter().flatten()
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

/// A value, and the way to print it if it has one.
pub struct Printed<'w, W>(ValueRef<'w, W>, Option<PrintFn<W>>);

impl<W> Debug for Printed<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.1 {
            Some(print) => print(self.0, f),
            None => f.write_str(".."),
        }
    }
}
