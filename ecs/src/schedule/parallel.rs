//! Running the systems of a stage at once.

use super::schedule::run_and_flush;
use super::step::Task;
use super::{Schedule, ScheduleError, plan};
use crate::queue::BoxError;
use crate::raw::{Call, Overlap, Schema, State, state_mut};
use alloc::vec::Vec;

/// Tasks that run at once.
pub struct Stage {
    /// Their indices, in the order added. Only the last can have commands or fail.
    tasks: Vec<usize>,
    /// `None` if there is only one task, which then runs as in a serial schedule.
    overlap: Option<Overlap>,
}

fn stages<W: Schema>(tasks: &[Task<W>]) -> Vec<Stage> {
    let accesses = |&task: &usize| tasks[task].steps.iter().map(|step| step.job.access()).collect();
    let stage = |tasks: Vec<usize>| Stage {
        overlap: (tasks.len() > 1).then(|| Overlap::new(tasks.iter().map(accesses).collect())),
        tasks,
    };
    plan::plan(tasks).into_iter().map(stage).collect()
}

impl<W: Schema> Schedule<W> {
    /// As [`run`](Self::run), but overlaps the systems whose access allows it, on the threads of
    /// the current rayon pool. The result is the same to the bit, on any number of threads, unless
    /// systems write through a shared borrow, such as a `Mutex` in a `Res`.
    ///
    /// A system must hold no lock across `par_for_each` or another call into rayon. A thread that
    /// waits there may start another system, and deadlocks if that takes the same lock.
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
        let stages = self.stages.get_or_insert_with(|| stages(&self.tasks));
        // Each task must get the tick that it would have in a serial run, although tasks start out
        // of order. So before a stage runs, ticks are handed out, in order, to every task up to its
        // last. That is safe to do early, because only a task with commands or the whole world can
        // move the clock otherwise, and no later task starts before such a one has ended.
        let mut ticks = Vec::with_capacity(self.tasks.len());
        for stage in stages {
            let last = stage.tasks[stage.tasks.len() - 1];
            for task in self.tasks.get(ticks.len()..=last).unwrap_or_default() {
                ticks.push(state.clock);
                state.clock += u64::from(task.reads);
            }
            let has_commands = self.tasks[last].has_commands;
            let result = run_and_flush(has_commands, state, |state| match &stage.overlap {
                Some(overlap) => {
                    run_stage(state, overlap, pick(&mut self.tasks, &stage.tasks), &ticks)
                }
                None => self.tasks[last].run(state, ticks[last]),
            });
            result
                .map_err(|error| ScheduleError::new(&self.name, &self.tasks[last].name, error))?;
        }
        Ok(())
    }
}

/// The items at these ascending indices, each with its index.
fn pick<'a, T>(items: &'a mut [T], indices: &[usize]) -> impl Iterator<Item = (usize, &'a mut T)> {
    let (mut rest, mut passed) = (items.iter_mut(), 0);
    indices.iter().filter_map(move |&index| {
        let item = rest.nth(index - passed)?;
        passed = index + 1;
        Some((index, item))
    })
}

fn run_stage<'a, W: Schema + Send + Sync>(
    state: &mut State<W>,
    overlap: &Overlap,
    tasks: impl Iterator<Item = (usize, &'a mut Task<W>)>,
    ticks: &[u64],
) -> Result<(), BoxError> {
    let (mut names, mut sequences) = (Vec::new(), Vec::new());
    for (index, task) in tasks {
        let calls = task.steps.iter_mut().map(|step| {
            let cursor = step.key.as_mut().map(|key| key.resolve(state));
            Call { job: &mut step.job, now: ticks[index], cursor }
        });
        sequences.push(calls.collect());
        names.push(task.name.as_str());
    }
    #[cfg(feature = "tracing")]
    let schedule = tracing::Span::current();
    overlap.run(state, sequences, |_task, run| {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!(parent: &schedule, "system", name = names[_task]).entered();
        run();
    })
}
