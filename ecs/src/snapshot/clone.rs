use crate::layout::Compaction;
use crate::raw::{Cloner, Schema, WorldState, state, state_mut};
use crate::world::{EntryOf, Movable};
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
    let mut copy = WorldState::new();
    copy_state(&mut copy, state(source));
    copy.default_resources().expect("transient resources have defaults");
    W::from_state(copy)
}

#[doc(hidden)]
pub fn clone_from<W: Cloneable>(world: &mut W, source: &W) {
    copy_state(state_mut(world), state(source));
}

fn copy_state<W: Cloneable>(state: &mut WorldState<W>, source: &WorldState<W>) {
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
        state.keep_transient_of(&source.entities)
    } else {
        Vec::new()
    };

    // Commands that wait behind a queued closure belong to the world that is being replaced.
    (state.running_closure, state.closure_depth, state.queue.reserved) = (0, 0, 0);
    source.copy_entities(&mut state.entities, &mut state.allocator);
    Compaction::copy(
        &mut state.compaction,
        &mut state.store,
        source.compaction.as_ref(),
        &source.store,
    );
    state.clock = source.clock;
    // Transient values outlive a rollback, which must not leave their ticks ahead of the clock.
    state.transient_clock = state.transient_clock.max(source.transient_clock);
    state.take_refusal();
    state.cursors.roll_back_to(&source.cursors, &|entry| {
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
        state.store.copy_entry(&source.store, cloner);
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
