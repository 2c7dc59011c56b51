//! The indices that are still of interest once the tables of a world that has shrunk have been cut down.

use super::ids::IdRecord;
use crate::bits::BLOCK;
use crate::stamps::{Chunks, Form, Live, Past, Table};
use alloc::boxed::Box;
use alloc::vec::Vec;

/// Records by ascending index, in buckets of equally many indices. A bucket has about one record if those
/// are spread evenly, and is searched by halves if they are not.
#[derive(Clone, Default)]
pub struct FarIds<F: Form = Live> {
    pub(super) records: F::Table<(u32, IdRecord), BLOCK>,
    /// Where each bucket starts in `records`, and last where they end.
    starts: F::Table<u32, { 4 * BLOCK }>,
    /// The bucket of an index is the index shifted right by this.
    shift: u32,
}

impl FarIds {
    /// The records are in ascending order. `None` if there are none.
    pub fn of(records: Vec<(usize, IdRecord)>) -> Option<Box<Self>> {
        let highest = records.last()?.0;
        let shift = (highest / records.len()).checked_ilog2().unwrap_or(0);
        let mut far = Self { records: Table::EMPTY, starts: Table::EMPTY, shift };
        far.starts.reserve_exact((highest >> shift) + 2);
        for (place, &(index, _)) in records.iter().enumerate() {
            far.starts.resize((index >> shift) + 1, place as u32);
        }
        far.starts.push(records.len() as u32);
        far.records.extend(records.iter().map(|&(index, record)| (index as u32, record)));
        Some(Box::new(far))
    }

    /// Where the record of an index is, among the others.
    #[inline]
    pub fn place(&self, index: usize) -> Option<usize> {
        let &[start, end, ..] = self.starts.get(index >> self.shift..)? else { return None };
        let bucket = self.records.get(start as usize..end as usize)?;
        Some(start as usize + bucket.binary_search_by_key(&(index as u32), |known| known.0).ok()?)
    }

    #[cold]
    #[inline(never)]
    pub fn get(&self, index: usize) -> Option<IdRecord> {
        Some(self.records.get(self.place(index)?)?.1)
    }

    /// The record of an index that has one.
    #[cold]
    #[inline(never)]
    pub fn get_mut(&mut self, index: usize) -> &mut IdRecord {
        let place = self.place(index).expect("the index has a record");
        &mut self.records[place].1
    }

    #[inline(always)]
    pub fn at(&self, place: usize) -> Option<(u32, IdRecord)> {
        self.records.as_slice().get(place).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, IdRecord)> {
        self.records.iter().map(|&(index, record)| (index as usize, record))
    }

    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>() + self.records.heap_bytes() + self.starts.heap_bytes()
    }
}

impl<F: Form> FarIds<F> {
    pub fn copy_from<G: Form>(&mut self, source: &FarIds<G>) {
        self.records.copy_from(&source.records);
        self.starts.copy_from(&source.starts);
        self.shift = source.shift;
    }
}

impl FarIds<Past> {
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        size_of::<Self>()
            + self.records.bytes_beyond(&other.records)
            + self.starts.bytes_beyond(&other.starts)
    }
}
