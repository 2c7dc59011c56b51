//! A system with its run conditions, boxed.

use crate::queue::BoxError;
use crate::raw::{Job, Outcome, Schema, State};
use crate::system::{Allows, System, followed_logs, has_commands, needs_cursor};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// One function: a run condition, or the system itself.
pub struct Step<W: Schema> {
    pub job: Job<W>,
    pub key: Option<CursorKey>,
}

/// The way to a step's cursor in the world.
pub struct CursorKey {
    name: String,
    pub logs: Vec<usize>,
    /// Where the cursor was last time.
    index: usize,
}

impl CursorKey {
    /// The index of the cursor, which is added to the world if need be.
    #[inline]
    pub fn resolve<W: Schema>(&mut self, state: &mut State<W>) -> usize {
        self.index = state.cursor(&self.name, &self.logs, self.index);
        self.index
    }
}

impl<W: Schema> Step<W> {
    pub fn new<M, S>(mut system: S, outcome: impl Fn(S::Output) -> Outcome + Send + 'static) -> Self
    where
        S: System<M> + Send + 'static,
        W: Allows<S::Param>,
    {
        let job = Job::new::<W::Request>(move |parts| outcome(system.call(W::assemble(parts))));
        Self::of(job, needs_cursor::<S::Param>())
    }

    fn of(job: Job<W>, needs_cursor: bool) -> Self {
        let logs = followed_logs(job.access());
        Self { job, key: needs_cursor.then(|| CursorKey { name: String::new(), logs, index: 0 }) }
    }
}

/// A system in a schedule.
pub struct Task<W: Schema> {
    /// Unique in its schedule.
    pub name: String,
    /// The run conditions, and last the system.
    pub steps: Vec<Step<W>>,
    /// Whether any step has a cursor, so that the clock must move on after it.
    pub reads: bool,
    pub has_commands: bool,
    pub can_fail: bool,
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
        let steps = alloc::vec![Step::new(system, outcome)];
        let has_commands = has_commands::<S::Param>();
        Self { name: String::new(), steps, reads: false, has_commands, can_fail }
    }

    /// Brings `reads` and the cursors' names up to date with the name and the steps.
    pub fn name_cursors(&mut self, schedule: &str) {
        let conditions = self.steps.len() - 1;
        for (i, step) in self.steps.iter_mut().enumerate() {
            if let Some(key) = &mut step.key {
                self.reads = true;
                key.name = format!("{schedule}/{}", self.name);
                if i < conditions {
                    key.name += &format!("/if#{}", i + 1);
                }
            }
        }
    }

    /// Runs the steps at tick `now`, and leaves any commands in the queue.
    #[inline]
    pub fn run(&mut self, state: &mut State<W>, now: u64) -> Result<(), BoxError> {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("system", name = self.name.as_str()).entered();
        for step in &mut self.steps {
            let cursor = step.key.as_mut().map(|key| key.resolve(state));
            if !step.job.run(state, now, cursor)? {
                break;
            }
        }
        Ok(())
    }
}
