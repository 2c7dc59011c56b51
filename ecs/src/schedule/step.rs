//! One function of a schedule: a run condition, or a system.

use super::combine::Condition;
use crate::access::errors::Gate;
use crate::access::types::{Claims, Maybe};
use crate::access::{Access, Mode};
use crate::change::{Bookmark, Clocks, CursorKey, FixedStep, Reader};
use crate::raw::{Bind, Job, LINGER, Outcome, Schema, SharedJob, WorldState};
use crate::schema::Role;
use crate::system::{Allows, SystemParam, assert_own_locals};
use crate::world::edits_observed;
use alloc::borrow::ToOwned;
use alloc::boxed::Box;
use alloc::vec::Vec;

pub struct Step<W: Schema> {
    pub job: Job<W>,
    pub cursor: Option<Box<StepCursor>>,
    pub facts: Facts,
    /// Whether a set has put it in its task, so that it goes when the schedule changes.
    pub is_derived: bool,
    /// Its number among the task's conditions as they were written, from 1, or 0 if it is the system.
    pub number: u32,
    /// Whether it has been run in the task's present turn, and has said to go on.
    pub said_yes: bool,
    /// The ticks that have been handed to it ahead of a parallel run.
    #[cfg(feature = "parallel")]
    pub now: Clocks,
}

/// What is known of a step's parameters, beside their access.
#[derive(Clone, Copy)]
pub struct Facts {
    needs_cursor: bool,
    /// The entries that they read with it.
    pub watched: &'static Access,
    /// Whether they are `&mut W`.
    pub owns_world: bool,
    /// Whether an `Edit` among them can give observers something to do.
    pub edits_observed: bool,
    /// Whether a `Single` is among them.
    pub may_skip: bool,
}

impl Facts {
    const NONE: Self = Self {
        needs_cursor: false,
        watched: &Access::None,
        owns_world: false,
        edits_observed: false,
        may_skip: false,
    };

    pub const fn of<W: Schema, P: Bind<W>>() -> Self {
        assert_own_locals::<W>(P::WATCHED);
        Self {
            needs_cursor: P::Reader::FOUND,
            watched: P::WATCHED,
            owns_world: P::OWNS_WORLD,
            edits_observed: edits_observed::<W>(P::Claims::ACCESS),
            may_skip: P::Gate::EXISTS,
        }
    }
}

/// The condition of a set, which may be asked in several places.
pub struct SharedStep<W: Schema> {
    job: SharedJob<W>,
    pub access: &'static Access,
    pub facts: Facts,
}

impl<W: Schema> SharedStep<W> {
    pub fn new(Step { job, facts, .. }: Step<W>) -> Self {
        Self { access: job.access(), job: SharedJob::new(job), facts }
    }

    /// A step that asks it, with a cursor of its own.
    pub fn step(&self) -> Step<W> {
        Step { is_derived: true, ..Step::of(self.job.job(), self.facts) }
    }
}

pub type Clock<W> = fn(&mut W) -> &mut FixedStep;

/// The way to a step's cursor in the world.
pub struct StepCursor {
    pub key: CursorKey,
    pub reader: Reader,
    /// Where the cursor was last time.
    index: usize,
    /// Where the cursor stood before the step's last run, if that may have to be taken back.
    before: (Clocks, Vec<Bookmark>),
}

impl StepCursor {
    /// The index of the cursor, which is added to the world if need be.
    #[inline]
    pub fn resolve<W: Schema>(&mut self, state: &mut WorldState<W>) -> usize {
        self.index = state.cursors.find_or_add(&self.key, self.index);
        if state.cursors.ready(self.index, &self.reader) {
            self.reader.logs.iter().for_each(|&entry| state.update_audience(entry));
        }
        self.index
    }

    /// Notes where the cursor stands, which has been resolved.
    pub fn remember<W: Schema>(&mut self, state: &WorldState<W>) {
        let cursor = &state.cursors.as_slice()[self.index];
        self.before.0 = cursor.last_run;
        cursor.bookmarks().clone_into(&mut self.before.1);
    }

    /// Puts it back there.
    pub fn go_back<W: Schema>(&self, state: &mut WorldState<W>) {
        state.cursors.as_mut_slice()[self.index].go_back(self.before.0, &self.before.1);
    }

    pub fn has_unread_events<W: Schema>(&mut self, state: &mut WorldState<W>) -> bool {
        let index = self.resolve(state);
        state.unread_events(index, &self.reader).next().is_some()
    }

    pub fn skip_events<W: Schema>(&mut self, state: &mut WorldState<W>) {
        let index = self.resolve(state);
        loop {
            let Some((place, end)) = state.unread_events(index, &self.reader).next() else {
                return;
            };
            state.cursors.as_mut_slice()[index].skip_to(place, end);
        }
    }

    /// Makes the reader known to the world, and returns whether it has come to follow a log. A bookmark that an earlier version of the system has
    /// left goes as soon as it would make its log longer.
    pub fn register<W: Schema>(&mut self, state: &mut WorldState<W>) -> bool {
        self.index = state.cursors.find_or_add(&self.key, self.index);
        let is_new = state.cursors.ready(self.index, &self.reader);
        state.drop_unused_bookmarks(self.index, &self.reader, LINGER);
        is_new
    }

    /// Counts a run of the schedule, in which the cursor has just been registered.
    pub fn count_run<W: Schema>(&self, state: &mut WorldState<W>) {
        state.count_run(self.index, &self.reader);
    }

    /// Lets events expire for a step that the schedule skips without coming to it.
    pub fn pass_over<W: Schema>(&mut self, state: &mut WorldState<W>) {
        if self.reader.has_expiring() {
            let index = self.resolve(state);
            state.note_ends(&mut self.reader);
            state.expire(index, &self.reader);
        }
    }
}

impl<W: Schema> Step<W> {
    pub fn new<P: SystemParam>(
        mut function: impl FnMut(P::Item<'_>) -> Outcome + Send + 'static,
    ) -> Self
    where
        W: Allows<P>,
    {
        let job = Job::new::<W::ParamParts>(move |parts| function(W::assemble_param(parts)));
        Self::of(job, const { Facts::of::<W, W::ParamParts>() })
    }

    pub fn condition<M, C: Condition<M> + Send + 'static>(mut condition: C) -> Self
    where
        W: Allows<C::Param>,
    {
        Self::new::<C::Param>(move |param| Ok(condition.ask(param)))
    }

    /// A step that claims the whole world, and does nothing.
    pub fn whole_world() -> Self {
        Self::of(Job::new::<&'static W>(|_| Ok(true)), Facts::NONE)
    }

    /// A step that a set puts in a task, and that uses nothing of the world.
    pub fn derived(answer: impl Fn() -> bool + Send + 'static) -> Self {
        Self { is_derived: true, ..Self::of(Job::new::<()>(move |()| Ok(answer())), Facts::NONE) }
    }

    fn of(job: Job<W>, facts: Facts) -> Self {
        let reader = Reader::of::<W>(facts.watched);
        let cursor =
            StepCursor { key: CursorKey::default(), reader, index: 0, before: Default::default() };
        Self {
            job,
            cursor: facts.needs_cursor.then(|| Box::new(cursor)),
            facts,
            is_derived: false,
            number: 0,
            said_yes: false,
            #[cfg(feature = "parallel")]
            now: Clocks::default(),
        }
    }

    /// Calls `visit` with each entry that the step writes.
    pub fn for_each_written(&self, visit: &mut dyn FnMut(usize)) {
        self.job.access().for_each(&mut |leaf| match *leaf {
            Access::Use(entry, Mode::Writes | Mode::Edits | Mode::Owns, _)
                if entry < W::ENTRIES.len() =>
            {
                visit(entry)
            }
            _ => {}
        });
    }

    pub fn writes(&self) -> bool {
        let mut writes = self.facts.owns_world;
        self.for_each_written(&mut |_| writes = true);
        writes
    }

    /// Whether it reads the world and changes nothing, so that to run it once more does no harm.
    pub fn only_looks(&self) -> bool {
        let mut reads = false;
        let mut changes = self.cursor.is_some() || self.facts.owns_world;
        self.job.access().for_each(&mut |leaf| {
            reads |= !matches!(leaf, Access::None);
            changes |= matches!(leaf, Access::Use(_, Mode::Writes | Mode::Edits | Mode::Owns, _));
        });
        reads && !changes
    }

    /// The way to the clock of fixed steps, if the step writes that.
    pub fn clock(&self) -> Option<Clock<W>> {
        let mut clock = None;
        self.for_each_written(&mut |entry| {
            if let Role::Clock(found) = W::ENTRIES[entry].role {
                clock = Some(found);
            }
        });
        clock
    }

    /// Whether it reads a state, and nothing but states.
    pub fn reads_only_states(&self) -> bool {
        reads_only_states::<W>(self.job.access())
    }

    /// Takes the ticks for a run from the world's clocks.
    #[inline]
    pub fn take_ticks(&self, state: &mut WorldState<W>) -> Clocks {
        match &self.cursor {
            Some(cursor) => state.take_ticks(&cursor.reader),
            None => state.now(),
        }
    }

    /// To be called when the schedule comes to the step, whether or not it is to run. Returns the
    /// index of its cursor, if it has one, whose position it may `remember`.
    #[inline]
    pub fn arrive(&mut self, state: &mut WorldState<W>, remember: bool) -> Option<usize> {
        self.said_yes = false;
        let cursor = self.cursor.as_mut()?;
        state.note_ends(&mut cursor.reader);
        let index = cursor.resolve(state);
        if remember {
            cursor.remember(state);
        }
        Some(index)
    }

    /// To be called when the schedule moves on, before any commands are applied.
    #[inline]
    pub fn leave(&self, state: &mut WorldState<W>) {
        if let Some(cursor) = &self.cursor {
            state.expire(cursor.index, &cursor.reader);
        }
    }

    #[inline]
    pub fn run(
        &mut self,
        state: &mut WorldState<W>,
        now: Clocks,
        cursor: Option<usize>,
        outbox: Option<usize>,
    ) -> Outcome {
        if self.facts.owns_world {
            return self.run_on_world(state, now);
        }
        if const { !W::OBSERVERS.is_empty() } && self.facts.edits_observed {
            let before = state.masks_of_edited(self.job.access());
            let outcome = self.job.run(state, now, cursor, outbox);
            state.notice_edits(&before);
            return outcome;
        }
        self.job.run(state, now, cursor, outbox)
    }

    /// Such a step applies commands as it goes, and fails afterwards if one was refused.
    #[inline(never)]
    fn run_on_world(&mut self, state: &mut WorldState<W>, now: Clocks) -> Outcome {
        let mark = state.set_refusals_aside();
        let outcome = self.job.run(state, now, None, None);
        let refused = state.take_refusal_since(mark);
        outcome.and_then(|go_on| refused.map_or(Ok(go_on), Err))
    }
}

/// Whether these parameters read a state, and use nothing else.
pub fn reads_only_states<W: Schema>(access: &Access) -> bool {
    let (mut states, mut others) = (false, false);
    access.for_each(&mut |leaf| match *leaf {
        Access::Use(entry, Mode::Sees, _) if matches!(W::ENTRIES[entry].role, Role::State) => {
            states = true
        }
        Access::None => {}
        _ => others = true,
    });
    states && !others
}
