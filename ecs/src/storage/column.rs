//! The values of one component.
#![allow(unsafe_code)]

use super::sparse::Packed;
use super::{Changes, Component, ComponentMut, Presence, Ticks, Tracking};
use crate::bits::{BLOCK, bit, heap_bytes, try_reserve_total};
use crate::entity::{Entity, Slots};
use alloc::boxed::Box;
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::cell::UnsafeCell;
use core::cmp::Ordering;
use core::mem::{self, MaybeUninit};
use core::ptr;

/// The values of one block. 64 values fill whole cache lines, so pages leave no gaps, and the
/// value at `position` is `position` values from the start of the first page.
#[repr(C, align(64))]
pub(super) struct Page<T>(UnsafeCell<MaybeUninit<[T; BLOCK]>>);

/// The values of one component, by slot.
///
/// A dense column has `presence.pages()` pages, in which exactly the positions that `presence`
/// names are initialised. A tag is a dense column whose pages have no size. A sparse column has no
/// pages: it keeps its values in `packed`.
///
/// The struct has no `T: Component` bound, so that a missing derive is one error and not one for
/// each mention of the field. Methods without that bound look at `packed` and `changes`; those with
/// it use the component's constants, which [`prepare`](Self::prepare) has made them agree with.
#[repr(C)]
pub struct Column<T> {
    /// First, so that despawning can reach it without knowing `T`.
    pub(super) presence: Presence,
    pub(super) pages: Vec<Page<T>>,
    pub(super) packed: Option<Box<Packed<T>>>,
    pub(super) changes: Option<Box<Changes>>,
}

// SAFETY: safe methods give only `&T` through `&self`. Whoever writes through `Values` vouches for
// sole access to that value, and needs `T: Send` to do so on another thread.
unsafe impl<T: Sync> Sync for Column<T> {}

/// What a column needs to know of its world to take a value.
#[derive(Clone, Copy)]
pub struct Insertion<'a> {
    pub slots: &'a Slots,
    /// The column's number in its world.
    pub column: usize,
    pub now: u64,
}

impl<T: Component> Column<T> {
    /// Sets up a new, empty column for the component's storage and tracking.
    pub fn prepare(&mut self) {
        assert!(self.presence.is_empty());
        self.packed = T::SPARSE.then(|| Box::new(Packed::EMPTY));
        self.changes = T::Tracking::ON.then(|| Box::new(Changes::EMPTY));
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> Option<&T> {
        let position = self.presence.position(slot)?;
        // SAFETY: `presence` names the position, so it holds a value.
        Some(unsafe { &*non_null(self.value(T::SPARSE, position)) })
    }

    #[inline(always)]
    pub fn get_mut(&mut self, slot: usize, now: u64) -> Option<ComponentMut<'_, T>> {
        let (position, lane) = (self.presence.position(slot)?, slot % BLOCK);
        // SAFETY: `presence` names the position, and `&mut self` is sole access to all of them.
        unsafe {
            let stamp = || self.ticks(slot / BLOCK, position - lane, now).stamp(lane);
            Some(T::Tracking::guard(&mut *non_null(self.value(T::SPARSE, position)), stamp))
        }
    }

    /// Gives the slot a value, and returns the one that it had.
    #[inline(always)]
    pub fn insert(&mut self, slot: usize, value: T, at: Insertion<'_>) -> Option<T> {
        self.insert_as(T::SPARSE, T::Tracking::ON, slot, value, at)
    }

    /// Gives a value to a slot that has none. If a dense one had, that is leaked.
    #[inline(always)]
    pub fn insert_new(&mut self, slot: usize, value: T, at: Insertion<'_>) {
        let (position, occupied) = self.occupy(T::SPARSE, T::Tracking::ON, slot, at);
        assert!(!(T::SPARSE && occupied));
        // SAFETY: `occupy` has just given the position.
        unsafe { self.fill(T::SPARSE, slot, position, value) };
    }

    #[inline(always)]
    pub fn remove(&mut self, entity: Entity) -> Option<T> {
        // The log goes first: if it cannot grow, the value is still in place.
        if T::Tracking::ON && self.presence.contains(entity.slot()) {
            self.changes.as_mut()?.removed.push(entity);
        }
        self.take_as(T::SPARSE, entity.slot())
    }

    /// The means to reach the values of the page at `start`.
    #[inline(always)]
    pub fn values(&self, start: usize) -> Values<T> {
        if T::SPARSE {
            let packed = self.packed();
            let places = packed.places[start..][..BLOCK].as_ptr();
            Values { first: UnsafeCell::raw_get(packed.values.as_ptr()), places }
        } else {
            Values { first: self.dense(start), places: ptr::null() }
        }
    }

    /// The means to mark changes in `block`, whose page is at `start`.
    #[inline(always)]
    pub fn ticks(&self, block: usize, start: usize, now: u64) -> Ticks {
        if !T::Tracking::ON {
            return Ticks::NONE;
        }
        let changes = self.changes().expect("a tracked column");
        changes.ticks(block, start, now)
    }

    /// Takes ownership of values that were written through [`values`](Self::values).
    ///
    /// # Safety
    /// The column is dense and untracked, and the lanes in `mask` have been initialised.
    #[inline]
    pub unsafe fn adopt(&mut self, block: usize, mask: u64) {
        self.presence.add(block, mask);
    }
}

impl<T> Column<T> {
    pub const EMPTY: Self =
        Self { presence: Presence::EMPTY, pages: Vec::new(), packed: None, changes: None };

    #[inline(always)]
    pub fn presence(&self) -> &Presence {
        &self.presence
    }

    #[inline(always)]
    pub fn changes(&self) -> Option<&Changes> {
        self.changes.as_deref()
    }

    pub fn changes_mut(&mut self) -> Option<&mut Changes> {
        self.changes.as_deref_mut()
    }

    pub fn is_sparse(&self) -> bool {
        self.packed.is_some()
    }

    /// The slots of a sparse column in its own order, and none of a dense one.
    pub fn owners(&self) -> &[u32] {
        self.packed.as_ref().map_or(&[], |packed| &packed.owners)
    }

    /// The slots that have a value: a sparse column's in its own order, a dense one's ascending.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        let dense = (!self.is_sparse()).then(|| self.presence.iter().map(|(slot, _)| slot));
        self.owners().iter().map(|&slot| slot as usize).chain(dense.into_iter().flatten())
    }

    /// [`get`](Self::get) without the `Component` bound.
    pub fn lookup(&self, slot: usize) -> Option<&T> {
        let position = self.presence.position(slot)?;
        // SAFETY: `presence` names the position, so it holds a value.
        Some(unsafe { &*self.value(self.is_sparse(), position) })
    }

    /// When a tracked column's value was added, and when it was last written.
    pub fn times(&self, slot: usize) -> Option<(u64, u64)> {
        Some(self.changes()?.get(self.presence.position(slot)?))
    }

    /// [`insert`](Self::insert) without the `Component` bound.
    pub fn restore(&mut self, slot: usize, value: T, at: Insertion<'_>) -> Option<T> {
        self.insert_as(self.is_sparse(), self.changes.is_some(), slot, value, at)
    }

    /// Sorts a sparse column, keeping equal values in order. If `compare` panics nothing moves.
    pub fn sort_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let Some(packed) = &mut self.packed else { return };
        let mut order: Vec<usize> = (0..packed.values.len()).collect();
        // SAFETY: `&mut self` rules out any writer.
        let value = |place: usize| unsafe { &*packed.values[place].get() };
        order.sort_by(|&a, &b| compare(value(a), value(b)));
        packed.permute(order, |slot| position_of(&self.presence, slot));
    }

    /// Drops every value, and logs no removal. If a destructor panics, the column is empty all the
    /// same and the values after it may leak.
    pub fn reset(&mut self) {
        let mut presence = mem::replace(&mut self.presence, Presence::EMPTY);
        self.changes.iter_mut().for_each(|changes| changes.clear_ticks());
        if let Some(packed) = &mut self.packed {
            packed.owners.clear();
            packed.values.clear();
        } else if const { mem::needs_drop::<T>() } {
            for (_, position) in presence.iter() {
                // SAFETY: the position held a value, which the column no longer claims.
                unsafe { self.dense(position).drop_in_place() };
            }
        }
        presence.clear();
        self.presence = presence;
    }

    /// Makes room for `additional` values, in a world that will have `blocks` blocks.
    pub fn try_reserve(&mut self, additional: usize, blocks: usize) -> Result<(), TryReserveError> {
        let pages = reserve_tables(&mut self.presence, &mut self.changes, additional, blocks)?;
        match &mut self.packed {
            Some(packed) => packed.try_reserve(additional, pages),
            None => try_reserve_total(&mut self.pages, pages),
        }
    }

    pub fn shrink_to_fit(&mut self) {
        let first = self.dense(0);
        self.presence.compact(&mut |from, to| {
            match &mut self.packed {
                Some(packed) => packed.places.copy_within(from..from + BLOCK, to),
                // SAFETY: these are two pages of this column, of which `to` holds no values.
                None => unsafe { ptr::copy_nonoverlapping(first.add(from), first.add(to), BLOCK) },
            }
            if let Some(changes) = &mut self.changes {
                changes.relocate(from, to);
            }
        });
        let pages = self.presence.pages();
        self.pages.truncate(pages);
        self.pages.shrink_to_fit();
        if let Some(packed) = &mut self.packed {
            packed.shrink_to(pages);
        }
        if let Some(changes) = &mut self.changes {
            changes.shrink_to(pages);
        }
    }

    pub fn heap_bytes(&self) -> usize {
        let packed = if let Some(packed) = &self.packed { packed.heap_bytes() } else { 0 };
        let changes = self.changes().map_or(0, Changes::heap_bytes);
        self.presence.heap_bytes() + heap_bytes(&self.pages) + packed + changes
    }

    #[inline(always)]
    fn packed(&self) -> &Packed<T> {
        self.packed.as_ref().expect("a sparse column")
    }

    /// Where a dense column keeps `position`.
    #[inline(always)]
    pub(super) fn dense(&self, position: usize) -> *mut T {
        (self.pages.as_ptr() as *mut T).wrapping_add(position)
    }

    /// Where the value at `position` is. `sparse` must say what `packed` says.
    #[inline(always)]
    pub(super) fn value(&self, sparse: bool, position: usize) -> *mut T {
        if sparse {
            let packed = self.packed();
            packed.values[packed.places[position] as usize].get()
        } else {
            self.dense(position)
        }
    }

    #[inline(always)]
    fn insert_as(
        &mut self,
        sparse: bool,
        tracked: bool,
        slot: usize,
        value: T,
        at: Insertion<'_>,
    ) -> Option<T> {
        let (position, occupied) = self.occupy(sparse, tracked, slot, at);
        if occupied {
            // SAFETY: the position holds a value.
            return Some(unsafe { self.value(sparse, position).replace(value) });
        }
        // SAFETY: `occupy` has just given the position.
        unsafe { self.fill(sparse, slot, position, value) };
        None
    }

    /// # Safety
    /// [`occupy`](Self::occupy) has just given `position`, and a sparse column has no value there.
    #[inline(always)]
    unsafe fn fill(&mut self, sparse: bool, slot: usize, position: usize, value: T) {
        if sparse && let Some(packed) = &mut self.packed {
            packed.push(slot, position, value);
        } else {
            // SAFETY: `occupy` gave the position a page.
            unsafe { self.dense(position).write(value) };
        }
    }

    #[inline(always)]
    pub(super) fn take_as(&mut self, sparse: bool, slot: usize) -> Option<T> {
        let position = self.presence.remove(slot)?;
        if sparse && let Some(packed) = &mut self.packed {
            return Some(packed.take(position, |slot| position_of(&self.presence, slot)));
        }
        // SAFETY: the position held a value, which the column no longer claims.
        Some(unsafe { self.dense(position).read() })
    }

    /// Marks the slot as present and changed, and returns its position and whether it was present.
    /// If it was not, the caller must [`fill`](Self::fill) it at once.
    #[inline(always)]
    fn occupy(
        &mut self,
        sparse: bool,
        tracked: bool,
        slot: usize,
        at: Insertion<'_>,
    ) -> (usize, bool) {
        // Nothing may fail between marking the slot as present and writing its value.
        if sparse && let Some(packed) = &mut self.packed {
            packed.reserve_one();
        }
        let (position, occupied) = match self.presence.add(slot / BLOCK, bit(slot)) {
            Some(row) => (row.start + slot % BLOCK, row.mask & bit(slot) != 0),
            None => (self.open(slot, at.slots, at.column), false),
        };
        if tracked && let Some(changes) = &mut self.changes {
            changes.set_changed(slot, position, at.now);
            if !occupied {
                changes.set_added(position, at.now);
            }
        }
        (position, occupied)
    }

    #[cold]
    #[inline(never)]
    fn open(&mut self, slot: usize, slots: &Slots, column: usize) -> usize {
        let pages = self.presence.pages_after_open();
        slots.mark_used(slot / BLOCK, column);
        self.cover(pages);
        if let Some(changes) = &mut self.changes {
            changes.cover(pages, slot / BLOCK);
        }
        self.presence.open(slot)
    }

    /// Makes room for the values of `pages` pages, which is no fewer than are in use.
    #[inline]
    pub(super) fn cover(&mut self, pages: usize) {
        if let Some(packed) = &mut self.packed {
            return packed.cover(pages);
        }
        if pages > self.pages.capacity() {
            self.grow(pages);
        }
        // SAFETY: the capacity suffices, and a page may be uninitialised. Pushing one instead would
        // build it on the stack, which large components overflow.
        unsafe { self.pages.set_len(pages) };
    }

    #[cold]
    fn grow(&mut self, pages: usize) {
        // Growing copies every value, so a small column takes long strides.
        let factor = if heap_bytes(&self.pages) <= 1 << 18 { 4 } else { 2 };
        let capacity = pages.max(self.pages.capacity() * factor);
        self.pages.reserve_exact(capacity - self.pages.len());
    }
}

impl<T> Drop for Column<T> {
    fn drop(&mut self) {
        if const { mem::needs_drop::<T>() } {
            self.reset();
        }
    }
}

/// Spares callers the test that tells an `Option<&T>` from `None`.
///
/// # Safety
/// `value` is not null.
#[inline(always)]
unsafe fn non_null<T>(value: *mut T) -> *mut T {
    // SAFETY: by the caller's word.
    #[cfg(not(debug_assertions))]
    unsafe {
        core::hint::assert_unchecked(!value.is_null());
    }
    value
}

/// The part of [`Column::try_reserve`] that need not be compiled for each component. Returns how
/// many pages the column will have.
fn reserve_tables(
    presence: &mut Presence,
    changes: &mut Option<Box<Changes>>,
    additional: usize,
    blocks: usize,
) -> Result<usize, TryReserveError> {
    let pages =
        presence.pages() + additional.div_ceil(BLOCK).saturating_sub(presence.spare_pages());
    if let Some(changes) = changes {
        changes.try_reserve(pages, blocks)?;
    }
    presence.try_reserve(blocks).map(|()| pages)
}

fn position_of(presence: &Presence, slot: usize) -> usize {
    presence.position(slot).expect("an owner is present")
}

/// Points to the values of one block.
pub struct Values<T> {
    /// Lane 0 of a dense page, or the first of a sparse column's values.
    pub first: *mut T,
    /// For a sparse column, each lane's distance from `first`.
    places: *const u32,
}

impl<T> Clone for Values<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Values<T> {}

impl<T: Component> Values<T> {
    pub const NONE: Self = Self::dense(ptr::null_mut());

    #[inline(always)]
    pub const fn dense(first: *mut T) -> Self {
        Self { first, places: ptr::null() }
    }

    /// Where a lane's value is.
    ///
    /// # Safety
    /// The column has gained and lost no value since it gave `self`. `lane` is below 64, and in a
    /// sparse column it has a value.
    #[inline(always)]
    pub unsafe fn lane(self, lane: usize) -> *mut T {
        // SAFETY: a page has 64 lanes, and the place of a lane with a value is within the values.
        unsafe {
            non_null(self.first.add(if T::SPARSE { *self.places.add(lane) as usize } else { lane }))
        }
    }
}
