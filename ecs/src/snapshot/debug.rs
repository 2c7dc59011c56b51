use super::{AsComponent, AsEvent, AsResource, Visitor, Walk};
use crate::EntityRef;
use crate::world::{ComponentOf, HasEvent, HasResource, Schema, State, state};
use alloc::vec::Vec;
use core::fmt::{self, Debug};

/// Prints each entity with its components, and then the resources and events.
#[doc(hidden)]
pub fn debug<W: for<'a> Walk<Printer<'a, W>>>(
    world: &W,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let mut printer = Printer { state: state(world), fields: Vec::new() };
    W::walk(&mut printer);
    let mut fields = f.debug_struct(W::NAME);
    fields.field("entities", &Entities(world));
    printer.fields.into_iter().for_each(|(name, value)| _ = fields.field(name, value));
    fields.finish()
}

struct Entities<'a, W>(&'a W);

impl<W: Schema> Debug for Entities<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entities = state(self.0).slots.iter().map(|id| EntityRef { world: self.0, id });
        f.debug_list().entries(entities).finish()
    }
}

#[doc(hidden)]
pub struct Printer<'a, W: Schema> {
    state: &'a State<W>,
    fields: Vec<(&'static str, &'a dyn Debug)>,
}

/// Components are printed with their entities, so this only asks for the bound.
impl<W: Schema, T: ComponentOf<W> + Debug> Visitor<AsComponent, T> for Printer<'_, W> {
    fn visit(&mut self) {}
}

impl<W: HasResource<T>, T: Debug + 'static> Visitor<AsResource, T> for Printer<'_, W> {
    fn visit(&mut self) {
        self.fields.push((W::ENTRIES[W::INDEX].name, self.state.store.resource::<T>().get()));
    }
}

impl<W: HasEvent<T>, T: Debug + 'static> Visitor<AsEvent, T> for Printer<'_, W> {
    fn visit(&mut self) {
        self.fields.push((W::ENTRIES[W::INDEX].name, self.state.store.event::<T>().log.items()));
    }
}
