#![allow(unsafe_code)]

use super::selection::Cursor;
use super::{Query, QueryData, QueryFilter, QueryIter};
use crate::bits::Ones;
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
        let (selection, start) = (self.selection, self.cursor);
        let summaries: Vec<u64> = (0..start.words).map(|word| selection.summary(word)).collect();
        let blocks: usize = summaries.iter().map(|word| word.count_ones() as usize).sum();
        // Several pieces for each thread, so that uneven work evens out.
        let size = (blocks / (rayon::current_num_threads() * 16)).max(1);
        let mut pieces = Vec::new();
        for (word, summary) in summaries.into_iter().enumerate() {
            let mut left = Ones(summary);
            while left.0 != 0 {
                let blocks = left.by_ref().take(size).fold(0, |mask, block| mask | 1 << block);
                let cursor = Cursor { blocks, next_word: word + 1, words: word + 1, ..start };
                // SAFETY: `self` is consumed, and each of its blocks goes to one piece.
                pieces.push(unsafe { Self::new(selection, cursor) });
            }
        }
        let f = &f;
        pieces.into_par_iter().for_each(|piece| piece.for_each(f));
    }
}
