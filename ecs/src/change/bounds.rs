//! Upper bounds on a column's ticks, which let a reader skip what is unchanged.
//!
//! There is one for each block, one for each 8 blocks and one for each 64. Eight fill a cache line,
//! so finding a changed block reads about one line of each level.

use crate::bits::{BLOCK, Ones, heap_bytes, try_reserve_total};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

const FAN: usize = 8;
/// How many blocks a bound of each level covers.
const SPANS: [usize; 3] = [1, FAN, BLOCK];

/// No lower than any tick beneath it. It is atomic because writers that are kept apart share it,
/// and it saturates on a 32-bit target, where it then skips nothing.
#[derive(Default)]
struct Bound(AtomicUsize);

#[inline(always)]
fn narrow(tick: u64) -> usize {
    usize::try_from(tick).unwrap_or(usize::MAX)
}

/// The three bounds over one block, its own first.
#[derive(Clone, Copy)]
pub struct BlockBounds<'a>([&'a Bound; 3]);

impl BlockBounds<'_> {
    /// Whether they already allow for a value that is written at `now`.
    #[inline(always)]
    pub fn reach(self, now: u64) -> bool {
        self.0[0].0.load(Acquire) >= narrow(now)
    }

    /// Raises the bounds over a value that is written at `now`.
    #[inline(always)]
    pub fn raise(self, now: u64) {
        if !self.reach(now) {
            let (now, [block, eight, all]) = (narrow(now), self.0);
            // The widest goes first, so a thread that finds the block's raised may skip them all.
            for bound in [all, eight, block] {
                if bound.0.load(Acquire) < now {
                    bound.0.fetch_max(now, AcqRel);
                }
            }
        }
    }
}

/// The right to mark one value as changed.
pub struct ChangeMark<'a> {
    /// When the value was last written.
    pub tick: &'a mut u64,
    /// `None` if they have been raised already.
    pub bounds: Option<BlockBounds<'a>>,
    pub now: u64,
}

impl ChangeMark<'_> {
    #[inline]
    pub fn reborrow(&mut self) -> ChangeMark<'_> {
        ChangeMark { tick: self.tick, ..*self }
    }

    #[inline(always)]
    pub fn mark(&mut self) {
        *self.tick = self.now;
        if let Some(bounds) = self.bounds {
            bounds.raise(self.now);
        }
    }
}

pub struct Bounds([Vec<Bound>; 3]);

impl Bounds {
    pub const EMPTY: Self = Self([const { Vec::new() }; 3]);

    /// Makes the levels cover `block`.
    pub fn cover(&mut self, block: usize) {
        if block >= self.0[0].len() {
            for (level, span) in self.0.iter_mut().zip(SPANS) {
                level.resize_with((block + 1).next_multiple_of(BLOCK) / span, Bound::default);
            }
        }
    }

    /// Makes room for `blocks` blocks in all.
    pub fn try_reserve(&mut self, blocks: usize) -> Result<(), TryReserveError> {
        let blocks = blocks.next_multiple_of(BLOCK);
        let mut levels = self.0.iter_mut().zip(SPANS);
        levels.try_for_each(|(level, span)| try_reserve_total(level, blocks / span))
    }

    /// The bounds over a block that the levels cover.
    #[inline(always)]
    pub fn over(&self, block: usize) -> BlockBounds<'_> {
        BlockBounds([&self.0[0][block], &self.0[1][block / FAN], &self.0[2][block / BLOCK]])
    }

    /// A bit for each of the 64 blocks from `word * 64` that may have changed after `since`.
    #[inline]
    pub fn summary(&self, word: usize, since: u64) -> u64 {
        let first_new = narrow(since + 1);
        let may_follow = |bound: &Bound| bound.0.load(Relaxed) >= first_new;
        if !self.0[2].get(word).is_some_and(may_follow) {
            return 0;
        }
        let below = |level: usize, parent: usize| {
            let bounds: &[Bound; FAN] = &self.0[level].as_chunks().0[parent];
            bounds.iter().rev().fold(0, |found, bound| found * 2 + u64::from(may_follow(bound)))
        };
        Ones(below(1, word)).fold(0, |found, i| found | below(0, word * FAN + i) << (i * FAN))
    }

    /// The bound over a block that the levels cover.
    pub fn get(&self, block: usize) -> u64 {
        self.0[0][block].0.load(Relaxed) as u64
    }

    /// Replaces that bound, also by a lower one.
    pub fn set(&mut self, block: usize, tick: u64) {
        *self.0[0][block].0.get_mut() = narrow(tick);
        for (level, span) in SPANS.into_iter().enumerate().skip(1) {
            let parent = block / span;
            let below =
                self.0[level - 1][parent * FAN..][..FAN].iter().map(|bound| bound.0.load(Relaxed));
            *self.0[level][parent].0.get_mut() = below.max().unwrap_or(0);
        }
    }

    /// Forgets the blocks from this one on, in which the column has no value.
    pub fn truncate(&mut self, blocks: usize) {
        for (level, span) in self.0.iter_mut().zip(SPANS) {
            level.truncate(blocks.next_multiple_of(BLOCK) / span);
        }
    }

    pub fn copy_from(&mut self, source: &Self) {
        for (to, from) in self.0.iter_mut().zip(&source.0) {
            to.clear();
            to.extend(from.iter().map(|bound| Bound(AtomicUsize::new(bound.0.load(Relaxed)))));
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.0.iter().map(heap_bytes).sum()
    }
}
