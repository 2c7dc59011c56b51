//! Tables of plain data, as a world has them and as a timeline keeps them.

use super::{BLANK, Shared, Stamped, Stamps, next_mismatch};
use crate::bits::{BLOCK, Runs, heap_bytes};
use alloc::collections::TryReserveError;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ops::{Deref, Index, IndexMut, Range};
use core::slice::SliceIndex;

/// Which kind of table a struct is made of. One `copy_from` of such a struct then serves to clone a world, to record it
/// and to restore it, so none of the three can forget a field.
pub trait Form: Clone + Default {
    type Table<T: Copy + 'static, const N: usize>: Chunks<T> + Clone + Default;
}

/// That of a world.
#[derive(Clone, Default)]
pub struct Live;

/// That of a moment in a timeline. A clone shares its chunks.
#[derive(Clone, Default)]
pub struct Past;

impl Form for Live {
    type Table<T: Copy + 'static, const N: usize> = Table<T, N>;
}

impl Form for Past {
    type Table<T: Copy + 'static, const N: usize> = PastTable<T, N>;
}

/// A table of either form.
pub trait Chunks<T> {
    fn count(&self) -> usize;
    /// Its stamps, once they have been sealed.
    fn sealed(&self) -> &dyn Stamped;
    /// The items of the first of these chunks, and of as many of the others as lie beside it.
    fn run(&self, chunks: Range<usize>) -> &[T];
    /// Becomes a copy of a table whose chunks are as long. It copies only those that differ, and tells `copied` the
    /// places of their items.
    fn copy_telling(&mut self, source: &dyn Chunks<T>, copied: &mut dyn FnMut(Range<usize>));

    fn copy_from(&mut self, source: &dyn Chunks<T>) {
        self.copy_telling(source, &mut |_| {});
    }
}

/// A `Vec` with a stamp for each `N` items. It can be read as a slice, and every way to write it stamps.
pub struct Table<T, const N: usize> {
    items: Vec<T>,
    /// They reach every item.
    stamps: Stamps,
}

impl<T, const N: usize> Default for Table<T, N> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T: Copy, const N: usize> Clone for Table<T, N> {
    fn clone(&self) -> Self {
        let mut copy = Self::EMPTY;
        copy.copy_from(self);
        copy
    }
}

impl<T, const N: usize> Table<T, N> {
    pub const EMPTY: Self = Self { items: Vec::new(), stamps: Stamps::EMPTY };

    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        self.items.as_slice()
    }

    pub fn stamps(&self) -> &Stamps {
        &self.stamps
    }

    #[inline(always)]
    pub fn get_mut(&mut self, place: usize) -> Option<&mut T> {
        let item = self.items.as_mut_slice().get_mut(place)?;
        self.stamps.touch(place / N);
        Some(item)
    }

    #[inline]
    pub fn range_mut(&mut self, places: Range<usize>) -> &mut [T] {
        self.touch(places.clone());
        &mut self.items[places]
    }

    #[inline]
    fn touch(&mut self, places: Range<usize>) {
        let chunks = places.start / N..places.end.div_ceil(N);
        self.stamps.cover(chunks.end);
        chunks.for_each(|chunk| self.stamps.touch(chunk));
    }

    /// Lets `edit` do anything to the items from the place `from` on. It must not panic.
    #[inline]
    pub fn edit_from<R>(&mut self, from: usize, edit: impl FnOnce(&mut Vec<T>) -> R) -> R {
        let before = self.items.len();
        let result = edit(&mut self.items);
        let end = before.max(self.items.len());
        if from < end {
            self.touch(from..end);
        }
        result
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        self.edit_from(self.items.len(), |items| items.push(item));
    }

    #[inline]
    pub fn extend(&mut self, more: impl IntoIterator<Item = T>) {
        self.edit_from(self.items.len(), |items| items.extend(more));
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.edit_from(len, |items| items.truncate(len));
    }

    /// Takes the stamps of a table that has the same items.
    pub fn adopt_stamps(&mut self, source: &dyn Chunks<T>) {
        self.stamps.adopt_all(source.sealed());
    }

    pub fn capacity(&self) -> usize {
        self.items.capacity()
    }

    pub fn spare_capacity_mut(&mut self) -> &mut [MaybeUninit<T>] {
        self.items.spare_capacity_mut()
    }

    pub fn reserve_exact(&mut self, additional: usize) {
        self.items.reserve_exact(additional);
    }

    pub fn try_reserve_exact(&mut self, additional: usize) -> Result<(), TryReserveError> {
        self.items.try_reserve_exact(additional)?;
        self.stamps.try_reserve((self.items.len() + additional).div_ceil(N))
    }

    pub fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        self.items.try_reserve(additional)?;
        self.try_reserve_exact(additional)
    }

    pub fn shrink_to_fit(&mut self) {
        self.items.shrink_to_fit();
        self.stamps.truncate(self.items.len().div_ceil(N));
        self.stamps.shrink_to_fit();
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.items) + self.stamps.heap_bytes()
    }
}

impl<T: Copy, const N: usize> Table<T, N> {
    #[inline]
    pub fn resize(&mut self, len: usize, item: T) {
        self.edit_from(len.min(self.items.len()), |items| items.resize(len, item));
    }
}

impl<T, const N: usize> Deref for Table<T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        self.items.as_slice()
    }
}

impl<T, const N: usize, I: SliceIndex<[T]>> Index<I> for Table<T, N> {
    type Output = I::Output;

    #[inline(always)]
    fn index(&self, index: I) -> &I::Output {
        &self.items.as_slice()[index]
    }
}

impl<T, const N: usize> IndexMut<usize> for Table<T, N> {
    #[inline(always)]
    fn index_mut(&mut self, place: usize) -> &mut T {
        self.get_mut(place).expect("a place in the table")
    }
}

impl<T: Copy, const N: usize> Chunks<T> for Table<T, N> {
    fn count(&self) -> usize {
        self.items.len()
    }

    fn sealed(&self) -> &dyn Stamped {
        self.stamps.seal(true, |chunk, new| if chunk * N < self.items.len() { new } else { BLANK });
        &self.stamps
    }

    fn run(&self, chunks: Range<usize>) -> &[T] {
        &self.items[chunks.start * N..self.items.len().min(chunks.end * N)]
    }

    fn copy_telling(&mut self, source: &dyn Chunks<T>, copied: &mut dyn FnMut(Range<usize>)) {
        let (theirs, len, mut from) = (source.sealed(), source.count(), 0);
        self.items.truncate(len);
        self.items.reserve(len - self.items.len());
        while let Some(mismatch) = next_mismatch(&self.stamps, theirs, &mut from) {
            for (first, count) in Runs(mismatch.mask) {
                let start = (mismatch.group * BLOCK + first) * N;
                let (mut place, end) = (start, start + count * N);
                while place < end.min(len) {
                    let items = source.run(place / N..end / N);
                    let (over, beyond) = items.split_at(items.len().min(self.items.len() - place));
                    self.items[place..][..over.len()].copy_from_slice(over);
                    self.items.extend_from_slice(beyond);
                    place += items.len();
                }
                copied(start..end);
            }
            self.stamps.adopt(&mismatch);
        }
        self.stamps.adopt_top(theirs);
    }
}

/// What a [`Table`] held at one moment.
#[derive(Clone)]
pub struct PastTable<T, const N: usize> {
    len: usize,
    chunks: Shared<[T]>,
}

impl<T, const N: usize> Default for PastTable<T, N> {
    fn default() -> Self {
        Self { len: 0, chunks: Shared::default() }
    }
}

impl<T, const N: usize> PastTable<T, N> {
    /// The heap bytes that it does not share with `other`.
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        self.chunks.bytes_beyond(&other.chunks, &|_| 0)
    }
}

impl<T: Copy, const N: usize> Chunks<T> for PastTable<T, N> {
    fn count(&self) -> usize {
        self.len
    }

    fn sealed(&self) -> &dyn Stamped {
        &self.chunks
    }

    fn run(&self, chunks: Range<usize>) -> &[T] {
        self.chunks.get(chunks.start).expect("a chunk of the table")
    }

    fn copy_telling(&mut self, source: &dyn Chunks<T>, copied: &mut dyn FnMut(Range<usize>)) {
        self.len = source.count();
        self.chunks.follow(source.sealed(), &mut |chunk| {
            copied(chunk * N..(chunk + 1) * N);
            (chunk * N < source.count()).then(|| Arc::from(source.run(chunk..chunk + 1)))
        });
    }
}
