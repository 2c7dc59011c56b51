use super::{Query, QueryData, QueryFilter, QueryIter};
use alloc::vec::Vec;
use rayon::iter::{IntoParallelIterator, ParallelIterator};

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// As [`for_each`](Self::for_each), on the threads of the current rayon pool. Each thread
    /// takes whole blocks of 64 entities, and runs the same vectorised loop over them.
    ///
    /// The order of the calls varies from run to run. For a deterministic result, `f` should write
    /// only to its item.
    ///
    /// Under [`run_parallel`](crate::Schedule::run_parallel), hold no lock across this call. A thread
    /// that waits here may start another system, and deadlocks if that takes the same lock.
    pub fn par_for_each<'a>(&'a mut self, f: impl Fn(D::Item<'a>) + Sync)
    where
        QueryIter<'a, D, F>: Send,
    {
        self.reborrow().into_par_for_each(f);
    }

    pub(super) fn into_par_for_each(self, f: impl Fn(D::Item<'w>) + Sync)
    where
        QueryIter<'w, D, F>: Send,
    {
        // Several pieces for each thread, so that uneven work evens out.
        let pieces = self.matches.into_pieces(rayon::current_num_threads() * 16);
        let pieces: Vec<QueryIter<'w, D, F>> = pieces.map(|items| QueryIter { items }).collect();
        let f = &f;
        pieces.into_par_iter().for_each(|piece| piece.for_each(f));
    }
}
