//! Running a schedule one system at a time, for a tool that times them, stops between them or leaves some out.

use super::run::{Path, Progress, Run};
use super::task::Task;
use super::{Schedule, ScheduleError};
use crate::raw::{Outcome, Schema, WorldState, state_mut};
use alloc::borrow::Cow;
use alloc::format;

/// Is called around each system by [`Schedule::run_stepped`]. A system is named by its schedule and by its own name there,
/// as in a [`SystemReport`](crate::reflect::SystemReport). To stop between two systems, wait in one of the methods.
///
/// ```
/// use ecs::{prelude::*, reflect::Stepper};
///
/// world! { struct Game { resources { u32 } } }
///
/// struct Scores(Vec<(String, u32)>);
///
/// impl Stepper<Game> for Scores {
///     fn before(&mut self, _schedule: &str, system: &str, _: &Game) -> bool {
///         system != "cheat"
///     }
///
///     fn after(&mut self, _schedule: &str, system: &str, _ran: bool, world: &Game) {
///         self.0.push((system.into(), *world.resource()));
///     }
/// }
///
/// let (mut tick, mut scores) = (Schedule::new("tick"), Scores(Vec::new()));
/// tick.add(|mut score: ResMut<u32>| *score += 1).named("earn");
/// tick.add(|mut score: ResMut<u32>| *score += 100).named("cheat");
/// tick.run_stepped(&mut Game::new(), &mut scores)?;
/// assert_eq!(scores.0, [("earn".into(), 1), ("cheat".into(), 1)]);
/// # Ok::<(), ecs::ScheduleError>(())
/// ```
pub trait Stepper<W> {
    /// Comes before a system's conditions. If it returns `false`, the system is skipped as if the first of those had said no.
    fn before(&mut self, schedule: &str, system: &str, world: &W) -> bool;

    /// Comes after the system's commands, whether or not it `ran`. For a nested schedule it comes after the conditions.
    ///
    /// It also comes, with no call of `before`, after what a schedule does itself. That is named `(states)` for a change
    /// of state, `(repeat)` for the condition of `repeat_while`, `(deferred commands)`, or `(conditions of ..)` for a set.
    fn after(&mut self, schedule: &str, system: &str, ran: bool, world: &W);
}

impl<W: Schema> Schedule<W> {
    /// As [`run`](Self::run), with a [`Stepper`] that is called around each system. It needs the feature `reflect`.
    ///
    /// # Errors
    /// As for `run`.
    pub fn run_stepped(
        &mut self,
        world: &mut W,
        stepper: &mut dyn Stepper<W>,
    ) -> Result<(), ScheduleError> {
        let mut run = Run::new(self, state_mut(world), Self::serial_stretch);
        run.stepper = Some(stepper);
        run.whole()
    }

    /// The name under which a stepper knows the task that has this index.
    pub(super) fn label(&self, index: usize) -> Cow<'_, str> {
        let name = &self.tasks[index].tag.name;
        if index < self.added().len() {
            name.into()
        } else {
            format!("(conditions of {name})").into()
        }
    }
}

impl<W: Schema> Run<'_, W> {
    /// A [`Stretch`](super::run::Stretch) with the stepper.
    pub(super) fn stepped_stretch(
        &mut self,
        path: &Path<'_>,
        progress: &mut Progress,
    ) -> Result<Option<usize>, ScheduleError> {
        while let Some(&index) =
            path.find(self.outermost).prepared().order.phases.get(progress.next)
        {
            progress.next += 1;
            if self.take_turn(path, index)? {
                return Ok(Some(index));
            }
            let schedule = path.find(self.outermost);
            if schedule.tasks[index].applies.is_some() {
                let applied = schedule.tasks[index].apply_deferred(self.state, &schedule.name);
                self.tell_stepper(path, "(deferred commands)");
                applied?;
            }
        }
        Ok(None)
    }
}

/// As [`Task::take_turn`], for the task that has this index.
pub fn take_turn<W: Schema>(
    schedule: &mut Schedule<W>,
    index: usize,
    state: &mut WorldState<W>,
    stepper: &mut dyn Stepper<W>,
) -> Outcome {
    let is_gate = index >= schedule.added().len();
    let is_on = is_gate || stepper.before(&schedule.name, &schedule.label(index), state.as_world());
    let task = &mut schedule.tasks[index];
    let ran = if is_on { task.run_with_commands(state) } else { Ok(task.skip(state)) };
    let goes_in = ran.as_ref().is_ok_and(|&ran| task.admit_nested(state, ran));
    stepper.after(
        &schedule.name,
        &schedule.label(index),
        !matches!(ran, Ok(false)),
        state.as_world(),
    );
    ran.map(|_| goes_in)
}

impl<W: Schema> Task<W> {
    /// Comes to each step and runs none. Returns `false`, as a condition would.
    fn skip(&mut self, state: &mut WorldState<W>) -> bool {
        self.open_outbox(state);
        for step in &mut self.steps {
            step.take_ticks(state);
            step.arrive(state, false);
            step.leave(state);
        }
        for clock in self.conditions().iter().filter_map(|step| step.clock()) {
            clock(state.as_world_mut()).pass_over();
        }
        false
    }
}
