//! The three kinds of field in a world's struct of entries.

use crate::storage::{Backlog, Column, Log};
use alloc::boxed::Box;
use alloc::collections::{TryReserveError, VecDeque};

/// What can be done to any entry without knowing its type.
pub trait Entry {
    /// The number of components, resources or retained events.
    fn count(&self) -> usize;
    /// The bytes that the entry holds on the heap, or for a resource in place.
    fn bytes(&self) -> usize;
    /// Drops all components or events.
    fn reset(&mut self) {}
    fn shrink_to_fit(&mut self) {}
    /// See `Column::try_reserve`.
    fn try_reserve(&mut self, _additional: usize, _blocks: usize) -> Result<(), TryReserveError> {
        Ok(())
    }
    /// Drops the values that commands were to insert.
    fn discard_pending(&mut self) {}
    /// The log of events, or of a tracked component's removals.
    fn log(&mut self) -> Option<&mut dyn Backlog> {
        None
    }
}

/// The values that queued commands will insert: those of a system, and those of hooks.
pub type Pending<T> = Option<Box<[VecDeque<T>; 2]>>;

/// A component's column, and its part of the command queue.
#[repr(C)]
#[doc(hidden)]
pub struct ComponentEntry<T> {
    /// First, so that its `Presence` is at the entry's offset.
    pub(super) column: Column<T>,
    pub(super) pending: Pending<T>,
}

impl<T> ComponentEntry<T> {
    pub const EMPTY: Self = Self { column: Column::EMPTY, pending: None };
}

impl<T> Entry for ComponentEntry<T> {
    fn count(&self) -> usize {
        self.column.presence().len()
    }

    fn bytes(&self) -> usize {
        let Some(queues) = &self.pending else { return self.column.heap_bytes() };
        let queued = (queues[0].capacity() + queues[1].capacity()) * size_of::<T>();
        self.column.heap_bytes() + size_of::<[VecDeque<T>; 2]>() + queued
    }

    fn reset(&mut self) {
        if let Some(log) = self.log() {
            log.reset();
        }
        self.column.reset();
    }

    fn shrink_to_fit(&mut self) {
        self.column.shrink_to_fit();
        self.discard_pending();
    }

    fn try_reserve(&mut self, additional: usize, blocks: usize) -> Result<(), TryReserveError> {
        self.column.try_reserve(additional, blocks)
    }

    fn discard_pending(&mut self) {
        drop(self.pending.take());
    }

    fn log(&mut self) -> Option<&mut dyn Backlog> {
        Some(&mut self.column.changes_mut()?.removed)
    }
}

/// A resource. It is absent only while its world is being built.
#[doc(hidden)]
pub struct ResourceEntry<T>(Option<T>);

impl<T> ResourceEntry<T> {
    pub const EMPTY: Self = Self(None);

    #[inline]
    pub(crate) fn get(&self) -> &T {
        self.0.as_ref().expect("a world has all its resources")
    }

    #[inline]
    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.0.as_mut().expect("a world has all its resources")
    }

    pub(crate) fn set(&mut self, value: T) {
        self.0 = Some(value);
    }

    pub(crate) fn copy_from(&mut self, source: &Self)
    where
        T: Clone,
    {
        self.0.clone_from(&source.0);
    }
}

impl<T> Entry for ResourceEntry<T> {
    fn count(&self) -> usize {
        usize::from(self.0.is_some())
    }

    fn bytes(&self) -> usize {
        size_of::<T>()
    }
}

/// The log of one kind of event.
#[doc(hidden)]
pub struct EventEntry<T> {
    pub(crate) log: Log<T>,
}

impl<T> EventEntry<T> {
    pub const EMPTY: Self = Self { log: Log::EMPTY };
}

impl<T> Entry for EventEntry<T> {
    fn count(&self) -> usize {
        self.log.len()
    }

    fn bytes(&self) -> usize {
        self.log.heap_bytes()
    }

    fn reset(&mut self) {
        self.log.reset();
    }

    fn shrink_to_fit(&mut self) {
        self.log.shrink_to_fit();
    }

    fn log(&mut self) -> Option<&mut dyn Backlog> {
        Some(&mut self.log)
    }
}
