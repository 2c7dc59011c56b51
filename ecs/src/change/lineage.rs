//! Which items two logs are known to share, so that a rollback copies only the others.
//!
//! Between two times that it is overwritten, a log only gains items at its end and loses them at
//! its start. Such a stretch of its life is a branch. Two logs that descend from one branch have the
//! same items, as far as both followed it.

use crate::bits::heap_bytes;
use alloc::vec::Vec;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

/// How many branches a log remembers. A game that rolls back in every frame makes one a frame.
const DEPTH: usize = 16;

/// The name of a branch that has none, and is the same as no other.
const UNNAMED: usize = 0;

/// The name that was given last. Names decide how much is copied, and never what a copy holds.
static LAST_NAME: AtomicUsize = AtomicUsize::new(UNNAMED);

/// If the names run out, logs are copied whole.
#[cold]
fn new_name() -> usize {
    let last = LAST_NAME.fetch_update(Relaxed, Relaxed, |last| last.checked_add(1));
    last.map_or(UNNAMED, |last| last + 1)
}

#[derive(Clone, Copy)]
struct Branch {
    name: usize,
    /// The number of the first item that did not come from it.
    end: u64,
}

pub struct Lineage {
    /// The name of the log's own branch, which it gets once it is long.
    own: usize,
    /// The branches that it descends from, newest first.
    ancestors: Vec<Branch>,
}

impl Lineage {
    pub const NONE: Self = Self { own: UNNAMED, ancestors: Vec::new() };

    /// Gives the log's own branch a name, if it has none, so that its copies can know it.
    #[inline]
    pub fn name(&mut self) {
        if self.own == UNNAMED {
            self.own = new_name();
        }
    }

    /// Starts a branch that descends from none.
    #[inline]
    pub fn forget(&mut self) {
        self.own = UNNAMED;
        self.ancestors.clear();
    }

    /// The named branches of a log that ends at `end`, newest first. Its own counts once it has
    /// added an item.
    fn branches(&self, end: u64) -> impl Iterator<Item = Branch> {
        let ancestors = &self.ancestors;
        let grown = ancestors.first().is_none_or(|parent| parent.end < end);
        let own = grown.then_some(Branch { name: self.own, end });
        own.into_iter().chain(ancestors.iter().copied()).filter(|branch| branch.name != UNNAMED)
    }

    /// The number below which this log and another have the same items, wherever both have one.
    pub fn shared(&self, end: u64, other: &Self, other_end: u64) -> u64 {
        let common = self.branches(end).find_map(|ours| {
            let theirs = other.branches(other_end).find(|theirs| theirs.name == ours.name)?;
            Some(ours.end.min(theirs.end))
        });
        common.unwrap_or(0)
    }

    /// Starts a branch that descends from a log which ends at `end`.
    pub fn descend_from(&mut self, source: &Self, end: u64) {
        self.forget();
        for branch in source.branches(end).take(DEPTH) {
            // All the room is taken at once, so that later rollbacks allocate nothing.
            self.ancestors.reserve_exact(DEPTH - self.ancestors.len());
            self.ancestors.push(branch);
        }
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.ancestors)
    }
}
