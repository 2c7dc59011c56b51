//! One function of a viewer, a run condition or a system, with all that it remembers.

use crate::access::{Access, Mode};
use crate::change::{
    Bookmark, Clocks, Cursor, CursorKey, Heard, LogState, Losses, Present, VIEWED, ViewTicks,
};
use crate::raw::{Bind, LocalJob, Outcome, Schema, WorldState, is_trusted};
use crate::system::{Allows, SystemParam, assert_own_locals};
use crate::world::edits_observed;
use alloc::sync::Arc;
use alloc::vec::Vec;

pub struct Look<W: Schema> {
    pub job: LocalJob<W>,
    /// It has a bookmark for each follower.
    cursor: Cursor,
    followers: Vec<Follower>,
    /// The tracked columns whose changes or removals it reads.
    columns: Vec<usize>,
    /// Shows those that it is still there.
    token: Arc<()>,
    /// The tick of its last run that has counted, and that of its latest.
    since: u64,
    now: u64,
}

/// A parameter that follows a log.
struct Follower {
    memory: Memory,
    /// Where its bookmark was before the latest run, and where the log ended then.
    before: u64,
    end: u64,
}

enum Memory {
    Events(Heard),
    Removals(Losses),
}

impl<W: Schema> Look<W> {
    pub fn new<P: SystemParam>(mut function: impl FnMut(P::Item<'_>) -> Outcome + 'static) -> Self
    where
        W: Allows<P>,
    {
        let job = LocalJob::new::<W::ParamParts>(move |parts| function(W::assemble_param(parts)));
        const { assert_own_locals::<W>(W::ParamParts::WATCHED) };
        Self::of(job, W::ParamParts::WATCHED)
    }

    /// Gives its cursor the name under which its `Local`s are kept.
    pub fn name(&mut self, key: CursorKey) {
        self.cursor.set_key(key);
    }

    fn of(job: LocalJob<W>, watched: &Access) -> Self {
        let (mut columns, mut bookmarks, mut followers) = (Vec::new(), Vec::new(), Vec::new());
        watched.for_each(&mut |leaf| {
            let Access::Use(entry, mode, _) = *leaf else { return };
            if entry < W::COMPONENTS && !columns.contains(&entry) {
                columns.push(entry);
            }
            if mode == Mode::Follows {
                let memory = if entry < W::COMPONENTS {
                    Memory::Removals(Losses::default())
                } else {
                    Memory::Events(Heard::default())
                };
                bookmarks.push(Bookmark::new(entry, 0));
                followers.push(Follower { memory, before: 0, end: 0 });
            }
        });
        Self {
            job,
            cursor: Cursor::of_viewer(bookmarks),
            followers,
            columns,
            token: Arc::new(()),
            since: 0,
            now: 0,
        }
    }

    /// Readies it for a run of its viewer, on the same world as last time or on `another`.
    pub fn arrive(&mut self, state: &mut WorldState<W>, another: bool) {
        if another {
            self.since = 0;
            for follower in &mut self.followers {
                if let Memory::Removals(losses) = &mut follower.memory {
                    losses.leave_world();
                }
            }
        }
        for &column in &self.columns {
            state.store.any_column(column).into_view_ticks().attend(&self.token, self.since);
        }
    }

    /// Runs the function. After that the run has to be [counted](Self::count), or [taken back](Self::take_back).
    pub fn run(&mut self, state: &mut WorldState<W>) -> Outcome {
        self.now = state.transient_clock.max(ViewTicks::FIRST);
        state.transient_clock = self.now + 1;
        self.update_columns(state, |_| true);
        self.catch_up(state, true);
        self.cursor.last_run =
            Clocks { lasting: self.since | VIEWED, transient: self.since | VIEWED };
        let before = edits_observed::<W>(self.job.access())
            .then(|| state.masks_of_edited(self.job.access()));
        let outcome = self.job.run(
            state,
            Clocks { lasting: self.now, transient: self.now },
            &mut self.cursor,
        );
        // What it has written itself is no news to it.
        self.update_columns(state, |column| W::ENTRIES[column].transient);
        if let Some(before) = before {
            state.run_then_flush(|state| state.notice_edits(&before));
        }
        outcome
    }

    fn update_columns(&self, state: &mut WorldState<W>, chosen: fn(usize) -> bool) {
        for &column in self.columns.iter().filter(|&&column| chosen(column)) {
            state.store.any_column(column).update_view_ticks(
                &state.entities,
                is_trusted::<W>(column),
                self.now,
            );
        }
    }

    /// Readies the bookmarks of events, and those of `removals` if asked to.
    fn catch_up(&mut self, state: &WorldState<W>, removals: bool) {
        for (follower, bookmark) in self.followers.iter_mut().zip(self.cursor.bookmarks_mut()) {
            let entry = bookmark.entry;
            let log = log_state(state, entry);
            match &mut follower.memory {
                Memory::Events(heard) => {
                    heard.catch_up(bookmark, &log, &|number| print(state, entry, number))
                }
                Memory::Removals(losses) if removals => {
                    let column = state.store.directory(entry);
                    let (ticks, logged) =
                        column.view_ticks().zip(column.removals()).expect("a viewed column");
                    let present = Present {
                        stamps: column.stamps(),
                        mask: &|block| column.mask(block),
                        entities: &state.entities,
                    };
                    losses.catch_up(bookmark, (&present, ticks), (&log, logged.items()), self.now);
                }
                Memory::Removals(_) => {}
            }
            (follower.before, follower.end) = (bookmark.next, log.numbers.end);
        }
    }

    /// Lets the latest run count, so that the next sees only what is newer.
    pub fn count(&mut self, state: &WorldState<W>) {
        self.since = self.now;
        self.finish_events(state, false);
    }

    /// Leaves all that the latest run has read for the next, but for events that expire.
    pub fn take_back(&mut self, state: &WorldState<W>) {
        for (follower, bookmark) in self.followers.iter().zip(self.cursor.bookmarks_mut()) {
            bookmark.next = follower.before;
        }
        self.finish_events(state, false);
    }

    /// In place of a run, moves past the events that expire, or past `all`.
    pub fn pass_over(&mut self, state: &WorldState<W>, all: bool) {
        if all || self.cursor.bookmarks().iter().any(|bookmark| W::ENTRIES[bookmark.entry].expires)
        {
            self.catch_up(state, false);
            self.finish_events(state, all);
        }
    }

    fn finish_events(&mut self, state: &WorldState<W>, drop_all: bool) {
        for (follower, bookmark) in self.followers.iter_mut().zip(self.cursor.bookmarks_mut()) {
            let (Memory::Events(heard), entry) = (&mut follower.memory, bookmark.entry) else {
                continue;
            };
            if drop_all || W::ENTRIES[entry].expires {
                bookmark.next = bookmark.next.max(follower.end);
            }
            heard.note(bookmark, follower.before, &log_state(state, entry), &|number| {
                print(state, entry, number)
            });
        }
    }
}

fn log_state<W: Schema>(state: &WorldState<W>, entry: usize) -> LogState<'_> {
    let log = state.store.log(entry).expect("an entry with a log");
    LogState { numbers: log.numbers(), lineage: log.lineage() }
}

/// The checksum of an event, if it has one.
fn print<W: Schema>(state: &WorldState<W>, entry: usize, number: u64) -> Option<u64> {
    W::FINGERPRINT.filter(|_| !W::ENTRIES[entry].transient)?(state.store.event(entry, number))
}
