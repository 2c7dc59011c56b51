//! Keeping the transient components of the entities that live on both sides of a rollback.

use crate::entity::{Entity, EntityTable, Slot};
use crate::layout::Allocator;
use crate::raw::{List, Schema, WorldState};
use crate::schema::{Cause, Hook};
use alloc::vec::Vec;

/// The values of one column whose entities are in other slots after the rollback.
pub struct Moved<W> {
    values: List<W>,
    slots: Vec<Slot>,
    /// When each was added and last written, if it is tracked.
    times: Vec<Option<(u64, u64)>>,
}

impl<W: Schema> WorldState<W> {
    pub(super) const ANY_TRANSIENT: bool = {
        let mut column = 0;
        while column < W::COMPONENTS && !W::ENTRIES[column].transient {
            column += 1;
        }
        column < W::COMPONENTS
    };

    fn transient_columns() -> impl Iterator<Item = usize> {
        (0..W::COMPONENTS).filter(|&column| W::ENTRIES[column].transient)
    }

    /// Before the entities become those of `next`, drops the values of those that it lacks, and takes out the
    /// values of those that it has elsewhere. Only the former count as removed.
    pub(super) fn keep_transient_of(
        &mut self,
        next: &EntityTable,
        allocator: &Allocator,
    ) -> Vec<Moved<W>> {
        let mut all_moved = Vec::new();
        for column in Self::transient_columns() {
            if self.store.directory(column).view_ticks().is_some() {
                for (block, _) in self.entities.disabled().differences(next.disabled()) {
                    self.store.any_column(column).outdate_view(block);
                }
            }
            let directory = self.store.directory(column);
            let blocks =
                self.allocator.differing_blocks(allocator).take_while(|_| !directory.is_empty());
            let displaced = blocks.map(|block| match directory.mask(block) {
                0 => (block, 0),
                mask => (block, mask & !self.entities.same_lanes(next, block)),
            });
            let displaced = Slot::each_of(displaced).map(|slot| (slot, self.entities.id(slot)));
            let (mut moving, dying): (Vec<(Slot, Entity)>, _) =
                displaced.partition(|&(_, id)| next.contains(id));
            if W::ENTRIES[column].behaviour.is_link() {
                let mut due = self.no_hooks();
                dying
                    .iter()
                    .for_each(|&(slot, _)| self.list_hook(&mut due, Hook::Remove, slot, column));
                self.run_hooks(due, Cause::FirstHand);
            }

            dying.into_iter().for_each(|(slot, _)| _ = self.drop_component(slot, column));

            // A sparse column has an order, which it keeps only if all of it is put back in that order.
            let directory = self.store.directory(column);
            if !moving.is_empty() && directory.order().is_some() {
                moving = directory.in_order().map(|slot| (slot, self.entities.id(slot))).collect();
            }
            let moving_count = moving.len();
            let mut moved =
                Moved { values: List::new(column), slots: Vec::new(), times: Vec::new() };
            for (slot, id) in moving {
                moved.slots.extend(next.slot(id));
                moved.times.push(self.store.directory(column).marked_times(slot));
                self.store.move_out(&mut moved.values, slot, &self.entities);
            }
            all_moved.extend((!moved.slots.is_empty()).then_some(moved));
            self.store.log_mut(column).iter_mut().for_each(|log| log.take_back(moving_count));
        }
        all_moved
    }

    /// Once the entities have been replaced, puts those values back.
    pub(super) fn restore_transient(&mut self, all_moved: Vec<Moved<W>>) {
        for Moved { mut values, slots, times } in all_moved {
            self.store_list(&mut values, &slots, true);
            for (slot, (added, changed)) in slots.into_iter().zip(times.into_iter().flatten()) {
                self.store.any_column(values.entry()).set_times(slot, added, changed);
            }
        }
    }
}
