//! Numbers that are worked out from a world's contents, and kept until those are written.

use super::{BLANK, Lineage, Stamp, Stamped, Stamps, are_same, next_mismatch};
use crate::bits::{BLOCK, heap_bytes};
use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::mem;
use core::ops::Range;

/// Works out the number of a chunk or of an item. `None` ends the work, and nothing wrong is kept.
type Compute<'a, I> = &'a mut dyn FnMut(I) -> Option<u64>;

/// A number for each chunk of a table. That of a blank one is 0.
#[derive(Default)]
pub struct Memo {
    /// The stamps of the contents that the numbers are for.
    stamps: Stamps,
    numbers: Vec<u64>,
    sum: u64,
    context: u64,
}

impl Memo {
    /// Brings the numbers up to date with a sealed table, and returns their wrapping sum. `context` stands for all else
    /// that they depend on.
    pub fn refresh(
        &mut self,
        source: &dyn Stamped,
        context: u64,
        compute: Compute<'_, usize>,
    ) -> Option<u64> {
        if mem::replace(&mut self.context, context) != context {
            self.stamps.truncate(0);
            self.numbers.clear();
            self.sum = 0;
        }
        let mut from = 0;
        while let Some(mismatch) = next_mismatch(&self.stamps, source, &mut from) {
            self.stamps.cover(from * BLOCK);
            self.numbers.resize(self.numbers.len().max(from * BLOCK), 0);
            for chunk in mismatch.chunks() {
                let new = if mismatch.stamp_of(chunk) == BLANK { 0 } else { compute(chunk)? };
                // Until the whole group is done, the number is for no stamp.
                self.stamps.mark(chunk);
                let old = mem::replace(&mut self.numbers[chunk], new);
                self.sum = self.sum.wrapping_sub(old).wrapping_add(new);
            }
            self.stamps.adopt(&mismatch);
        }
        self.stamps.adopt_top(source);
        Some(self.sum)
    }

    /// Each chunk whose number is not 0, with that number.
    pub fn numbers(&self) -> impl Iterator<Item = (usize, u64)> {
        self.numbers.iter().copied().enumerate().filter(|&(_, number)| number != 0)
    }

    fn heap_bytes(&self) -> usize {
        self.stamps.heap_bytes() + heap_bytes(&self.numbers)
    }
}

/// A number for each item of a log.
#[derive(Default)]
pub struct LogMemo {
    lineage: Lineage,
    /// The number, in the log, of the first item.
    first: u64,
    numbers: VecDeque<u64>,
    sum: u64,
}

impl LogMemo {
    /// Brings the numbers up to date with a log that has these `items`, and returns their wrapping sum. It has no
    /// `lineage` if its items may change.
    pub fn refresh(
        &mut self,
        lineage: Option<&Lineage>,
        items: Range<u64>,
        compute: Compute<'_, u64>,
    ) -> Option<u64> {
        let end = self.first + self.numbers.len() as u64;
        let mut kept = lineage
            .map_or(0..0, |theirs| self.lineage.shared(self.first..end, theirs, items.clone()));
        self.lineage.forget();
        if kept.is_empty() {
            self.numbers.clear();
            (self.sum, kept) = (0, items.start..items.start);
        } else {
            let late =
                self.numbers.drain((kept.end - self.first) as usize..).fold(0, u64::wrapping_add);
            let gone = self
                .numbers
                .drain(..(kept.start - self.first) as usize)
                .fold(late, u64::wrapping_add);
            self.sum = self.sum.wrapping_sub(gone);
        }
        for item in (items.start..kept.start).rev().chain(kept.end..items.end) {
            let number = compute(item)?;
            self.sum = self.sum.wrapping_add(number);
            if item < kept.start {
                self.numbers.push_front(number)
            } else {
                self.numbers.push_back(number)
            }
        }
        self.first = items.start;
        lineage.into_iter().for_each(|theirs| self.lineage.descend_from(theirs, items.end));
        Some(self.sum)
    }

    fn heap_bytes(&self) -> usize {
        self.lineage.heap_bytes() + self.numbers.capacity() * size_of::<u64>()
    }
}

/// The numbers of one entry.
///
/// In a world that has checksums, those for its values are hashes. In any other, they count the values that differ from
/// themselves, as a NaN does.
#[derive(Default)]
pub struct EntryMemo {
    pub blocks: Memo,
    /// For the order of a sparse column.
    pub order: Memo,
    /// For the range of the ids that each block's values refer to.
    pub referents: Memo,
    pub log: LogMemo,
    resource: (Stamp, u64),
}

impl EntryMemo {
    /// The number of a resource that has this stamp.
    pub fn resource(&mut self, stamp: Stamp, compute: Compute<'_, ()>) -> Option<u64> {
        if !are_same(self.resource.0, stamp) {
            self.resource = (stamp, compute(())?);
        }
        Some(self.resource.1)
    }
}

/// All the numbers of one world.
#[derive(Default)]
pub struct Memos {
    entries: Vec<EntryMemo>,
    tables: Vec<Memo>,
}

impl Memos {
    pub fn entry(&mut self, entry: usize) -> &mut EntryMemo {
        self.entries.resize_with(self.entries.len().max(entry + 1), EntryMemo::default);
        &mut self.entries[entry]
    }

    /// Those for the tables that belong to no entry.
    #[cfg(feature = "serde")]
    pub fn tables<const N: usize>(&mut self) -> &mut [Memo; N] {
        self.tables.resize_with(N, Memo::default);
        self.tables.first_chunk_mut().expect("there are so many")
    }

    pub fn heap_bytes(&self) -> usize {
        let of_entry = |memo: &EntryMemo| {
            [&memo.blocks, &memo.order, &memo.referents].map(Memo::heap_bytes).iter().sum::<usize>()
                + memo.log.heap_bytes()
        };
        heap_bytes(&self.entries)
            + heap_bytes(&self.tables)
            + self
                .entries
                .iter()
                .map(of_entry)
                .chain(self.tables.iter().map(Memo::heap_bytes))
                .sum::<usize>()
    }
}
