use super::fetch::Fetch;
use super::fold::Fold;
use super::select::Select;
use super::slices::FetchSlices;
use super::walk::Walk;
use crate::bits::{BLOCK, is_prefix};
use crate::raw::cpu::Kernel;
use core::marker::PhantomData;

/// Holds, for `'w`, the slots that are left of a walk, and gives up each as it gives its item.
pub struct Items<'w, D: Fetch, F> {
    walk: Walk<D, F>,
    /// The lanes from `lane` to `end`, which `next` has taken from the walk to count through.
    lane: usize,
    end: usize,
    /// The page of the walk's block.
    page: D::Page,
    world: PhantomData<&'w ()>,
}

// SAFETY: it stands for its items and nothing more. A filter reads only masks and ticks.
unsafe impl<'w, D: Fetch, F> Send for Items<'w, D, F> where D::Item<'w>: Send {}

// SAFETY: through `&self` it gives items only by being cloned, and those are shared references.
unsafe impl<'w, D: Fetch, F> Sync for Items<'w, D, F> where D::Item<'w>: Sync {}

// `Writes` is `Copy` only if it is `Nothing`.
impl<D: Fetch<Writes: Copy>, F: Select> Clone for Items<'_, D, F> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<'w, D: Fetch, F: Select> Items<'w, D, F> {
    /// # Safety
    /// - The walk stands between two blocks.
    /// - The caller holds its slots for `'w`, and gives that up if the terms write.
    #[inline(always)]
    pub(super) unsafe fn new(walk: Walk<D, F>) -> Self {
        Self { walk, lane: 0, end: 0, page: D::NO_PAGE, world: PhantomData }
    }

    /// The slots that it still holds.
    #[inline(always)]
    pub(super) fn rest(&self) -> Walk<D, F> {
        let mut walk = self.walk;
        if self.lane != self.end {
            walk.lanes |= u64::MAX >> (BLOCK - (self.end - self.lane)) << self.lane;
        }
        walk
    }

    /// Takes the next lanes from the walk: all of a block's if they have no gap before or among
    /// them, and otherwise one, since runs of random length would defeat the branch predictor.
    #[inline(always)]
    fn refill(&mut self) -> bool {
        let walk = &mut self.walk;
        if walk.lanes == 0 {
            if !walk.advance_counting() {
                return false;
            }
            // SAFETY: the walk has found a match in the block.
            self.page = unsafe { walk.selection.data.page(walk.block, walk.lanes) };
            if is_prefix(walk.lanes) {
                (self.lane, self.end) = (0, walk.lanes.trailing_ones() as usize);
                walk.lanes = 0;
                return true;
            }
        }
        self.lane = walk.lanes.trailing_zeros() as usize;
        self.end = self.lane + 1;
        walk.lanes &= walk.lanes - 1;
        true
    }

    #[inline(always)]
    pub fn next(&mut self) -> Option<D::Item<'w>> {
        if self.lane == self.end && !self.refill() {
            return None;
        }
        let lane = self.lane;
        self.lane += 1;
        // SAFETY: the lane matches, and has just been given up.
        Some(unsafe { D::item(self.page, lane) })
    }

    #[inline]
    pub fn size_hint(&self) -> (usize, Option<usize>) {
        (self.rest().lanes.count_ones() as usize, self.rest().upper_bound())
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.rest().count()
    }

    #[inline(always)]
    pub fn fold<B>(self, init: B, f: impl FnMut(B, D::Item<'w>) -> B) -> B {
        Fold { items: self, init, f }.run_fastest()
    }

    /// The items in runs of up to 64, each as slices.
    pub fn slices(mut self) -> impl Iterator<Item = D::Slices<'w>>
    where
        D: FetchSlices,
    {
        (self.walk, self.end) = (self.rest(), self.lane);
        core::iter::from_fn(move || {
            // The closure takes all of `self`, so it has the borrow, and is `Send` only if that is.
            let this = &mut self;
            let walk = &mut this.walk;
            if walk.lanes == 0 && !walk.advance_counting() {
                return None;
            }
            let lane = walk.lanes.trailing_zeros() as usize;
            let matching = (walk.lanes >> lane).trailing_ones() as usize;
            // SAFETY: the `matching` lanes from `lane` match, and the `len` of them that `run`
            // allows are given up.
            unsafe {
                let page = walk.selection.data.page(walk.block, walk.lanes);
                let len = D::run(page, lane, matching);
                walk.lanes &= !(u64::MAX >> (BLOCK - len) << lane);
                Some(D::slices(page, lane, len))
            }
        })
    }
}
