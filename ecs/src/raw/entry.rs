//! The three kinds of field in a world's struct of entries.

use super::column::{AnyColumn, Column};
use crate::change::{Backlog, Log};
use crate::queue::Pending;
use crate::schema::Component;

/// An entry of any type. Each method is compiled for each entry, so each only hands on its parts.
pub(super) trait AnyEntry {
    /// The number of resources or retained events, and the bytes that the entry holds.
    fn usage(&self) -> (usize, usize);

    fn parts(&mut self) -> EntryMut<'_>;

    /// Drops the values that commands were to insert, and the room for them.
    fn discard_pending(&mut self) {}
}

pub(super) enum EntryMut<'a> {
    Column(AnyColumn<'a>),
    Events(&'a mut dyn Backlog),
    Resource,
}

/// A component's column, and its part of the command queue.
#[repr(C)]
#[doc(hidden)]
pub struct ComponentEntry<T> {
    /// First, so that its `Directory` is at the entry's offset.
    pub(super) column: Column<T>,
    pub(super) pending: Pending<T>,
}

impl<T> ComponentEntry<T> {
    pub const EMPTY: Self = Self { column: Column::EMPTY, pending: Pending::EMPTY };
}

impl<T: Component> AnyEntry for ComponentEntry<T> {
    fn usage(&self) -> (usize, usize) {
        (self.column.directory().len(), self.column.heap_bytes() + self.pending.heap_bytes())
    }

    fn parts(&mut self) -> EntryMut<'_> {
        EntryMut::Column(self.column.erased())
    }

    fn discard_pending(&mut self) {
        self.pending = Pending::EMPTY;
    }
}

/// A resource. It is absent only while its world is being built.
#[doc(hidden)]
pub struct ResourceEntry<T>(pub(crate) Option<T>);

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
}

impl<T> AnyEntry for ResourceEntry<T> {
    fn usage(&self) -> (usize, usize) {
        (usize::from(self.0.is_some()), size_of::<T>())
    }

    fn parts(&mut self) -> EntryMut<'_> {
        EntryMut::Resource
    }
}

/// The log of one kind of event.
#[doc(hidden)]
pub struct EventEntry<T>(pub(super) Log<T>);

impl<T> EventEntry<T> {
    pub const EMPTY: Self = Self(Log::EMPTY);
}

impl<T> AnyEntry for EventEntry<T> {
    fn usage(&self) -> (usize, usize) {
        (self.0.len(), self.0.heap_bytes())
    }

    fn parts(&mut self) -> EntryMut<'_> {
        EntryMut::Events(&mut self.0)
    }
}
