//! When each value of a tracked column was added and last written.

use super::row::Header;
use crate::bits::{BLOCK, Ones, heap_bytes, try_reserve_total};
use crate::change::{BlockBounds, Bounds, ChangeMark, VIEWED, ViewTicks};
use crate::entity::Entity;
use crate::raw::cpu;
use crate::raw::log::Log;
use alloc::boxed::Box;
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ptr;

/// The ticks of a column, by position, and the entities that have lost its component.
///
/// A tick belongs to its value: whoever may read the value may read the tick, and whoever may write
/// the value may write the tick. Its top bit is no part of it, and says whether it has been [`VIEWED`].
pub struct Changes {
    pub(super) added: Vec<Cell<u64>>,
    pub(super) changed: Vec<Cell<u64>>,
    pub(super) bounds: Bounds,
    pub(super) removed: Log<Entity>,
    /// `None` until a viewer reads the column's changes. It is never copied.
    pub(super) viewed: Option<Box<ViewTicks>>,
}

// SAFETY: through a shared reference, a cell is written only by `Ticks::change_mark`, whose caller has the
// sole access to that value, and by `take_news` and `Writer::claim`, whose callers have that to the column. It is read
// only by `newer`, `Directory::marked_times` and the copying of a column, for values that their callers may read.
unsafe impl Sync for Changes {}

impl Changes {
    pub(super) const EMPTY: Self = Self {
        added: Vec::new(),
        changed: Vec::new(),
        bounds: Bounds::EMPTY,
        removed: Log::OF_REMOVALS,
        viewed: None,
    };

    pub(super) fn both(&mut self) -> [&mut Vec<Cell<u64>>; 2] {
        [&mut self.added, &mut self.changed]
    }

    /// Makes the tables hold exactly `pages` pages.
    pub(super) fn cover(&mut self, pages: usize) {
        self.both().into_iter().for_each(|ticks| ticks.resize(pages * BLOCK, Cell::new(0)));
    }

    /// Makes room for `pages` pages and `blocks` blocks in all.
    pub(super) fn try_reserve(
        &mut self,
        pages: usize,
        blocks: usize,
    ) -> Result<(), TryReserveError> {
        try_reserve_total(&mut self.added, pages.saturating_mul(BLOCK))?;
        try_reserve_total(&mut self.changed, pages.saturating_mul(BLOCK))?;
        self.bounds.try_reserve(blocks)
    }

    /// Gives a value the ticks that it had elsewhere. A saved one may have been added after its last
    /// write, and readers of both ticks skip by the same bounds.
    pub(super) fn set_times(&mut self, block: usize, position: usize, added: u64, changed: u64) {
        self.added[position].set(added);
        self.changed[position].set(changed);
        self.bounds.over(block).raise((added & !VIEWED).max(changed & !VIEWED));
    }

    /// Gives the values from the position `start` on the ticks of a copy. To a viewer each counts as written, and as
    /// added only if its entity did not have one.
    pub(super) fn copy_times(&mut self, start: usize, added: &[Cell<u64>], changed: &[Cell<u64>]) {
        self.added[start..]
            .iter_mut()
            .zip(added)
            .for_each(|(to, from)| *to.get_mut() = from.get() | VIEWED);
        self.changed[start..]
            .iter_mut()
            .zip(changed)
            .for_each(|(to, from)| *to.get_mut() = from.get() & !VIEWED);
    }

    /// The lanes of a block whose values have been added since the last call, and those that have been written.
    pub(super) fn take_news(&self, Header { mask, start }: Header) -> [u64; 2] {
        [&self.added, &self.changed].map(|ticks| {
            let is_news = |lane: usize| {
                ticks[start + lane].replace(ticks[start + lane].get() | VIEWED) & VIEWED == 0
            };
            Ones(mask).fold(0, |found, lane| found | u64::from(is_news(lane)) << lane)
        })
    }

    /// A bit for each of the 64 blocks from `word * 64` that may have changed after `since`.
    #[inline]
    pub fn summary(&self, word: usize, since: u64) -> u64 {
        self.bounds.summary(word, since)
    }

    /// Starts to bring into the cache what [`newer`](Self::newer) reads.
    #[inline]
    pub fn prefetch<const ADDED: bool>(&self, start: usize) {
        let ticks = if ADDED { &self.added } else { &self.changed };
        cpu::prefetch(ticks.as_ptr().wrapping_add(start).cast(), size_of::<u64>());
    }

    /// The lanes of `mask`, in the page at `start`, that were added (if `ADDED`) or written (if
    /// not) after `since`.
    ///
    /// # Safety
    /// Nothing is writing the values of those lanes. It reads no other tick.
    #[inline]
    pub unsafe fn newer<const ADDED: bool>(&self, start: usize, mask: u64, since: u64) -> u64 {
        let ticks = if ADDED { &self.added } else { &self.changed };
        let ticks: &[Cell<u64>; BLOCK] = &ticks.as_chunks().0[start / BLOCK];
        // Ticks stay below 2^63, so the sign of the difference compares them, which vectorises.
        let newer = |lane: usize| since.wrapping_sub(ticks[lane].get() & !VIEWED) >> 63 << lane;
        if mask == !0 {
            (0..BLOCK).fold(0, |found, lane| found | newer(lane))
        } else {
            Ones(mask).fold(0, |found, lane| found | newer(lane))
        }
    }

    /// The means to mark the values of `block`, whose page is at `start`, with `now`.
    #[inline(always)]
    pub fn ticks(&self, block: usize, start: usize, now: u64) -> Ticks<'_> {
        let changed = self.changed[start..][..BLOCK].as_ptr().cast_mut().cast();
        Ticks { changed, bounds: Some(self.bounds.over(block)), now }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        size_of::<Self>()
            + heap_bytes(&self.added)
            + heap_bytes(&self.changed)
            + self.bounds.heap_bytes()
            + self.removed.heap_bytes()
            + self.viewed.as_deref().map_or(0, ViewTicks::heap_bytes)
    }
}

/// Points to the 64 ticks of one page.
#[derive(Clone, Copy)]
pub struct Ticks<'a> {
    pub(in crate::raw) changed: *mut u64,
    pub(in crate::raw) bounds: Option<BlockBounds<'a>>,
    pub(in crate::raw) now: u64,
}

impl<'a> Ticks<'a> {
    /// Stands in for the ticks of a column that has none.
    pub const NONE: Self = Self { changed: ptr::null_mut(), bounds: None, now: 0 };

    /// Whether the block's bounds allow for a write.
    #[inline(always)]
    pub fn are_raised(self) -> bool {
        self.bounds.is_none_or(|bounds| bounds.reach(self.now))
    }

    /// Raises the block's bounds now, so that a write has only its own tick to store.
    #[inline(always)]
    pub fn raised(self) -> Self {
        if let Some(bounds) = self.bounds {
            bounds.raise(self.now);
        }
        Self { bounds: None, ..self }
    }

    /// # Safety
    /// - `self` is not `NONE`, and `lane` is below 64.
    /// - The caller has the sole access to the lane's value for `'a`.
    #[inline(always)]
    pub unsafe fn change_mark(self, lane: usize) -> ChangeMark<'a> {
        // SAFETY: `Changes::ticks` checked that the page has 64 cells, which stay borrowed for `'a`.
        // Sole access to a value includes its tick.
        let tick = unsafe { &mut *self.changed.add(lane) };
        ChangeMark { tick, bounds: self.bounds, now: self.now }
    }
}
