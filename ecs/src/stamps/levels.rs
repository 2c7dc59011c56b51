//! The stamps of one table, in three levels: one for each chunk, one for each group of 64 chunks, and one at the top.
//!
//! A search goes down only where the stamps differ. Whatever is above a stamp that is [`WRITTEN`] is so too.

use super::stamp::{Atomic, BLANK, Stamp, WRITTEN, are_same, fresh};
use crate::bits::{BLOCK, Ones, heap_bytes, try_reserve_total};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// What has stamps in those levels.
pub trait Stamped {
    fn top(&self) -> Stamp;
    /// One for each group. Those beyond are blank.
    fn groups(&self) -> &[Atomic];
    fn chunks(&self, group: usize) -> &GroupStamps;
}

/// How many stamps a cache line has.
const LINE: usize = 8;

/// Those of the chunks of one group.
pub type GroupStamps = [Atomic; BLOCK];

pub(super) static ALL_BLANK: GroupStamps = [const { Atomic::new(BLANK) }; BLOCK];

/// A group whose stamp is not the same in two tables.
pub struct Mismatch<'a> {
    pub group: usize,
    /// A bit for each of its chunks that differs.
    pub mask: u64,
    /// The stamps that the second table has for the group, and for its chunks.
    pub stamp: Stamp,
    pub(super) stamps: &'a GroupStamps,
}

impl Mismatch<'_> {
    /// The stamp that the second table has for one of the group's chunks.
    #[inline]
    pub fn stamp_of(&self, chunk: usize) -> Stamp {
        self.stamps[chunk % BLOCK].load(Relaxed)
    }
    /// The numbers of the chunks that differ.
    pub fn chunks(&self) -> impl Iterator<Item = usize> + use<> {
        let first = self.group * BLOCK;
        Ones(self.mask).map(move |i| first + i)
    }
}

#[inline]
fn stamp_at(groups: &[Atomic], group: usize) -> Stamp {
    groups.get(group).map_or(BLANK, |stamp| stamp.load(Acquire))
}

/// The groups from this one on whose stamps are not the same in two tables.
#[inline]
pub fn differing_groups<'a>(
    a: &'a dyn Stamped,
    b: &'a dyn Stamped,
    from: usize,
) -> impl Iterator<Item = usize> + 'a {
    let (a, b) =
        if are_same(a.top(), b.top()) { (&[][..], &[][..]) } else { (a.groups(), b.groups()) };
    (from..a.len().max(b.len()))
        .filter(move |&group| !are_same(stamp_at(a, group), stamp_at(b, group)))
}

/// The first such group from `*from` on, which is moved past it.
pub fn next_mismatch<'a>(
    ours: &dyn Stamped,
    theirs: &'a dyn Stamped,
    from: &mut usize,
) -> Option<Mismatch<'a>> {
    let group = differing_groups(ours, theirs, *from).next()?;
    *from = group + 1;
    let (stamp, stamps, own) =
        (stamp_at(theirs.groups(), group), theirs.chunks(group), ours.chunks(group));
    let pair = |i: usize| (own[i].load(Relaxed), stamps[i].load(Relaxed));
    // Most cache lines of stamps are equal, which is quicker to tell. That is enough where none is `WRITTEN`.
    let is_equal = |line: usize| {
        (0..LINE).map(|i| pair(line * LINE + i)).fold(0, |bits, (a, b)| bits | a ^ b) == 0
    };
    let lines = (0..BLOCK / LINE)
        .fold(0, |lines, line| lines | u64::from(stamp == WRITTEN || !is_equal(line)) << line);
    let mut mask = 0;
    for first in Ones(lines).map(|line| line * LINE % BLOCK) {
        let differing = (0..LINE).map(|i| pair(first + i)).map(|(a, b)| !are_same(a, b));
        mask |= differing.rev().fold(0, |mask, differs| mask * 2 + u64::from(differs)) << first;
    }
    Some(Mismatch { group, mask, stamp, stamps })
}

/// The chunks that are not known to be equal in two tables, in ascending order.
pub fn differing<'a>(a: &'a dyn Stamped, b: &'a dyn Stamped) -> impl Iterator<Item = usize> + 'a {
    let (mut from, mut left) = (0, Ones(0));
    core::iter::from_fn(move || {
        while left.0 == 0 {
            left = Ones(next_mismatch(a, b, &mut from)?.mask);
        }
        Some((from - 1) * BLOCK + left.next()?)
    })
}

/// The stamps of a table that can be written.
///
/// They are atomic for two reasons. Queries that are kept apart may write one block from two threads. And a table is
/// sealed through a shared reference, as when two threads clone one world. Those two never happen at once.
#[derive(Default)]
pub struct Stamps {
    /// There are 64 for each group.
    chunks: Vec<Atomic>,
    /// The one at the top, and then one for each group. It is empty if `chunks` is.
    upper: Vec<Atomic>,
}

impl Stamps {
    pub const EMPTY: Self = Self { chunks: Vec::new(), upper: Vec::new() };

    /// Makes the levels reach so many chunks. The new ones are blank.
    #[inline]
    pub fn cover(&mut self, chunks: usize) {
        if chunks > self.chunks.len() {
            self.resize(chunks.div_ceil(BLOCK));
        }
    }

    #[cold]
    fn resize(&mut self, groups: usize) {
        self.chunks.resize_with(groups * BLOCK, || Atomic::new(BLANK));
        self.upper.resize_with(groups + usize::from(groups != 0), || Atomic::new(BLANK));
    }

    /// Forgets the groups beyond so many chunks, which hold nothing.
    pub fn truncate(&mut self, chunks: usize) {
        self.resize(chunks.div_ceil(BLOCK).min(self.groups().len()));
    }

    /// Notes a write to a chunk that the levels reach.
    #[inline(always)]
    pub fn touch(&self, chunk: usize) {
        let chunks = self.chunks.as_slice();
        if chunk < chunks.len() && chunks[chunk].load(Relaxed) != WRITTEN {
            self.mark(chunk);
        }
    }

    /// The same, for a caller who knows that the chunk has been sealed.
    #[cold]
    #[inline(never)]
    pub fn mark(&self, chunk: usize) {
        self.mark_here(chunk);
    }

    /// The same with no call, for where it is the usual case.
    #[inline(always)]
    pub fn mark_here(&self, chunk: usize) {
        for stamp in [&self.chunks[chunk], &self.upper[1 + chunk / BLOCK], &self.upper[0]] {
            stamp.store(WRITTEN, Relaxed);
        }
    }

    pub fn get(&self, chunk: usize) -> Stamp {
        self.chunks.get(chunk).map_or(BLANK, |stamp| stamp.load(Relaxed))
    }

    /// Gives a new stamp to all that has been written. `settle` is told each such chunk and that stamp, and gives it
    /// back, or [`BLANK`] if the chunk holds nothing.
    ///
    /// Contents that are not `trusted` may change with no writer, as a `Cell` does, so they go on counting as written.
    ///
    /// Two threads may do this at once. Each stamp then ends as either's, and both name the same contents.
    pub fn seal(&self, trusted: bool, mut settle: impl FnMut(usize, Stamp) -> Stamp) {
        if self.top() != WRITTEN {
            return;
        }
        let new = if trusted { fresh() } else { WRITTEN };
        for group in
            (0..self.groups().len()).filter(|&group| stamp_at(self.groups(), group) == WRITTEN)
        {
            let mut is_blank = true;
            for (i, chunk) in self.chunks[group * BLOCK..][..BLOCK].iter().enumerate() {
                let mut stamp = chunk.load(Relaxed);
                if stamp == WRITTEN {
                    stamp = settle(group * BLOCK + i, new);
                    chunk.store(stamp, Relaxed);
                }
                is_blank &= stamp == BLANK;
            }
            self.upper[1 + group].store(if is_blank { BLANK } else { new }, Release);
        }
        self.upper[0].store(new, Release);
    }

    /// Takes the stamps of a group whose contents are now those of a sealed table.
    pub fn adopt(&mut self, mismatch: &Mismatch<'_>) {
        let first = mismatch.group * BLOCK;
        if mismatch.stamp != BLANK {
            self.cover(first + BLOCK);
        }
        if first < self.chunks.len() {
            mismatch
                .chunks()
                .for_each(|chunk| *self.chunks[chunk].get_mut() = mismatch.stamp_of(chunk));
            *self.upper[1 + mismatch.group].get_mut() = mismatch.stamp;
            *self.upper[0].get_mut() = WRITTEN;
        }
    }

    /// Takes the stamp at the top of that table, once every group is as it is there.
    pub fn adopt_top(&mut self, source: &dyn Stamped) {
        if let Some(top) = self.upper.first_mut() {
            *top.get_mut() = source.top();
        }
    }

    /// Takes all the stamps of a sealed table whose contents this one now has.
    pub fn adopt_all(&mut self, source: &dyn Stamped) {
        let mut from = 0;
        while let Some(mismatch) = next_mismatch(self, source, &mut from) {
            self.adopt(&mismatch);
        }
        self.adopt_top(source);
    }

    /// The same for a table whose first `chunks` are all that hold anything, when most of them have differed.
    pub fn copy_from(&mut self, source: &Self, chunks: usize) {
        let groups = chunks.div_ceil(BLOCK);
        let upper = &source.upper[..groups + usize::from(groups != 0)];
        for (ours, theirs) in
            [(&mut self.chunks, &source.chunks[..groups * BLOCK]), (&mut self.upper, upper)]
        {
            ours.clear();
            ours.extend(theirs.iter().map(|stamp| Atomic::new(stamp.load(Relaxed))));
        }
    }

    /// Makes room for so many chunks in all.
    pub fn try_reserve(&mut self, chunks: usize) -> Result<(), TryReserveError> {
        let groups = chunks.div_ceil(BLOCK);
        try_reserve_total(&mut self.chunks, groups.saturating_mul(BLOCK))?;
        try_reserve_total(&mut self.upper, groups + usize::from(groups != 0))
    }

    pub fn shrink_to_fit(&mut self) {
        self.chunks.shrink_to_fit();
        self.upper.shrink_to_fit();
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.chunks) + heap_bytes(&self.upper)
    }
}

impl Stamped for Stamps {
    #[inline]
    fn top(&self) -> Stamp {
        self.upper.first().map_or(BLANK, |top| top.load(Acquire))
    }

    #[inline]
    fn groups(&self) -> &[Atomic] {
        self.upper.get(1..).unwrap_or_default()
    }

    fn chunks(&self, group: usize) -> &GroupStamps {
        self.chunks.as_chunks().0.get(group).unwrap_or(&ALL_BLANK)
    }
}
