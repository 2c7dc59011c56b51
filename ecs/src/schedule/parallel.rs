//! Running the systems of a stage at once.

use super::order::Order;
use super::pace::{Gain, timed};
use super::plan::Load;
use super::prepare::Prepared;
use super::run::{Progress, Run, run_and_flush};
use super::task::Task;
#[cfg(feature = "tracing")]
use super::trace::Trace;
use super::{Schedule, ScheduleError, plan};

use crate::raw::BoxError;
use crate::raw::{Outcome, Overlap, Parallel, Schema, WorldState, state_mut};
use alloc::vec::Vec;
use core::time::Duration;
use std::sync::OnceLock;

/// Tasks that run at once.
pub struct Stage {
    /// Their indices, ascending.
    tasks: Vec<usize>,
    /// The place, in the order of a serial run, of the last of them. Only it can fail, or have commands
    /// that are applied at once.
    last: usize,
    /// `None` if there is only one task, which then runs as in a serial schedule.
    overlap: Option<Overlap>,
    gain: Gain,
}

/// How far a pass that may overlap systems has come.
#[derive(Default)]
pub struct StagedProgress {
    /// How many tasks have been handed their ticks.
    handed: usize,
    /// How long it has taken, without the schedules that are nested in it.
    time: Duration,
}

fn plan_stages<W: Schema>(tasks: &[Task<W>], order: &[usize], loads: &[Load]) -> Vec<Stage> {
    let accesses = |&task: &usize| tasks[task].steps.iter().map(|step| step.job.access()).collect();
    let stage = |places: Vec<usize>| {
        let mut tasks: Vec<_> = places.iter().map(|&place| order[place]).collect();
        tasks.sort_unstable();
        let overlap = (tasks.len() > 1).then(|| Overlap::new(tasks.iter().map(accesses).collect()));
        Stage { tasks, last: places[places.len() - 1], overlap, gain: Gain::default() }
    };
    plan::plan(&Vec::from_iter(loads)).into_iter().map(stage).collect()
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
    /// A system that can fail overlaps no later system. Nor does one that has commands, unless its set
    /// [defers](crate::SystemSet::defer_commands) them. The systems of a nested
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
    pub fn run_parallel<M>(&mut self, world: &mut W) -> Result<(), ScheduleError>
    where
        W: Parallel<M>,
    {
        Run::start(self, state_mut(world), Self::parallel_stretch::<M>)
    }

    /// A [`Stretch`](super::run::Stretch) that overlaps systems if that has lately been worth it.
    fn parallel_stretch<M>(
        &mut self,
        state: &mut WorldState<W>,
        progress: &mut Progress,
    ) -> Result<Option<usize>, ScheduleError>
    where
        W: Parallel<M>,
    {
        let stretch =
            if self.busy.get() { Self::staged_stretch::<M> } else { Self::serial_stretch };
        let (result, time) = timed(|| stretch(self, state, progress));
        progress.staged.time += time;
        if !matches!(result, Ok(Some(_))) {
            self.busy.learn(progress.staged.time);
        }
        result
    }

    fn staged_stretch<M>(
        &mut self,
        state: &mut WorldState<W>,
        progress: &mut Progress,
    ) -> Result<Option<usize>, ScheduleError>
    where
        W: Parallel<M>,
    {
        let Prepared { order: Order { phases: order, .. }, stages, loads, .. } =
            self.prepared.as_mut().expect("the schedule is prepared");
        let stages = stages.get_or_insert_with(|| plan_stages(&self.tasks, order, loads));
        // Each task must get the tick that it would have in a serial run, although tasks start out
        // of order. So before a stage runs, ticks are handed out, in order, to every task up to its
        // last. That is safe to do early, because only a task with commands or the whole world can
        // move the clock otherwise, and no later task starts before such a one has ended.
        let handed = &mut progress.staged.handed;
        for stage in &mut stages[progress.next..] {
            progress.next += 1;
            let last = order[stage.last];
            // A task that is alone, and next in order, can take its ticks as it goes. One with the
            // whole world must, and always is.
            let in_turn = stage.overlap.is_none() && stage.last == *handed;
            if !in_turn {
                for &task in order.get(*handed..=stage.last).unwrap_or_default() {
                    hand_ticks(&mut self.tasks[task], state);
                }
            }
            *handed = (*handed).max(stage.last + 1);
            let tasks = &mut self.tasks;
            let has_commands = tasks[last].has_commands;
            let _span = stage.overlap.is_none().then(|| tasks[last].span());
            let result = run_and_flush(has_commands, state, |state| {
                let allowed = match &stage.overlap {
                    Some(_) if !stage.gain.is_worth_it() => {
                        run_in_turn(state, tasks, &stage.tasks, &mut stage.gain)
                    }
                    Some(overlap) => {
                        run_stage(state, overlap, tasks, &stage.tasks, &mut stage.gain)
                            .map(|()| true)
                    }
                    None if in_turn => tasks[last].run(state),
                    None => tasks[last].run_at(state, |step, _| step.now),
                };
                // The system may have run on another thread, so its commands get a span of their own.
                Ok((
                    allowed?,
                    (has_commands && stage.overlap.is_some()).then(|| tasks[last].span()),
                ))
            });
            let task = &mut tasks[last];
            let (allowed, _) =
                result.map_err(|error| ScheduleError::new(&self.name, &task.tag.name, error))?;
            task.apply_deferred(state, &self.name)?;
            if task.admit_nested(state, allowed) {
                return Ok(Some(last));
            }
        }
        Ok(None)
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
        let _span = task.span();
        let (outcome, time) = timed(|| task.run_at(state, |step, _| step.now));
        if outcome.is_err() {
            result = outcome;
        }
        time
    };
    gain.learn(pick(tasks, indices).map(run), None);
    result
}

fn run_stage<W: Parallel<M>, M>(
    state: &mut WorldState<W>,
    overlap: &Overlap,
    tasks: &mut [Task<W>],
    indices: &[usize],
    gain: &mut Gain,
) -> Result<(), BoxError> {
    #[cfg(feature = "tracing")]
    let trace = Trace::new(indices.iter().map(|&task| &*tasks[task].tag.name));
    let sequences = pick(tasks, indices).map(|task| task.calls(state)).collect();
    let times = Vec::from_iter(indices.iter().map(|_| OnceLock::<Duration>::new()));
    let around = |task: usize, run: &mut dyn FnMut()| {
        #[cfg(feature = "tracing")]
        let run = || trace.system(task, run);
        times[task].get_or_init(|| timed(run).1);
    };
    let (result, time) = timed(|| overlap.run(state, sequences, around));
    gain.learn(times.into_iter().filter_map(OnceLock::into_inner), Some(time));
    for task in pick(tasks, indices) {
        task.steps.iter().for_each(|step| step.leave(state));
        task.conclude(state);
    }
    result
}
