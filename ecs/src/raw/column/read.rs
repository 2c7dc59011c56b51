//! Reading a column whose type is known.

use super::directory::Directory;
use super::memory::{Column, ColumnType};
use crate::entity::{Entity, EntityTable, Slot};
use crate::schema::{Component, Storage};
use core::marker::PhantomData;
use core::ptr;

/// Points to the values of one block.
#[derive(Clone, Copy)]
pub struct Page {
    /// Lane 0 of a dense page, or the first of a sparse column's values.
    pub(in crate::raw) first: *mut u8,
    /// For a sparse column, the place of each lane.
    pub(super) places: *const u32,
}

impl Page {
    pub(in crate::raw) const NONE: Self = Self::dense(ptr::null_mut());

    #[inline(always)]
    pub(in crate::raw) const fn dense(first: *mut u8) -> Self {
        Self { first, places: ptr::null() }
    }

    /// The place of a lane's value, counted from `first`.
    ///
    /// # Safety
    /// - `self` points to a page of a column that has gained and lost no value since, and is `sparse` or not.
    /// - `lane` is below 64, and in a sparse column it has a value.
    #[inline(always)]
    unsafe fn place(self, sparse: bool, lane: usize) -> usize {
        // SAFETY: a sparse page has a place for each of 64 lanes.
        if sparse { unsafe { *self.places.add(lane) as usize } } else { lane }
    }

    /// Where a lane's value is.
    ///
    /// # Safety
    /// As for [`place`](Self::place), in a column of `T`.
    #[inline(always)]
    pub(in crate::raw) unsafe fn lane<T: Component>(self, lane: usize) -> *mut T {
        // SAFETY: the place is within the column's memory, so its address is not null. The hint spares
        // callers the test of an `Option<&T>` for that.
        unsafe {
            let value = (self.first as *mut T).add(self.place(T::ColumnStorage::SPARSE, lane));
            #[cfg(not(debug_assertions))]
            core::hint::assert_unchecked(!value.is_null());
            value
        }
    }

    /// The same, for code that does not know the type.
    ///
    /// # Safety
    /// As for [`place`](Self::place), in a column of this type.
    #[inline(always)]
    pub(super) unsafe fn address(self, of: &ColumnType, lane: usize) -> *mut u8 {
        // SAFETY: the place is within the column's memory.
        unsafe { self.first.add(self.place(of.sparse, lane) * of.size) }
    }
}

/// A column that nothing is writing, with the table of its world's entities.
pub struct ColumnRef<'w, T> {
    /// That of a column of `T`.
    directory: &'w Directory,
    pub entities: &'w EntityTable,
    /// It is invariant in `T`, since a subtype may be declared with another storage or another key.
    column: PhantomData<(&'w Column<T>, fn(T) -> T)>,
}

impl<T> Clone for ColumnRef<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for ColumnRef<'_, T> {}

impl<'w, T> ColumnRef<'w, T> {
    /// # Safety
    /// The directory is that of a column of `T`, whose values nothing writes for `'w`.
    #[inline(always)]
    pub(in crate::raw) unsafe fn new(directory: &'w Directory, entities: &'w EntityTable) -> Self {
        Self { directory, entities, column: PhantomData }
    }

    #[inline(always)]
    pub fn directory(self) -> &'w Directory {
        self.directory
    }
}

impl<'w, T: Component> ColumnRef<'w, T> {
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn at(self, slot: Slot) -> Option<&'w T> {
        let place = self.directory.place(T::ColumnStorage::SPARSE, slot)?;
        // SAFETY: the directory names the place, so it holds a value, which nothing writes for `'w`.
        unsafe {
            let value = (self.directory.first as *mut T).add(place);
            #[cfg(not(debug_assertions))]
            core::hint::assert_unchecked(!value.is_null());
            Some(&*value)
        }
    }

    #[inline(always)]
    pub fn get(self, entity: Entity) -> Option<&'w T> {
        self.at(self.entities.find(entity)?)
    }
}
