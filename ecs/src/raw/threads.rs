//! Running jobs on one world from several threads at once.

use super::borrow::Loan;
use super::buffer::BoxError;
use super::job::{Job, is_pinned};
use super::schema::{Parallel, Schema};
use super::state::WorldState;
use crate::access::Access;
use crate::change::Clocks;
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
    /// That of its outbox, which it needs if it has commands and another sequence has too.
    pub outbox: Option<usize>,
    /// It is set if the job is run and does not say to stop.
    pub said_yes: &'a mut bool,
}

/// Proof that some sequences of jobs may overlap: no job clashes with one of another sequence, but for its commands.
///
/// To check that takes long, so it is done once. Each run only checks that it has the same jobs.
pub struct Overlap(Vec<Vec<&'static Access>>);

/// The calls of one sequence, each with its loan, on their way to another thread.
struct Sequence<'a, W: Schema> {
    calls: Vec<(&'a mut Job<W>, Loan<'a, W>, &'a mut bool)>,
}

// SAFETY: a job is `Send`. Only `Overlap::run` makes a sequence, and then all that its jobs can borrow is `Send` and `Sync`:
// the world is `Parallel`, and none of them is pinned. A loan also reaches a cursor, an outbox and the allocator, of
// which the foot of `raw/mod.rs` asserts the same.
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
                (only.is_some() && only == others)
                    || access.clash_ignoring(other, Some(Access::QUEUE)).is_none()
            });
            assert!(apart && !access.takes_world(), "these systems cannot overlap");
        }
        Self(sequences)
    }

    /// Runs the sequences at once, each until a job says to stop, and returns an error if any did.
    /// `around` gets the index of each sequence on its thread, with the function that runs it.
    ///
    /// # Panics
    /// If the jobs are not those of the proof, two calls have the same cursor or outbox, or one of several with commands has no outbox.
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
        let calls = || sequences.iter().flatten();
        let cursors = state.cursors.as_mut_slice();
        assert!(
            are_distinct(calls().filter_map(|call| call.cursor), cursors.len()),
            "cursors have different names"
        );
        assert!(are_distinct(calls().filter_map(|call| call.outbox), state.outboxes.len()));
        let recording = || calls().filter(|call| call.job.access().has_commands());
        assert!(recording().count() < 2 || recording().all(|call| call.outbox.is_some()));

        let (cursors, outboxes) = (cursors.as_mut_ptr(), state.outboxes.as_mut_ptr());
        let state: *mut WorldState<W> = state;
        // Each cursor and outbox exists and is one call's alone, as asserted, which is what a loan needs.
        let with_loan = |Call { job, now, cursor, outbox, said_yes }| {
            let cursor = cursor.map(|index| cursors.wrapping_add(index));
            let outbox = outbox.map(|index| outboxes.wrapping_add(index));
            (job, Loan { state, now, cursor, outbox, world: PhantomData }, said_yes)
        };
        let sequence =
            |calls: Vec<_>| Sequence { calls: calls.into_iter().map(with_loan).collect() };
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

/// Whether these indices are all below `len`, and none comes twice.
fn are_distinct(indices: impl Iterator<Item = usize>, len: usize) -> bool {
    let mut indices = Vec::from_iter(indices);
    indices.sort_unstable();
    indices.last().is_none_or(|&last| last < len) && indices.is_sorted_by(|a, b| a < b)
}

impl<W: Schema> Sequence<'_, W> {
    fn run(&mut self) -> Result<(), BoxError> {
        for (job, loan, said_yes) in self.calls.drain(..) {
            // SAFETY: a sequence exists only within `Overlap::run`, which borrows the world mutably
            // and has checked that the other sequences do not clash with this one.
            let outcome = unsafe { job.call(loan) };
            *said_yes = !matches!(outcome, Ok(false));
            if !outcome? {
                break;
            }
        }
        Ok(())
    }
}
