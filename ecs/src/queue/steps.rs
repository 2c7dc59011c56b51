use super::Origin;
use crate::bits::heap_bytes;
use crate::entity::Slot;
use alloc::vec::Vec;

/// One component that a builder has been given.
pub struct Step<S> {
    pub column: usize,
    /// Takes the component's next value that waits, and gives it to the slot or drops it.
    pub place: fn(&mut S, Option<Slot>, Origin),
}

/// The steps of the builders of one origin, first in and first out.
pub struct Steps<S: 'static> {
    /// `None` marks the start of a builder that is a command. A world has only one at a time.
    steps: Vec<Option<&'static Step<S>>>,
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
    pub fn push(&mut self, step: &'static Step<S>) {
        self.steps.push(Some(step));
    }

    /// Removes the steps of a column, from a list that has only one builder.
    pub fn remove(&mut self, column: usize) {
        self.steps.retain(|step| step.is_some_and(|step| step.column != column));
    }

    /// Passes the start of the first builder.
    #[inline]
    pub fn enter(&mut self) {
        self.next += 1;
    }

    /// Takes the next step of the first builder, unless that has no more.
    #[inline]
    pub fn next(&mut self) -> Option<&'static Step<S>> {
        let Some(&step) = self.steps.get(self.next) else {
            self.steps.clear();
            self.next = 0;
            return None;
        };
        self.next += usize::from(step.is_some());
        step
    }

    /// The columns of the steps that [`next`](Self::next) will give.
    #[inline]
    pub fn first_builder(&self) -> impl Iterator<Item = usize> {
        self.steps[self.next..].iter().map_while(|step| Some(step.as_ref()?.column))
    }

    /// The columns of the builder that was begun last.
    pub fn last_builder(&self) -> impl Iterator<Item = usize> {
        let start = self.steps.iter().rposition(Option::is_none).unwrap_or(0);
        self.steps[start..].iter().flatten().map(|step| step.column)
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.steps)
    }
}
