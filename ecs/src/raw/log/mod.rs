//! Logs of events and of removals.

mod copy;

pub(super) use copy::{LogSource, PastLog};

use super::deque::Deque;
#[cfg(feature = "serde")]
use super::value::CloneFns;
use super::value::ValueType;
use crate::change::Audience;
use crate::stamps::Lineage;
use core::marker::PhantomData;
use core::ops::{Deref, Range};
use core::slice;

/// The most items that any log holds.
pub const MOST_ITEMS: usize = 1 << 24;
/// The most that stay for a reader that has fallen behind.
const BEHIND_LIMIT: usize = 1 << 20;
/// The most that stay while the world knows of no reader.
pub const UNFOLLOWED_LIMIT: usize = 1 << 14;
/// The most events that can be sent ahead of their first reader, as when a level is loaded.
const AHEAD_LIMIT: usize = 1 << 21;
/// For how many frames, at the least, items beyond those that stay are kept.
const GRACE: u32 = 16;
/// How many of the newest items stay after every known reader has seen them, for a reader that has
/// yet to run for the first time.
pub const LINGER: usize = 1 << 10;

/// Items of any type, numbered in the order sent. Readers keep their own positions.
pub struct AnyLog {
    /// The number of the first item, and so the count of those that have been dropped.
    first: u64,
    pub(super) items: Deque,
    /// How many items it holds at the most, and how many of those stay for longer than [`GRACE`].
    limit: usize,
    staying: usize,
    overdue: Overdue,
    lineage: Lineage,
}

/// Since when a log has had more items than may stay.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Overdue {
    /// For how many frames, or 0 if it has not.
    pub frames: u32,
    /// Where it ended in the first of those.
    pub end: u64,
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

    pub fn overdue(&self) -> Overdue {
        self.overdue
    }

    /// The numbers of the items that it has.
    pub fn numbers(&self) -> Range<u64> {
        self.first..self.end()
    }

    pub fn lineage(&self) -> &Lineage {
        &self.lineage
    }

    pub fn heap_bytes(&self) -> usize {
        self.items.heap_bytes() + self.lineage.heap_bytes()
    }

    /// Makes room for one more item, and returns its address.
    #[inline]
    fn spare(&mut self) -> *mut u8 {
        self.lineage.name();
        if self.len() >= self.limit {
            self.drop_oldest(1);
        }
        self.items.spare()
    }

    fn drop_oldest(&mut self, count: usize) {
        self.first += count as u64;
        self.items.drop_front(count);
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
    pub(super) const NEW: Self = Self::with_limit(AHEAD_LIMIT);
    /// What was removed before a reader's first run is of little use to it.
    pub(super) const OF_REMOVALS: Self = Self::with_limit(UNFOLLOWED_LIMIT);

    const fn with_limit(limit: usize) -> Self {
        let items = Deque::new(ValueType::of::<T>());
        let overdue = Overdue { frames: 0, end: 0 };
        Self(
            AnyLog {
                first: 0,
                items,
                limit,
                staying: UNFOLLOWED_LIMIT,
                overdue,
                lineage: Lineage::NONE,
            },
            PhantomData,
        )
    }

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
    #[cfg(feature = "serde")]
    pub(crate) fn copy_from(&mut self, source: &Self) {
        // SAFETY: all three are for `T`, which is `Copy`.
        unsafe {
            self.0.copy_from(LogSource::Live(source), &const { CloneFns::of::<T>(true) }, true)
        }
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
    /// Tells a log of events, or else of removals, who reads it.
    pub fn set_audience(&mut self, audience: Audience, of_events: bool) {
        (self.0.limit, self.0.staying) = match audience {
            Audience::Schedules => (MOST_ITEMS, BEHIND_LIMIT),
            Audience::Others => (BEHIND_LIMIT, BEHIND_LIMIT),
            Audience::None if of_events => (AHEAD_LIMIT, UNFOLLOWED_LIMIT),
            Audience::None => (UNFOLLOWED_LIMIT, UNFOLLOWED_LIMIT),
        };
        if audience == Audience::None {
            self.0.drop_oldest(self.0.len().saturating_sub(self.0.limit));
        }
    }

    /// Notes that a frame has passed, and drops what has been in excess for too many.
    #[inline]
    pub fn age(&mut self) {
        let log = &mut *self.0;
        if log.len() <= log.staying {
            log.overdue = Overdue::default();
        } else if log.overdue.frames == 0 {
            log.overdue = Overdue { frames: 1, end: log.end() };
        } else if log.overdue.frames < GRACE {
            log.overdue.frames += 1;
        } else {
            let old = core::mem::take(&mut log.overdue).end.saturating_sub(log.first);
            log.drop_oldest(old.min((log.len() - log.staying) as u64) as usize);
        }
    }

    pub fn age_if_unread(&mut self) {
        if self.0.staying == UNFOLLOWED_LIMIT {
            self.age();
        }
    }

    #[cfg(feature = "serde")]
    pub fn set_overdue(&mut self, overdue: Overdue) {
        self.0.overdue = overdue;
    }

    /// Drops the newest items, which no reader has seen and no copy has.
    pub fn take_back(&mut self, count: usize) {
        self.0.items.truncate(self.0.len().saturating_sub(count));
    }

    /// Drops every item.
    pub fn drop_all(&mut self) {
        self.0.drop_oldest(self.0.len());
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
        (self.0.first, self.0.overdue) = (0, Overdue::default());
        self.0.items.truncate(0);
    }

    /// Says what the number of the first item is, once the items have been replaced.
    /// [`set_audience`](Self::set_audience) must then apply the limit.
    #[cfg(feature = "serde")]
    pub fn renumber(&mut self, first: u64) {
        self.0.first = first;
        let end = self.0.end();
        self.0.lineage.load(end);
    }

    pub fn shrink_to_fit(&mut self) {
        self.0.items.shrink_to_fit();
    }
}
