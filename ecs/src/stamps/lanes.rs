//! Which lanes of a block differ between two versions of it that are close kin.
//!
//! To clone a value that owns memory takes far longer than to copy its bytes, so one write should not cost 64 clones. A
//! column of such values remembers, for each block, the version before and the lanes that were written since.

use super::stamp::{Atomic, BLANK, Stamp, WRITTEN, are_same};
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// A mask in the room of a stamp. Where that has 32 bits, each stands for two lanes.
#[allow(clippy::unnecessary_cast)]
fn narrow(lanes: u64) -> Stamp {
    (if Stamp::BITS == u64::BITS { lanes } else { lanes | lanes >> 32 }) as Stamp
}

#[allow(clippy::unnecessary_cast)]
fn widen(lanes: Stamp) -> u64 {
    if Stamp::BITS == u64::BITS { lanes as u64 } else { lanes as u64 | (lanes as u64) << 32 }
}

/// Two versions of a block, the later first. Each has the lanes whose values may differ from it now.
#[derive(Clone, Copy)]
pub struct Versions([(Stamp, u64); 2]);

impl Versions {
    /// Those of a block of which only its stamp is known.
    pub fn only(stamp: Stamp) -> Self {
        Self([(stamp, 0), (WRITTEN, !0)])
    }

    /// The lanes whose values may differ between two blocks.
    pub fn differing(self, other: Self) -> u64 {
        let mut lanes = !0;
        for (ours, our_lanes) in self.0 {
            for (theirs, their_lanes) in other.0 {
                lanes &= if are_same(ours, theirs) { our_lanes | their_lanes } else { !0 };
            }
        }
        lanes
    }
}

/// The record of one block.
pub struct LaneLog {
    /// The version that was sealed last, and the lanes that have been written since.
    last: Atomic,
    written: Atomic,
    /// The version before that, and the lanes in which the two differ.
    before: Atomic,
    between: Atomic,
}

impl Default for LaneLog {
    fn default() -> Self {
        Self::of(Versions::only(BLANK))
    }
}

impl LaneLog {
    /// That of a copy of a sealed block.
    pub fn of(Versions([(last, written), (before, between)]): Versions) -> Self {
        let [last, written, before, between] =
            [last, narrow(written), before, narrow(between)].map(Atomic::new);
        Self { last, written, before, between }
    }

    /// Notes a write, and returns whether every lane has now had one.
    pub fn note(&self, lanes: u64) -> bool {
        let (lanes, known) = (narrow(lanes), self.written.load(Relaxed));
        if lanes == !0 {
            self.written.store(!0, Relaxed);
        } else if lanes & !known != 0 {
            self.written.fetch_or(lanes, Relaxed);
        }
        known | lanes == !0
    }

    /// Of two threads that seal at once, only one finds the lanes.
    pub fn seal(&self, stamp: Stamp) {
        let written = self.written.swap(0, Relaxed);
        if written != 0 {
            self.before.store(self.last.load(Relaxed), Relaxed);
            self.between.store(written, Relaxed);
            self.last.store(stamp, Release);
        }
    }

    /// Those of a block that nothing else is using.
    pub fn versions(&self) -> Versions {
        let [written, between] =
            [&self.written, &self.between].map(|lanes| widen(lanes.load(Relaxed)));
        Versions([
            (self.last.load(Relaxed), written),
            (self.before.load(Relaxed), written | between),
        ])
    }

    /// Those of a block that has been sealed with this stamp. Another thread may still be sealing it too.
    pub fn sealed_versions(&self, stamp: Stamp) -> Versions {
        if are_same(self.last.load(Acquire), stamp) {
            self.versions()
        } else {
            Versions::only(stamp)
        }
    }
}
