//! Lending a world to one parameter or system, outside a schedule.

use super::param::{has_commands, needs_cursor};
use super::{Allows, Cursorless, SystemOnce, SystemParam, assert_own_locals};
use crate::access::types::Claims;
use crate::access::{Access, Mode};
use crate::change::{Clocks, CursorKey, Reader, portable};
use crate::query::{Query, QueryData, QueryFilter, ReadOnly};
use crate::raw::{Bind, Schema, UNFOLLOWED_LIMIT, WorldState, any_lasting, borrow, borrow_shared};
use crate::schema::EntryKind;
use crate::world::{HookContext, edits_observed, watch_bit};
use alloc::vec::Vec;

/// Whether parameters can send events.
const fn sends<W: Schema>(access: &Access) -> bool {
    match *access {
        Access::Both(a, b) | Access::Either(a, b) | Access::Claim(a, b) => {
            sends::<W>(a) || sends::<W>(b)
        }
        Access::Use(entry, Mode::Owns, _) => {
            entry < W::ENTRIES.len() && matches!(W::ENTRIES[entry].kind(), EntryKind::Event)
        }
        _ => false,
    }
}

impl Reader {
    /// That of parameters which watch these entries.
    pub fn of<W: Schema>(watched: &Access) -> Self {
        let mut logs = Vec::new();
        watched.for_each(&mut |leaf| {
            if let Access::Use(entry, Mode::Follows, _) = *leaf {
                logs.push(entry);
            }
        });
        let expiring = (0..logs.len()).filter(|&place| W::ENTRIES[logs[place]].expires);
        let expiring = expiring.map(|place| (place, 0)).collect();
        let mut watches = Clocks::default();
        watched.for_each_entry(&mut |entry| {
            *if W::ENTRIES[entry].transient {
                &mut watches.transient
            } else {
                &mut watches.lasting
            } |= watch_bit::<W>(entry);
        });
        Self { logs, lasting: any_lasting::<W>(watched), watches, expiring }
    }
}

impl<W: Schema> WorldState<W> {
    #[inline(always)]
    pub(crate) fn query<D: ReadOnly, F: QueryFilter>(&self) -> Query<'_, D, F>
    where
        W: Allows<Query<'static, D, F>>,
    {
        W::assemble_param(borrow_shared::<W, W::ParamParts>(self))
    }

    #[inline(always)]
    pub(crate) fn split<P: SystemParam>(&mut self) -> P::Item<'_>
    where
        W: Allows<P>,
    {
        const {
            assert!(
                !edits_observed::<W>(<W::ParamParts as Bind<W>>::Claims::ACCESS),
                "`split` cannot run the observers of a component that an `Edit` adds or removes; use `run`"
            );
        }
        let now = self.now();
        W::assemble_param(
            borrow::<W, W::ParamParts>(self, now, None).expect("there is no `Single`"),
        )
    }

    /// Runs a system with the cursor called `cursor`.
    pub(crate) fn run_as<M, S: SystemOnce<M>>(&mut self, cursor: &str, system: S) -> S::Output
    where
        W: Allows<S::Param>,
    {
        let mut reorders = false;
        let (output, error) = self.run_system_then_flush(|state| {
            state.queue.reorders = false;
            let output = state.lend_as::<S::Param, _>(cursor, |param| system.call_once(param));
            reorders = const { has_commands::<S::Param>() } && state.queue.reorders;
            output
        });
        self.keep_refusal(error);
        if const { sends::<W>(<W::ParamParts as Bind<W>>::Claims::ACCESS) } {
            self.age_sent(<W::ParamParts as Bind<W>>::Claims::ACCESS);
        }
        if reorders {
            self.keep_compact();
        }
        output.unwrap_or_else(S::skipped)
    }

    /// Calls `function` with the parameter `P`, which reads with the cursor called `cursor`, unless a `Single` skips it.
    /// Its commands stay in the queue.
    #[inline]
    pub(crate) fn lend_as<P: SystemParam, R>(
        &mut self,
        cursor: &str,
        function: impl FnOnce(P::Item<'_>) -> R,
    ) -> Option<R>
    where
        W: Allows<P>,
    {
        const { assert_own_locals::<W>(<W::ParamParts as Bind<W>>::WATCHED) };
        let now = self.now();
        let reading = if const { needs_cursor::<P>() } {
            Some(self.begin_reading(cursor, <W::ParamParts as Bind<W>>::WATCHED))
        } else {
            None
        };
        let access = <W::ParamParts as Bind<W>>::Claims::ACCESS;
        let before = if const { edits_observed::<W>(<W::ParamParts as Bind<W>>::Claims::ACCESS) } {
            Some(self.masks_of_edited(access))
        } else {
            None
        };
        // `map` would be one more function to compile for each system.
        #[allow(clippy::manual_map)]
        let output = match borrow::<W, W::ParamParts>(
            self,
            now,
            reading.as_ref().map(|(cursor, _)| *cursor),
        ) {
            Some(parts) => Some(function(W::assemble_param(parts))),
            None => None,
        };
        if let Some(before) = before {
            self.notice_edits(&before);
        }
        if let Some((cursor, reader)) = &reading {
            self.expire(*cursor, reader);
        }
        output
    }

    /// Without a schedule, each run of a system counts as a frame for the events that it sends.
    fn age_sent(&mut self, access: &Access) {
        access.for_each(&mut |leaf| {
            if let Access::Use(entry, ..) = *leaf
                && sends::<W>(leaf)
            {
                self.store.log_mut(entry).iter_mut().for_each(|log| log.age());
            }
        });
    }

    /// Readies the cursor called `name` for parameters that watch these entries, and returns its
    /// index and their reader.
    fn begin_reading(&mut self, name: &str, watched: &Access) -> (usize, Reader) {
        let mut reader = Reader::of::<W>(watched);
        let known = self.cursors.find(&portable(name));
        let cursor =
            known.unwrap_or_else(|| self.cursors.find_or_add(&CursorKey::of_name(name, 0), 0));
        if self.cursors.ready(cursor, &reader) {
            reader.logs.iter().for_each(|&entry| self.update_audience(entry));
        }
        self.count_run(cursor, &reader);
        // Systems may take turns under one name, and each then keeps what an unknown reader would.
        self.drop_unused_bookmarks(cursor, &reader, UNFOLLOWED_LIMIT);
        self.trim_logs(&reader.logs);
        self.take_ticks(&reader);
        self.note_ends(&mut reader);
        (cursor, reader)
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

/// `split` with an `Edit` of a component that is observed:
///
/// ```compile_fail,E0080
/// use ecs::prelude::*;
/// #[derive(Component)] struct Wheel;
/// fn dress(_: ecs::OnAdd<Wheel>) {}
/// world! { struct Game { components { Wheel } observers { dress } } }
/// _ = Game::new().split::<Edit<Wheel>>();
/// ```
#[cfg(doctest)]
struct Refused;
