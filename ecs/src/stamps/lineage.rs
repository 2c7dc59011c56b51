//! Which items two logs are known to share, so that a copy, a comparison or a checksum deals only with the others.
//!
//! Between two times that it is overwritten, a log only gains items at its end and loses them at
//! its start. Such a stretch of its life is a branch. Two logs that descend from one branch have the
//! same items, as far as both followed it.

use super::{Stamp, WRITTEN, fresh};
use crate::bits::heap_bytes;
use alloc::vec::Vec;
use core::ops::Range;

/// How many branches a log remembers. A game that rolls back in every frame makes one a frame.
const DEPTH: usize = 16;

/// The name of a branch that has none, and is the same as no other.
const UNNAMED: Stamp = WRITTEN;

#[derive(Clone, Copy)]
struct Branch {
    name: Stamp,
    /// The number of the first item that did not come from it.
    end: u64,
}

#[derive(Default)]
pub struct Lineage {
    /// The name of the log's own branch, which it gets with its first item.
    own: Stamp,
    /// The branches that it descends from, newest first.
    ancestors: Vec<Branch>,
    /// If the log has been copied or loaded, the number of the first item that did not come from a file.
    loaded: Option<u64>,
}

impl Lineage {
    pub const NONE: Self = Self { own: UNNAMED, ancestors: Vec::new(), loaded: None };

    /// Gives the log's own branch a name, if it has none, so that its copies can know it.
    #[inline]
    pub fn name(&mut self) {
        if self.own == UNNAMED {
            self.own = fresh();
        }
    }

    /// Starts a branch that descends from none.
    #[inline]
    pub fn forget(&mut self) {
        self.own = UNNAMED;
        self.ancestors.clear();
        self.loaded = None;
    }

    /// Starts a branch for a log that has been loaded, and ends at `end`.
    #[cfg(feature = "serde")]
    pub fn load(&mut self, end: u64) {
        self.forget();
        self.name();
        self.loaded = Some(end);
    }

    /// The number of the first item that did not come from a file.
    pub fn loaded(&self) -> u64 {
        self.loaded.unwrap_or(0)
    }

    /// Whether the log has been copied or loaded.
    pub fn is_copy(&self) -> bool {
        self.loaded.is_some()
    }

    /// The named branches of a log that ends at `end`, newest first. Its own counts once it has
    /// added an item.
    fn branches(&self, end: u64) -> impl Iterator<Item = Branch> {
        let ancestors = &self.ancestors;
        let grown = ancestors.first().is_none_or(|parent| parent.end < end);
        let own = grown.then_some(Branch { name: self.own, end });
        own.into_iter().chain(ancestors.iter().copied()).filter(|branch| branch.name != UNNAMED)
    }

    /// The numbers of the items that this log and another both have, and that are known to be the same in both.
    pub fn shared(&self, items: Range<u64>, other: &Self, others: Range<u64>) -> Range<u64> {
        let common = self.branches(items.end).find_map(|ours| {
            let theirs = other.branches(others.end).find(|theirs| theirs.name == ours.name)?;
            Some(ours.end.min(theirs.end))
        });
        items.start.max(others.start)..common.unwrap_or(0).min(items.end).min(others.end)
    }

    /// Starts a branch that descends from a log which ends at `end`.
    pub fn descend_from(&mut self, source: &Self, end: u64) {
        self.forget();
        self.loaded = Some(source.loaded());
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
