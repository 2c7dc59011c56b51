//! Which events a viewer's reader has had, so that a replay does not bring them again.

use crate::change::Bookmark;
use crate::stamps::Lineage;
use alloc::collections::{BTreeMap, VecDeque};
use core::ops::Range;

/// How many of its latest events a reader remembers.
const MEMORY: usize = 1 << 14;

/// A log as it is now.
pub struct LogState<'a> {
    pub numbers: Range<u64>,
    pub lineage: &'a Lineage,
}

/// A log as it was when it was last looked at.
#[derive(Default)]
pub(super) struct LastLook {
    lineage: Lineage,
    end: u64,
}

impl LastLook {
    /// Looks again. Returns the number of the first item that is new, and whether the log has been rolled back or replaced.
    pub fn renew(&mut self, log: &LogState<'_>) -> (u64, bool) {
        let (shared, end) =
            (self.lineage.shared(0..self.end, log.lineage, 0..log.numbers.end).end, self.end);
        self.lineage.descend_from(log.lineage, log.numbers.end);
        self.end = log.numbers.end;
        // What a save holds happened before it was loaded.
        let first_new = if shared == 0 { log.lineage.loaded() } else { shared };
        (first_new, shared < end || end == 0)
    }
}

/// Gives the checksum of the event that has this number, if the world has checksums.
type Print<'a> = &'a dyn Fn(u64) -> Option<u64>;

#[derive(Default)]
pub struct Heard {
    look: LastLook,
    /// The number and the checksum of each event that the reader has had.
    had: VecDeque<(u64, Option<u64>)>,
}

impl Heard {
    /// Readies a bookmark for the log. If a rollback has taken back events that the reader has had, it is to pass over
    /// one equal event for each. Without checksums, all count as equal.
    pub fn catch_up(&mut self, bookmark: &mut Bookmark, log: &LogState<'_>, print: Print<'_>) {
        let is_first_look = bookmark.aside.is_none();
        let (first_new, is_replaced) = self.look.renew(log);
        if !is_replaced {
            return;
        }
        let (new, repeats) = (
            first_new.max(log.numbers.start)..log.numbers.end,
            &mut bookmark.aside.get_or_insert_default().repeats,
        );
        let mut taken_back = BTreeMap::<_, usize>::new();
        self.had.retain(|&(number, print)| {
            // A world that is no copy of any other has no replay either.
            if number >= new.start && log.lineage.is_copy() {
                *taken_back.entry(print).or_default() += 1;
            }
            number < first_new
        });
        repeats.retain(|&number| number < first_new);
        if bookmark.next >= first_new || first_new == log.lineage.loaded() {
            // What the log has dropped counts as missed, but not if the reader has had as many, or is new.
            bookmark.next =
                first_new.max(if is_first_look { new.start } else { new.start.min(bookmark.next) });
        }
        if taken_back.is_empty() {
            return;
        }
        for number in new {
            let print = print(number);
            if let Some(count) = taken_back.get_mut(&print).filter(|count| **count != 0) {
                *count -= 1;
                repeats.push(number);
                self.had.push_back((number, print));
            }
        }
    }

    /// Notes that the reader has had the events from `before` up to its bookmark.
    pub fn note(
        &mut self,
        bookmark: &mut Bookmark,
        before: u64,
        log: &LogState<'_>,
        print: Print<'_>,
    ) {
        let Bookmark { next, aside, .. } = bookmark;
        let repeats = &mut aside.get_or_insert_default().repeats;
        while repeats.binary_search(next).is_ok() {
            *next += 1;
        }
        let passed = before.max(log.numbers.start).max(next.saturating_sub(MEMORY as u64))..*next;
        let fresh = passed.filter(|number| repeats.binary_search(number).is_err());
        self.had.extend(fresh.map(|number| (number, print(number))));
        self.had.drain(..self.had.len().saturating_sub(MEMORY));
        repeats.retain(|number| number >= next);
    }
}
