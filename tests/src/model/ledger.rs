//! Counts drops, and injects panics into the code that a world calls.

use serde::{Deserialize, Serialize};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};

#[derive(Default)]
struct Ledger {
    issued: u64,
    live: BTreeSet<u64>,
    /// Uses of values that had been dropped. They are counted, since a destructor cannot assert.
    misuses: usize,
}

thread_local! {
    static LEDGER: RefCell<Ledger> = RefCell::default();
    /// How many more calls of `may_panic` return.
    static FUSE: Cell<Option<u16>> = const { Cell::new(None) };
}

/// Starts counting afresh.
pub fn reset() {
    LEDGER.with_borrow_mut(|ledger| (ledger.live, ledger.misuses) = Default::default());
}

/// How many [`Counted`] values have been made and not dropped.
///
/// # Panics
/// If one has been cloned or dropped after it was dropped.
pub fn live() -> usize {
    let (live, misuses) = LEDGER.with_borrow(|ledger| (ledger.live.len(), ledger.misuses));
    assert_eq!(misuses, 0, "a value was used after it had been dropped");
    live
}

/// A number that owns heap memory, so that a sanitizer sees what the ledger does.
#[derive(Debug, Serialize, Deserialize)]
#[serde(from = "u32", into = "u32")]
pub struct Counted {
    serial: u64,
    value: Box<u32>,
}

impl From<u32> for Counted {
    fn from(value: u32) -> Self {
        may_panic();
        LEDGER.with_borrow_mut(|ledger| {
            ledger.issued += 1;
            ledger.live.insert(ledger.issued);
            Self { serial: ledger.issued, value: Box::new(value) }
        })
    }
}

impl From<Counted> for u32 {
    fn from(counted: Counted) -> u32 {
        counted.get()
    }
}

impl Counted {
    pub fn get(&self) -> u32 {
        *self.value
    }
}

impl Default for Counted {
    fn default() -> Self {
        Self::from(0)
    }
}

impl PartialEq for Counted {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Clone for Counted {
    fn clone(&self) -> Self {
        LEDGER.with_borrow_mut(|l| l.misuses += usize::from(!l.live.contains(&self.serial)));
        Self::from(self.get())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        LEDGER.with_borrow_mut(|l| l.misuses += usize::from(!l.live.remove(&self.serial)));
        may_panic();
    }
}

struct Injected;

/// Panics if the fuse has burnt down. That happens once, and prints nothing.
pub fn may_panic() {
    let left = FUSE.get().filter(|_| !std::thread::panicking());
    FUSE.set(left.and_then(|left| left.checked_sub(1)));
    if left == Some(0) {
        panic::resume_unwind(Box::new(Injected));
    }
}

/// Runs `f` with a fuse, and says whether that made it panic. Any other panic passes through.
pub fn panics_with(fuse: Option<u16>, f: impl FnOnce()) -> bool {
    FUSE.set(fuse);
    let result = panic::catch_unwind(AssertUnwindSafe(f));
    FUSE.set(None);
    match result {
        Ok(()) => false,
        Err(payload) if payload.is::<Injected>() => true,
        Err(payload) => panic::resume_unwind(payload),
    }
}
