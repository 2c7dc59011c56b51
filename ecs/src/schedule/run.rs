//! Running a schedule, and those that are nested in it.
//!
//! A change of state runs systems of all those schedules. So a run keeps hold of the outermost schedule alone, and finds
//! the one that it is in by a [`Path`].
//!
//! How many fixed steps a frame has must not decide in which state each is played. So when a change is pending, the
//! steps wait: the frame's other systems finish in the old state, the change is made, and then the steps go on.

use super::step::Step;
use super::task::Task;
use super::{Schedule, ScheduleError};
use crate::raw::{BoxError, Outcome, Schema, WorldState};

/// Runs the tasks of a prepared schedule from where its pass has come to, until the next nested schedule that is to
/// run. Returns the index of that one, or `None` at the end.
pub type Stretch<W> =
    fn(&mut Schedule<W>, &mut WorldState<W>, &mut Progress) -> Result<Option<usize>, ScheduleError>;

/// How far a pass has come.
#[derive(Default)]
pub struct Progress {
    /// The place of the next task, or the number of the next stage.
    pub next: usize,
    #[cfg(feature = "parallel")]
    pub staged: super::parallel::StagedProgress,
}

/// Which schedule is meant: the outermost, or the one that has this index in another.
#[derive(Clone, Copy)]
pub struct Path<'a>(Option<(&'a Path<'a>, usize)>);

impl<'a> Path<'a> {
    pub const OUTERMOST: Self = Self(None);

    pub fn then(&'a self, task: usize) -> Self {
        Self(Some((self, task)))
    }

    #[inline]
    pub fn find<'s, W: Schema>(&self, outermost: &'s mut Schedule<W>) -> &'s mut Schedule<W> {
        match self.0 {
            None => outermost,
            Some((outer, task)) => {
                outer.find(outermost).tasks[task].nested.as_mut().expect("a nested schedule")
            }
        }
    }
}

pub struct Run<'a, W: Schema> {
    pub(super) outermost: &'a mut Schedule<W>,
    pub(super) state: &'a mut WorldState<W>,
    stretch: Stretch<W>,
    /// Whether it is in the middle of a change of state.
    pub(super) changing: bool,
    /// Whether fixed steps are waiting for a change of state.
    steps_wait: bool,
    /// How many changes they have waited for since the last was played.
    changes_waited: u8,
    #[cfg(feature = "reflect")]
    pub(super) stepper: Option<&'a mut dyn super::Stepper<W>>,
}

/// States that lead to each other for ever must not keep the steps from running.
const MOST_CHANGES_BETWEEN_STEPS: u8 = 8;

impl<W: Schema> Drop for Run<'_, W> {
    fn drop(&mut self) {
        // Only a panic leaves any open.
        if self.state.has_open_outboxes() {
            self.state.discard_outboxes();
        }
    }
}

impl<'a, W: Schema> Run<'a, W> {
    pub fn start(
        outermost: &'a mut Schedule<W>,
        state: &'a mut WorldState<W>,
        stretch: Stretch<W>,
    ) -> Result<(), ScheduleError> {
        Self::new(outermost, state, stretch).whole()
    }

    pub(super) fn new(
        outermost: &'a mut Schedule<W>,
        state: &'a mut WorldState<W>,
        stretch: Stretch<W>,
    ) -> Self {
        Self {
            outermost,
            state,
            stretch,
            changing: false,
            steps_wait: false,
            changes_waited: 0,
            #[cfg(feature = "reflect")]
            stepper: None,
        }
    }

    pub(super) fn whole(&mut self) -> Result<(), ScheduleError> {
        self.outermost.begin(self.state)?;
        let waste = self.state.entities.waste();
        let result = self.schedule(&Path::OUTERMOST);
        if self.state.has_open_outboxes() {
            // A system has failed. As ever its commands are applied, and so are those of the systems before it.
            _ = self.state.apply_outboxes();
        }
        self.outermost.drop_backlogs(self.state);
        // A schedule that only draws adds nothing to the count, and must not spend what another has added.
        if self.state.entities.waste() != waste {
            self.state.keep_compact();
        }
        result
    }

    /// As [`Task::take_turn`], for the task of a schedule that has this index.
    pub(super) fn take_turn(
        &mut self,
        path: &Path<'_>,
        index: usize,
    ) -> Result<bool, ScheduleError> {
        let schedule = path.find(self.outermost);
        #[cfg(feature = "reflect")]
        if let Some(stepper) = &mut self.stepper {
            let outcome = super::stepping::take_turn(schedule, index, self.state, *stepper);
            return outcome.map_err(|error| schedule.failure_of(index, error));
        }
        schedule.tasks[index]
            .take_turn(self.state)
            .map_err(|error| schedule.failure_of(index, error))
    }

    /// Tells the stepper, if there is one, that a schedule has itself done something to the world.
    #[inline(always)]
    #[cfg_attr(not(feature = "reflect"), allow(unused_variables))]
    pub(super) fn tell_stepper(&mut self, path: &Path<'_>, what: &str) {
        #[cfg(feature = "reflect")]
        if let Some(stepper) = &mut self.stepper {
            stepper.after(&path.find(self.outermost).name, what, true, self.state.as_world());
        }
    }

    #[inline(always)]
    fn stretch(
        &mut self,
        path: &Path<'_>,
        progress: &mut Progress,
    ) -> Result<Option<usize>, ScheduleError> {
        #[cfg(feature = "reflect")]
        if self.stepper.is_some() {
            return self.stepped_stretch(path, progress);
        }
        (self.stretch)(path.find(self.outermost), self.state, progress)
    }

    /// Makes one pass, or as many as the condition of `repeat_while` asks for.
    pub(super) fn schedule(&mut self, path: &Path<'_>) -> Result<(), ScheduleError> {
        let schedule = path.find(self.outermost);
        if schedule.repeat.is_none() {
            return self.pass(path);
        }
        let (clock, mut has_passed) = (schedule.prepared().clock, false);
        loop {
            if path.0.is_some()
                && clock.is_some_and(|clock| clock(self.state.as_world_mut()).has_step())
            {
                if self.changes_waited < MOST_CHANGES_BETWEEN_STEPS && self.is_change_pending() {
                    self.steps_wait = true;
                    return Ok(());
                }
                // The last step may have paused the game.
                if has_passed && !self.may_go_on(path) {
                    path.find(self.outermost).pass_over(self.state);
                    break;
                }
            }
            let Schedule { name, repeat: Some(condition), .. } = path.find(self.outermost) else {
                break;
            };
            let go_on = condition
                .run_with_commands(self.state)
                .map_err(|error| ScheduleError::new(name, &condition.tag.name, error))?;
            self.tell_stepper(path, "(repeat)");
            if !go_on {
                break;
            }
            if path.0.is_none() && has_passed {
                self.outermost.drop_backlogs(self.state);
            }
            self.pass(path)?;
            (has_passed, self.changes_waited) = (true, 0);
        }
        if let Some(clock) = clock.map(|clock| clock(self.state.as_world_mut())) {
            let is_paused = clock.end_turn() || clock.has_step();
            if is_paused && !has_passed {
                path.find(self.outermost).pass_over(self.state);
            }
            self.tell_stepper(path, "(repeat)");
        }
        Ok(())
    }

    /// Whether those conditions that can be asked again still hold, for the schedule and for those around it.
    fn may_go_on(&mut self, path: &Path<'_>) -> bool {
        path.0.is_none_or(|(outer, task)| {
            outer.find(self.outermost).tasks[task].holds(self.state, Step::only_looks)
                && self.may_go_on(outer)
        })
    }

    #[inline]
    fn pass(&mut self, path: &Path<'_>) -> Result<(), ScheduleError> {
        #[cfg(feature = "tracing")]
        let _span =
            tracing::info_span!("schedule", schedule = path.find(self.outermost).name.as_str())
                .entered();
        if path.0.is_none() && !self.outermost.prepared().whole.states.is_empty() {
            self.change_states()?;
        }
        let mut progress = Progress::default();
        while let Some(nested) = self.stretch(path, &mut progress)? {
            self.schedule(&path.then(nested))?;
        }
        while path.0.is_none() && core::mem::take(&mut self.steps_wait) {
            self.changes_waited += 1;
            self.outermost.drop_backlogs(self.state);
            self.change_states()?;
            self.resume_steps(path)?;
        }
        Ok(())
    }

    /// Goes through only the schedules in this one that repeat by fixed steps.
    #[cold]
    fn resume_steps(&mut self, path: &Path<'_>) -> Result<(), ScheduleError> {
        for index in path.find(self.outermost).prepared().order.phases.clone() {
            let task = &path.find(self.outermost).tasks[index];
            let Some(nested) = task.nested.as_ref().filter(|nested| nested.has_fixed_steps())
            else {
                continue;
            };
            let repeats = nested.prepared().clock.is_some();
            match self.take_turn(path, index)? {
                true if repeats => self.schedule(&path.then(index))?,
                true => self.resume_steps(&path.then(index))?,
                false => {}
            }
        }
        Ok(())
    }
}

impl<W: Schema> Schedule<W> {
    pub(super) fn failure_of(&self, task: usize, error: BoxError) -> ScheduleError {
        ScheduleError::new(&self.name, &self.tasks[task].tag.name, error)
    }

    fn has_fixed_steps(&self) -> bool {
        self.prepared().clock.is_some()
            || self
                .tasks
                .iter()
                .any(|task| matches!(&task.nested, Some(nested) if nested.has_fixed_steps()))
    }

    /// A [`Stretch`] on this thread.
    pub(super) fn serial_stretch(
        &mut self,
        state: &mut WorldState<W>,
        progress: &mut Progress,
    ) -> Result<Option<usize>, ScheduleError> {
        let order = &self.prepared.as_ref().expect("the schedule is prepared").order.phases;
        for (place, &index) in order.iter().enumerate().skip(progress.next) {
            let task = &mut self.tasks[index];
            let failed =
                |task: &Task<W>, source| ScheduleError::new(&self.name, &task.tag.name, source);
            if task.is_plain {
                task.run_plain(state).map_err(|source| failed(task, source))?;
            } else if task.take_turn(state).map_err(|source| failed(task, source))? {
                progress.next = place + 1;
                return Ok(Some(index));
            } else {
                task.apply_deferred(state, &self.name)?;
            }
        }
        Ok(None)
    }
}

impl<W: Schema> Task<W> {
    /// Runs the task with its conditions and its commands, on this thread. Returns whether it is a nested schedule
    /// that is to run now.
    // Out of line, so that the loop over plain tasks keeps its values in registers.
    #[inline(never)]
    pub fn take_turn(&mut self, state: &mut WorldState<W>) -> Outcome {
        let allowed = self.run_with_commands(state)?;
        Ok(self.admit_nested(state, allowed))
    }

    /// Applies the commands that systems have deferred, if this is the last of those systems.
    #[inline]
    pub fn apply_deferred(
        &self,
        state: &mut WorldState<W>,
        schedule: &str,
    ) -> Result<(), ScheduleError> {
        let Some(names) = &self.applies else { return Ok(()) };
        state
            .apply_outboxes()
            .map_err(|(outbox, error)| ScheduleError::new(schedule, &names[outbox], error))
    }

    pub fn run_with_commands(&mut self, state: &mut WorldState<W>) -> Outcome {
        let _span = self.span();
        run_and_flush(self.has_commands, state, |state| self.run(state))
    }

    /// Whether there is a nested schedule that the task's conditions have `allowed`. One that they have not is
    /// passed over.
    #[inline]
    pub fn admit_nested(&mut self, state: &mut WorldState<W>, allowed: bool) -> bool {
        let Some(nested) = &mut self.nested else { return false };
        if !allowed {
            nested.pass_over(state);
        }
        allowed
    }
}

/// Runs `systems`, and then applies their commands if they have any.
#[inline(always)]
pub fn run_and_flush<W: Schema, R>(
    has_commands: bool,
    state: &mut WorldState<W>,
    systems: impl FnOnce(&mut WorldState<W>) -> Result<R, BoxError>,
) -> Result<R, BoxError> {
    if !has_commands {
        return systems(state);
    }
    let (result, refused) = state.run_system_then_flush(systems);
    result.and_then(|output| refused.map_or(Ok(output), Err))
}
