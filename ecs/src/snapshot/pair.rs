//! Which values of one entry have to be compared between two worlds.
//!
//! Equal stamps show that a value is a clone of the other. A NaN still differs from its clone. In a world with checksums
//! those settle the matter, so the two count as equal. In any other they do not, so it keeps a count of the values that
//! differ from themselves, and compares those every time.

use crate::bits::BLOCK;
use crate::raw::{Comparer, Schema, ValueRef, WorldState, is_trusted};
use crate::stamps::{are_same, differing};
use crate::world::EntryOf;
use alloc::vec::Vec;
use core::ops::Range;

/// So few blocks are quicker to compare than to keep a count of.
const FEW_BLOCKS: usize = 4;

#[doc(hidden)]
pub const fn comparer<W, E: EntryOf<W, Value: PartialEq>>() -> Comparer<W> {
    |a, b| {
        let (a, b, mut found, mut i) = (a.all(E::TYPED), b.all(E::TYPED), 0, 0);
        while i < a.len() && i < b.len() {
            found |= if a[i] == b[i] { 0 } else { 1 } << (i % BLOCK);
            i += 1;
        }
        found
    }
}

/// Whether two values have the same checksum, if the world has checksums.
pub fn same_fingerprint<W: Schema>(a: ValueRef<'_, W>, b: ValueRef<'_, W>) -> Option<bool> {
    Some(W::FINGERPRINT?(a)? == W::FINGERPRINT?(b)?)
}

/// `==` on two values, except that one with a NaN equals its clone.
pub fn are_equal<W: Schema>(differ: Comparer<W>, a: ValueRef<'_, W>, b: ValueRef<'_, W>) -> bool {
    differ(a, b) == 0 || (differ(a, a) != 0 && same_fingerprint(a, b) == Some(true))
}

/// One entry in two worlds.
pub struct Pair<'a, W: Schema> {
    pub a: &'a WorldState<W>,
    pub b: &'a WorldState<W>,
    pub entry: usize,
    pub comparer: Comparer<W>,
}

impl<W: Schema> Pair<'_, W> {
    /// The blocks of a column that may differ, in ascending order. Any other has the same entities in both, with equal values.
    pub fn blocks(&self) -> Vec<usize> {
        let (ours, theirs) =
            (self.a.store.directory(self.entry), self.b.store.directory(self.entry));
        let mut blocks = Vec::new();
        for block in differing(ours.stamps(), theirs.stamps()) {
            blocks.push(block);
        }
        if const { W::FINGERPRINT.is_none() } && is_trusted::<W>(self.entry) {
            if ours.pages_in_use() <= FEW_BLOCKS {
                ours.masks().for_each(|(block, _)| blocks.push(block));
            } else {
                let itself = Self { b: self.a, ..*self };
                self.a.memos.with(|memos| {
                    let memo = &mut memos.entry(self.entry).blocks;
                    let mut count =
                        |block| Some(itself.differing_lanes(block, !0).count_ones().into());
                    if memo.refresh(ours.sealed(true), 0, &mut count) != Some(0) {
                        blocks.extend(memo.numbers().map(|(block, _)| block));
                    }
                });
            }
            blocks.sort_unstable();
            blocks.dedup();
        }
        blocks
    }

    /// Those of some lanes of a block that have a value in both worlds, and are not equal by `==`.
    pub fn differing_lanes(&self, block: usize, lanes: u64) -> u64 {
        let mut found = 0;
        self.a.store.each_run(self.entry, block, lanes, &mut |first, ours| {
            let run = u64::MAX >> (BLOCK - ours.len()) << first;
            self.b.store.each_run(self.entry, block, run, &mut |lane, theirs| {
                found |= (self.comparer)(ours.skip(lane - first), theirs) << lane;
            });
        });
        found
    }

    /// Those of some lanes of a block that have values in both worlds, and lie in a run whose checksum is the same in both.
    pub fn lanes_of_same_checksum(&self, block: usize, lanes: u64) -> u64 {
        let mut found = 0;
        self.a.store.each_run(self.entry, block, lanes, &mut |first, ours| {
            let run = u64::MAX >> (BLOCK - ours.len()) << first;
            self.b.store.each_run(self.entry, block, run, &mut |_, theirs| {
                if theirs.len() == ours.len() && same_fingerprint(ours, theirs) == Some(true) {
                    found |= run;
                }
            });
        });
        found
    }

    /// Whether a resource is known to be equal.
    pub fn is_same_resource(&self) -> bool {
        let stamp = self.a.store.resource_stamp(self.entry).get();
        let mut count = |()| {
            Some(self.a.store.resource_value(self.entry)).map(|value| (self.comparer)(value, value))
        };
        are_same(stamp, self.b.store.resource_stamp(self.entry).get())
            && (W::FINGERPRINT.is_some()
                || self.a.memos.with(|memos| memos.entry(self.entry).resource(stamp, &mut count))
                    == Some(0))
    }

    /// The numbers of the items that have to be compared, in two logs that have the same numbers.
    pub fn items(&self) -> Range<u64> {
        let [ours, theirs] =
            [self.a, self.b].map(|state| state.store.log(self.entry).expect("an entry with a log"));
        let (all, shared) = (
            ours.numbers(),
            ours.lineage().shared(ours.numbers(), theirs.lineage(), theirs.numbers()),
        );
        let mut count = |number| {
            Some(self.a.store.event(self.entry, number)).map(|event| (self.comparer)(event, event))
        };
        let mut are_all_reflexive = || {
            self.a.memos.with(|memos| {
                memos.entry(self.entry).log.refresh(Some(ours.lineage()), all.clone(), &mut count)
            }) == Some(0)
        };
        let skips = !shared.is_empty()
            && (self.entry < W::COMPONENTS
                || is_trusted::<W>(self.entry)
                    && (W::FINGERPRINT.is_some() || are_all_reflexive()));
        if skips { shared.end..all.end } else { all }
    }
}
