//! Lending a world to one parameter or system, outside a schedule.

use super::param::needs_cursor;
use super::{Allows, Cursorless, SystemOnce, SystemParam};
use crate::access::types::Claims;
use crate::access::{Access, Mode};
use crate::query::{Query, QueryData, QueryFilter, ReadOnly};
use crate::raw::{Bind, Schema, State, borrow, borrow_shared};
use crate::world::HookContext;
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
    #[inline(always)]
    pub(crate) fn query<D: ReadOnly, F: QueryFilter>(&self) -> Query<'_, D, F>
    where
        W: Allows<Query<'static, D, F>>,
    {
        W::assemble(borrow_shared::<W, W::Request>(self))
    }

    #[inline(always)]
    pub(crate) fn split<P: SystemParam>(&mut self) -> P::Item<'_>
    where
        W: Allows<P>,
    {
        let now = self.clock;
        W::assemble(borrow::<W, W::Request>(self, now, None))
    }

    /// Runs a system with the cursor called `cursor`.
    pub(crate) fn run_as<M, S: SystemOnce<M>>(&mut self, cursor: &str, system: S) -> S::Output
    where
        W: Allows<S::Param>,
    {
        let now = self.clock;
        let cursor = if const { needs_cursor::<S::Param>() } {
            Some(self.begin_reading(cursor, <W::Request as Bind<W>>::Claims::ACCESS))
        } else {
            None
        };
        self.run_then_flush(|state| {
            system.call_once(W::assemble(borrow::<W, W::Request>(state, now, cursor)))
        })
    }

    /// Readies the cursor called `name` for parameters with this access, and returns its index.
    fn begin_reading(&mut self, name: &str, access: &Access) -> usize {
        let logs = followed_logs(access);
        let cursor = self.cursor(name, &logs, 0);
        self.trim_logs(&logs);
        self.clock += 1;
        cursor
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
