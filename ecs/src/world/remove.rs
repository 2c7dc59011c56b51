//! Removing components, with their hooks.

use super::parts::BundleParts;
use crate::access::Access;
use crate::entity::{Entity, NoSuchEntity, Slot};
use crate::raw::{HasComponent, Schema, WorldState};
use crate::schema::{Cause, Component};

impl<W: Schema> WorldState<W> {
    #[inline(always)]
    pub(crate) fn remove<T: Component>(&mut self, entity: Entity) -> Option<T>
    where
        W: HasComponent<T>,
    {
        let slot = self.entities.find(entity)?;
        let removed = if const { W::ENTRIES[W::INDEX].behaviour.hooks.is_none() } {
            self.column_mut().remove(slot)
        } else {
            self.run_then_flush(|state| {
                state.before_remove(slot, Cause::FirstHand, |_, visit| visit(W::INDEX));
                state.column_mut().remove(slot)
            })
        };
        if const { !W::ENTRIES[W::INDEX].transient } && removed.is_some() {
            self.keep_compact();
        }
        removed
    }

    /// Removes and drops the component that has this number. Returns whether the entity had it.
    pub(crate) fn remove_column_now(&mut self, entity: Entity, column: usize) -> bool {
        let Some(slot) = self.entities.find(entity) else { return false };
        if W::ENTRIES[column].behaviour.hooks.is_some() {
            self.before_remove(slot, Cause::FirstHand, |_, visit| visit(column));
        }
        self.drop_component(slot, column)
    }

    /// The same for a slot, without hooks.
    pub(crate) fn drop_component(&mut self, slot: Slot, column: usize) -> bool {
        self.store.writer(column, &self.entities, 0, true).drop_value(slot)
    }

    /// Removes all the parts, or nothing.
    #[inline]
    pub(crate) fn take<P: BundleParts<W>>(&mut self, entity: Entity) -> Option<P> {
        let slot = self.entities.slot(entity).ok().filter(|&slot| P::is_held(self, slot))?;
        let taken = if const { !P::NEEDS.lifecycle } {
            P::take(self, slot)
        } else {
            self.run_then_flush(|state| {
                state.before_remove(slot, Cause::FirstHand, |state, visit| {
                    P::for_each_held(state, slot, visit)
                });
                P::take(state, slot)
            })
        };
        if const { P::REORDERS } {
            self.keep_compact();
        }
        Some(taken)
    }

    /// Removes whichever of the parts the entity has.
    #[inline]
    pub(crate) fn remove_parts<P>(&mut self, entity: Entity) -> Result<(), NoSuchEntity>
    where
        P: BundleParts<W>,
    {
        let slot = self.entities.slot(entity)?;
        let reorders = const { P::REORDERS } && self.has_lasting(slot, P::COLUMNS);
        if const { P::NEEDS.lifecycle } {
            self.run_then_flush(|state| state.remove_parts_now::<P>(slot));
        } else {
            self.remove_parts_now::<P>(slot);
        }
        if reorders {
            self.keep_compact();
        }
        Ok(())
    }

    /// Whether the slot has any of these components that is not transient.
    fn has_lasting(&self, slot: Slot, columns: &Access) -> bool {
        let mut found = false;
        columns.for_each_entry(&mut |column| {
            found |= !W::ENTRIES[column].transient && self.store.directory(column).contains(slot);
        });
        found
    }

    #[inline]
    pub(crate) fn remove_parts_now<P: BundleParts<W>>(&mut self, slot: Slot) {
        if const { P::NEEDS.lifecycle } {
            self.before_remove(slot, Cause::FirstHand, |_, visit| P::COLUMNS.for_each_entry(visit));
        }
        P::remove(self, slot);
    }
}
