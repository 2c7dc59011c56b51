//! The part of a column that knows its component's type.

use super::directory::{Directory, ValueType};
use super::erased::{AnyColumn, Memory};
use super::ticks::Ticks;
use crate::bits::BLOCK;
use crate::entity::{Entity, EntityTable, Slot};
use crate::raw::cpu;
use crate::raw::exclusive::Rivals;
use crate::schema::{Component, ComponentMut, Indexing, Storage, Tracking};
use alloc::vec::Vec;
use core::cell::UnsafeCell;
use core::cmp::Ordering;
use core::mem::{self, MaybeUninit};
use core::ptr;

/// Room for a `T`. It is a cell because queries that are kept apart write through shared references.
pub(super) type Room<T> = UnsafeCell<MaybeUninit<T>>;

/// The values of one block. 64 values fill whole cache lines, so pages leave no gaps, and the value
/// at `position` is `position` values from the start of the first page.
#[repr(C, align(64))]
struct Page<T>([T; BLOCK]);

/// The values of one component, by slot.
///
/// The struct has no `T: Component` bound, so that a missing derive is one error and not one for
/// each mention of the field. That is why it has a `Vec` for either storage. One of them stays empty.
#[repr(C)]
pub struct Column<T> {
    /// First, so that code which does not know `T` can find it.
    pub(super) directory: Directory,
    pages: Vec<Room<Page<T>>>,
    packed: Vec<Room<T>>,
}

// SAFETY: safe methods give only `&T` through `&self`. Whoever writes through `Values` has the sole
// access to that value, and needs `T: Send` to do so on another thread.
unsafe impl<T: Sync> Sync for Column<T> {}

impl<T> Column<T> {
    /// It is of no use until its directory has been [prepared](Directory::prepare).
    pub(in crate::raw) const EMPTY: Self = Self {
        directory: Directory::new(&const { ValueType::of::<T>() }),
        pages: Vec::new(),
        packed: Vec::new(),
    };

    #[inline(always)]
    pub(in crate::raw) fn directory(&self) -> &Directory {
        &self.directory
    }

    pub(in crate::raw) fn heap_bytes(&self) -> usize {
        // Neither `Vec` has room beyond its length.
        let values = self.pages.len() * BLOCK + self.packed.len();
        self.directory.heap_bytes() + values * self.directory.value.size
    }
}

impl<T> Drop for Column<T> {
    fn drop(&mut self) {
        if const { mem::needs_drop::<T>() } {
            let (pages, packed) = (self.pages.as_ptr() as *mut u8, self.packed.as_ptr() as *mut u8);
            let first = if self.directory.sparse.is_some() { packed } else { pages };
            // SAFETY: that is the `Vec` in use, and `&mut self` is the sole access to it.
            unsafe { self.directory.drop_values(first) };
        }
    }
}

impl<T: Component> Column<T> {
    /// The address of the value at place 0.
    #[inline(always)]
    pub(super) fn first(&self) -> *mut T {
        if T::ColumnStorage::SPARSE {
            self.packed.as_ptr() as *mut T
        } else {
            self.pages.as_ptr() as *mut T
        }
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::raw) fn erased(&mut self) -> AnyColumn<'_> {
        let memory: &mut dyn Memory =
            if T::ColumnStorage::SPARSE { &mut self.packed } else { &mut self.pages };
        AnyColumn { directory: &mut self.directory, memory }
    }

    /// The means to reach the values of the page at `start`.
    #[inline(always)]
    pub(in crate::raw) fn values(&self, start: usize) -> Values<T> {
        if T::ColumnStorage::SPARSE {
            let places = self.directory.sparse_index().places[start..][..BLOCK].as_ptr();
            Values { first: self.first(), places }
        } else {
            Values::dense(self.first().wrapping_add(start))
        }
    }

    /// The means to mark changes in `block`, whose page is at `start`.
    #[inline(always)]
    pub(in crate::raw) fn ticks(&self, block: usize, start: usize, now: u64) -> Ticks<'_> {
        if !T::Tracking::ON {
            return Ticks::NONE;
        }
        self.directory.changes().expect("a tracked column").ticks(block, start, now)
    }

    /// Takes ownership of values that were written through [`values`](Self::values).
    ///
    /// # Safety
    /// The column is dense, and the lanes of `mask` in the block's page hold values.
    #[inline]
    pub(in crate::raw) unsafe fn adopt(&mut self, block: usize, mask: u64) {
        self.directory.presence.add(block, mask);
    }
}

/// A column that nothing is writing, with the table of its world's entities.
pub struct ColumnRef<'w, T> {
    pub(in crate::raw) column: &'w Column<T>,
    pub entities: &'w EntityTable,
}

impl<T> Clone for ColumnRef<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for ColumnRef<'_, T> {}

impl<'w, T> ColumnRef<'w, T> {
    #[inline(always)]
    pub fn directory(self) -> &'w Directory {
        &self.column.directory
    }
}

impl<'w, T: Component> ColumnRef<'w, T> {
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn at(self, slot: Slot) -> Option<&'w T> {
        let directory = &self.column.directory;
        let place = directory.place::<T::ColumnStorage>(directory.presence.position(slot)?);
        // SAFETY: the directory names the place, so it holds a value, which nothing writes for `'w`.
        Some(unsafe { &*offset(self.column.first(), place) })
    }

    /// The values of a block, if the column is dense and has all 64.
    #[inline]
    pub fn page(self, block: usize) -> Option<&'w [T; BLOCK]> {
        let row = self.column.directory.presence.row(block);
        if T::ColumnStorage::SPARSE || row.mask != !0 {
            return None;
        }
        // SAFETY: the directory names every place of the page, which nothing writes for `'w`.
        Some(unsafe { &*self.column.first().add(row.start).cast() })
    }

    #[inline(always)]
    pub fn get(self, entity: Entity) -> Option<&'w T> {
        self.at(self.entities.find(entity)?)
    }
}

/// The sole access to a column. Every insert, removal and write of one value goes through this.
pub struct ColumnMut<'w, T> {
    pub(in crate::raw) column: &'w mut Column<T>,
    pub entities: &'w EntityTable,
    /// The tick with which changes are stamped.
    pub now: u64,
    /// Whether inserts and removals go in the journal. Those of a spawn or a despawn do not.
    pub(in crate::raw) journaled: bool,
    /// Whether no other column of the world can be in use.
    pub(in crate::raw) alone: bool,
    /// The other columns of its exclusive set, to which this has the sole access too.
    pub(in crate::raw) rivals: Option<Rivals>,
}

impl<'w, T: Component> ColumnMut<'w, T> {
    #[inline(always)]
    pub fn reborrow(&mut self) -> ColumnMut<'_, T> {
        ColumnMut { column: self.column, ..*self }
    }

    #[inline(always)]
    pub fn journaled(self, journaled: bool) -> Self {
        Self { journaled, ..self }
    }

    #[inline(always)]
    pub fn shared(&self) -> ColumnRef<'_, T> {
        ColumnRef { column: self.column, entities: self.entities }
    }

    #[inline(always)]
    pub fn into_at(self, slot: Slot) -> Option<ComponentMut<'w, T>> {
        let column: &'w Column<T> = self.column;
        let position = column.directory.presence.position(slot)?;
        let place = column.directory.place::<T::ColumnStorage>(position);
        // SAFETY: the directory names the place, and the column is ours alone for `'w`.
        let value = unsafe { &mut *offset(column.first(), place) };
        let stamp = || {
            let ticks = column.ticks(slot.block(), position - slot.lane(), self.now);
            // SAFETY: `guard` calls this only for a tracked column, and the value is ours alone.
            unsafe { ticks.change_mark(slot.lane()) }
        };
        Some(T::Tracking::guard(value, stamp))
    }

    #[inline(always)]
    pub fn into_mut(self, entity: Entity) -> Option<ComponentMut<'w, T>> {
        let slot = self.entities.find(entity)?;
        self.into_at(slot)
    }

    /// Gives a living slot a value, and returns the one that it had. Any other member of its exclusive
    /// set is dropped.
    // Here and on the like, forcing it inline in a debug build would compile the body again for each
    // caller and each component, which adds a tenth to the time of a game's rebuild.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn insert(&mut self, slot: Slot, value: T) -> Option<T> {
        let column = &mut *self.column;
        let key = if const { T::ColumnIndex::ON } {
            Some(T::ColumnIndex::key(&value).clone())
        } else {
            None
        };
        if let Some(rivals) = self.rivals {
            // SAFETY: they were made for this column, and are ours alone.
            unsafe { rivals.evict(column.directory.number, self.entities, slot) };
        }
        // The slot must not be left present without its value, so whatever can fail comes before it
        // is added or after the value is written.
        if T::ColumnStorage::SPARSE
            && column.directory.sparse_index().owners.len() == column.packed.len()
        {
            column.erased().grow_packed();
        }
        let (start, replacing) = match column.directory.presence.add_one(slot) {
            Some(found) => found,
            None => {
                cpu::cold();
                (column.erased().open(slot, self.entities, self.alone), false)
            }
        };
        let position = start | slot.lane();
        let place = column.directory.claim_place::<T::ColumnStorage>(slot, position, replacing);
        // SAFETY: `open` or `grow_packed` has made room at the place, which holds a value exactly
        // if `replacing`. The column is ours alone.
        let old = unsafe {
            let at = offset(column.first(), place);
            let old = if replacing { Some(at.read()) } else { None };
            at.write(value);
            old
        };
        if T::Tracking::ON {
            column.directory.stamp_insert(slot, position, replacing, self.now);
        }
        if self.journaled
            && !replacing
            && let Some(journal) = &mut column.directory.journal
        {
            journal.note(slot, true);
        }
        if const { T::ColumnIndex::ON } {
            column.reindex(self.entities.id(slot), old.as_ref(), key);
        }
        old
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn remove(&mut self, slot: Slot) -> Option<T> {
        let (first, directory) = (self.column.first(), &mut self.column.directory);
        // The log goes first: if it cannot grow, the value is still in place.
        if T::Tracking::ON && directory.contains(slot) {
            directory.changes.as_mut()?.removed.push(self.entities.id(slot));
        }
        let place = directory.release::<T::ColumnStorage>(slot)?;
        // SAFETY: the place held the slot's value, which the directory no longer names. In a sparse
        // column it now names the last value there, which is moved to match.
        let value = unsafe {
            let value = offset(first, place).read();
            if T::ColumnStorage::SPARSE {
                let last = directory.sparse_index().owners.len();
                ptr::copy(offset(first, last), offset(first, place), 1);
            }
            value
        };
        if self.journaled
            && let Some(journal) = &mut directory.journal
        {
            journal.note(slot, false);
        }
        if const { T::ColumnIndex::ON } {
            self.column.reindex(self.entities.id(slot), Some(&value), None);
        }
        Some(value)
    }

    /// Sorts a sparse column, keeping equal values in order. If `compare` panics nothing moves.
    pub fn sort_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let Some(owners) = self.column.directory.owners() else { return };
        // SAFETY: a sparse column has a value for each owner, side by side, and it is ours alone.
        let values = unsafe { core::slice::from_raw_parts(self.column.first(), owners.len()) };
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_by(|&a, &b| compare(&values[a], &values[b]));
        // SAFETY: a sort only rearranges the places, even if `compare` is no order.
        unsafe { self.column.erased().permute(order) };
    }
}

/// `first.add(place)`, with a hint that spares callers the test of an `Option<&T>` for null.
///
/// # Safety
/// `place` is within the memory that starts at `first`.
#[inline(always)]
unsafe fn offset<T>(first: *mut T, place: usize) -> *mut T {
    // SAFETY: the result is within an allocation, so it is not null.
    unsafe {
        let value = first.add(place);
        #[cfg(not(debug_assertions))]
        core::hint::assert_unchecked(!value.is_null());
        value
    }
}

/// Points to the values of one block.
pub struct Values<T> {
    /// Lane 0 of a dense page, or the first of a sparse column's values.
    pub(in crate::raw) first: *mut T,
    /// For a sparse column, the place of each lane.
    places: *const u32,
}

impl<T> Clone for Values<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Values<T> {}

impl<T: Component> Values<T> {
    pub(in crate::raw) const NONE: Self = Self::dense(ptr::null_mut());

    #[inline(always)]
    pub(in crate::raw) const fn dense(first: *mut T) -> Self {
        Self { first, places: ptr::null() }
    }

    /// Where a lane's value is.
    ///
    /// # Safety
    /// - `self` points to a page of a column that has gained and lost no value since.
    /// - `lane` is below 64, and in a sparse column it has a value.
    #[inline(always)]
    pub(in crate::raw) unsafe fn lane(self, lane: usize) -> *mut T {
        // SAFETY: a page has 64 lanes, and the place of a lane with a value is within the memory.
        unsafe {
            let place =
                if T::ColumnStorage::SPARSE { *self.places.add(lane) as usize } else { lane };
            offset(self.first, place)
        }
    }
}
