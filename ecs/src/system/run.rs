//! Lending a world to one parameter or system, outside a schedule.
#![allow(unsafe_code)]

use super::param::needs_cursor;
use super::{Allows, Context, Cursorless, SystemOnce, SystemParam};
use crate::access::{Access, Mode};
use crate::query::{Query, QueryData, QueryFilter, ReadOnly};
use crate::world::{HookContext, RawState, Schema, State};
use alloc::vec::Vec;

/// The entries whose logs a list of parameters follows, in the order of the parameters.
pub fn followed_logs(access: &Access) -> Vec<usize> {
    let mut logs = Vec::new();
    access.for_each(&mut |leaf| {
        if let Access::Use(entry, Mode::Follows, _) = *leaf {
            logs.push(entry);
        }
    });
    logs
}

impl<W: Schema> State<W> {
    /// A context that borrows this world mutably, with the cursor of `self.readers[reader]`.
    #[inline(always)]
    pub(crate) fn context(&mut self, now: u64, reader: Option<usize>) -> Context<'_, W> {
        let state = RawState::exclusive(self);
        // SAFETY: no parameter borrows the readers but the whole world, which needs no cursor and
        // conflicts with any parameter that does.
        let reader = reader.map(|index| unsafe { &mut (&mut (*state.as_ptr()).readers)[index] });
        Context::new(state, now, reader)
    }

    #[inline(always)]
    pub(crate) fn query<D: ReadOnly, F: QueryFilter>(&self) -> Query<'_, D, F>
    where
        W: Allows<Query<'static, D, F>>,
    {
        // SAFETY: the query only reads, and the shared borrow rules out any writer.
        unsafe { W::bind(Context::new(RawState::shared(self), self.clock, None)) }
    }

    #[inline(always)]
    pub(crate) fn split<P: SystemParam>(&mut self) -> P::Item<'_>
    where
        W: Allows<P>,
    {
        // SAFETY: the mutable borrow rules out any other.
        unsafe { W::bind(self.context(self.clock, None)) }
    }

    /// Runs a system with the cursor called `cursor`.
    pub(crate) fn run_as<M, S: SystemOnce<M>>(&mut self, cursor: &str, system: S) -> S::Output
    where
        W: Allows<S::Param>,
    {
        if !needs_cursor::<S::Param>() {
            return self.settled(|state| system.call_once(state.split::<S::Param>()));
        }
        let logs = followed_logs(W::ACCESS);
        let (reader, now) = (self.reader(cursor, &logs, 0), self.clock);
        self.trim_logs(&logs);
        self.clock += 1;
        // SAFETY: the mutable borrow rules out any other.
        self.settled(|state| system.call_once(unsafe { W::bind(state.context(now, Some(reader))) }))
    }
}

impl<W: Schema> HookContext<'_, W> {
    /// As [`World::query_mut`](crate::World::query_mut).
    pub fn query_mut<D: QueryData>(&mut self) -> Query<'_, D>
    where
        W: Allows<Query<'static, D>>,
    {
        self.state.split::<Query<'static, D>>()
    }

    /// As [`World::query_filtered_mut`](crate::World::query_filtered_mut).
    pub fn query_filtered_mut<D: QueryData, F: QueryFilter>(&mut self) -> Query<'_, D, F>
    where
        W: Allows<Query<'static, D, F>>,
        Query<'static, (), F>: Cursorless,
    {
        self.state.split::<Query<'static, D, F>>()
    }
}
