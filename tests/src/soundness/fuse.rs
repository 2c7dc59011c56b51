//! A panic at a chosen call of a value's own code, such as its clone, comparison or drop.

use std::cell::Cell;

thread_local! {
    /// How many more calls of [`burn`] succeed before one panics.
    pub static FUSE: Cell<Option<u32>> = const { Cell::new(None) };
}

pub fn burn() {
    let left = FUSE.get();
    FUSE.set(left.and_then(|left| left.checked_sub(1)));
    assert!(left != Some(0), "the fuse has burnt down");
}
