//! Applying the commands that have been queued.

use crate::queue::BoxError;
use crate::raw::{Closures, Schema, WorldState};
use core::mem;

impl<W: Schema> WorldState<W> {
    /// Runs an operation, and then the commands that it has queued. If either panics, the commands
    /// that are left are discarded. Returns the first error that a command gave.
    #[inline]
    pub(crate) fn try_run_then_flush<R>(
        &mut self,
        operation: impl FnOnce(&mut Self) -> R,
    ) -> (R, Option<BoxError>) {
        struct Discard<'a, W: Schema>(&'a mut WorldState<W>);

        impl<W: Schema> Drop for Discard<'_, W> {
            fn drop(&mut self) {
                self.0.discard_commands();
            }
        }

        let guard = Discard(self);
        let result = operation(guard.0);
        let error = guard.0.apply_commands();
        mem::forget(guard);
        (result, error)
    }

    /// As [`try_run_then_flush`](Self::try_run_then_flush), but keeps the error for
    /// `take_command_error`.
    #[inline]
    pub(crate) fn run_then_flush<R>(&mut self, operation: impl FnOnce(&mut Self) -> R) -> R {
        let (result, error) = self.try_run_then_flush(operation);
        self.queue.rejected.keep(error);
        result
    }

    fn apply_commands(&mut self) -> Option<BoxError> {
        let mut first_error = None;
        while let Some((apply, operands)) = self.queue.pop() {
            if let Err(error) = apply(self, operands) {
                first_error.get_or_insert(error);
            }
        }
        first_error
    }

    /// Discards every command that waits, also behind the closures that are running.
    #[cold]
    pub(crate) fn discard_commands(&mut self) {
        loop {
            match (self.queue.pop(), self.queue.depth()) {
                // The id has been handed out, so it must die before its slot is used again.
                (Some((_, operands)), _) => {
                    if let Some(slot) = operands.reserved_slot() {
                        self.entities.activate(slot);
                        self.free(slot);
                    }
                }
                (None, 0) => return self.discard_values(),
                (None, depth) => self.queue.resume(depth),
            }
        }
    }

    /// Drops the values that wait for a command or a builder, and the room for them.
    pub(super) fn discard_values(&mut self) {
        self.queue.forget_values();
        self.closures = Closures::EMPTY;
        (0..W::COMPONENTS).for_each(|column| self.store.discard_pending(column));
    }
}
