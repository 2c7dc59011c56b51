//! Records which values of this thread are alive, and makes a chosen call panic.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    static ALIVE: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
    static FUSE: Cell<Option<usize>> = const { Cell::new(None) };
}

pub fn made(number: u32) {
    ALIVE.with_borrow_mut(|alive| alive.push(number));
}

/// Panics if no such value is alive: it has been dropped before, or was never made.
pub fn dropped(number: u32) {
    ALIVE.with_borrow_mut(|alive| {
        let place = alive.iter().position(|&other| other == number);
        alive.swap_remove(place.expect("a value is dropped only while it is alive"));
    });
}

/// The numbers of the living values, in ascending order.
pub fn alive() -> Vec<u32> {
    let mut alive = ALIVE.with_borrow(Vec::clone);
    alive.sort_unstable();
    alive
}

/// Writes off what a panic has leaked.
pub fn forgive_leaks() {
    ALIVE.take();
}

struct Blown;

/// Panics if this is the call that [`panicking_after`] has chosen.
pub fn fuse() {
    match FUSE.take() {
        Some(0) => panic::resume_unwind(Box::new(Blown)),
        left => FUSE.set(left.map(|left| left - 1)),
    }
}

/// Runs `f`, in which `calls` calls of [`fuse`] pass and the next panics. Asserts that this panic,
/// and no other, comes out of `f`.
#[track_caller]
pub fn panicking_after<R>(calls: usize, f: impl FnOnce() -> R) {
    FUSE.set(Some(calls));
    let outcome = panic::catch_unwind(AssertUnwindSafe(f));
    FUSE.set(None);
    assert!(outcome.is_err_and(|panic| panic.is::<Blown>()), "the panic reaches the caller");
}
