//! When each value of a tracked column was added and last written.
//!
//! A tick is a reading of the world's clock. Above the ticks of the values stand two levels of
//! upper bounds, for a block and for a group of 64 blocks, which let a reader skip what is
//! unchanged.
#![allow(unsafe_code)]

use super::{Backlog, Log};
use crate::Entity;
use crate::bits::{BLOCK, Ones, heap_bytes, try_reserve_total};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ptr;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

/// No lower than any tick beneath it. It is atomic because writers that are kept apart share it,
/// and it saturates on a 32-bit target, where it then skips nothing.
#[derive(Default)]
struct Bound(AtomicUsize);

impl Bound {
    #[inline(always)]
    fn narrow(tick: u64) -> usize {
        usize::try_from(tick).unwrap_or(usize::MAX)
    }

    #[inline(always)]
    fn may_follow(&self, since: u64) -> bool {
        self.0.load(Relaxed) >= Self::narrow(since + 1)
    }

    fn copy(&self) -> Self {
        Self(AtomicUsize::new(self.0.load(Relaxed)))
    }
}

/// Raises the bounds over a value that is written at `now`.
#[inline(always)]
fn raise(block: &Bound, group: &Bound, now: u64) {
    let now = Bound::narrow(now);
    if block.0.load(Acquire) < now {
        // The group goes first, so a thread that finds the block raised may skip both.
        group.0.fetch_max(now, Relaxed);
        block.0.fetch_max(now, AcqRel);
    }
}

/// The ticks of a column, by position, and the entities that have lost its component.
pub struct Changes {
    added: Vec<Cell<u64>>,
    changed: Vec<Cell<u64>>,
    blocks: Vec<Bound>,
    groups: Vec<Bound>,
    pub removed: Log<Entity>,
}

// SAFETY: through a shared reference, a cell is written only by `Ticks::stamp`, whose caller has
// the sole access to that value, and is read only by those who may read that value.
unsafe impl Sync for Changes {}

impl Changes {
    pub const EMPTY: Self = Self {
        added: Vec::new(),
        changed: Vec::new(),
        blocks: Vec::new(),
        groups: Vec::new(),
        removed: Log::EMPTY,
    };

    /// Makes the tables cover `pages` pages, and `block`.
    pub fn cover(&mut self, pages: usize, block: usize) {
        self.added.resize(pages * BLOCK, Cell::new(0));
        self.changed.resize(pages * BLOCK, Cell::new(0));
        if block / BLOCK >= self.groups.len() {
            self.blocks.resize_with((block / BLOCK + 1) * BLOCK, Bound::default);
            self.groups.resize_with(block / BLOCK + 1, Bound::default);
        }
    }

    /// Makes room for `pages` pages and `blocks` blocks in all.
    pub fn try_reserve(&mut self, pages: usize, blocks: usize) -> Result<(), TryReserveError> {
        let groups = blocks.div_ceil(BLOCK);
        try_reserve_total(&mut self.added, pages.saturating_mul(BLOCK))?;
        try_reserve_total(&mut self.changed, pages.saturating_mul(BLOCK))?;
        try_reserve_total(&mut self.blocks, groups * BLOCK)?;
        try_reserve_total(&mut self.groups, groups)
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
        raise(&self.blocks[slot / BLOCK], &self.groups[slot / BLOCK / BLOCK], tick);
    }

    /// A bit for each of the 64 blocks from `word * 64` that may have changed after `since`.
    #[inline]
    pub fn summary(&self, word: usize, since: u64) -> u64 {
        if !self.groups.get(word).is_some_and(|group| group.may_follow(since)) {
            return 0;
        }
        let blocks: &[Bound; BLOCK] = &self.blocks.as_chunks().0[word];
        blocks.iter().rev().fold(0, |found, block| found * 2 + u64::from(block.may_follow(since)))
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
            block: &self.blocks[block],
            group: &self.groups[block / BLOCK],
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
        for (to, from) in [(&mut self.blocks, &source.blocks), (&mut self.groups, &source.groups)] {
            to.clear();
            to.extend(from.iter().map(Bound::copy));
        }
        self.removed.copy_from(&source.removed);
    }

    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>()
            + heap_bytes(&self.added)
            + heap_bytes(&self.changed)
            + heap_bytes(&self.blocks)
            + heap_bytes(&self.groups)
            + self.removed.heap_bytes()
    }
}

/// Points to the ticks of one block.
#[derive(Clone, Copy)]
pub struct Ticks {
    changed: *const Cell<u64>,
    block: *const Bound,
    group: *const Bound,
    now: u64,
}

impl Ticks {
    pub const NONE: Self =
        Self { changed: ptr::null(), block: ptr::null(), group: ptr::null(), now: 0 };

    /// # Safety
    /// `self` came from [`Changes::ticks`], which stay borrowed for `'a`. `lane` is below 64, and
    /// the caller has the sole access to its value for `'a`.
    #[inline(always)]
    pub unsafe fn stamp<'a>(self, lane: usize) -> Stamp<'a> {
        // SAFETY: `ticks` checked the bounds of all three, and sole access to a value includes its
        // tick.
        unsafe {
            let tick = &mut *(*self.changed.add(lane)).as_ptr();
            Stamp { tick, block: &*self.block, group: &*self.group, now: self.now }
        }
    }
}

/// The right to mark one value as changed.
pub struct Stamp<'a> {
    tick: &'a mut u64,
    block: &'a Bound,
    group: &'a Bound,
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
        raise(self.block, self.group, self.now);
    }
}
