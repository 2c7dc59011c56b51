//! A system with its run conditions.

use super::Schedule;
use super::layout::Outbox;
use super::step::{Step, StepCursor};
use super::tag::Tag;
use crate::change::{Clocks, CursorKey};
use crate::raw::{Outcome, Schema, WorldState};
use alloc::boxed::Box;

use alloc::string::String;
use alloc::vec::Vec;
use core::any::{TypeId, type_name};

/// A system or a nested schedule, in a schedule.
pub struct Task<W: Schema> {
    pub tag: Tag,
    /// The type of its function, while that is a closure which has not been named.
    pub closure: Option<TypeId>,
    /// The run conditions, and last the system.
    pub steps: Vec<Step<W>>,
    /// The schedule that runs after the steps, if they all say yes.
    pub nested: Option<Box<Schedule<W>>>,
    /// Those conditions of its sets that read only states. Another task asks them for it, and these are for asking out of turn.
    pub advisers: Vec<Step<W>>,
    /// Its outbox, if it defers its commands with others. Set by `prepare`, as is the next.
    pub outbox: Option<Outbox>,
    /// If it is the last of those, the name of the task that has each outbox.
    pub applies: Option<Vec<String>>,
    /// Whether there may be commands to apply or observers to run when it has run.
    pub has_commands: bool,
    pub can_fail: bool,
    /// Whether running it is one call and nothing else: it has no conditions, cursor or commands,
    /// and does not take the world. Most systems are like that. Set by `prepare`.
    pub is_plain: bool,
    /// Whether there is more to do when a condition says no than to stop. Set by `prepare`.
    has_aftermath: bool,
}

impl<W: Schema> Task<W> {
    /// A task for the function `F`.
    pub fn new<F: 'static>(step: Step<W>, can_fail: bool) -> Self {
        Self { can_fail, ..Self::of(step, type_name::<F>(), TypeId::of::<F>()) }
    }

    /// A task whose step cannot fail.
    pub fn of(step: Step<W>, path: &'static str, kind: TypeId) -> Self {
        Self {
            tag: Tag::new(path, kind),
            closure: None,
            has_aftermath: false,
            steps: alloc::vec![step],
            nested: None,
            advisers: Vec::new(),
            outbox: None,
            applies: None,
            has_commands: false,
            can_fail: false,
            is_plain: false,
        }
    }

    /// In place of a system it has a step that claims the whole world, so that it runs alone.
    pub fn nesting(schedule: Schedule<W>, path: &'static str) -> Self {
        Self {
            nested: Some(Box::new(schedule)),
            ..Self::of(Step::whole_world(), path, TypeId::of::<Schedule<W>>())
        }
    }

    /// Takes out what sets have put in.
    pub fn unprepare(&mut self) {
        self.steps.retain(|step| !step.is_derived);
        self.advisers.clear();
        (self.outbox, self.applies) = (None, None);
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

    pub fn system(&self) -> &Step<W> {
        &self.steps[self.steps.len() - 1]
    }

    pub fn conditions(&self) -> &[Step<W>] {
        &self.steps[..self.steps.len() - 1]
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
                if task.tag.place.state.is_none() {
                    task.for_each_phase_cursor(visit);
                }
            }
        }
    }

    /// Readies the task to run in the schedule of this name.
    pub fn prepare(&mut self, schedule: &str) {
        self.name_cursors(schedule);
        // A system that a `Single` skips is one more step that can say no.
        let refusers = self.conditions().len() + usize::from(self.system().facts.may_skip);
        // One that has the world may replace its cursors.
        self.has_aftermath =
            refusers > 1 && !self.conditions().iter().any(|step| step.facts.owns_world);
        self.has_commands = self.outbox.is_none()
            && self
                .steps
                .iter()
                .any(|step| step.job.access().has_commands() || step.facts.edits_observed);
        self.is_plain = !self.has_commands
            && self.outbox.is_none()
            && self.applies.is_none()
            && self.nested.is_none()
            && matches!(&self.steps[..], [Step { cursor: None, facts, .. }] if !facts.owns_world);
    }

    fn name_cursors(&mut self, schedule: &str) {
        for step in &mut self.steps {
            if let Some(cursor) = &mut step.cursor {
                cursor.key = CursorKey::new(Some(schedule), &self.tag.name, step.number);
            }
        }
    }

    /// What [`run`](Self::run) comes to for a task that [is plain](Self::is_plain).
    #[inline(always)]
    pub fn run_plain(&mut self, state: &mut WorldState<W>) -> Outcome {
        let _span = self.span();
        self.steps[0].job.run(state, state.now(), None, None)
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
        let (mut go_on, remembers, outbox) = (true, self.has_aftermath, self.open_outbox(state));
        for step in &mut self.steps {
            let now = ticks(step, state);
            let cursor = step.arrive(state, remembers);
            let outcome = if go_on { step.run(state, now, cursor, outbox) } else { Ok(false) };
            step.leave(state);
            go_on = outcome?;
            step.said_yes = go_on;
        }
        self.conclude(state);
        Ok(go_on)
    }

    /// The number of its outbox, if it has one.
    #[inline]
    pub fn open_outbox(&self, state: &mut WorldState<W>) -> Option<usize> {
        self.outbox.inspect(|outbox| state.open_outboxes(outbox.count)).map(|outbox| outbox.number)
    }

    /// Readies each step for a run on another thread.
    #[cfg(feature = "parallel")]
    pub fn calls(&mut self, state: &mut WorldState<W>) -> Vec<crate::raw::Call<'_, W>> {
        let (remembers, outbox) = (self.has_aftermath, self.open_outbox(state));
        let calls = self.steps.iter_mut().map(|step| {
            let cursor = step.arrive(state, remembers);
            crate::raw::Call {
                outbox: outbox.filter(|_| step.job.access().has_commands()),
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
        let Some(refusing) = self.steps.iter().position(|step| !step.said_yes) else {
            return;
        };
        for step in &self.steps[..refusing] {
            if let Some(cursor) = &step.cursor {
                cursor.go_back(state);
            }
            step.leave(state);
        }
        for step in self.conditions().iter().skip(refusing + 1) {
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
            if step.writes() && !step.facts.owns_world {
                continue;
            }
            let (now, cursor) = (step.take_ticks(state), step.arrive(state, true));
            let outcome = step.run(state, now, cursor, None);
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
        tracing::info_span!("system", system = self.tag.name.as_str()).entered()
    }
}
