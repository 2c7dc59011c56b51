//! One function of a schedule: a run condition, or a system.

use crate::access::Access;
use crate::change::{Clocks, CursorKey};
use crate::raw::{Bind, HasResource, Job, LINGER, Outcome, Schema, WorldState, WriteResource};
use crate::system::{Allows, System, needs_cursor};
use crate::world::Reader;
use alloc::boxed::Box;

pub struct Step<W: Schema> {
    pub job: Job<W>,
    pub cursor: Option<Box<StepCursor>>,
    /// Whether it takes `&mut W`.
    pub owns_world: bool,
    /// The ticks that have been handed to it ahead of a parallel run.
    #[cfg(feature = "parallel")]
    pub now: Clocks,
}

/// The way to a step's cursor in the world.
pub struct StepCursor {
    pub key: CursorKey,
    pub reader: Reader,
    /// Where the cursor was last time.
    index: usize,
}

impl StepCursor {
    /// The index of the cursor, which is added to the world if need be.
    #[inline]
    pub fn resolve<W: Schema>(&mut self, state: &mut WorldState<W>) -> usize {
        self.index = state.cursors.find_or_add(&self.key, self.index);
        state.ready_cursor(self.index, &self.reader);
        self.index
    }

    /// Makes the reader known to the world. A bookmark that an earlier version of the system has
    /// left goes as soon as it would make its log longer.
    pub fn register<W: Schema>(&mut self, state: &mut WorldState<W>) {
        let index = self.resolve(state);
        state.drop_unused_bookmarks(index, &self.reader, LINGER);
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
    pub fn new<M, S>(mut system: S, outcome: impl Fn(S::Output) -> Outcome + Send + 'static) -> Self
    where
        S: System<M> + Send + 'static,
        W: Allows<S::Param>,
    {
        let job =
            Job::new::<W::ParamParts>(move |parts| outcome(system.call(W::assemble_param(parts))));
        Self::of(
            job,
            const { needs_cursor::<S::Param>() },
            W::ParamParts::WATCHED,
            W::ParamParts::OWNS_WORLD,
        )
    }

    /// A condition that has one resource to itself.
    pub fn on_resource<T: 'static>(answer: impl Fn(&mut T) -> Outcome + Send + 'static) -> Self
    where
        W: HasResource<T>,
    {
        let job = Job::new::<WriteResource<T>>(move |resource| answer(resource));
        Self::of(job, false, &Access::None, false)
    }

    /// A step that claims the whole world, and does nothing.
    pub fn whole_world() -> Self {
        Self::of(Job::new::<&'static W>(|_| Ok(true)), false, &Access::None, false)
    }

    fn of(job: Job<W>, needs_cursor: bool, watched: &'static Access, owns_world: bool) -> Self {
        let reader = Reader::of::<W>(watched);
        let cursor = StepCursor { key: CursorKey::default(), reader, index: 0 };
        Self {
            job,
            cursor: needs_cursor.then(|| Box::new(cursor)),
            owns_world,
            #[cfg(feature = "parallel")]
            now: Clocks::default(),
        }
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
    /// index of its cursor, if it has one.
    #[inline]
    pub fn arrive(&mut self, state: &mut WorldState<W>) -> Option<usize> {
        let cursor = self.cursor.as_mut()?;
        state.note_ends(&mut cursor.reader);
        Some(cursor.resolve(state))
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
    ) -> Outcome {
        if self.owns_world {
            return self.run_on_world(state, now);
        }
        self.job.run(state, now, cursor)
    }

    /// Such a step applies commands as it goes, and fails afterwards if one was refused.
    #[inline(never)]
    fn run_on_world(&mut self, state: &mut WorldState<W>, now: Clocks) -> Outcome {
        let mark = state.set_refusals_aside();
        let outcome = self.job.run(state, now, None);
        let refused = state.take_refusal_since(mark);
        outcome.and_then(|go_on| refused.map_or(Ok(go_on), Err))
    }
}
