//! A system with its run conditions.

use super::arrange::Side;
use super::find::Label;
use super::order::TaskOrder;
use super::section::Place;
use super::step::{Step, StepCursor};
use super::{Phase, Schedule};
use crate::access::{Access, Mode};
use crate::change::{Clocks, CursorKey};
use crate::raw::{Outcome, Schema, WorldState};
use crate::system::{Allows, System, has_commands};
use alloc::boxed::Box;

use alloc::string::String;
use alloc::vec::Vec;
use core::any::{TypeId, type_name};

/// A system or a nested schedule, in a schedule.
pub struct Task<W: Schema> {
    /// Unique in its schedule.
    pub name: String,
    /// The name before a number was put after it to make it so.
    pub asked: String,
    /// The path of its function, or of the first function of a nested schedule.
    pub path: &'static str,
    /// The type of its function, and the same again while that is a closure which has not been named.
    pub kind: TypeId,
    pub closure: Option<TypeId>,
    /// The run conditions, and last the system.
    pub steps: Vec<Step<W>>,
    /// The schedule that runs after the steps, if they all say yes.
    pub nested: Option<Box<Schedule<W>>>,
    pub place: Place,
    /// What `before` and `after` have asked for.
    pub constraints: Vec<(Side, String)>,
    pub has_commands: bool,
    pub can_fail: bool,
    /// Whether running it is one call and nothing else: it has no conditions, cursor or commands,
    /// and does not take the world. Most systems are like that. Set by `prepare`.
    pub is_plain: bool,
    /// Whether there is more to do when a condition says no than to stop. Set by `prepare`.
    has_aftermath: bool,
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
        Self::of(Step::new(system, outcome), type_name::<S>(), TypeId::of::<S>())
            .with(const { has_commands::<S::Param>() }, can_fail)
    }

    fn with(self, has_commands: bool, can_fail: bool) -> Self {
        Self { has_commands, can_fail, ..self }
    }

    /// A task whose step has no commands and cannot fail.
    fn of(step: Step<W>, path: &'static str, kind: TypeId) -> Self {
        Self {
            name: String::new(),
            asked: String::new(),
            path,
            kind,
            closure: None,
            has_aftermath: false,
            steps: alloc::vec![step],
            nested: None,
            place: Place::of(Phase::Update),
            constraints: Vec::new(),
            has_commands: false,
            can_fail: false,
            is_plain: false,
        }
    }

    /// In place of a system it has a step that claims the whole world, so that it runs alone.
    pub fn nesting(schedule: Schedule<W>, path: &'static str) -> Self {
        Self {
            nested: Some(Box::new(schedule)),
            ..Self::of(Step::whole_world(), path, TypeId::of::<()>())
        }
    }

    pub fn add_condition(&mut self, condition: Step<W>) {
        let number = self.steps.len();
        // A condition that writes should do so only if the system is to run, so it is asked after those that merely
        // read, unless they read what it writes.
        let gives_way = |earlier: &&Step<W>| {
            earlier.writes()
                && !condition.writes()
                && earlier.job.access().clash(condition.job.access()).is_none()
        };
        let place = number - 1 - self.conditions().iter().rev().take_while(gives_way).count();
        self.steps.insert(place, Step { number: number as u32, ..condition });
    }

    pub fn conditions(&self) -> &[Step<W>] {
        &self.steps[..self.steps.len() - 1]
    }

    fn label(&self) -> Label<'_> {
        Label { name: &self.name, asked: &self.asked, path: self.path, place: self.place }
    }

    /// What decides the order of these tasks.
    pub fn orders(tasks: &[Self]) -> Vec<TaskOrder<'_>> {
        let mut orders = Vec::with_capacity(tasks.len());
        for task in tasks {
            let mut nested = Vec::new();
            task.list_nested(&mut nested);
            orders.push(TaskOrder { label: task.label(), constraints: &task.constraints, nested });
        }
        orders
    }

    fn list_nested<'a>(&'a self, labels: &mut Vec<Label<'a>>) {
        let Some(nested) = &self.nested else { return };
        for task in &nested.tasks {
            labels.push(task.label());
            task.list_nested(labels);
        }
    }

    /// Visits the cursor of each step that has one, in a nested schedule too.
    #[inline]
    pub fn for_each_cursor(&mut self, visit: &mut dyn FnMut(&mut StepCursor)) {
        self.for_own_cursors(visit);
        if let Some(nested) = &mut self.nested {
            nested.for_each_cursor(visit);
        }
    }

    #[inline]
    pub fn for_own_cursors(&mut self, visit: &mut dyn FnMut(&mut StepCursor)) {
        for step in &mut self.steps {
            if let Some(cursor) = &mut step.cursor {
                visit(cursor);
            }
        }
    }

    /// As [`for_each_cursor`](Self::for_each_cursor), but for the systems that a nested schedule has for changes of state.
    pub fn for_each_phase_cursor(&mut self, visit: &mut dyn FnMut(&mut StepCursor)) {
        self.for_own_cursors(visit);
        if let Some(nested) = &mut self.nested {
            for task in nested.tasks.iter_mut().chain(&mut nested.repeat) {
                if task.place.state.is_none() {
                    task.for_each_phase_cursor(visit);
                }
            }
        }
    }

    /// Whether a condition can send an event that expires for a later step. Where the log ends for
    /// that step is then not known before the task starts, as it must be for one that overlaps others.
    pub fn sends_itself_expiring(&self) -> bool {
        let mut found = false;
        for (i, condition) in self.conditions().iter().enumerate() {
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
        // One that has the world may replace its cursors.
        self.has_aftermath =
            self.conditions().len() > 1 && !self.conditions().iter().any(|step| step.owns_world);

        self.is_plain = !self.has_commands
            && self.nested.is_none()
            && matches!(self.steps[..], [Step { cursor: None, owns_world: false, .. }]);
    }

    fn name_cursors(&mut self, schedule: &str) {
        for step in &mut self.steps {
            if let Some(cursor) = &mut step.cursor {
                cursor.key = CursorKey::new(Some(schedule), &self.name, step.number);
            }
        }
    }

    /// What [`run`](Self::run) comes to for a task that [is plain](Self::is_plain).
    #[inline(always)]
    pub fn run_plain(&mut self, state: &mut WorldState<W>) -> Outcome {
        let _span = self.span();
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
        let (mut go_on, remembers) = (true, self.has_aftermath);
        for step in &mut self.steps {
            let now = ticks(step, state);
            let cursor = step.arrive(state, remembers);
            let outcome = if go_on { step.run(state, now, cursor) } else { Ok(false) };
            step.leave(state);
            go_on = outcome?;
            step.said_yes = go_on;
        }
        self.conclude(state);
        Ok(go_on)
    }

    /// Readies each step for a run on another thread.
    #[cfg(feature = "parallel")]
    pub fn calls(&mut self, state: &mut WorldState<W>) -> Vec<crate::raw::Call<'_, W>> {
        let remembers = self.has_aftermath;
        let calls = self.steps.iter_mut().map(|step| {
            let cursor = step.arrive(state, remembers);
            crate::raw::Call {
                job: &mut step.job,
                now: step.now,
                cursor,
                said_yes: &mut step.said_yes,
            }
        });
        calls.collect()
    }

    /// Makes a condition's no count the same wherever it stands. Those before it get back what they have read, and
    /// those after it are treated as the system is.
    #[inline]
    pub fn conclude(&mut self, state: &mut WorldState<W>) {
        if !self.has_aftermath {
            return;
        }
        let Some(refusing) = self.conditions().iter().position(|step| !step.said_yes) else {
            return;
        };
        for step in &self.steps[..refusing] {
            if let Some(cursor) = &step.cursor {
                cursor.go_back(state);
            }
            step.leave(state);
        }
        for step in &self.conditions()[refusing + 1..] {
            if let Some(clock) = step.clock() {
                clock(state.as_world_mut()).pass_over();
            }
        }
    }

    /// Asks the conditions out of turn, and leaves them all that they have read. One that writes, as to take a fixed
    /// step, is not asked.
    pub fn peek(&mut self, state: &mut WorldState<W>) -> Outcome {
        let conditions = self.steps.len() - 1;
        for step in &mut self.steps[..conditions] {
            if step.writes() && !step.owns_world {
                continue;
            }
            let (now, cursor) = (step.take_ticks(state), step.arrive(state, true));
            let outcome = step.run(state, now, cursor);
            if let Some(cursor) = &step.cursor {
                cursor.go_back(state);
            }
            if !outcome? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Enters the task's span, until what this returns is dropped.
    #[inline(always)]
    pub fn span(&self) -> impl Sized + use<W> {
        #[cfg(feature = "tracing")]
        tracing::info_span!("system", system = self.name.as_str()).entered()
    }
}
