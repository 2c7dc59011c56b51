//! Applying the commands of systems that have deferred them together, each in an outbox of its own.

use super::flush::Discard;
use crate::entity::Slot;
use crate::layout::{OutboxIds, Ticket};
use crate::raw::{BoxError, Outbox, Queue, Schema, WorldState};
use alloc::vec::Vec;
use core::mem;

impl<W: Schema> WorldState<W> {
    /// Readies so many outboxes, unless that has been done.
    pub(crate) fn open_outboxes(&mut self, count: usize) {
        if self.has_open_outboxes() {
            return;
        }
        let empty = || Outbox { ids: OutboxIds::default(), queue: Queue::EMPTY };
        self.outboxes.resize_with(count.max(self.outboxes.len()), empty);
        (0..count).for_each(|number| self.outboxes[number].ids.open(number, count));
    }

    #[inline]
    pub(crate) fn has_open_outboxes(&self) -> bool {
        self.outboxes.first().is_some_and(|outbox| outbox.ids.is_open())
    }

    /// Takes the outboxes out of the world, and makes their spawns its own reservations.
    fn close_outboxes(&mut self) -> Vec<Outbox<W>> {
        let (mut outboxes, before) = (mem::take(&mut self.outboxes), self.pending.slots.len());
        for outbox in &mut outboxes {
            outbox.ids.close(&mut self.entities, &mut self.allocator, &mut self.pending.slots);
            self.queue.reserved += mem::take(&mut outbox.queue.reserved);
        }
        self.pending.slots[before..].reverse();
        outboxes
    }

    /// Applies the commands of each outbox in turn. Fails with the first outbox of which one was refused.
    pub(crate) fn apply_outboxes(&mut self) -> Result<(), (usize, BoxError)> {
        let (mut outboxes, mut result) = (self.close_outboxes(), Ok(()));
        let guard = Discard(self);
        let is_same_world = outboxes.iter_mut().enumerate().all(|(number, outbox)| {
            let (mut error, spare) = (None, guard.0.queue.spare_rows.len());
            guard.0.queue.commands.append(&mut outbox.queue.commands);
            let go_on = guard.0.apply_systems_commands(&mut error);
            // Its rows have left their memory to the world's queue, where its system would never find it.
            let rows = &mut guard.0.queue.spare_rows;
            outbox.queue.spare_rows.extend(rows.drain(spare.min(rows.len())..));
            if let (Ok(()), Some(error)) = (&result, error) {
                result = Err((number, error));
            }
            go_on
        });
        mem::forget(guard);
        if is_same_world {
            self.outboxes = outboxes;
        }
        result
    }

    /// Drops the outboxes' commands, after a panic. Their ids are dead from then on.
    #[cold]
    pub(crate) fn discard_outboxes(&mut self) {
        let _outboxes = self.close_outboxes();
        self.discard_commands();
    }

    /// The slot for a spawn that is being applied.
    #[inline]
    pub(crate) fn redeem(&mut self, ticket: Ticket) -> Slot {
        self.queue.reserved -= 1;
        ticket.slot.unwrap_or_else(|| self.redeem_from_outbox(ticket))
    }

    #[inline(never)]
    fn redeem_from_outbox(&mut self, ticket: Ticket) -> Slot {
        let place = self.pending.slots.iter().rposition(|&(entity, _)| entity == ticket.entity);
        self.pending.slots.remove(place.expect("its outbox has been closed")).1
    }
}
