//! Running the systems of a stage at once.
#![allow(unsafe_code)]

use super::schedule::settle;
use super::step::Task;
use super::{Schedule, ScheduleError, plan};
use crate::system::Context;
use crate::world::{BoxError, RawState, Reader, Schema, State, state_mut};
use alloc::vec::Vec;
use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

impl<W: Schema> Schedule<W> {
    /// As [`run`](Self::run), but overlaps the systems whose access allows it, on the threads of
    /// the current rayon pool. The result is the same to the bit, on any number of threads.
    ///
    /// A system that has commands or can fail overlaps no later system.
    /// [`describe`](Self::describe) shows what does overlap.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_parallel(&mut self, world: &mut W) -> Result<(), ScheduleError>
    where
        W: Send + Sync,
    {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("schedule", name = self.name.as_str()).entered();
        let state = state_mut(world);
        self.register_readers(state);
        let stages = self.plan.get_or_insert_with(|| plan::plan(&self.tasks));
        // Each task gets the tick that it would have in a serial run. Those are known as far as
        // the next barrier, which may move the clock, and all before which end no later than it.
        let mut ticks = Vec::with_capacity(self.tasks.len());
        for stage in stages {
            let last = stage[stage.len() - 1];
            for task in self.tasks.iter().take(last + 1).skip(ticks.len()) {
                ticks.push(state.clock);
                state.clock += u64::from(task.reads);
            }
            // Only the last of a stage can have commands or fail.
            let has_commands = self.tasks[last].has_commands;
            let result = settle(has_commands, state, |state| match **stage {
                [only] => self.tasks[only].run(state, ticks[only]),
                _ => overlap(state, &mut self.tasks, stage, &ticks),
            });
            result
                .map_err(|error| ScheduleError::new(&self.name, &self.tasks[last].name, error))?;
        }
        Ok(())
    }
}

/// A task, with all that it needs to run on another thread.
struct Job<'a, W: Schema> {
    task: &'a mut Task<W>,
    state: RawState<'a, W>,
    now: u64,
    /// One for each step.
    readers: Vec<Option<&'a mut Reader>>,
}

// SAFETY: a task's functions are `Send`, and all that they borrow is part of a world that is both
// `Send` and `Sync`.
unsafe impl<W: Schema + Send + Sync> Send for Job<'_, W> {}

/// Runs the tasks of one stage.
fn overlap<W: Schema + Send + Sync>(
    state: &mut State<W>,
    tasks: &mut [Task<W>],
    stage: &[usize],
    ticks: &[u64],
) -> Result<(), BoxError> {
    let members = tasks.iter_mut().enumerate().filter(|(i, _)| stage.binary_search(i).is_ok());
    let resolved: Vec<(_, _, Vec<_>)> = members
        .map(|(index, task)| {
            let cursors = task.steps.iter_mut().map(|step| step.cursor.as_mut());
            let readers = cursors.map(|cursor| Some(cursor?.resolve(state))).collect();
            (task, ticks[index], readers)
        })
        .collect();

    let state = RawState::exclusive(state);
    // SAFETY: no parameter borrows the readers but the whole world, which has a stage to itself.
    let readers = unsafe { &mut (*state.as_ptr()).readers };
    let mut readers: Vec<_> = readers.iter_mut().map(Some).collect();
    let mut claim = |index: usize| readers[index].take().expect("cursors have different names");
    let jobs: Vec<_> = resolved
        .into_iter()
        .map(|(task, now, indices)| {
            let readers = indices.into_iter().map(|index| index.map(&mut claim)).collect();
            Job { task, state, now, readers }
        })
        .collect();

    #[cfg(feature = "tracing")]
    let schedule = tracing::Span::current();
    let run = |job: Job<'_, W>| {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!(parent: &schedule, "system", name = job.task.name.as_str())
            .entered();
        for (step, reader) in job.task.steps.iter_mut().zip(job.readers) {
            // SAFETY: the world is borrowed mutably, and no two tasks of a stage clash.
            if !unsafe { step.run(Context::new(job.state, job.now, reader)) }? {
                break;
            }
        }
        Ok(())
    };
    // Every job runs even if one fails, as the one that can fail was added last.
    jobs.into_par_iter().with_max_len(1).map(run).reduce(|| Ok(()), Result::and)
}
