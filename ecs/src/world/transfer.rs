//! What prefabs and deltas need of each entry beyond its bytes.

use crate::entity::Entity;
use crate::raw::{Comparer, ComponentOf, List, ResourceOf, Schema, Typed, WorldState};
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

/// Replaces the ids in each value of a list. Returns whether there was a value, of a type that can hold any.
pub type MapList<W> = fn(&mut List<W>, Map<'_>) -> bool;

#[doc(hidden)]
pub enum Transfer<W: Schema> {
    Component(MapList<W>),
    Links(&'static LinkTable<W>),
    Resource(ResourceTransfer<W>),
}

#[doc(hidden)]
pub struct ResourceTransfer<W: Schema> {
    /// Gives the world the value in a list, with its ids replaced. If the flag is set, the list keeps the
    /// value, unless that cannot be cloned.
    assign: fn(&mut WorldState<W>, &mut List<W>, Map<'_>, bool),
    /// See [`ResourceFunctions`](crate::schema::ResourceFunctions).
    pub(crate) comparer: Option<Comparer<W>>,
    pub(crate) map: Option<MapList<W>>,
    pub(crate) has_no_ids: bool,
}

impl<W: Schema> Transfer<W> {
    pub const fn component<T: ComponentOf<W>>() -> Self {
        match <T::Lifecycle as Lifecycle<W>>::LINKS {
            Some(table) => Self::Links(table),
            None => Self::Component(|list, map| {
                let mut has_ids = false;
                for value in list.as_mut_slice(Typed::<W, T>::COMPONENT) {
                    has_ids = value.__map_entities(map, Refuse::<0>);
                }
                has_ids
            }),
        }
    }

    pub const fn resource<T: ResourceOf<W>>() -> Self {
        let comparer: Comparer<W> = |a, b| {
            let typed = Typed::<W, T>::RESOURCE;
            T::FUNCTIONS.same.is_some_and(|same| !same(a.get(typed), b.get(typed))).into()
        };
        let map: MapList<W> = |list, map| {
            let value = list.as_mut_slice(Typed::<W, T>::RESOURCE).first_mut();
            T::FUNCTIONS.map.zip(value).map(|(map_ids, value)| map_ids(value, map)).is_some()
        };
        Self::Resource(ResourceTransfer {
            assign: |state, list, map, keep| {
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
            },
            comparer: if T::FUNCTIONS.same.is_some() { Some(comparer) } else { None },
            map: if T::FUNCTIONS.map.is_some() { Some(map) } else { None },
            has_no_ids: T::FUNCTIONS.has_no_ids,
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

    /// Gives a resource a value that comes from another world, or from text. See [`ResourceTransfer`].
    pub(crate) fn assign_resource(&mut self, list: &mut List<W>, map: Map<'_>, keep: bool) {
        if let Transfer::Resource(resource) = &W::TRANSFERS[list.entry()] {
            (resource.assign)(self, list, map, keep);
        }
    }
}
