use alloc::boxed::Box;
use core::sync::atomic::Ordering::Relaxed;

/// Names the contents of a chunk.
#[cfg(target_has_atomic = "64")]
pub type Stamp = u64;
#[cfg(target_has_atomic = "64")]
pub(super) type Atomic = core::sync::atomic::AtomicU64;

#[cfg(not(target_has_atomic = "64"))]
pub type Stamp = usize;
#[cfg(not(target_has_atomic = "64"))]
pub(super) type Atomic = core::sync::atomic::AtomicUsize;

/// The stamp of what has been written since it was last sealed. It is the same as no other, not even as itself.
pub const WRITTEN: Stamp = 0;
/// The stamp of a chunk that holds nothing, and so of each that a table does not reach.
pub const BLANK: Stamp = 1;

static LAST: Atomic = Atomic::new(BLANK);

/// A stamp that is higher than any before it. If they run out it is [`WRITTEN`], and nothing more is skipped.
#[cold]
pub fn fresh() -> Stamp {
    LAST.fetch_update(Relaxed, Relaxed, |last| last.checked_add(1)).map_or(WRITTEN, |last| last + 1)
}

/// Whether two stamps show that their contents are equal.
#[inline(always)]
pub fn are_same(a: Stamp, b: Stamp) -> bool {
    (a == b) & (a != WRITTEN)
}

/// The stamp of a resource. It is on the heap because a world has no cell of its own.
pub struct SingleStamp(Option<Box<Atomic>>);

impl SingleStamp {
    pub const NEW: Self = Self(None);

    #[inline(always)]
    pub fn touch(&mut self) {
        if let Some(stamp) = &mut self.0 {
            *stamp.get_mut() = WRITTEN;
        }
    }

    pub fn get(&self) -> Stamp {
        self.0.as_ref().map_or(WRITTEN, |stamp| stamp.load(Relaxed))
    }

    pub fn set(&mut self, stamp: Stamp) {
        *self.0.get_or_insert_default().get_mut() = stamp;
    }

    /// See [`Stamps::seal`](super::Stamps::seal).
    pub fn seal(&self, trusted: bool) -> Stamp {
        if let Some(stamp) = self.0.as_ref().filter(|_| trusted && self.get() == WRITTEN) {
            stamp.store(fresh(), Relaxed);
        }
        self.get()
    }

    pub fn heap_bytes(&self) -> usize {
        self.0.as_deref().map_or(0, size_of_val)
    }
}
