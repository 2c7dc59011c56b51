//! Running jobs on one world from several threads at once.

use super::borrow::Loan;
use super::buffer::BoxError;
use super::job::{Job, is_pinned};
use super::schema::{Parallel, Schema};
use super::state::WorldState;
use crate::access::Access;
use crate::change::{Clocks, Cursor};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ptr;
use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

/// One run of a job.
pub struct Call<'a, W: Schema> {
    pub job: &'a mut Job<W>,
    pub now: Clocks,
    /// The index of its cursor in the world.
    pub cursor: Option<usize>,
    /// It is set if the job is run and says to go on.
    pub said_yes: &'a mut bool,
}

/// Proof that some sequences of jobs may overlap: no job clashes with one of another sequence.
///
/// To check that takes long, so it is done once. Each run only checks that it has the same jobs.
pub struct Overlap(Vec<Vec<&'static Access>>);

/// The calls of one sequence, each with its tick and its cursor, on their way to another thread.
struct Sequence<'a, W: Schema> {
    calls: Vec<(&'a mut Job<W>, Clocks, Option<*mut Cursor>, &'a mut bool)>,
    state: *mut WorldState<W>,
}

// SAFETY: a job is `Send`. Only `Overlap::run` makes a sequence, and then all that its jobs can borrow is `Send` and `Sync`:
// the world is `Parallel`, and none of them is pinned.
unsafe impl<W: Schema> Send for Sequence<'_, W> {}

impl Overlap {
    /// # Panics
    /// If two of the sequences clash, or one takes the whole world.
    pub fn new(sequences: Vec<Vec<&'static Access>>) -> Self {
        // Systems with the same parameters share an access, which is checked only once. Each is
        // kept with the one sequence that has it, or `None` if several do.
        let mut distinct = BTreeMap::new();
        for (i, sequence) in sequences.iter().enumerate() {
            for &access in sequence {
                let (_, only) = distinct.entry(ptr::from_ref(access)).or_insert((access, Some(i)));
                *only = only.filter(|&only| only == i);
            }
        }
        let distinct: Vec<_> = distinct.into_values().collect();
        for (i, &(access, only)) in distinct.iter().enumerate() {
            let apart = distinct[..=i].iter().all(|&(other, others)| {
                (only.is_some() && only == others) || access.clash(other).is_none()
            });
            assert!(apart && !access.takes_world(), "these systems cannot overlap");
        }
        Self(sequences)
    }

    /// Runs the sequences at once, each until a job says to stop, and returns an error if any did.
    /// `around` gets the index of each sequence on its thread, with the function that runs it.
    ///
    /// # Panics
    /// If the jobs are not those of the proof, or two calls have the same cursor.
    pub fn run<W: Parallel<M>, M>(
        &self,
        state: &mut WorldState<W>,
        sequences: Vec<Vec<Call<'_, W>>>,
        around: impl Fn(usize, &mut dyn FnMut()) + Sync,
    ) -> Result<(), BoxError> {
        assert!(sequences.len() == self.0.len());
        for (calls, proved) in sequences.iter().zip(&self.0) {
            let same = calls.iter().zip(proved).all(|(call, &a)| ptr::eq(call.job.access(), a));
            assert!(same && calls.len() == proved.len(), "these are other systems");
            assert!(
                !proved.iter().any(|access| is_pinned::<W>(access)),
                "a system cannot leave its thread"
            );
        }
        let mut taken: Vec<usize> = sequences.iter().flatten().filter_map(|c| c.cursor).collect();
        taken.sort_unstable();
        let cursors = state.cursors.as_mut_slice();
        let exist = taken.last().is_none_or(|&last| last < cursors.len());
        assert!(exist && taken.is_sorted_by(|a, b| a < b), "cursors have different names");

        let cursors = cursors.as_mut_ptr();
        let state: *mut WorldState<W> = state;
        // Each cursor exists and is one call's alone, as asserted, which is what a loan needs.
        let with_cursor = |Call { job, now, cursor, said_yes }| {
            (job, now, cursor.map(|index| cursors.wrapping_add(index)), said_yes)
        };
        let sequence =
            |calls: Vec<_>| Sequence { calls: calls.into_iter().map(with_cursor).collect(), state };
        let sequences: Vec<_> = sequences.into_iter().map(sequence).collect();
        let run = |(index, mut sequence): (usize, Sequence<'_, W>)| {
            let mut result = Ok(());
            around(index, &mut || result = sequence.run());
            result
        };
        // Every sequence runs even if one fails.
        sequences
            .into_par_iter()
            .enumerate()
            .with_max_len(1)
            .map(run)
            .reduce(|| Ok(()), Result::and)
    }
}

impl<W: Schema> Sequence<'_, W> {
    fn run(&mut self) -> Result<(), BoxError> {
        for (job, now, cursor, said_yes) in self.calls.drain(..) {
            // SAFETY: a sequence exists only within `Overlap::run`, which borrows the world mutably
            // and has checked that the other sequences do not clash with this one.
            if !unsafe { job.call(Loan { state: self.state, now, cursor, world: PhantomData }) }? {
                break;
            }
            *said_yes = true;
        }
        Ok(())
    }
}
