//! The field that holds a component: its directory, and its `Vec`.

use super::directory::Directory;
use super::index::IndexFns;
use crate::bits::BLOCK;
use crate::schema::{Component, Indexing, Storage, Tracking};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;

use core::mem::{MaybeUninit, offset_of};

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

/// Changes the length of the `Vec` at an address, and returns its start. The bytes that stay are kept.
type ResizeFn = unsafe fn(*mut u8, usize) -> Result<*mut u8, TryReserveError>;

/// # Safety
/// `vec` points to a `Vec<U>`, which is the caller's alone, and a `U` may be uninitialised.
#[allow(clippy::question_mark)] // `?` would be two more functions to compile for each component.
unsafe fn resize<U>(vec: *mut u8, len: usize) -> Result<*mut u8, TryReserveError> {
    // SAFETY: the caller promises it.
    let vec = unsafe { &mut *(vec as *mut Vec<U>) };
    if let Err(error) = vec.try_reserve_exact(len.saturating_sub(vec.len())) {
        return Err(error);
    }
    // SAFETY: the capacity suffices, and a `U` may be uninitialised. To push a page instead would
    // build it on the stack, which large components overflow.
    unsafe { vec.set_len(len) };
    vec.shrink_to_fit();
    Ok(vec.as_mut_ptr() as *mut u8)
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
    pub(super) resize: Option<ResizeFn>,
}

impl ColumnType {
    pub const NONE: Self =
        Self { size: 0, sparse: false, tracked: false, index: None, vec_offset: 0, resize: None };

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
        let (vec_offset, resize): (_, ResizeFn) = if T::ColumnStorage::SPARSE {
            (offset_of!(Self, packed), resize::<MaybeUninit<T>>)
        } else {
            (offset_of!(Self, pages), resize::<PageOf<T>>)
        };
        ColumnType {
            size: size_of::<T>(),
            sparse: T::ColumnStorage::SPARSE,
            tracked: T::Tracking::ON,
            index: if T::ColumnIndex::ON { Some(&const { IndexFns::of::<T>() }) } else { None },
            vec_offset,
            resize: if size_of::<T>() == 0 { None } else { Some(resize) },
        }
    };
}
