//! A system with its run conditions, boxed.
#![allow(unsafe_code)]

use crate::access::Access;
use crate::system::{Allows, Context, System, followed_logs, has_commands, needs_cursor};
use crate::world::{BoxError, Schema, State};
use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// Whether the steps after this one are to run.
pub type Outcome = Result<bool, BoxError>;

/// One function: a run condition, or the system itself.
pub struct Step<W: Schema> {
    /// Private, because calling it is unsafe. See [`Step::run`].
    call: Box<dyn FnMut(Context<'_, W>) -> Outcome + Send>,
    pub access: &'static Access,
    pub cursor: Option<Cursor>,
}

/// The way to a step's reader in the world.
pub struct Cursor {
    name: String,
    pub logs: Vec<usize>,
    /// Where the reader was last time.
    index: usize,
}

impl Cursor {
    /// The index of the reader, which is added to the world if need be.
    #[inline]
    pub fn resolve<W: Schema>(&mut self, state: &mut State<W>) -> usize {
        self.index = state.reader(&self.name, &self.logs, self.index);
        self.index
    }
}

impl<W: Schema> Step<W> {
    pub fn new<M, S>(mut system: S, outcome: impl Fn(S::Output) -> Outcome + Send + 'static) -> Self
    where
        S: System<M> + Send + 'static,
        W: Allows<S::Param>,
    {
        Self {
            // SAFETY: only `run` calls this, and its caller vouches for `access`.
            call: Box::new(move |context| outcome(system.call(unsafe { W::bind(context) }))),
            access: W::ACCESS,
            cursor: needs_cursor::<S::Param>().then(|| Cursor {
                name: String::new(),
                logs: followed_logs(W::ACCESS),
                index: 0,
            }),
        }
    }

    /// # Safety
    /// The context borrows the world mutably, and nothing that clashes with `self.access` borrows
    /// from it meanwhile.
    #[inline]
    pub unsafe fn run(&mut self, context: Context<'_, W>) -> Outcome {
        (self.call)(context)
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
            if let Some(cursor) = &mut step.cursor {
                self.reads = true;
                cursor.name = format!("{schedule}/{}", self.name);
                if i < conditions {
                    cursor.name += &format!("/if#{}", i + 1);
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
            let reader = step.cursor.as_mut().map(|cursor| cursor.resolve(state));
            // SAFETY: the context borrows the world mutably, which rules out any other borrow.
            if !unsafe { step.run(state.context(now, reader)) }? {
                break;
            }
        }
        Ok(())
    }
}
