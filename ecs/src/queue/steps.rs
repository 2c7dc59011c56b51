use super::Origin;
use crate::bits::heap_bytes;
use crate::entity::Slot;
use alloc::vec::Vec;

/// One component that a builder has been given.
pub struct Step<S> {
    pub column: usize,
    pub place: Place<S>,
}

/// Takes the next value of one component that waits, and gives it to the slot or drops it.
pub type Place<S> = fn(&mut S, Option<Slot>, Origin);

/// The steps of the builders of one origin, first in and first out.
pub struct Steps<S> {
    /// `None` marks the start of a builder that is a command. A world has only one at a time.
    steps: Vec<Option<Step<S>>>,
    /// The steps before this one have been taken.
    next: usize,
}

impl<S> Steps<S> {
    pub const EMPTY: Self = Self { steps: Vec::new(), next: 0 };

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Starts the steps of another builder.
    #[inline]
    pub fn begin(&mut self) {
        self.steps.push(None);
    }

    #[inline]
    pub fn push(&mut self, step: Step<S>) {
        self.steps.push(Some(step));
    }

    /// Removes the steps of a column, from a list that has only one builder.
    pub fn remove(&mut self, column: usize) {
        self.steps.retain(|step| step.as_ref().is_some_and(|step| step.column != column));
    }

    /// Passes the start of the first builder.
    #[inline]
    pub fn enter(&mut self) {
        self.next += 1;
    }

    /// Takes the next step of the first builder, unless that has no more.
    #[inline]
    pub fn next(&mut self) -> Option<Step<S>> {
        let Some(step) = self.steps.get_mut(self.next) else {
            self.clear();
            return None;
        };
        let step = step.take()?;
        self.next += 1;
        Some(step)
    }

    /// The columns of the steps that [`next`](Self::next) will give.
    #[inline]
    pub fn first_builder(&self) -> impl Iterator<Item = usize> {
        self.steps[self.next..].iter().map_while(|step| Some(step.as_ref()?.column))
    }

    /// The columns of the builder that was begun last, from its last step to its first.
    pub fn last_builder(&self) -> impl Iterator<Item = usize> {
        self.steps.iter().rev().map_while(|step| Some(step.as_ref()?.column))
    }

    #[inline]
    pub fn clear(&mut self) {
        self.steps.clear();
        self.next = 0;
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.steps)
    }
}
