//! What trees, groups and relations share: a column of links, which only this crate can write.

use crate::entity::{Entity, Slot};
use crate::raw::{
    Cloner, ColumnMut, ColumnRef, HasComponent, One, Schema, Source, Typed, WorldState, state,
    state_mut,
};
use crate::schema::{Component, ComponentMut, View};
use crate::world::BundleParts;

/// The links of a living entity, which gets the default if it has none. That runs no hook.
#[inline]
pub fn links_of<'a, T: Component + Default>(
    column: &'a mut ColumnMut<'_, T>,
    entity: Entity,
) -> ComponentMut<'a, T> {
    links_at(column, column.entities().slot(entity).expect("a link names only living entities"))
}

#[inline]
pub fn links_at<'a, T: Component + Default>(
    column: &'a mut ColumnMut<'_, T>,
    slot: Slot,
) -> ComponentMut<'a, T> {
    if !column.shared().directory().contains(slot) {
        column.insert(slot, T::default());
    }
    column.reborrow().into_at(slot).expect("it has just been inserted")
}

pub fn insert_unlinked<W: HasComponent<T>, T: Component + Default>(
    world: &mut W,
    slot: Slot,
    spawning: bool,
) {
    One(T::default()).insert(state_mut(world), slot, spawning);
}

pub fn copy_column<W: HasComponent<T>, T: Component + Clone>(to: &mut W, from: &W) {
    let (to, cloner) = (state_mut(to), &const { Cloner::new(Typed::<W, T>::COMPONENT) });
    to.store.copy_entry(Source::Live(&state(from).store), cloner, true, &to.entities);
}

/// The entities in these blocks that have links, with those.
pub fn links_in<'a, T: Component>(
    column: ColumnRef<'a, T>,
    blocks: &'a [usize],
) -> impl Iterator<Item = (Entity, &'a T)> {
    let slots =
        Slot::each_of(blocks.iter().map(move |&block| (block, column.directory().mask(block))));
    slots.filter_map(move |slot| Some((column.entities.id(slot), column.at(slot)?)))
}

impl<'a, W: Schema> View<'a, W> {
    #[inline]
    pub(crate) fn state(self) -> &'a WorldState<W> {
        state(self.world)
    }

    /// The lanes of a block that are shown.
    #[inline]
    pub(crate) fn mask(self, block: usize) -> u64 {
        self.shown.map_or_else(
            || self.state().entities.alive(block),
            |masks| masks.get(block).copied().unwrap_or(0),
        )
    }

    /// The slot of an entity, if it is shown.
    #[inline]
    pub(crate) fn slot(self, entity: Entity) -> Option<Slot> {
        self.state().entities.find(entity).filter(|slot| self.mask(slot.block()) & slot.bit() != 0)
    }

    #[inline]
    pub(super) fn shows(self, entity: Entity) -> bool {
        self.slot(entity).is_some()
    }
}

/// Makes a view of a column of links a system parameter, which claims what `Query<&Link>` does.
macro_rules! links_param {
    ($view:ident, $link:ident) => {
        impl<M: 'static> $crate::system::SystemParam for $view<'_, M> {
            type Item<'w> = $view<'w, M>;
            type Parts = $crate::raw::Matches<'static, $crate::raw::Read<$link<M>>, ()>;

            fn reborrow(&mut self) -> $view<'_, M> {
                *self
            }

            fn assemble<'w>(
                matches: <Self::Parts as $crate::raw::Part>::Borrowed<'w>,
            ) -> Self::Item<'w> {
                $view { links: matches.into_column() }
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
