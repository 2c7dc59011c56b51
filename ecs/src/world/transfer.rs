//! What prefabs and deltas need of each entry beyond its bytes.

use crate::entity::Entity;
use crate::raw::{ComponentOf, List, ResourceOf, Schema, Typed, WorldState};
use crate::schema::{Lifecycle, LinkTable, Refuse};

type Map<'a> = &'a mut dyn FnMut(Entity) -> Entity;

/// A world that entities can be moved into and out of. Every world is one, and [`World`](crate::World)
/// implies it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a world",
    label = "not a world",
    note = "use `world!` to declare a world"
)]
pub trait Movable: Schema {
    /// One for each component and resource. They are apart from `ENTRIES` so that a program which copies
    /// no entity compiles none of them.
    #[doc(hidden)]
    const TRANSFERS: &'static [Transfer<Self>];
}

#[doc(hidden)]
pub enum Transfer<W: Schema> {
    /// Replaces the ids in each value of a list.
    Component(fn(&mut List<W>, Map<'_>)),
    Links(&'static LinkTable<W>),
    /// Gives the world the value in a list, with its ids replaced. If the flag is set, the list keeps the
    /// value, unless that cannot be cloned.
    Resource(fn(&mut WorldState<W>, &mut List<W>, Map<'_>, bool)),
}

impl<W: Schema> Transfer<W> {
    pub const fn component<T: ComponentOf<W>>() -> Self {
        match <T::Lifecycle as Lifecycle<W>>::LINKS {
            Some(table) => Self::Links(table),
            None => Self::Component(|list, map| {
                for value in list.as_mut_slice(Typed::<W, T>::COMPONENT) {
                    value.__map_entities(map, Refuse::<0>);
                }
            }),
        }
    }

    pub const fn resource<T: ResourceOf<W>>() -> Self {
        Self::Resource(|state, list, map, keep| {
            let typed = Typed::<W, T>::RESOURCE;
            let mut value = match (list.as_slice(typed), T::FUNCTIONS.clone) {
                ([], _) => return,
                ([value, ..], Some(clone)) if keep => clone(value),
                _ => list.take_first(typed),
            };
            T::FUNCTIONS.map.into_iter().for_each(|map_ids| map_ids(&mut value, map));
            let resource = state.resource_mut::<T>();
            match T::FUNCTIONS.assign {
                Some(assign) => assign(resource, value),
                None => *resource = value,
            }
        })
    }
}

impl<W: Movable> WorldState<W> {
    /// The table of a component, if it links entities.
    pub(crate) fn link_table(column: usize) -> Option<&'static LinkTable<W>> {
        if let Transfer::Links(table) = W::TRANSFERS[column] { Some(table) } else { None }
    }

    /// Replaces the ids in a list of components.
    pub(crate) fn map_ids(list: &mut List<W>, map: Map<'_>) {
        if let Transfer::Component(map_ids) = W::TRANSFERS[list.entry()] {
            map_ids(list, map);
        }
    }

    /// Gives a resource a value that comes from another world, or from text. See [`Transfer::Resource`].
    pub(crate) fn assign_resource(&mut self, list: &mut List<W>, map: Map<'_>, keep: bool) {
        if let Transfer::Resource(assign) = W::TRANSFERS[list.entry()] {
            assign(self, list, map, keep);
        }
    }
}
