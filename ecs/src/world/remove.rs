//! Removing components, with their hooks. As for inserts, the methods whose names end in `_now`
//! leave what hooks have queued to their caller.

use super::columns::Columns;
use super::parts::BundleParts;
use crate::entity::{Entity, NoSuchEntity, Slot};
use crate::raw::{HasComponent, Schema, WorldState};
use crate::schema::{Component, Layer};

impl<W: Schema> WorldState<W> {
    #[inline(always)]
    pub(crate) fn remove<T: Component>(&mut self, entity: Entity) -> Option<T>
    where
        W: HasComponent<T>,
    {
        if const { W::ENTRIES[W::INDEX].behaviour.hooks.is_some() } {
            self.run_then_flush(|state| state.remove_now(entity))
        } else {
            self.remove_now(entity)
        }
    }

    #[inline(always)]
    pub(super) fn remove_now<T: Component>(&mut self, entity: Entity) -> Option<T>
    where
        W: HasComponent<T>,
    {
        let slot = self.entities.find(entity)?;
        if let Some(hooks) = const { &W::ENTRIES[W::INDEX].behaviour.hooks }
            && self.column::<T>().directory().contains(slot)
        {
            (hooks.on_remove)(self, entity);
        }
        self.column_mut::<T>().remove(slot)
    }

    /// Removes all the parts, or nothing.
    #[inline]
    pub(crate) fn take<P: BundleParts<W>>(&mut self, entity: Entity) -> Option<P> {
        let slot = self.entities.slot(entity).ok()?;
        let held = P::held(self, slot)?;
        if const { !P::HAS_LIFECYCLE } {
            return Some(P::take(self, slot, held));
        }
        Some(self.run_then_flush(|state| {
            state.before_remove(entity, slot, &held);
            P::take(state, slot, held)
        }))
    }

    /// Removes whichever of the parts the entity has.
    #[inline]
    pub(crate) fn remove_parts<P>(&mut self, entity: Entity) -> Result<(), NoSuchEntity>
    where
        P: BundleParts<W>,
    {
        let slot = self.entities.slot(entity)?;
        if const { P::HAS_LIFECYCLE } {
            self.run_then_flush(|state| state.remove_parts_now::<P>(entity, slot));
        } else {
            self.remove_parts_now::<P>(entity, slot);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn remove_parts_now<P: BundleParts<W>>(&mut self, entity: Entity, slot: Slot) {
        if const { P::HAS_LIFECYCLE } {
            self.before_remove(entity, slot, P::COLUMNS);
        }
        P::remove(self, slot);
    }

    /// Runs the hooks of those of the columns that the slot has, while it still has them all.
    pub(crate) fn before_remove(&mut self, entity: Entity, slot: Slot, columns: &dyn Columns) {
        for layer in [Layer::User, Layer::Links] {
            columns.for_each(&mut |column| {
                if let Some(hooks) = Self::hooks(column, layer)
                    && self.store.directory(column).contains(slot)
                {
                    (hooks.on_remove)(self, entity);
                }
            });
        }
    }
}
