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

/// The values of one block. 64 values fill whole cache lines, so pages leave no gaps, and the value
/// at `position` is `position` values from the start of the first page.
#[repr(C, align(64))]
struct PageOf<T>([MaybeUninit<T>; BLOCK]);

/// The values of one component, by slot. The store that has it drops it, through code for bytes.
///
/// The struct has no `T: Component` bound, so that a missing derive is one error and not one for
/// each mention of the field. That is why it has a `Vec` for either storage. One of them stays empty.
#[repr(C)]
#[doc(hidden)]
pub struct Column<T> {
    /// First, so that code which does not know `T` can find it.
    directory: Directory,
    pages: Vec<PageOf<T>>,
    packed: Vec<MaybeUninit<T>>,
}

// SAFETY: it owns its values.
unsafe impl<T: Send> Send for Column<T> {}
// SAFETY: safe methods give only `&T` through `&self`. Whoever writes through a `Page` has the sole
// access to that value, and needs `T: Send` to do so on another thread.
unsafe impl<T: Sync> Sync for Column<T> {}

/// What it takes to resize a column's `Vec`. Its own methods would be compiled again for each component.
#[derive(Clone, Copy)]
pub(super) struct VecType {
    /// That of an item, which has a size and may be uninitialised.
    item: Layout,
    /// Writes a `Vec` with this start, and this length and capacity, over the one at an address.
    set: unsafe fn(*mut u8, *mut u8, usize),
}

/// The memory for a column could not be had.
pub struct NoMemory;

impl From<TryReserveError> for NoMemory {
    fn from(_: TryReserveError) -> Self {
        Self
    }
}

impl VecType {
    const fn of<U>() -> Self {
        /// # Safety
        /// `vec` points to a `Vec<U>` that is the caller's alone, and whose memory has been dealt with. `first` is
        /// allocated for `len` items, or only aligned if that is 0.
        unsafe fn set<U>(vec: *mut u8, first: *mut u8, len: usize) {
            // SAFETY: the caller promises it.
            unsafe {
                ptr::write(vec as *mut Vec<U>, Vec::from_raw_parts(first as *mut U, len, len))
            }
        }

        Self { item: Layout::new::<U>(), set: set::<U> }
    }

    fn layout(self, len: usize) -> Result<Layout, NoMemory> {
        let size = self.item.size().checked_mul(len).ok_or(NoMemory)?;
        Layout::from_size_align(size, self.item.align()).or(Err(NoMemory))
    }

    /// Changes the length of a `Vec` from `old` to `new`, and returns its start. The bytes that stay are kept.
    ///
    /// # Safety
    /// `vec` points to a `Vec` of this type, which is the caller's alone. Its length and its capacity are `old`,
    /// and unless that is 0 it starts at `first`.
    pub unsafe fn resize(
        self,
        vec: *mut u8,
        first: *mut u8,
        old: usize,
        new: usize,
    ) -> Result<*mut u8, NoMemory> {
        let (before, after) = (self.layout(old)?, self.layout(new)?);
        // SAFETY: a `Vec` has its memory from the global allocator, with the layout of an array of its capacity. No
        // size of 0 is asked for. If the allocator fails, the `Vec` is as it was.
        unsafe {
            let first = match (old, new) {
                (0, 0) => ptr::without_provenance_mut(after.align()),
                (0, _) => alloc(after),
                (_, 0) => {
                    dealloc(first, before);
                    ptr::without_provenance_mut(after.align())
                }
                _ => realloc(first, before, after.size()),
            };
            if first.is_null() {
                return Err(NoMemory);
            }
            (self.set)(vec, first, new);
            Ok(first)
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
    /// Where in the column the `Vec` that is in use is.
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
}

impl<T> Column<T> {
    /// It is of no use until its directory has been [prepared](Directory::prepare).
    pub(in crate::raw) const NEW: Self =
        Self { directory: Directory::EMPTY, pages: Vec::new(), packed: Vec::new() };
}

impl<T: Component> Column<T> {
    pub(in crate::raw) const TYPE: ColumnType = {
        let (vec_offset, vec) = if T::ColumnStorage::SPARSE {
            (offset_of!(Self, packed), VecType::of::<MaybeUninit<T>>())
        } else {
            (offset_of!(Self, pages), VecType::of::<PageOf<T>>())
        };
        ColumnType {
            size: size_of::<T>(),
            sparse: T::ColumnStorage::SPARSE,
            tracked: T::Tracking::ON,
            index: if T::ColumnIndex::ON { Some(&const { IndexFns::of::<T>() }) } else { None },
            vec_offset,
            vec: if size_of::<T>() == 0 { None } else { Some(vec) },
        }
    };
}
