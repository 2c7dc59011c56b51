//! Copying the items that two logs do not share, and a log as a timeline keeps it.
//!
//! Items that are not `trusted` may change behind a shared reference, so two logs share none of those.

use super::{AnyLog, Overdue};
use crate::bits::heap_bytes;
use crate::raw::deque::Deque;
use crate::raw::value::CloneFns;
use crate::stamps::{Lineage, arc_bytes};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

/// A past log keeps its items in segments, which begin at the multiples of this.
const SEGMENT: u64 = 64;

#[derive(Clone, Copy)]
pub enum LogSource<'a> {
    Live(&'a AnyLog),
    Past(&'a PastLog),
}

impl LogSource<'_> {
    /// Calls `visit` with the address and the count of each stretch of these items, which the log has.
    fn each_run(self, mut numbers: Range<u64>, mut visit: impl FnMut(*mut u8, usize)) {
        while !numbers.is_empty() {
            let (first, items) = match self {
                Self::Live(log) => (log.first, &log.items),
                Self::Past(log) => log
                    .segment(numbers.start)
                    .map(|(first, items)| (*first, &**items))
                    .expect("an item of the log"),
            };
            let end = numbers.end.min(first + items.len() as u64);
            assert!((first..end).contains(&numbers.start));
            visit(items.at((numbers.start - first) as usize), (end - numbers.start) as usize);
            numbers.start = end;
        }
    }
}

impl AnyLog {
    fn rules(&self) -> (usize, usize, Overdue) {
        (self.limit, self.staying, self.overdue)
    }

    /// Makes this a copy of `source`.
    ///
    /// # Safety
    /// Both logs and `fns` are for one type.
    pub(in crate::raw) unsafe fn copy_from(
        &mut self,
        source: LogSource<'_>,
        fns: &CloneFns,
        trusted: bool,
    ) {
        let (numbers, rules, lineage) = match source {
            LogSource::Live(log) => (log.numbers(), log.rules(), &log.lineage),
            LogSource::Past(log) => (log.numbers.clone(), log.rules, &log.lineage),
        };
        let kept = self.lineage.shared(self.numbers(), lineage, numbers.clone());
        // If an item panics while it is cloned, this is of neither lineage.
        self.lineage.forget();
        let first = core::mem::replace(&mut self.first, numbers.start);
        (self.limit, self.staying, self.overdue) = rules;
        let items = &mut self.items;
        // SAFETY: each run is of the source's items. Those for the front are as many as the room there.
        unsafe {
            if trusted && !kept.is_empty() {
                items.truncate((kept.end - first) as usize);
                items.drop_front((kept.start - first) as usize);
                items.prepend_with((kept.start - numbers.start) as usize, &mut |mut to| {
                    source.each_run(numbers.start..kept.start, |from, count| {
                        to = fns.write_and_skip(to, from, count)
                    });
                });
            } else {
                // The items that it has keep their own allocations.
                items.truncate((numbers.end - numbers.start) as usize);
                let mut place = 0;
                source.each_run(
                    numbers.start..numbers.start + items.len() as u64,
                    |from, count| {
                        fns.assign(items.at(place), from, count);
                        place += count;
                    },
                );
            }
            source.each_run(numbers.start + items.len() as u64..numbers.end, |from, count| {
                items.push_clones(from, count, fns)
            });
        }
        self.lineage.descend_from(lineage, numbers.end);
    }
}

/// Nothing in it is written once it has been made.
#[derive(Default)]
pub struct PastLog {
    numbers: Range<u64>,
    rules: (usize, usize, Overdue),
    lineage: Lineage,
    /// Each has the number of its first item. It may have more than the log does, at either end.
    segments: Vec<(u64, Arc<Deque>)>,
}

impl PastLog {
    /// The segment in which the item of this number would be.
    fn segment(&self, number: u64) -> Option<&(u64, Arc<Deque>)> {
        self.segments.get(
            usize::try_from((number / SEGMENT).checked_sub(self.numbers.start / SEGMENT)?).ok()?,
        )
    }

    /// Whether a log whose items are trusted is known to be as this one.
    pub fn is_still(&self, log: &AnyLog) -> bool {
        let shared = || self.lineage.shared(self.numbers.clone(), &log.lineage, log.numbers());
        (&self.numbers, self.rules) == (&log.numbers(), log.rules())
            && (log.len() == 0 || shared() == self.numbers)
    }

    /// The state of a log. It shares the segments that have not changed with this earlier one.
    ///
    /// # Safety
    /// Both logs and `fns` are for one type.
    #[allow(clippy::arc_with_non_send_sync)] // `PastStore` says on which threads they may be.
    pub(in crate::raw) unsafe fn followed_by(
        &self,
        log: &AnyLog,
        fns: &CloneFns,
        trusted: bool,
    ) -> Self {
        let shared = self.lineage.shared(self.numbers.clone(), &log.lineage, log.numbers());
        let segment = |segment: u64| {
            let (first, end) =
                (log.first.max(segment * SEGMENT), log.end().min((segment + 1) * SEGMENT));
            if let Some(old) = self
                .segment(first)
                .filter(|_| trusted && shared.start <= first && end <= shared.end)
            {
                return old.clone();
            }
            let mut items = log.items.new_like();
            // SAFETY: those are items of the log.
            LogSource::Live(log)
                .each_run(first..end, |from, count| unsafe { items.push_clones(from, count, fns) });
            (first, Arc::new(items))
        };
        let end = if log.len() == 0 { 0 } else { log.end().div_ceil(SEGMENT) };
        let mut lineage = Lineage::NONE;
        lineage.descend_from(&log.lineage, log.end());
        Self {
            numbers: log.numbers(),
            rules: log.rules(),
            lineage,
            segments: (log.first / SEGMENT..end).map(segment).collect(),
        }
    }

    /// The heap bytes that it does not share with `other`.
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        let own = self.segments.iter().filter(|(first, items)| {
            other.segment(*first).is_none_or(|theirs| !Arc::ptr_eq(items, &theirs.1))
        });
        self.lineage.heap_bytes()
            + heap_bytes(&self.segments)
            + own.map(|(_, items)| arc_bytes(items) + items.heap_bytes()).sum::<usize>()
    }
}
