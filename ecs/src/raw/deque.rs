//! The container behind logs, resources and lists.

use super::value::{CloneFns, ValueType, swap_bytes};
use alloc::alloc::{Layout, alloc, dealloc, handle_alloc_error, realloc};
use core::ptr;

/// Values of one type, which lie side by side, and can be added at the back and taken from the front.
///
/// The `len` places from `start` hold values. As in a column, a value leaves that range before it is
/// dropped. Whoever owns a deque must know its type, and be `Send` or `Sync` only if that is.
pub(super) struct Deque {
    value: ValueType,
    memory: *mut u8,
    capacity: usize,
    start: usize,
    len: usize,
}

impl Deque {
    pub const fn new(value: ValueType) -> Self {
        Self {
            value,
            memory: ptr::without_provenance_mut(value.align),
            capacity: 0,
            start: 0,
            len: 0,
        }
    }

    /// An empty one for the same type.
    pub fn new_like(&self) -> Self {
        Self::new(self.value)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The address of the value that has `index` others before it.
    #[inline(always)]
    pub fn at(&self, index: usize) -> *mut u8 {
        self.value.at(self.memory, self.start + index)
    }

    /// Makes room for one more value, and returns its address.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn spare(&mut self) -> *mut u8 {
        if self.start + self.len == self.capacity {
            self.reserve(1);
        }
        self.at(self.len)
    }

    /// # Safety
    /// The `count` places after the last value have been given values.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn adopt(&mut self, count: usize) {
        self.len += count;
    }

    /// Gives up the first `count` values, and returns their address, which is good until the deque
    /// next grows. The caller moves them out, or drops them.
    #[inline]
    pub fn release_front(&mut self, count: usize) -> *mut u8 {
        assert!(count <= self.len);
        let first = self.at(0);
        self.len -= count;
        self.start = if self.len == 0 { 0 } else { self.start + count };
        first
    }

    pub fn drop_front(&mut self, count: usize) {
        let first = self.release_front(count);
        // SAFETY: those values have just been given up.
        unsafe { self.value.drop(first, count) };
    }

    pub fn truncate(&mut self, len: usize) {
        if let Some(surplus) = self.len.checked_sub(len) {
            self.len = len;
            // SAFETY: those values have just been given up.
            unsafe { self.value.drop(self.at(len), surplus) };
        }
    }

    pub fn swap(&mut self, a: usize, b: usize) {
        assert!(a < self.len && b < self.len && a != b);
        // SAFETY: these are two different values.
        unsafe { swap_bytes(self.at(a), self.at(b), self.value.size) };
    }

    /// Makes room for `count` more values at the back.
    #[inline(never)]
    pub fn reserve(&mut self, count: usize) {
        let needed = self.len.checked_add(count).expect("capacity overflow");
        if needed <= self.capacity - self.start {
            return;
        }
        // To slide the values down pays only if it frees a good share of the room.
        if needed > self.capacity - self.capacity / 4 {
            self.set_capacity(needed.max(self.capacity.saturating_mul(2)));
        }
        self.slide_to(0);
    }

    /// Moves the values so that they start at place `start`, which leaves them within the capacity.
    fn slide_to(&mut self, start: usize) {
        assert!(start + self.len <= self.capacity);
        let from = self.at(0);
        self.start = start;
        // SAFETY: both ranges are within the memory.
        unsafe { ptr::copy(from, self.at(0), self.len * self.value.size) };
    }

    fn layout(&self, capacity: usize) -> Layout {
        let size = capacity.checked_mul(self.value.size);
        size.and_then(|size| Layout::from_size_align(size, self.value.align).ok())
            .expect("capacity overflow")
    }

    /// Keeps the bytes of the places that stay, which must include all the values.
    fn set_capacity(&mut self, capacity: usize) {
        assert!(self.start + self.len <= capacity);
        let (old, new) = (self.layout(self.capacity), self.layout(capacity));
        // SAFETY: the memory was allocated with `old` unless that is empty, and no empty layout is
        // allocated.
        let memory = unsafe {
            match (old.size(), new.size()) {
                (0, 0) => self.memory,
                (0, _) => alloc(new),
                (_, 0) => {
                    dealloc(self.memory, old);
                    ptr::without_provenance_mut(new.align())
                }
                (_, size) => realloc(self.memory, old, size),
            }
        };
        if memory.is_null() {
            handle_alloc_error(new);
        }
        (self.memory, self.capacity) = (memory, capacity);
    }

    /// Drops the values, and takes on another type. The memory stays if that can use it.
    pub fn reuse_for(&mut self, value: ValueType) {
        self.truncate(0);
        let bytes = self.heap_bytes();
        if value.align == self.value.align && value.size != 0 && bytes.is_multiple_of(value.size) {
            (self.value, self.capacity, self.start) = (value, bytes / value.size, 0);
        } else {
            *self = Self::new(value);
        }
    }

    /// Adds clones of `count` values at the back.
    ///
    /// # Safety
    /// `fns` are for this deque's type, and `from` points to `count` values of it, outside this deque.
    pub unsafe fn push_clones(&mut self, from: *mut u8, count: usize, fns: &CloneFns) {
        self.reserve(count);
        // Values with a destructor go one at a time, so that a panic leaks none.
        let step = if self.value.needs_drop() { 1 } else { count.max(1) };
        for done in (0..count).step_by(step) {
            // SAFETY: there is room for them, and they are adopted once they are written.
            unsafe { fns.write(self.at(self.len), self.value.at(from, done), step) };
            self.len += step;
        }
    }

    /// Puts `count` values before the first. If `fill` panics, those that it has written are leaked.
    ///
    /// # Safety
    /// `fill` writes so many values of this deque's type, from the address that it is given.
    pub unsafe fn prepend_with(&mut self, count: usize, fill: &mut dyn FnMut(*mut u8)) {
        if count > self.start {
            // Some room is left in front, as a rollback is likely to be followed by another.
            let start = count + self.len / 8;
            self.reserve(start);
            self.slide_to(start);
        }
        fill(self.value.at(self.memory, self.start - count));
        (self.start, self.len) = (self.start - count, self.len + count);
    }

    /// Makes this a copy of `source`. The values that it has keep their own allocations.
    ///
    /// # Safety
    /// Both deques and `fns` are for one type.
    pub unsafe fn clone_from(&mut self, source: &Self, fns: &CloneFns) {
        self.truncate(source.len);
        // SAFETY: both have `self.len` values, and the source has the rest.
        unsafe {
            fns.assign(self.at(0), source.at(0), self.len);
            self.push_clones(source.at(self.len), source.len - self.len, fns);
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.slide_to(0);
        self.set_capacity(self.len);
    }

    pub fn heap_bytes(&self) -> usize {
        self.capacity * self.value.size
    }
}

impl Drop for Deque {
    fn drop(&mut self) {
        /// Frees the memory even if a destructor panics.
        struct Free<'a>(&'a mut Deque);

        impl Drop for Free<'_> {
            fn drop(&mut self) {
                self.0.start = 0;
                self.0.set_capacity(0);
            }
        }

        let free = Free(self);
        free.0.truncate(0);
    }
}
