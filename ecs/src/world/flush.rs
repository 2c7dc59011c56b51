//! Applying the commands that have been queued.
//!
//! Commands are taken out of the world before they are applied. So whatever the queue has after one of
//! them, its hooks have put there.

use crate::entity::{EntityTable, Slot};
use crate::layout::Allocator;
use crate::raw::{Applied, BoxError, Buffer, Pending, Schema, WorldState};
use alloc::vec::Vec;
use core::mem;
use core::sync::atomic::{AtomicUsize, Ordering};

/// Names each call of a queued closure. All worlds share it, as a closure may swap two of them.
static NEXT_CLOSURE: AtomicUsize = AtomicUsize::new(1);

/// Within so many queued closures, a call leaves its commands to whatever is applying the innermost one. A chain of
/// closures then goes on in a loop, and uses no more of the stack.
const DEEPEST: u8 = 16;

/// Discards the commands that are left, if an operation or a command panics.
pub(super) struct Discard<'a, W: Schema>(pub &'a mut WorldState<W>);

impl<W: Schema> Drop for Discard<'_, W> {
    fn drop(&mut self) {
        self.0.discard_commands();
    }
}

impl<W: Schema> WorldState<W> {
    /// Runs an operation, and then the commands that its hooks have queued. The first error of those is kept
    /// for `take_command_error`.
    #[inline]
    pub(crate) fn run_then_flush<R>(&mut self, operation: impl FnOnce(&mut Self) -> R) -> R {
        let guard = Discard(self);
        let result = operation(guard.0);
        if guard.0.has_queued() && guard.0.closure_depth < DEEPEST {
            let mut error = None;
            guard.0.apply_hooks_commands(&mut error);
            guard.0.keep_refusal(error);
        }
        mem::forget(guard);
        result
    }

    /// Runs a system, and then its commands. Returns the first error that one of those gave.
    #[inline]
    pub(crate) fn run_system_then_flush<R>(
        &mut self,
        system: impl FnOnce(&mut Self) -> R,
    ) -> (R, Option<BoxError>) {
        let (guard, mut error) = (Discard(self), None);
        let result = system(guard.0);
        guard.0.apply_systems_commands(&mut error);
        mem::forget(guard);
        (result, error)
    }

    /// Whether there are commands to apply, or observers to run.
    #[inline(always)]
    fn has_queued(&self) -> bool {
        !self.queue.commands.is_empty()
            || const { !W::OBSERVERS.is_empty() } && self.pending.notices.any()
    }

    /// What the hooks and observers of one command queue comes before the next, as it would between two direct calls.
    /// Returns `false` if a command has replaced the world.
    #[inline]
    pub(super) fn apply_systems_commands(&mut self, error: &mut Option<BoxError>) -> bool {
        !self.has_queued()
            || self.closure_depth >= DEEPEST
            || self.apply_queue(error, Self::apply_hooks_commands)
    }

    /// Applies the commands that hooks and observers have queued. Those that these lead to go behind them. An observer of
    /// an added component runs only when no command is left. Returns `false` if one has replaced the world.
    fn apply_hooks_commands(&mut self, error: &mut Option<BoxError>) -> bool {
        while self.has_queued() {
            self.deliver_removals();
            if self.queue.commands.is_empty() {
                self.deliver_addition();
            } else if !self.apply_queue(error, |state, _| {
                state.deliver_removals();
                true
            }) {
                return false;
            }
        }
        true
    }

    /// Applies the commands that are in the queue now, and calls `after_each` if one has queued more.
    /// Returns `false`, and drops the rest, if a command or that call has replaced the world.
    fn apply_queue(
        &mut self,
        error: &mut Option<BoxError>,
        after_each: fn(&mut Self, &mut Option<BoxError>) -> bool,
    ) -> bool {
        let mut commands = self.take_commands();
        // An `Edit` has made its changes before any command.
        if self.has_queued() && !after_each(self, error) {
            return false;
        }
        while let Some(applied) = commands.consume_first(Some((self, ()))) {
            match applied {
                Applied::Done => {}
                Applied::Refused(refusal) => _ = error.get_or_insert(refusal),
                Applied::ReplacedWorld => return false,
            }
            if self.has_queued() && !after_each(self, error) {
                return false;
            }
        }
        // The buffer that has grown is the one that the next system gets.
        if self.queue.commands.is_empty() {
            mem::swap(&mut self.queue.commands, &mut commands);
        }
        self.scratch.buffers.push(commands);
        true
    }

    fn take_commands(&mut self) -> Buffer<W> {
        mem::replace(&mut self.queue.commands, self.scratch.buffers.pop().unwrap_or(Buffer::EMPTY))
    }

    /// Calls a queued closure, which may do anything to the world. The commands and notices behind it are kept from the
    /// calls that it makes. It fails if a command that those calls have queued is refused.
    pub(crate) fn call_closure(&mut self, closure: &mut dyn FnMut(&mut W)) -> Applied {
        self.closure_depth += 1;
        let waiting = (self.closure_depth < DEEPEST)
            .then(|| (self.take_commands(), self.pending.notices.hold()));
        // The counter starts at 1 and steps by 2, so even when it wraps it is never 0, which stands for none.
        let name = NEXT_CLOSURE.fetch_add(2, Ordering::Relaxed);
        let (outer, mark) =
            (mem::replace(&mut self.running_closure, name), self.set_refusals_aside());
        closure(self.as_world_mut());
        let refusal = self.take_refusal_since(mark);
        if self.running_closure != name {
            return Applied::ReplacedWorld;
        }
        (self.running_closure, self.closure_depth) = (outer, self.closure_depth - 1);
        if let Some((commands, notices)) = waiting {
            self.scratch.buffers.push(mem::replace(&mut self.queue.commands, commands));
            notices.into_iter().for_each(|token| self.pending.notices.release(token));
        }
        refusal.map_or(Applied::Done, Applied::Refused)
    }

    /// Discards every command that waits, also behind the closures that are running.
    #[cold]
    pub(crate) fn discard_commands(&mut self) {
        (self.running_closure, self.closure_depth) = (0, 0);
        if mem::take(&mut self.queue.reserved) != 0 {
            kill_reserved(&mut self.entities, &mut self.allocator);
        }
        self.pending = Pending::EMPTY;
        self.queue.commands = Buffer::EMPTY;
    }
}

/// Frees the slots that commands have reserved. Their ids have been handed out, so those must die first.
pub(super) fn kill_reserved(entities: &mut EntityTable, allocator: &mut Allocator) {
    let reserved =
        |block| allocator.held(block) & !allocator.retired(block) & !entities.alive(block);
    let slots = Vec::from_iter(Slot::each_of((0..allocator.blocks()).map(|b| (b, reserved(b)))));
    for (&slot, id) in slots.iter().zip(entities.reserved_ids(&slots, &allocator.taken)) {
        entities.activate(slot, id);
        let retired =
            if entities.deactivate(id, slot, &mut allocator.taken) { 0 } else { slot.bit() };
        if allocator.release(slot.block(), slot.bit() & !retired, retired) {
            entities.clear_used(slot.block());
        }
    }
}
