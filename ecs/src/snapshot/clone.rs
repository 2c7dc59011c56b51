use crate::change::{Clocks, Cursors};
use crate::entity::EntityTable;
use crate::layout::{Allocator, Columns, Compaction, PastCompaction};
use crate::raw::{Cloner, Schema, Source, WorldState, is_trusted, state, state_mut};
use crate::world::{EntryOf, Movable, copy_entities};
use alloc::vec::Vec;
use core::mem;

/// A world that derives `Clone`, so that its entities can be copied.
#[diagnostic::on_unimplemented(
    message = "the entities of the world `{Self}` cannot be copied",
    note = "add `#[derive(Clone)]` to it, inside `world!`, or use `move_out` and `move_in`",
    note = "if the world is generic, add the bound `{Self}: ecs::bounds::Cloneable`"
)]
pub trait Cloneable: Movable {
    /// One for each entry, or `None` if it is transient.
    #[doc(hidden)]
    const CLONERS: &'static [Option<Cloner<Self>>];
}

#[doc(hidden)]
pub const fn cloner<W: Schema, E: EntryOf<W, Value: Clone>>() -> Cloner<W> {
    Cloner::new(E::TYPED)
}

/// The cloner of an entry that is not transient.
pub fn cloner_at<W: Cloneable>(entry: usize) -> &'static Cloner<W> {
    W::CLONERS[entry].as_ref().expect("a transient entry is never cloned")
}

#[doc(hidden)]
pub fn clone<W: Cloneable>(source: &W) -> W {
    build(&|copy| copy_state(copy, Origin::of(state(source))))
}

/// A new world, which `fill` makes a copy of another.
pub(super) fn build<W: Schema>(fill: &dyn Fn(&mut WorldState<W>)) -> W {
    let mut copy = WorldState::new();
    fill(&mut copy);
    copy.default_resources().expect("transient resources have defaults");
    W::from_state(copy)
}

#[doc(hidden)]
pub fn clone_from<W: Cloneable>(world: &mut W, source: &W) {
    copy_state(state_mut(world), Origin::of(state(source)));
}

/// What a world can become a copy of: another world, or a moment of a timeline.
pub(super) struct Origin<'a, W: Schema> {
    pub entities: &'a EntityTable,
    pub allocator: &'a Allocator,
    /// Whether commands have reserved any of its slots.
    pub has_reserved: bool,
    pub compaction: Records<'a>,
    pub clocks: Clocks,
    pub cursors: &'a Cursors,
    pub store: Source<'a, W>,
}

/// Those of compaction.
pub(super) enum Records<'a> {
    Live(Option<&'a Compaction>, &'a dyn Columns),
    Past(&'a PastCompaction),
}

impl<'a, W: Schema> Origin<'a, W> {
    fn of(state: &'a WorldState<W>) -> Self {
        Self {
            entities: &state.entities,
            allocator: &state.allocator,
            has_reserved: state.queue.reserved != 0,
            compaction: Records::Live(state.compaction.as_ref(), &state.store),
            clocks: state.now(),
            cursors: &state.cursors,
            store: Source::Live(&state.store),
        }
    }
}

pub(super) fn copy_state<W: Cloneable>(state: &mut WorldState<W>, source: Origin<'_, W>) {
    /// If a value panics while it is cloned or dropped, the columns are left of two worlds. This
    /// then empties the world, so that it is at least consistent.
    struct EmptyOnPanic<'a, W: Schema>(&'a mut WorldState<W>);

    impl<W: Schema> Drop for EmptyOnPanic<'_, W> {
        fn drop(&mut self) {
            (0..W::ENTRIES.len()).for_each(|entry| reset(self.0, entry));
            let alive: Vec<_> = self.0.entities.slots().collect();
            alive.into_iter().for_each(|slot| self.0.free(slot));
        }
    }

    let guard = EmptyOnPanic(state);
    let state = &mut *guard.0;
    let moved = if const { WorldState::<W>::ANY_TRANSIENT } {
        state.keep_transient_of(source.entities, source.allocator)
    } else {
        Vec::new()
    };
    for column in 0..W::COMPONENTS {
        if W::ENTRIES[column].needs_preparing() && !W::ENTRIES[column].transient {
            state.store.prepare_copy(
                source.store,
                column,
                is_trusted::<W>(column),
                [&state.entities, source.entities],
            );
        }
    }

    // Commands that wait behind a queued closure belong to the world that is being replaced.
    (state.running_closure, state.closure_depth, state.queue.reserved) = (0, 0, 0);
    state.pending.notices = Default::default();
    state.pending.slots.clear();
    copy_entities(
        (&mut state.entities, &mut state.allocator),
        (source.entities, source.allocator),
        source.has_reserved,
    );
    match source.compaction {
        Records::Live(records, columns) => {
            Compaction::copy(&mut state.compaction, &mut state.store, records, columns)
        }
        Records::Past(past) => past.restore(&mut state.compaction, &mut state.store),
    }
    state.clock = source.clocks.lasting;
    // Transient values outlive a rollback, which must not leave their ticks ahead of the clock.
    state.transient_clock = state.transient_clock.max(source.clocks.transient);
    state.take_refusal();
    state.cursors.roll_back_to(source.cursors, &|entry| {
        entry < W::COMPONENTS && W::ENTRIES[entry].transient
    });

    for (entry, info) in W::ENTRIES.iter().enumerate() {
        if info.transient && entry < W::COMPONENTS {
            state.update_audience(entry);
        } else if info.transient {
            reset(state, entry);
        }
    }
    if const { WorldState::<W>::ANY_TRANSIENT } {
        state.restore_transient(moved);
    }
    for cloner in W::CLONERS.iter().flatten() {
        state.store.copy_entry(
            source.store,
            cloner,
            is_trusted::<W>(cloner.entry()),
            &state.entities,
        );
    }
    mem::forget(guard);
}

/// Empties a column or a log, and sends the log's readers back to its start.
fn reset<W: Schema>(state: &mut WorldState<W>, entry: usize) {
    state.cursors.move_all(entry, 0);
    if let Some(mut log) = state.store.log_mut(entry) {
        log.reset();
    }
    if entry < W::COMPONENTS {
        state.store.any_column(entry).reset();
    }
    state.update_audience(entry);
}
