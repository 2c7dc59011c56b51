//! Running a schedule, and those that are nested in it.

use super::names::Names;
use super::order::order;
use super::state::Interrupted;
use super::task::Task;
use super::{Schedule, ScheduleError};
use crate::bits::BitSet;
use crate::raw::BoxError;
use crate::raw::{Schema, WorldState};
use alloc::format;
use alloc::vec::Vec;
use core::error::Error;

/// How often a pass is started before its schedule gives up.
const ATTEMPTS: usize = 8;

/// What is worked out before a schedule's first run, and again once it has changed.
pub struct Prepared {
    /// The indices of the tasks, in the order in which they run.
    pub order: Vec<usize>,
    /// Whether any step has a cursor, here or in a nested schedule.
    reads: bool,
    /// The entries whose logs those steps follow, in ascending order.
    logs: Vec<usize>,
    /// Made when first needed.
    #[cfg(feature = "parallel")]
    pub stages: Option<Vec<super::parallel::Stage>>,
}

/// A way to run each task of a prepared schedule once.
pub type Pass<W> = fn(&mut Schedule<W>, &mut WorldState<W>) -> Result<(), ScheduleError>;

impl<W: Schema> Schedule<W> {
    /// Runs a schedule that is nested in no other.
    pub(super) fn start(
        &mut self,
        state: &mut WorldState<W>,
        pass: Pass<W>,
    ) -> Result<(), ScheduleError> {
        if self.prepared.is_none() {
            let mut taken = Names::default();
            taken.take(&self.name);
            self.prepare(&mut taken)?;
        }
        // The world learns of every reader before any system runs, so that events wait for those
        // whose conditions do not hold yet.
        if let Some(Prepared { reads: true, logs, .. }) = &self.prepared {
            for task in self.tasks.iter_mut().chain(&mut self.repeat) {
                task.for_each_cursor(&mut |cursor| cursor.register(state));
            }
            state.trim_logs(logs);
        }
        let waste = state.entities.waste();
        let result = self.repeat(state, pass);
        // A schedule that only draws adds nothing to the count, and must not spend what another has added.
        if state.entities.waste() != waste {
            state.keep_compact();
        }
        result
    }

    /// `taken` has the names of the schedules so far, each of which keys the cursors of only one.
    #[cold]
    fn prepare(&mut self, taken: &mut Names) -> Result<(), ScheduleError> {
        let order = order(&self.name, &Task::orders(&self.tasks))?;
        for task in self.tasks.iter_mut().chain(&mut self.repeat) {
            if let Some(nested) = &mut task.nested {
                if !taken.take(&task.name) {
                    let why = format!("another schedule is called `{}`", task.name);
                    return Err(ScheduleError::misplaced(&self.name, &task.name, why));
                }
                nested.name.clone_from(&task.name);
                nested.prepare(taken)?;
            }
            task.prepare(&self.name);
        }
        let (mut reads, mut logs) = (false, BitSet::EMPTY);
        self.for_each_cursor(&mut |cursor| {
            reads = true;
            cursor.reader.logs.iter().for_each(|&entry| _ = logs.insert(entry));
        });
        self.prepared = Some(Prepared {
            order,
            reads,
            logs: logs.iter().collect(),
            #[cfg(feature = "parallel")]
            stages: None,
        });
        Ok(())
    }

    /// Makes one pass, or as many as the condition of `repeat_while` asks for.
    fn repeat(&mut self, state: &mut WorldState<W>, pass: Pass<W>) -> Result<(), ScheduleError> {
        while let Some(condition) = &mut self.repeat {
            match condition.run(state) {
                Ok(true) => self.complete(state, pass)?,
                Ok(false) => return Ok(()),
                Err(source) => return Err(ScheduleError::new(&self.name, &condition.name, source)),
            }
        }
        self.complete(state, pass)
    }

    /// Makes a pass, and starts it again if it is [`Interrupted`], so that no phase runs in a state that
    /// has not been entered.
    #[inline]
    fn complete(&mut self, state: &mut WorldState<W>, pass: Pass<W>) -> Result<(), ScheduleError> {
        let mut attempt = 1;
        loop {
            self.states.iter().for_each(|of_one| (of_one.begin)(state, attempt == 1));
            let Err(error) = pass(self, state) else { return Ok(()) };
            if attempt == ATTEMPTS || !error.source().is_some_and(<dyn Error>::is::<Interrupted>) {
                return Err(error);
            }
            attempt += 1;
        }
    }

    pub(super) fn serial_pass(&mut self, state: &mut WorldState<W>) -> Result<(), ScheduleError> {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("schedule", name = self.name.as_str()).entered();
        for &index in &self.prepared.as_ref().expect("the schedule is prepared").order {
            let task = &mut self.tasks[index];
            if !task.is_plain {
                task.run_in_full(&self.name, state)?;
            } else if let Err(source) = task.run_plain(state) {
                return Err(ScheduleError::new(&self.name, &task.name, source));
            }
        }
        Ok(())
    }
}

impl<W: Schema> Task<W> {
    /// Runs the steps, their commands and any nested schedule, on this thread.
    // Out of line, so that the loop over plain tasks keeps its values in registers.
    #[inline(never)]
    fn run_in_full(
        &mut self,
        schedule: &str,
        state: &mut WorldState<W>,
    ) -> Result<(), ScheduleError> {
        match run_and_flush(self.has_commands, state, |state| self.run(state)) {
            Ok(allowed) => self.run_nested(state, allowed, Schedule::serial_pass),
            Err(source) => Err(ScheduleError::new(schedule, &self.name, source)),
        }
    }

    /// Runs the nested schedule, if there is one and the task's conditions have `allowed` it. If
    /// they have not, its readers are passed over all the same.
    #[inline(always)]
    pub fn run_nested(
        &mut self,
        state: &mut WorldState<W>,
        allowed: bool,
        pass: Pass<W>,
    ) -> Result<(), ScheduleError> {
        match &mut self.nested {
            Some(nested) if allowed => return nested.repeat(state, pass),
            Some(nested) => nested.for_each_cursor(&mut |cursor| cursor.pass_over(state)),
            None => {}
        }
        Ok(())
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
