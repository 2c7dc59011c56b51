#![allow(unsafe_code)]

use super::{Query, QueryData, QueryFilter, QueryIter};
use alloc::vec::Vec;
use rayon::iter::{IntoParallelIterator, ParallelIterator};

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// As [`for_each`](Self::for_each), on the threads of the current rayon pool. Each thread
    /// takes whole blocks of 64 entities, and runs the same vectorised loop over them.
    pub fn par_for_each<'a>(&'a mut self, f: impl Fn(D::Item<'a>) + Sync)
    where
        QueryIter<'a, D, F>: Send,
    {
        self.iter_mut().par_for_each(f);
    }
}

impl<'w, D: QueryData, F: QueryFilter> QueryIter<'w, D, F> {
    /// The iterator has not been advanced.
    pub(super) fn par_for_each(self, f: impl Fn(D::Item<'w>) + Sync)
    where
        Self: Send,
    {
        // Several pieces for each thread, so that uneven work evens out.
        let cursors = self.cursor().split(&self.selection, rayon::current_num_threads() * 16);
        // SAFETY: `self` is consumed, and each of its blocks goes to one piece.
        let piece = |cursor| unsafe { Self::new(self.selection, cursor) };
        let pieces: Vec<Self> = cursors.into_iter().map(piece).collect();
        let f = &f;
        pieces.into_par_iter().for_each(|piece| piece.for_each(f));
    }
}
