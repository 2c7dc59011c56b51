//! What trees and groups share: a column of links, which only this crate can write.

use crate::entity::{Entity, Slots};
use crate::storage::{Column, Component, ComponentMut, Insertion};
use crate::world::{HasComponent, State};

/// A column of links, with the entities that they name.
pub struct Links<'w, T> {
    pub slots: &'w Slots,
    pub column: &'w Column<T>,
}

impl<'w, T: Component> Links<'w, T> {
    pub fn new<W: HasComponent<T>>(state: &'w State<W>) -> Self {
        Self { slots: &state.slots, column: state.store.column() }
    }

    #[inline]
    pub fn get(self, entity: Entity) -> Option<&'w T> {
        if self.slots.is_current(entity) { self.column.get(entity.slot()) } else { None }
    }

    pub fn iter(self) -> impl Iterator<Item = (Entity, &'w T)> {
        crate::Query::of_column(self.slots, self.column).into_iter()
    }
}

impl<T> Clone for Links<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Links<'_, T> {}

/// [`Links`] that can be written. Writing runs no hook.
pub struct LinksMut<'w, T> {
    column: &'w mut Column<T>,
    slots: &'w Slots,
    index: usize,
    pub clock: &'w mut u64,
}

impl<'w, T: Component> LinksMut<'w, T> {
    pub fn new<W: HasComponent<T>>(state: &'w mut State<W>) -> Self {
        let State { store, slots, clock, .. } = state;
        Self { column: store.column_mut(), slots, index: W::INDEX, clock }
    }

    #[inline]
    pub fn shared(&self) -> Links<'_, T> {
        Links { slots: self.slots, column: self.column }
    }

    /// The links of a living entity, which `unlinked` gives if it has none.
    #[inline]
    pub fn of(&mut self, entity: Entity, unlinked: impl FnOnce() -> T) -> ComponentMut<'_, T> {
        let at = Insertion { slots: self.slots, column: self.index, now: *self.clock };
        if !self.column.presence().contains(entity.slot()) {
            assert!(self.slots.contains(entity), "a link names the dead entity {entity}");
            self.column.insert_new(entity.slot(), unlinked(), at);
        }
        self.column.get_mut(entity.slot(), at.now).expect("it has just been inserted")
    }
}

/// Makes a view of a column of links a system parameter, which claims what `Query<&Link>` does.
macro_rules! links_param {
    ($view:ident, $link:ident) => {
        impl<M: 'static> $crate::SystemParam for $view<'_, M> {
            type Item<'w> = $view<'w, M>;
            type Parts = $crate::Query<'static, &'static $link<M>>;

            fn reborrow(&mut self) -> $view<'_, M> {
                *self
            }

            fn assemble<'w>(
                query: <Self::Parts as $crate::system::Part>::Borrowed<'w>,
            ) -> Self::Item<'w> {
                let (slots, column) = query.into_column();
                $view { links: Links { slots, column } }
            }
        }

        impl<M> Clone for $view<'_, M> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<M> Copy for $view<'_, M> {}
    };
}

pub(crate) use links_param;
