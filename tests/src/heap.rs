//! Counts the allocations of one thread, so that tests running beside it do not disturb it.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// What a thread has allocated during [`measure`].
#[derive(Clone, Copy, Default, Debug)]
pub struct Usage {
    /// The calls that allocated or reallocated.
    pub calls: usize,
    /// The bytes allocated, less those freed.
    pub retained: isize,
    /// The most that `retained` has been.
    pub peak: isize,
}

thread_local! {
    static USAGE: Cell<Usage> = const { Cell::new(Usage { calls: 0, retained: 0, peak: 0 }) };
}

/// Runs `f`, and returns its result and its use of the heap. Calls do not nest.
pub fn measure<R>(f: impl FnOnce() -> R) -> (R, Usage) {
    USAGE.set(Usage::default());
    (f(), USAGE.get())
}

fn record(calls: usize, change: isize) {
    let usage = USAGE.get();
    let retained = usage.retained.wrapping_add(change);
    USAGE.set(Usage { calls: usage.calls + calls, retained, peak: usage.peak.max(retained) });
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes unchanged to `System`, and `record` does not allocate.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(1, layout.size() as isize);
        // SAFETY: the contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record(1, size as isize - layout.size() as isize);
        // SAFETY: the contract is the same.
        unsafe { System.realloc(old, layout, size) }
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        record(0, -(layout.size() as isize));
        // SAFETY: the contract is the same.
        unsafe { System.dealloc(old, layout) }
    }
}
