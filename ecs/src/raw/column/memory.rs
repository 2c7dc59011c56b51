//! The field that holds a component: its directory, and its `Vec`.

use super::directory::Directory;
use super::index::IndexFns;
use crate::bits::BLOCK;
use crate::schema::{Component, Indexing, Storage, Tracking};
use alloc::alloc::{Layout, alloc, dealloc, realloc};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::mem::{MaybeUninit, offset_of};
use core::ptr;

/// The values start at a multiple of this. 64 of them fill whole cache lines, so each page does too.
const LINE: usize = 64;

/// The values of one component, by slot. The store that has it drops it, through code for bytes.
///
/// The struct has no `T: Component` bound, so that a missing derive is one error and not one for
/// each mention of the field.
#[repr(C)]
#[doc(hidden)]
pub struct Column<T> {
    /// First, so that code which does not know `T` can find it.
    directory: Directory,
    /// It is a little longer than the values need, and they start at its first whole cache line. To ask the allocator
    /// for that alignment would cost a copy of every value whenever the column grows, where `realloc` can often remap.
    values: Vec<MaybeUninit<T>>,
}

// SAFETY: it owns its values.
unsafe impl<T: Send> Send for Column<T> {}
// SAFETY: safe methods give only `&T` through `&self`. Whoever writes through a `Page` has the sole
// access to that value, and needs `T: Send` to do so on another thread.
unsafe impl<T: Sync> Sync for Column<T> {}

/// What it takes to resize a column's `Vec`. Its own methods would be compiled again for each component.
#[derive(Clone, Copy)]
pub(super) struct VecType {
    /// That of a value, which has a size.
    item: Layout,
    /// Writes a `Vec` with this start, and this length and capacity, over the one at an address.
    set: unsafe fn(*mut u8, *mut u8, usize),
}

/// Where a column's memory is.
#[derive(Clone, Copy)]
pub(super) struct Memory {
    /// The first value.
    pub first: *mut u8,
    /// How many bytes the `Vec` starts before it.
    pub lead: u8,
}

/// The memory for a column could not be had.
pub struct NoMemory;

impl From<TryReserveError> for NoMemory {
    fn from(_: TryReserveError) -> Self {
        Self
    }
}

impl VecType {
    const fn of<T>() -> Self {
        /// # Safety
        /// `vec` points to a `Vec<MaybeUninit<T>>` that is the caller's alone, and whose memory has been dealt with.
        /// `start` is allocated for `len` items, or only aligned if that is 0.
        unsafe fn set<T>(vec: *mut u8, start: *mut u8, len: usize) {
            // SAFETY: the caller promises it.
            unsafe {
                ptr::write(
                    vec as *mut Vec<MaybeUninit<T>>,
                    Vec::from_raw_parts(start as *mut MaybeUninit<T>, len, len),
                )
            }
        }

        Self { item: Layout::new::<T>(), set: set::<T> }
    }

    /// That of the `Vec` for so many values.
    pub fn layout(self, values: usize) -> Result<Layout, NoMemory> {
        let (size, align) = (self.item.size(), self.item.align());
        let slack = if values == 0 { 0 } else { LINE.saturating_sub(align).div_ceil(size) };
        let bytes = values.checked_add(slack).and_then(|len| len.checked_mul(size));
        Layout::from_size_align(bytes.ok_or(NoMemory)?, align).or(Err(NoMemory))
    }

    /// Changes the room in a `Vec` from `old` values to `new`. The bytes that stay are kept.
    ///
    /// # Safety
    /// `vec` points to a `Vec` of this type, which is the caller's alone. It is empty if `old` is 0, and otherwise this
    /// method has given it that room, and returned `memory`.
    pub unsafe fn resize(
        self,
        vec: *mut u8,
        memory: Memory,
        old: usize,
        new: usize,
    ) -> Result<Memory, NoMemory> {
        let (before, after) = (self.layout(old)?, self.layout(new)?);
        let old_start = memory.first.wrapping_sub(memory.lead.into());
        // SAFETY: a `Vec` has its memory from the global allocator, with the layout of an array of its capacity. No
        // size of 0 is asked for. If the allocator fails, the `Vec` is as it was.
        let start = unsafe {
            match (old, new) {
                (0, 0) => ptr::without_provenance_mut(after.align()),
                (0, _) => alloc(after),
                (_, 0) => {
                    dealloc(old_start, before);
                    ptr::without_provenance_mut(after.align())
                }
                _ => realloc(old_start, before, after.size()),
            }
        };
        if start.is_null() {
            return Err(NoMemory);
        }
        let lead = if new == 0 { 0 } else { start.addr().wrapping_neg() % LINE };
        // SAFETY: `start` is aligned for a value, so neither lead is more than the slack. Both ranges are thus within the
        // memory, and `realloc` has kept the first.
        unsafe {
            if old != 0 && new != 0 && lead != memory.lead.into() {
                ptr::copy(
                    start.add(memory.lead.into()),
                    start.add(lead),
                    old.min(new) * self.item.size(),
                );
            }
            (self.set)(vec, start, after.size() / self.item.size());
            Ok(Memory { first: start.add(lead), lead: lead as u8 })
        }
    }
}

/// What a component's declaration means for its column. Typed code passes it as a constant, so that
/// the shared code is as fast, once inlined, as if it had been written for the type.
#[derive(Clone, Copy)]
pub struct ColumnType {
    pub size: usize,
    pub sparse: bool,
    pub tracked: bool,
    pub(super) index: Option<&'static IndexFns>,
    /// Where in the column its `Vec` is.
    pub vec_offset: usize,
    /// `None` if the values have no size.
    pub(super) vec: Option<VecType>,
}

impl ColumnType {
    pub const NONE: Self =
        Self { size: 0, sparse: false, tracked: false, index: None, vec_offset: 0, vec: None };

    /// Whether a slot has nothing but its bit and its value.
    pub const fn is_plain(&self) -> bool {
        !self.sparse && !self.tracked && self.index.is_none()
    }

    pub const fn is_indexed(&self) -> bool {
        self.index.is_some()
    }

    /// How many values a column has room for in so many units.
    pub(super) const fn values_in(&self, units: usize) -> usize {
        if self.sparse { units } else { units.saturating_mul(BLOCK) }
    }
}

impl<T> Column<T> {
    /// It is of no use until its directory has been [prepared](Directory::prepare).
    pub(in crate::raw) const NEW: Self = Self { directory: Directory::EMPTY, values: Vec::new() };
}

impl<T: Component> Column<T> {
    pub(in crate::raw) const TYPE: ColumnType = ColumnType {
        size: size_of::<T>(),
        sparse: T::ColumnStorage::SPARSE,
        tracked: T::Tracking::ON,
        index: if T::ColumnIndex::ON { Some(&const { IndexFns::of::<T>() }) } else { None },
        vec_offset: offset_of!(Self, values),
        vec: if size_of::<T>() == 0 { None } else { Some(VecType::of::<T>()) },
    };
}
