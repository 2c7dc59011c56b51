//! Spawning and inserting bundles.

use super::Row;
use super::parts::BundleParts;
use crate::entity::{Entity, NoSuchEntity, Slot};
use crate::raw::{HasComponent, One, Schema, WorldState};
use crate::schema::{Cause, Component, ComponentMut};
use alloc::vec::Vec;
use core::mem;

impl<W: Schema> WorldState<W> {
    #[inline(always)]
    pub(crate) fn spawn<P: BundleParts<W>>(&mut self, parts: P) -> (Slot, Entity) {
        if const { P::NEEDS.is_row() } {
            let row = Row::of(parts, &mut self.queue);
            return self.spawn_row(row);
        }
        let slot = parts.reserve_slot(&mut self.allocator);
        let entity = self.issue(slot);
        if const { P::NEEDS.lifecycle } {
            self.run_then_flush(|state| state.spawn_now(slot, entity, parts));
        } else {
            self.spawn_now(slot, entity, parts);
        }
        (slot, entity)
    }

    /// The same, but it leaves what hooks queue to the caller.
    pub(crate) fn spawn_queuing<P: BundleParts<W>>(&mut self, parts: P) {
        if const { P::NEEDS.is_row() } {
            let row = Row::of(parts, &mut self.queue);
            let slot = self.allocator.take_chosen(row.shape());
            let entity = self.issue(slot);
            self.spawn_row_now(slot, entity, row);
        } else {
            let slot = parts.reserve_slot(&mut self.allocator);
            let entity = self.issue(slot);
            self.spawn_now(slot, entity, parts);
        }
    }

    /// Chooses the id for a slot that has just been reserved.
    #[inline(always)]
    pub(crate) fn issue(&mut self, slot: Slot) -> Entity {
        self.entities.issue(slot, &mut self.allocator.taken)
    }

    /// Makes an entity of a reserved slot, with parts that need no [`Row`].
    #[inline(always)]
    pub(crate) fn spawn_now<P: BundleParts<W>>(&mut self, slot: Slot, entity: Entity, parts: P) {
        self.entities.activate(slot, entity);
        // A new slot has no old values, so the result is all `None`. To forget it spares the code that would drop them.
        if const { P::NEEDS.lifecycle } {
            let columns = self.columns_in(&parts);
            mem::forget(parts.insert(self, slot, true));
            self.after_insert(slot, columns, true);
        } else {
            mem::forget(parts.insert(self, slot, true));
        }
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn insert<P>(&mut self, entity: Entity, parts: P) -> Result<(), NoSuchEntity>
    where
        P: BundleParts<W>,
    {
        let Ok(slot) = self.entities.slot(entity) else { return Err(NoSuchEntity(entity)) };
        if const { P::NEEDS.lifecycle || P::NEEDS.drops_rival || P::NEEDS.is_row() } {
            self.run_then_flush(|state| state.insert_now(slot, parts));
        } else {
            parts.insert(self, slot, false);
        }
        if const { P::REORDERS } {
            self.keep_compact();
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn get_or_insert_with<T: Component>(
        &mut self,
        entity: Entity,
        make: impl FnOnce() -> T,
    ) -> Result<ComponentMut<'_, T>, NoSuchEntity>
    where
        W: HasComponent<T>,
    {
        if self.column::<T>().get(entity).is_none() {
            self.entities.slot(entity)?;
            self.insert(entity, One(make()))?;
        }
        self.column_mut::<T>().into_mut(entity).ok_or(NoSuchEntity(entity))
    }

    /// Inserts on a living slot.
    #[inline]
    pub(crate) fn insert_now<P: BundleParts<W>>(&mut self, slot: Slot, parts: P) {
        if const { P::NEEDS.is_row() } {
            let row = Row::of(parts, &mut self.queue);
            self.insert_row_now(slot, row);
        } else if const { P::NEEDS.lifecycle || P::NEEDS.drops_rival } {
            let columns = self.columns_in(&parts);
            self.before_insert(slot, &columns, Cause::FirstHand);
            // These are dropped last, so that a destructor's panic cannot leave the insert half done.
            let _replaced = parts.insert(self, slot, false);
            self.after_insert(slot, columns, false);
        } else {
            parts.insert(self, slot, false);
        }
    }

    #[inline]
    fn columns_in(&mut self, parts: &impl BundleParts<W>) -> Vec<usize> {
        self.list_columns(|columns| parts.for_each_column(&mut |column| columns.push(column)))
    }
}
