//! A system with its run conditions.

use super::step::Step;
use crate::access::{Access, Mode};
use crate::history::{Moment, condition_name, portable};
use crate::queue::BoxError;
use crate::raw::{Outcome, Schema, State};
use crate::system::{Allows, System, has_commands};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

/// A system in a schedule.
pub struct Task<W: Schema> {
    /// Unique in its schedule.
    pub name: String,
    /// The run conditions, and last the system.
    pub steps: Vec<Step<W>>,
    /// Whether any step has a cursor.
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
                let schedule = portable(schedule);
                let system = format!("{schedule}/{}", portable(&self.name));
                key.name = if i < conditions { condition_name(&system, i + 1) } else { system };
                key.schedule_len = schedule.len();
            }
        }
    }

    /// Decides which steps share a tick of the lasting clock. Saves and checksums hold ticks, so a
    /// step takes a new one only where sharing would hide a change: if it writes what a step that
    /// has the tick watches, or if the step before has had the world, and so may have moved the clock.
    pub fn share_ticks(&mut self) {
        let mut first = 0;
        for i in 0..self.steps.len() {
            let access = self.steps[i].job.access();
            let apart =
                |step: &Step<W>| step.owns_world || writes_watched::<W>(access, step.watched);
            if self.steps[first..i].iter().any(apart) {
                first = i;
            }
            self.steps[i].advance = (i == first).then_some(0);
            if self.steps[i].key.as_ref().is_some_and(|key| key.reader.lasting) {
                self.steps[first].advance = Some(1);
            }
        }
    }

    /// Runs the steps, and leaves any commands in the queue.
    #[inline]
    pub fn run(&mut self, state: &mut State<W>) -> Result<(), BoxError> {
        self.run_at(state, Step::take_ticks)
    }

    /// As [`run`](Self::run), with the ticks that `ticks` gives. A step that is skipped still takes
    /// its ticks and finds its cursor, as it must in a parallel run, which does so beforehand.
    #[inline(always)]
    pub fn run_at(
        &mut self,
        state: &mut State<W>,
        ticks: impl Fn(&Step<W>, &mut State<W>, Moment) -> Moment,
    ) -> Result<(), BoxError> {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("system", name = self.name.as_str()).entered();
        let (mut now, mut go_on) = (Moment::default(), true);
        for step in &mut self.steps {
            now = ticks(step, state, now);
            let cursor = step.cursor(state);
            go_on = go_on && step.run(state, now, cursor)?;
        }
        Ok(())
    }
}

/// Whether `access` can stamp a lasting column whose ticks are among those `watched`.
fn writes_watched<W: Schema>(access: &Access, watched: &Access) -> bool {
    let mut found = false;
    access.for_each(&mut |written| {
        if let Access::Use(entry, Mode::Writes | Mode::Edits, _) = *written
            && !W::ENTRIES[entry].transient
        {
            watched.for_each(&mut |read| {
                found |= matches!(*read, Access::Use(other, Mode::Reads, _) if other == entry);
            });
        }
    });
    found
}
