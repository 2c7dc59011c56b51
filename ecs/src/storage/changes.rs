//! When each value of a tracked column was added and last written.
//!
//! A tick is a reading of the world's clock.
#![allow(unsafe_code)]

use super::bounds::{Bound, Bounds, Path, raise};
use super::{Backlog, Log};
use crate::bits::{BLOCK, Ones, heap_bytes, try_reserve_total};
use crate::{Entity, cpu};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ptr;

/// The ticks of a column, by position, and the entities that have lost its component.
pub struct Changes {
    added: Vec<Cell<u64>>,
    changed: Vec<Cell<u64>>,
    bounds: Bounds,
    pub removed: Log<Entity>,
}

// SAFETY: through a shared reference, a cell is written only by `Ticks::stamp`, whose caller has
// the sole access to that value, and is read only by those who may read that value.
unsafe impl Sync for Changes {}

impl Changes {
    pub const EMPTY: Self =
        Self { added: Vec::new(), changed: Vec::new(), bounds: Bounds::EMPTY, removed: Log::EMPTY };

    /// Makes the tables cover `pages` pages, and `block`.
    pub fn cover(&mut self, pages: usize, block: usize) {
        self.added.resize(pages * BLOCK, Cell::new(0));
        self.changed.resize(pages * BLOCK, Cell::new(0));
        self.bounds.cover(block);
    }

    /// Forgets the ticks of a column that has been emptied. A bound that stayed could put a block
    /// in the summary that its world, once rolled back, no longer has.
    pub fn clear_ticks(&mut self) {
        self.added.clear();
        self.changed.clear();
        self.bounds.clear();
    }

    /// Makes room for `pages` pages and `blocks` blocks in all.
    pub fn try_reserve(&mut self, pages: usize, blocks: usize) -> Result<(), TryReserveError> {
        try_reserve_total(&mut self.added, pages.saturating_mul(BLOCK))?;
        try_reserve_total(&mut self.changed, pages.saturating_mul(BLOCK))?;
        self.bounds.try_reserve(blocks)
    }

    /// When the value at `position` was added, and when it was last written.
    pub fn get(&self, position: usize) -> (u64, u64) {
        (self.added[position].get(), self.changed[position].get())
    }

    #[inline]
    pub fn set_added(&mut self, position: usize, tick: u64) {
        self.added[position].set(tick);
    }

    #[inline]
    pub fn set_changed(&mut self, slot: usize, position: usize, tick: u64) {
        self.changed[position].set(tick);
        raise(self.bounds.path(slot / BLOCK), tick);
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

    /// Those of `mask`, in the page at `start`, that were added or else changed after `since`. It
    /// reads no tick outside `mask`, since another thread may be writing those.
    #[inline]
    pub fn newer<const ADDED: bool>(&self, start: usize, mask: u64, since: u64) -> u64 {
        let ticks = if ADDED { &self.added } else { &self.changed };
        let ticks: &[Cell<u64>; BLOCK] = &ticks.as_chunks().0[start / BLOCK];
        // Ticks stay below 2^63, so the sign of the difference compares them, which vectorises.
        let newer = |lane: usize| since.wrapping_sub(ticks[lane].get()) >> 63 << lane;
        if mask == !0 {
            (0..BLOCK).fold(0, |found, lane| found | newer(lane))
        } else {
            Ones(mask).fold(0, |found, lane| found | newer(lane))
        }
    }

    /// The means to stamp the values of `block`, whose page is at `start`, with `now`.
    #[inline(always)]
    pub fn ticks(&self, block: usize, start: usize, now: u64) -> Ticks {
        Ticks {
            changed: self.changed[start..][..BLOCK].as_ptr(),
            bounds: self.bounds.path(block).map(ptr::from_ref),
            now,
        }
    }

    /// Copies the page at `from` to `to`.
    pub fn relocate(&mut self, from: usize, to: usize) {
        for ticks in [&self.added, &self.changed] {
            (0..BLOCK).for_each(|lane| ticks[to + lane].set(ticks[from + lane].get()));
        }
    }

    pub fn shrink_to(&mut self, pages: usize) {
        for ticks in [&mut self.added, &mut self.changed] {
            ticks.truncate(pages * BLOCK);
            ticks.shrink_to_fit();
        }
        self.removed.shrink_to_fit();
    }

    pub fn copy_from(&mut self, source: &Self) {
        for (to, from) in [(&mut self.added, &source.added), (&mut self.changed, &source.changed)] {
            to.clear();
            to.extend_from_slice(from);
        }
        self.bounds.copy_from(&source.bounds);
        self.removed.copy_from(&source.removed);
    }

    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>()
            + heap_bytes(&self.added)
            + heap_bytes(&self.changed)
            + self.bounds.heap_bytes()
            + self.removed.heap_bytes()
    }
}

/// Points to the ticks of one block.
#[derive(Clone, Copy)]
pub struct Ticks {
    changed: *const Cell<u64>,
    bounds: [*const Bound; 3],
    now: u64,
}

impl Ticks {
    pub const NONE: Self = Self { changed: ptr::null(), bounds: [ptr::null(); 3], now: 0 };

    /// # Safety
    /// `self` came from [`Changes::ticks`], which stay borrowed for `'a`. `lane` is below 64, and
    /// the caller has the sole access to its value for `'a`.
    #[inline(always)]
    pub unsafe fn stamp<'a>(self, lane: usize) -> Stamp<'a> {
        // SAFETY: `ticks` checked where each pointer leads, and sole access to a value includes its
        // tick.
        unsafe {
            let tick = &mut *(*self.changed.add(lane)).as_ptr();
            Stamp {
                tick,
                bounds: [&*self.bounds[0], &*self.bounds[1], &*self.bounds[2]],
                now: self.now,
            }
        }
    }
}

/// The right to mark one value as changed.
pub struct Stamp<'a> {
    tick: &'a mut u64,
    bounds: Path<'a>,
    now: u64,
}

impl Stamp<'_> {
    #[inline]
    pub fn reborrow(&mut self) -> Stamp<'_> {
        Stamp { tick: self.tick, ..*self }
    }

    #[inline(always)]
    pub fn mark(&mut self) {
        *self.tick = self.now;
        raise(self.bounds, self.now);
    }
}
