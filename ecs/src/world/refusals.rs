//! The errors that commands have given where no caller could be told of them.

use crate::raw::{BoxError, Schema, WorldState};
use core::mem;

impl<W: Schema> WorldState<W> {
    #[inline]
    pub(crate) fn keep_refusal(&mut self, error: Option<BoxError>) {
        if self.refusal.is_none() {
            self.refusal = error;
        }
    }

    /// Takes the oldest, and drops the rest.
    pub(crate) fn take_refusal(&mut self) -> Option<BoxError> {
        let recent = self.refusal.take();
        self.earlier_refusals.drain(..).next().or(recent)
    }

    /// Keeps the errors so far apart from those to come. Returns a mark for `take_refusal_since`.
    #[inline]
    pub(crate) fn set_refusals_aside(&mut self) -> usize {
        let mark = self.earlier_refusals.len();
        self.earlier_refusals.extend(self.refusal.take());
        mark
    }

    /// Takes the first error since `set_refusals_aside` gave `mark`, and undoes that call.
    #[inline]
    pub(crate) fn take_refusal_since(&mut self, mark: usize) -> Option<BoxError> {
        let earlier =
            (mark < self.earlier_refusals.len()).then(|| self.earlier_refusals.remove(mark));
        mem::replace(&mut self.refusal, earlier)
    }
}
