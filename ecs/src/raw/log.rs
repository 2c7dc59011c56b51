//! Logs of events and of removals.

use super::deque::Deque;
use super::value::{CloneFns, ValueType};
use crate::change::Lineage;
use core::marker::PhantomData;
use core::ops::Deref;
use core::slice;

/// The most items that a log holds for a reader that has fallen behind.
pub const BEHIND_LIMIT: usize = 1 << 20;
/// The most items that a log holds while the world knows of no reader for it.
pub const UNFOLLOWED_LIMIT: usize = 1 << 14;
/// How many of the newest items stay after every known reader has seen them, for a reader that has
/// yet to run for the first time.
pub const LINGER: usize = 1 << 10;
/// The most items that are quicker to copy than to find in the target.
const SHORT: usize = 1 << 6;

/// Items of any type, numbered in the order sent. Readers keep their own positions.
pub struct AnyLog {
    /// The number of the first item, and so the count of those that have been dropped.
    first: u64,
    pub(super) items: Deque,
    limit: usize,
    lineage: Lineage,
}

impl AnyLog {
    #[inline]
    pub fn first(&self) -> u64 {
        self.first
    }

    /// The number that the next item will get.
    #[inline]
    pub fn end(&self) -> u64 {
        self.first + self.len() as u64
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn heap_bytes(&self) -> usize {
        self.items.heap_bytes() + self.lineage.heap_bytes()
    }

    /// Makes room for one more item, and returns its address.
    #[inline]
    fn spare(&mut self) -> *mut u8 {
        if self.len() >= SHORT {
            self.lineage.name();
            if self.len() >= self.limit {
                self.drop_oldest(1);
            }
        }
        self.items.spare()
    }

    fn drop_oldest(&mut self, count: usize) {
        self.first += count as u64;
        self.items.drop_front(count);
    }

    /// Makes this a copy of `source`.
    ///
    /// # Safety
    /// Both logs and `fns` are for one type.
    pub(super) unsafe fn copy_from(&mut self, source: &Self, fns: &CloneFns) {
        // Items that the log has already can stay only if they cannot change behind a shared
        // reference, as those that are `Copy` cannot.
        let keeps_items = fns.is_bitwise() && source.len() > SHORT;
        let shared = self.lineage.shared(self.end(), &source.lineage, source.end());
        let kept = self.first.max(source.first)..shared.min(self.end()).min(source.end());
        // If an item panics while it is cloned, this is of neither lineage.
        self.lineage.forget();
        let first = core::mem::replace(&mut self.first, source.first);
        self.limit = source.limit;
        if keeps_items && !kept.is_empty() {
            self.items.truncate((kept.end - first) as usize);
            self.items.drop_front((kept.start - first) as usize);
            // SAFETY: the type is `Copy`, and `kept` is within the source's items.
            unsafe {
                self.items.prepend_copies(source.items.at(0), (kept.start - source.first) as usize);
                self.items.push_clones(source.items.at(self.len()), source.len() - self.len(), fns);
            }
        } else {
            // SAFETY: the caller promises it.
            unsafe { self.items.clone_from(&source.items, fns) };
        }
        if keeps_items {
            self.lineage.descend_from(&source.lineage, source.end());
        }
    }
}

/// A log whose items are of type `T`.
#[repr(transparent)]
#[doc(hidden)]
pub struct Log<T>(pub(super) AnyLog, PhantomData<T>);

// SAFETY: it owns its items, and through `&self` gives only `&T`.
unsafe impl<T: Send> Send for Log<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Log<T> {}

impl<T> Log<T> {
    pub(super) const NEW: Self = {
        let items = Deque::new(ValueType::of::<T>());
        Self(
            AnyLog { first: 0, items, limit: UNFOLLOWED_LIMIT, lineage: Lineage::NONE },
            PhantomData,
        )
    };

    #[inline]
    pub(crate) fn items(&self) -> &[T] {
        // SAFETY: the deque was made for `T`.
        unsafe { slice::from_raw_parts(self.0.items.at(0) as *const T, self.0.len()) }
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        // SAFETY: the deque was made for `T`, and has room at that address.
        unsafe {
            (self.0.spare() as *mut T).write(item);
            self.0.items.adopt(1);
        }
    }
}

impl<T: Copy> Log<T> {
    pub(crate) fn copy_from(&mut self, source: &Self) {
        // SAFETY: all three are for `T`, which is `Copy`.
        unsafe { self.0.copy_from(&source.0, &const { CloneFns::of::<T>(true) }) }
    }

    /// Replaces the items, and numbers them from `first`.
    #[cfg(feature = "serde")]
    pub(crate) fn restore(&mut self, first: u64, items: &[T]) {
        self.0.items.truncate(0);
        // SAFETY: all three are for `T`, which is `Copy`.
        unsafe {
            self.0.items.push_clones(
                items.as_ptr() as *mut u8,
                items.len(),
                &CloneFns::of::<T>(true),
            )
        };
        LogMut(&mut self.0).renumber(first);
    }
}

impl<T> Deref for Log<T> {
    type Target = AnyLog;

    #[inline]
    fn deref(&self) -> &AnyLog {
        &self.0
    }
}

/// The sole access to a log of any type. A `&mut AnyLog` could be swapped with that of another type.
pub struct LogMut<'a>(pub(super) &'a mut AnyLog);

impl LogMut<'_> {
    /// Tells the log whether the world knows of a reader for it.
    pub fn set_followed(&mut self, followed: bool) {
        self.0.limit = if followed { BEHIND_LIMIT } else { UNFOLLOWED_LIMIT };
        self.0.drop_oldest(self.0.len().saturating_sub(self.0.limit));
    }

    /// Drops what every reader has seen, but for the newest few. `slowest` gives the lowest of the
    /// readers' positions.
    pub fn trim(&mut self, slowest: &mut dyn FnMut() -> u64) {
        if self.0.len() > LINGER {
            let keep_from = slowest().min(self.0.end() - LINGER as u64);
            self.0.drop_oldest(keep_from.saturating_sub(self.0.first) as usize);
        }
    }

    /// Empties the log and starts its numbering again.
    pub fn reset(&mut self) {
        self.0.lineage.forget();
        self.0.first = 0;
        self.0.items.truncate(0);
    }

    /// Says what the number of the first item is, once the items have been replaced.
    /// [`set_followed`](Self::set_followed) must then apply the limit.
    #[cfg(feature = "serde")]
    pub fn renumber(&mut self, first: u64) {
        self.0.first = first;
        self.0.lineage.forget();
        self.0.lineage.name();
    }

    pub fn shrink_to_fit(&mut self) {
        self.0.items.shrink_to_fit();
    }
}
