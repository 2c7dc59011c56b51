//! Running the systems of a stage at once.

use super::pace::{Gain, timed};
use super::run::{Prepared, run_and_flush};
use super::task::Task;
#[cfg(feature = "tracing")]
use super::trace::Trace;
use super::{Schedule, ScheduleError, plan};

use crate::raw::BoxError;
use crate::raw::{Call, Outcome, Overlap, Schema, WorldState, state_mut};
use alloc::vec::Vec;
use core::time::Duration;
use std::sync::OnceLock;

/// Tasks that run at once.
pub struct Stage {
    /// Their indices, ascending.
    tasks: Vec<usize>,
    /// The place, in the order of a serial run, of the last of them. Only it can have commands or fail.
    last: usize,
    /// `None` if there is only one task, which then runs as in a serial schedule.
    overlap: Option<Overlap>,
    gain: Gain,
}

fn plan_stages<W: Schema>(tasks: &[Task<W>], order: &[usize]) -> Vec<Stage> {
    let accesses = |&task: &usize| tasks[task].steps.iter().map(|step| step.job.access()).collect();
    let stage = |places: Vec<usize>| {
        let mut tasks: Vec<_> = places.iter().map(|&place| order[place]).collect();
        tasks.sort_unstable();
        let overlap = (tasks.len() > 1).then(|| Overlap::new(tasks.iter().map(accesses).collect()));
        Stage { tasks, last: places[places.len() - 1], overlap, gain: Gain::default() }
    };
    let in_order: Vec<_> = order.iter().map(|&index| &tasks[index]).collect();
    plan::plan(&in_order).into_iter().map(stage).collect()
}

impl<W: Schema> Schedule<W> {
    /// As [`run`](Self::run), but overlaps the systems whose access allows it, on the threads of
    /// the current rayon pool. The result is the same to the bit, on any number of threads, unless
    /// systems write through a shared borrow, such as a `Mutex` in a `Res`.
    ///
    /// It times the systems, and runs on the calling thread those that are too light to gain from another. So
    /// it is no slower than `run` on a small world, and systems must not wait for each other.
    ///
    /// A system must hold no lock across `par_for_each` or another call into rayon. A thread that
    /// waits there may start another system, and deadlocks if that takes the same lock.
    ///
    /// A system that has commands or can fail overlaps no later system. The systems of a nested
    /// schedule overlap only each other.
    /// [`describe`](Self::describe) shows what does overlap.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # #[derive(Component, PartialEq, Debug)] struct Position(f32);
    /// # world! { struct Game { components { Health, Position } } }
    /// # let mut world = Game::new();
    /// fn heal(mut query: Query<&mut Health>) { query.for_each(|health| health.0 += 1) }
    /// fn drift(mut query: Query<&mut Position>) { query.for_each(|position| position.0 += 0.5) }
    ///
    /// let orc = world.spawn((Health(5), Position(0.0)));
    /// let mut tick = Schedule::new("tick");
    /// tick.add(heal).add(drift);
    /// tick.run_parallel(&mut world)?;
    /// assert_eq!((world.get(orc), world.get(orc)), (Some(&Health(6)), Some(&Position(0.5))));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_parallel(&mut self, world: &mut W) -> Result<(), ScheduleError>
    where
        W: Send + Sync,
    {
        self.start(state_mut(world), Self::parallel_pass)
    }

    fn parallel_pass(&mut self, state: &mut WorldState<W>) -> Result<(), ScheduleError>
    where
        W: Send + Sync,
    {
        let pass = if self.busy.get() { Self::staged_pass } else { Self::serial_pass };
        let (result, time) = timed(|| pass(self, state));
        self.busy.learn(time);
        result
    }

    fn staged_pass(&mut self, state: &mut WorldState<W>) -> Result<(), ScheduleError>
    where
        W: Send + Sync,
    {
        #[cfg(feature = "tracing")]
        let span = tracing::info_span!("schedule", name = self.name.as_str()).entered();
        #[cfg(feature = "tracing")]
        let trace = Trace::new(&span);
        let Prepared { order, stages, .. } =
            self.prepared.as_mut().expect("the schedule is prepared");
        let stages = stages.get_or_insert_with(|| plan_stages(&self.tasks, order));
        // Each task must get the tick that it would have in a serial run, although tasks start out
        // of order. So before a stage runs, ticks are handed out, in order, to every task up to its
        // last. That is safe to do early, because only a task with commands or the whole world can
        // move the clock otherwise, and no later task starts before such a one has ended.
        let mut handed = 0;
        for stage in stages {
            let last = order[stage.last];
            // A task that is alone, and next in order, can take its ticks as it goes. One with the
            // whole world must, and always is.
            let in_turn = stage.overlap.is_none() && stage.last == handed;
            if !in_turn {
                for &task in order.get(handed..=stage.last).unwrap_or_default() {
                    hand_ticks(&mut self.tasks[task], state);
                }
            }
            handed = handed.max(stage.last + 1);
            let has_commands = self.tasks[last].has_commands;
            let result = run_and_flush(has_commands, state, |state| match &stage.overlap {
                Some(_) if !stage.gain.is_worth_it() => {
                    run_in_turn(state, &mut self.tasks, &stage.tasks, &mut stage.gain)
                }
                Some(overlap) => run_stage(
                    state,
                    overlap,
                    &mut self.tasks,
                    &stage.tasks,
                    &mut stage.gain,
                    #[cfg(feature = "tracing")]
                    &trace,
                )
                .map(|()| true),
                None if in_turn => self.tasks[last].run(state),
                None => self.tasks[last].run_at(state, |step, _| step.now),
            });
            let task = &mut self.tasks[last];
            let allowed =
                result.map_err(|error| ScheduleError::new(&self.name, &task.name, error))?;
            task.run_nested(state, allowed, Self::parallel_pass)?;
        }
        Ok(())
    }
}

fn hand_ticks<W: Schema>(task: &mut Task<W>, state: &mut WorldState<W>) {
    task.steps.iter_mut().for_each(|step| step.now = step.take_ticks(state));
}

/// The items at these ascending indices.
fn pick<'a, T>(items: &'a mut [T], indices: &[usize]) -> impl Iterator<Item = &'a mut T> {
    let (mut rest, mut passed) = (items.iter_mut(), 0);
    indices.iter().filter_map(move |&index| {
        let item = rest.nth(index - passed)?;
        passed = index + 1;
        Some(item)
    })
}

/// Runs the tasks of a stage on this thread. As when they overlap, all run even if one fails.
fn run_in_turn<W: Schema>(
    state: &mut WorldState<W>,
    tasks: &mut [Task<W>],
    indices: &[usize],
    gain: &mut Gain,
) -> Outcome {
    let mut result = Ok(true);
    let run = |task: &mut Task<W>| {
        let (outcome, time) = timed(|| task.run_at(state, |step, _| step.now));
        if outcome.is_err() {
            result = outcome;
        }
        time
    };
    gain.learn(pick(tasks, indices).map(run), None);
    result
}

fn run_stage<W: Schema + Send + Sync>(
    state: &mut WorldState<W>,
    overlap: &Overlap,
    tasks: &mut [Task<W>],
    indices: &[usize],
    gain: &mut Gain,
    #[cfg(feature = "tracing")] trace: &Trace,
) -> Result<(), BoxError> {
    let (mut names, mut sequences) = (Vec::new(), Vec::new());
    for task in pick(tasks, indices) {
        let calls = task.steps.iter_mut().map(|step| {
            let cursor = step.arrive(state);
            Call { job: &mut step.job, now: step.now, cursor }
        });
        sequences.push(calls.collect());
        names.push(task.name.as_str());
    }
    let times = Vec::from_iter(indices.iter().map(|_| OnceLock::<Duration>::new()));
    let around = |task: usize, run: &mut dyn FnMut()| {
        #[cfg(feature = "tracing")]
        let run = || trace.system(names[task], run);
        times[task].get_or_init(|| timed(run).1);
    };
    let (result, time) = timed(|| overlap.run(state, sequences, around));
    gain.learn(times.into_iter().filter_map(OnceLock::into_inner), Some(time));
    indices.iter().flat_map(|&task| &tasks[task].steps).for_each(|step| step.leave(state));
    result
}
