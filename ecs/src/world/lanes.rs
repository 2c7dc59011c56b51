//! Applying the commands of systems that have deferred them together, each in a lane of its own.

use super::flush::Discard;
use crate::entity::Slot;
use crate::layout::{LaneIds, Ticket};
use crate::raw::{BoxError, Lane, Queue, Schema, WorldState};
use alloc::vec::Vec;
use core::mem;

impl<W: Schema> WorldState<W> {
    /// Readies so many lanes, unless that has been done.
    pub(crate) fn open_lanes(&mut self, count: usize) {
        if self.has_open_lanes() {
            return;
        }
        let empty = || Lane { ids: LaneIds::default(), queue: Queue::EMPTY };
        self.lanes.resize_with(count.max(self.lanes.len()), empty);
        (0..count).for_each(|number| self.lanes[number].ids.open(number, count));
    }

    #[inline]
    pub(crate) fn has_open_lanes(&self) -> bool {
        self.lanes.first().is_some_and(|lane| lane.ids.is_open())
    }

    /// Takes the lanes out of the world, and makes their spawns its own reservations.
    fn close_lanes(&mut self) -> Vec<Lane<W>> {
        let (mut lanes, before) = (mem::take(&mut self.lanes), self.pending.slots.len());
        for lane in &mut lanes {
            lane.ids.close(&mut self.entities, &mut self.allocator, &mut self.pending.slots);
            self.queue.reserved += mem::take(&mut lane.queue.reserved);
        }
        self.pending.slots[before..].reverse();
        lanes
    }

    /// Applies the commands of each lane in turn. Fails with the first lane of which one was refused.
    pub(crate) fn apply_lanes(&mut self) -> Result<(), (usize, BoxError)> {
        let (mut lanes, mut result) = (self.close_lanes(), Ok(()));
        let guard = Discard(self);
        let is_same_world = lanes.iter_mut().enumerate().all(|(number, lane)| {
            let mut error = None;
            guard.0.queue.commands.append(&mut lane.queue.commands);
            let go_on = guard.0.apply_systems_commands(&mut error);
            if let (Ok(()), Some(error)) = (&result, error) {
                result = Err((number, error));
            }
            go_on
        });
        mem::forget(guard);
        if is_same_world {
            self.lanes = lanes;
        }
        result
    }

    /// Drops the lanes' commands, after a panic. Their ids are dead from then on.
    #[cold]
    pub(crate) fn discard_lanes(&mut self) {
        let _lanes = self.close_lanes();
        self.discard_commands();
    }

    /// The slot for a spawn that is being applied.
    #[inline]
    pub(crate) fn redeem(&mut self, ticket: Ticket) -> Slot {
        self.queue.reserved -= 1;
        ticket.slot.unwrap_or_else(|| self.redeem_from_lane(ticket))
    }

    #[inline(never)]
    fn redeem_from_lane(&mut self, ticket: Ticket) -> Slot {
        let place = self.pending.slots.iter().rposition(|&(entity, _)| entity == ticket.entity);
        self.pending.slots.remove(place.expect("its lane has been closed")).1
    }
}
