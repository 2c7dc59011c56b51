//! What code that does not know a value's type is told about it.
//!
//! Code that is generic over a component is compiled again for each of a program's components. So
//! columns, logs and lists all work on bytes, and reach a value's own code through these functions.

use core::marker::PhantomData;
use core::mem::{self, MaybeUninit};
use core::ptr;

/// The layout of a type, and how to drop it.
#[derive(Clone, Copy)]
pub(in crate::raw) struct ValueType {
    pub size: usize,
    pub align: usize,
    /// Drops a slice of values. `None` if that does nothing.
    drop: Option<unsafe fn(*mut [u8])>,
}

impl ValueType {
    pub const fn of<T>() -> Self {
        let drop: unsafe fn(*mut [T]) = ptr::drop_in_place;
        // SAFETY: pointers to slices are passed alike, whatever their items are.
        let drop = unsafe { mem::transmute::<unsafe fn(*mut [T]), unsafe fn(*mut [u8])>(drop) };
        let drop = if mem::needs_drop::<T>() { Some(drop) } else { None };
        Self { size: size_of::<T>(), align: align_of::<T>(), drop }
    }

    pub const fn needs_drop(&self) -> bool {
        self.drop.is_some()
    }

    /// The address of `place` in the memory that starts at `first`.
    #[inline(always)]
    pub fn at(&self, first: *mut u8, place: usize) -> *mut u8 {
        first.wrapping_add(place * self.size)
    }

    /// # Safety
    /// `first` points to `len` values of this type, which are not used again.
    #[inline]
    pub unsafe fn drop(&self, first: *mut u8, len: usize) {
        if let Some(drop) = self.drop {
            // SAFETY: `drop` was made for this type, and asks what this function does.
            unsafe { drop(ptr::slice_from_raw_parts_mut(first, len)) };
        }
    }
}

/// # Safety
/// Both point to `len` bytes that the caller may write, and those do not overlap.
#[inline]
pub(super) unsafe fn swap_bytes(a: *mut u8, b: *mut u8, len: usize) {
    // SAFETY: that is what `swap_nonoverlapping` needs. As `MaybeUninit` the bytes may be padding.
    unsafe { ptr::swap_nonoverlapping::<MaybeUninit<u8>>(a.cast(), b.cast(), len) }
}

/// Says whether `T` is known to be `Copy`. Only [`YES`](Self::YES) says that it is, and only a type that
/// is `Copy` has that, so it does not matter how `world!` has come by the value.
pub struct IsCopy<T>(pub(super) bool, PhantomData<fn(T) -> T>);

impl<T> IsCopy<T> {
    pub(crate) const UNKNOWN: Self = Self(false, PhantomData);
}

impl<T: Copy> IsCopy<T> {
    pub(crate) const YES: Self = Self(true, PhantomData);
}

/// Either proof that `T` is `Send` and `Sync`, or no claim at all.
pub struct IsThreadSafe<T>(pub(super) bool, PhantomData<fn(T) -> T>);

impl<T> IsThreadSafe<T> {
    pub(crate) const UNKNOWN: Self = Self(false, PhantomData);

    pub const fn is_proved(&self) -> bool {
        self.0
    }
}

impl<T: Send + Sync> IsThreadSafe<T> {
    pub(crate) const YES: Self = Self(true, PhantomData);
}

/// Clones the second slice into the first, which is as long.
type CloneFn = unsafe fn(*mut [u8], *const [u8]);

/// How to clone the values of one type.
#[derive(Clone, Copy)]
pub(super) struct CloneFns {
    /// Clones into memory that holds no values. `None` if copying the bytes does that.
    write: Option<CloneFn>,
    /// Clones over values with `clone_from`, so that they keep their own allocations. `None` if the
    /// type has no destructor, and so no allocations.
    assign: Option<CloneFn>,
    size: usize,
}

// As arguments the slices are known not to overlap, so plain data becomes one `memcpy`. Neither loop
// uses an iterator, which would take far longer to compile for each component.

fn write_clones<T: Clone>(to: &mut [MaybeUninit<T>], from: &[T]) {
    let mut i = 0;
    while i < from.len() && i < to.len() {
        // SAFETY: it is room for a `T`. `MaybeUninit::new` would be one more function for each component.
        unsafe { ptr::write(&raw mut to[i] as *mut T, from[i].clone()) };
        i += 1;
    }
}

fn assign_clones<T: Clone>(to: &mut [T], from: &[T]) {
    let mut i = 0;
    while i < from.len() && i < to.len() {
        to[i].clone_from(&from[i]);
        i += 1;
    }
}

impl CloneFns {
    /// # Safety
    /// `is_copy` is true only if `T` is `Copy`.
    pub const unsafe fn of<T: Clone>(is_copy: bool) -> Self {
        // SAFETY: references and pointers to slices are passed alike, whatever their items are.
        let (write, assign) = unsafe {
            (
                mem::transmute::<fn(&mut [MaybeUninit<T>], &[T]), CloneFn>(write_clones),
                mem::transmute::<fn(&mut [T], &[T]), CloneFn>(assign_clones),
            )
        };
        Self {
            write: if is_copy { None } else { Some(write) },
            assign: if mem::needs_drop::<T>() { Some(assign) } else { None },
            size: size_of::<T>(),
        }
    }

    /// Whether a clone is a copy of the bytes, so that `from` may have gaps between its values.
    pub fn is_bitwise(&self) -> bool {
        self.write.is_none()
    }

    /// Clones `len` values into memory that holds none. If one panics, those before it are leaked.
    ///
    /// # Safety
    /// `from` points to `len` values of this type, and `to` to room for as many, which is the caller's alone.
    pub unsafe fn write(&self, to: *mut u8, from: *const u8, len: usize) {
        // SAFETY: that is what either way needs.
        unsafe {
            match self.write {
                Some(write) => write(
                    ptr::slice_from_raw_parts_mut(to, len),
                    ptr::slice_from_raw_parts(from, len),
                ),
                None => ptr::copy_nonoverlapping(from, to, len * self.size),
            }
        }
    }

    /// The same, which returns the address after the last.
    ///
    /// # Safety
    /// As for [`write`](Self::write).
    pub unsafe fn write_and_skip(&self, to: *mut u8, from: *const u8, len: usize) -> *mut u8 {
        // SAFETY: the caller promises it.
        unsafe { self.write(to, from, len) };
        to.wrapping_add(len * self.size)
    }

    /// Clones `len` values over as many others.
    ///
    /// # Safety
    /// As for [`write`](Self::write), and `to` holds values.
    pub unsafe fn assign(&self, to: *mut u8, from: *const u8, len: usize) {
        // SAFETY: that is what `assign` needs. Without it, the old values need no dropping.
        unsafe {
            match self.assign {
                Some(assign) => assign(
                    ptr::slice_from_raw_parts_mut(to, len),
                    ptr::slice_from_raw_parts(from, len),
                ),
                None => self.write(to, from, len),
            }
        }
    }
}
