//! The closures that wait in a world's queue of commands.

use crate::queue::{Origin, Pending};
use alloc::boxed::Box;

pub type Closure<W> = Box<dyn FnOnce(&mut W) + Send>;

/// Closures, first in and first out for each origin. They need not be `Sync` for the world to be.
pub struct Closures<W>(Pending<Closure<W>>);

// SAFETY: no method reaches a closure through `&self`.
unsafe impl<W> Sync for Closures<W> {}

impl<W> Closures<W> {
    pub const EMPTY: Self = Self(Pending::EMPTY);

    pub fn push(&mut self, origin: Origin, closure: Closure<W>) {
        self.0.push(origin, closure);
    }

    pub fn pop(&mut self, origin: Origin) -> Closure<W> {
        self.0.pop(origin)
    }

    /// It reads only the capacities of the lists.
    pub fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}
