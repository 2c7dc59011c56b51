//! Copying and comparing compaction's records. They have no stamps, as they hold only what has changed lately.

use super::{Columns, Compaction};
use crate::bits::heap_bytes;
use crate::layout::journal::Trend;
use crate::layout::{Allocator, Journal};
use alloc::vec::Vec;

impl Compaction {
    /// Whether compaction would go on alike in two worlds.
    pub fn is_same(
        a: (&Self, &Allocator, &dyn Columns),
        b: (&Self, &Allocator, &dyn Columns),
    ) -> bool {
        (a.0, a.1.disturbed, &a.1.unsorted) == (b.0, b.1.disturbed, &b.1.unsorted)
            && (0..a.2.count()).all(|column| a.2.journal(column) == b.2.journal(column))
    }

    /// Makes `target` and the journals of its world copies of another world's.
    pub fn copy(
        target: &mut Option<Self>,
        columns: &mut dyn Columns,
        source: Option<&Self>,
        theirs: &dyn Columns,
    ) {
        Self::copy_with(target, columns, source, &|column, journal| {
            let theirs = theirs.journal(column).expect("a world that has been compacted");
            journal.replace(theirs.trend, &mut theirs.masks());
        });
    }

    fn copy_with(
        target: &mut Option<Self>,
        columns: &mut dyn Columns,
        source: Option<&Self>,
        copy_journal: &dyn Fn(usize, &mut Journal),
    ) {
        if target.is_none() && source.is_none() {
            return;
        }
        // The list is kept, so that a rollback allocates nothing.
        let mut watched = target.take().unwrap_or_default().watched;
        *target = source.map(|source| {
            watched.clone_from(&source.watched);
            Self { watched, ..*source }
        });
        for column in 0..columns.count() {
            if source.is_some() && columns.shape_part(column).is_some() {
                copy_journal(column, columns.journal_mut(column).get_or_insert_default());
            } else {
                *columns.journal_mut(column) = None;
            }
        }
    }
}

/// What a timeline keeps of the records.
pub struct PastCompaction {
    records: Option<Compaction>,
    /// The number, the trend and the masks of each column whose journal is not blank.
    journals: Vec<(usize, Trend<64>, Vec<(usize, u64)>)>,
}

impl PastCompaction {
    pub fn of(records: Option<&Compaction>, columns: &dyn Columns) -> Self {
        let journal = |column| {
            let journal = columns.journal(column).filter(|journal| !journal.is_blank())?;
            Some((column, journal.trend, journal.masks().collect()))
        };
        let count = if records.is_some() { columns.count() } else { 0 };
        Self { records: records.cloned(), journals: (0..count).filter_map(journal).collect() }
    }

    pub fn restore(&self, target: &mut Option<Compaction>, columns: &mut dyn Columns) {
        Compaction::copy_with(
            target,
            columns,
            self.records.as_ref(),
            &|column, journal| match self.journals.binary_search_by_key(&column, |kept| kept.0) {
                Ok(place) => journal
                    .replace(self.journals[place].1, &mut self.journals[place].2.iter().copied()),
                Err(_) => journal.replace(Trend::default(), &mut core::iter::empty()),
            },
        );
    }

    pub fn heap_bytes(&self) -> usize {
        self.records.as_ref().map_or(0, Compaction::heap_bytes)
            + heap_bytes(&self.journals)
            + self.journals.iter().map(|(.., masks)| heap_bytes(masks)).sum::<usize>()
    }
}
