//! A system with its run conditions.

use super::arrange::Side;
use super::order::TaskOrder;
use super::section::{Place, Rank};
use super::step::{Step, StepCursor};
use super::{Phase, Schedule};
use crate::access::{Access, Mode};
use crate::change::{Clocks, CursorKey};
use crate::raw::{Outcome, Schema, WorldState};
use crate::system::{Allows, System, has_commands};
use alloc::boxed::Box;

use alloc::string::String;
use alloc::vec::Vec;

/// A system or a nested schedule, in a schedule.
pub struct Task<W: Schema> {
    /// Unique in its schedule.
    pub name: String,
    /// The run conditions, and last the system.
    pub steps: Vec<Step<W>>,
    /// The schedule that runs after the steps, if they all say yes.
    pub nested: Option<Box<Schedule<W>>>,
    pub place: Place<W>,
    /// What `before` and `after` have asked for.
    pub constraints: Vec<(Side, String)>,
    pub has_commands: bool,
    pub can_fail: bool,
    /// Whether running it is one call and nothing else: it has no conditions, cursor or commands,
    /// and does not take the world. Most systems are like that. Set by `prepare`.
    pub is_plain: bool,
}

impl<W: Schema> Task<W> {
    pub fn new<M, S>(
        system: S,
        can_fail: bool,
        outcome: impl Fn(S::Output) -> Outcome + Send + 'static,
    ) -> Self
    where
        S: System<M> + Send + 'static,
        W: Allows<S::Param>,
    {
        Self::of(Step::new(system, outcome)).with(const { has_commands::<S::Param>() }, can_fail)
    }

    fn with(self, has_commands: bool, can_fail: bool) -> Self {
        Self { has_commands, can_fail, ..self }
    }

    /// A task whose step has no commands and cannot fail.
    pub fn of(step: Step<W>) -> Self {
        Self {
            name: String::new(),
            steps: alloc::vec![step],
            nested: None,
            place: Place::at(Rank::Phase(Phase::Update)),
            constraints: Vec::new(),
            has_commands: false,
            can_fail: false,
            is_plain: false,
        }
    }

    /// In place of a system it has a step that claims the whole world, so that it runs alone.
    pub fn nesting(schedule: Schedule<W>) -> Self {
        Self { nested: Some(Box::new(schedule)), ..Self::of(Step::whole_world()) }
    }

    pub fn add_condition(&mut self, condition: Step<W>) {
        self.steps.insert(self.steps.len() - 1, condition);
    }

    /// What decides the order of these tasks.
    pub fn orders(tasks: &[Self]) -> Vec<TaskOrder<'_>> {
        let mut orders = Vec::with_capacity(tasks.len());
        for task in tasks {
            let (name, rank, constraints) = (&*task.name, task.place.rank, &*task.constraints);
            let mut nested = Vec::new();
            task.list_nested(&mut nested);
            orders.push(TaskOrder { name, rank, constraints, nested });
        }
        orders
    }

    fn list_nested<'a>(&'a self, names: &mut Vec<&'a str>) {
        let Some(nested) = &self.nested else { return };
        for task in &nested.tasks {
            names.push(&task.name);
            task.list_nested(names);
        }
    }

    /// Visits the cursor of each step that has one, in a nested schedule too.
    #[inline]
    pub fn for_each_cursor(&mut self, visit: &mut dyn FnMut(&mut StepCursor)) {
        self.steps.iter_mut().filter_map(|step| step.cursor.as_deref_mut()).for_each(&mut *visit);
        if let Some(nested) = &mut self.nested {
            nested.for_each_cursor(visit);
        }
    }

    /// Whether a condition can send an event that expires for a later step. Where the log ends for
    /// that step is then not known before the task starts, as it must be for one that overlaps others.
    pub fn sends_itself_expiring(&self) -> bool {
        let mut found = false;
        for (i, condition) in self.steps[..self.steps.len() - 1].iter().enumerate() {
            condition.job.access().for_each(&mut |sent| {
                if let Access::Use(entry, Mode::Owns, _) = *sent
                    && W::ENTRIES.get(entry).is_some_and(|info| info.expires)
                {
                    let mut cursors = self.steps[i + 1..].iter().flat_map(|step| &step.cursor);
                    found |= cursors.any(|cursor| cursor.reader.logs.contains(&entry));
                }
            });
        }
        found
    }

    /// Readies the task to run in the schedule of this name.
    pub fn prepare(&mut self, schedule: &str) {
        self.name_cursors(schedule);

        self.is_plain = !self.has_commands
            && self.nested.is_none()
            && matches!(self.steps[..], [Step { cursor: None, owns_world: false, .. }]);
    }

    fn name_cursors(&mut self, schedule: &str) {
        let conditions = self.steps.len() as u32 - 1;
        for (step, number) in self.steps.iter_mut().zip((1..=conditions).chain([0])) {
            if let Some(cursor) = &mut step.cursor {
                cursor.key = CursorKey::new(Some(schedule), &self.name, number);
            }
        }
    }

    /// What [`run`](Self::run) comes to for a task that [is plain](Self::is_plain).
    #[inline(always)]
    pub fn run_plain(&mut self, state: &mut WorldState<W>) -> Outcome {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("system", name = self.name.as_str()).entered();
        self.steps[0].job.run(state, state.now(), None)
    }

    /// Runs the steps, and leaves any commands in the queue. Returns whether they all said yes.
    #[inline]
    pub fn run(&mut self, state: &mut WorldState<W>) -> Outcome {
        self.run_at(state, Step::take_ticks)
    }

    /// As [`run`](Self::run), with the ticks that `ticks` gives. A step that is skipped still takes
    /// its ticks and finds its cursor, as it must in a parallel run, which does so beforehand.
    #[inline(always)]
    pub fn run_at(
        &mut self,
        state: &mut WorldState<W>,
        ticks: impl Fn(&Step<W>, &mut WorldState<W>) -> Clocks,
    ) -> Outcome {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("system", name = self.name.as_str()).entered();
        let mut go_on = true;
        for step in &mut self.steps {
            let now = ticks(step, state);
            let cursor = step.arrive(state);
            let outcome = if go_on { step.run(state, now, cursor) } else { Ok(false) };
            step.leave(state);
            go_on = outcome?;
        }
        Ok(go_on)
    }
}
