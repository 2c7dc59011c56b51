#![allow(unsafe_code)]

use super::selection::{Cursor, Selection};
use super::tuned::Fold;
use super::{Fetch, QueryData, QueryFilter, ReadOnly};
use crate::bits::{BLOCK, is_prefix};
use crate::cpu::Kernel;
use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;

/// An iterator over the matches of a [`Query`](crate::Query).
///
/// `for_each`, `fold` and what is built on them, such as `sum`, run a vectorised loop. A `for` loop
/// takes one item at a time, in the same order.
#[must_use = "iterators are lazy"]
pub struct QueryIter<'w, D: QueryData, F: QueryFilter = ()> {
    /// The items of the slots that are left to [`cursor()`](Self::cursor) are this iterator's to
    /// give, for `'w`.
    pub(super) selection: Selection<D::Terms, F::Terms>,
    cursor: Cursor,
    /// The lanes from `lane` to `end`, which `next` has taken from the cursor to count through.
    lane: usize,
    end: usize,
    /// The page of the cursor's block.
    page: <D::Terms as Fetch>::Page,
    world: PhantomData<&'w ()>,
}

// SAFETY: it stands for its items and nothing more. A filter reads only masks and ticks.
unsafe impl<'w, D: QueryData, F: QueryFilter> Send for QueryIter<'w, D, F> where
    <D::Terms as Fetch>::Item<'w>: Send
{
}

// SAFETY: as above.
unsafe impl<'w, D: QueryData, F: QueryFilter> Sync for QueryIter<'w, D, F> where
    <D::Terms as Fetch>::Item<'w>: Sync
{
}

impl<'w, D: QueryData, F: QueryFilter> QueryIter<'w, D, F> {
    /// # Safety
    /// The caller gives up, for `'w`, its right to the items of the slots left to `cursor`, which
    /// stands between two blocks.
    #[inline(always)]
    pub(super) unsafe fn new(selection: Selection<D::Terms, F::Terms>, cursor: Cursor) -> Self {
        Self { selection, cursor, lane: 0, end: 0, page: D::Terms::NO_PAGE, world: PhantomData }
    }

    /// What is left of the walk.
    #[inline(always)]
    pub(super) fn cursor(&self) -> Cursor {
        let mut cursor = self.cursor;
        if self.lane != self.end {
            cursor.lanes |= u64::MAX >> (BLOCK - (self.end - self.lane)) << self.lane;
        }
        cursor
    }

    /// Takes the next lanes from the cursor: all of a block's if they have no gap before or among
    /// them, and otherwise one, since runs of random length would defeat the branch predictor.
    #[inline(always)]
    fn refill(&mut self) -> bool {
        let cursor = &mut self.cursor;
        if cursor.lanes == 0 {
            if !cursor.advance(&self.selection) {
                return false;
            }
            // SAFETY: the cursor has found a match in the block.
            self.page = unsafe { self.selection.data.page(cursor.block) };
            if is_prefix(cursor.lanes) {
                (self.lane, self.end) = (0, cursor.lanes.trailing_ones() as usize);
                cursor.lanes = 0;
                return true;
            }
        }
        self.lane = cursor.lanes.trailing_zeros() as usize;
        self.end = self.lane + 1;
        cursor.lanes &= cursor.lanes - 1;
        true
    }
}

/// The item of one slot.
///
/// # Safety
/// The terms match the slot, and the caller may take its item for `'w`.
#[inline(always)]
pub(super) unsafe fn item_at<'w, D: QueryData>(terms: &D::Terms, slot: usize) -> D::Item<'w> {
    // SAFETY: by the caller's word.
    D::shape(unsafe { D::Terms::item(terms.page(slot / BLOCK), slot % BLOCK) })
}

impl<'w, D: QueryData, F: QueryFilter> Iterator for QueryIter<'w, D, F> {
    type Item = D::Item<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<D::Item<'w>> {
        if self.lane == self.end && !self.refill() {
            return None;
        }
        let lane = self.lane;
        self.lane += 1;
        // SAFETY: the lane matches, and the iterator has just given it up.
        Some(D::shape(unsafe { D::Terms::item(self.page, lane) }))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.cursor().lanes.count_ones() as usize, self.cursor().upper_bound())
    }

    #[inline]
    fn count(self) -> usize {
        self.cursor().count(&self.selection)
    }

    #[inline]
    fn fold<B, G: FnMut(B, D::Item<'w>) -> B>(self, init: B, f: G) -> B {
        Fold { iter: self, init, f }.run_fastest()
    }
}

impl<D: QueryData, F: QueryFilter> FusedIterator for QueryIter<'_, D, F> {}

impl<D: ReadOnly, F: QueryFilter> Clone for QueryIter<'_, D, F> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<D: QueryData, F: QueryFilter> fmt::Debug for QueryIter<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QueryIter").field("left", &self.cursor().count(&self.selection)).finish()
    }
}
