use super::Cloned;
use crate::raw::{ComponentOf, HasEvent, HasResource, Schema, Store, WorldState, state, state_mut};
use crate::world::{AsComponent, AsEvent, AsResource, Declared, Entry, Transient, Visitor, Visits};
use alloc::vec::Vec;
use core::mem;

#[doc(hidden)]
pub fn clone<W: Declared<EntryList: for<'a> Visits<Cloner<'a, W>>>>(source: &W) -> W {
    let mut copy = WorldState::new();
    copy_state(&mut copy, state(source));
    copy.default_resources().expect("transient resources have defaults");
    W::from_state(copy)
}

#[doc(hidden)]
pub fn clone_from<W: Declared<EntryList: for<'a> Visits<Cloner<'a, W>>>>(
    world: &mut W,
    source: &W,
) {
    copy_state(state_mut(world), state(source));
}

fn copy_state<W>(state: &mut WorldState<W>, source: &WorldState<W>)
where
    W: Declared<EntryList: for<'a> Visits<Cloner<'a, W>>>,
{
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

    // Commands that wait behind a queued closure belong to the world that is being replaced.
    if state.queue.depth() != 0 {
        state.discard_commands();
    }
    source.copy_entities(&mut state.entities, &mut state.allocator);
    for column in 0..W::COMPONENTS {
        match (state.store.journal_mut(column), source.store.directory(column).journal()) {
            (journal, Some(theirs)) => journal.get_or_insert_default().copy_from(theirs),
            (journal, None) => *journal = None,
        }
    }
    state.clock = source.clock;
    state.transient_clock = source.transient_clock;
    state.queue.rejected.take();
    state.cursors.copy_from(&source.cursors);

    let guard = EmptyOnPanic(state);
    for entry in (0..W::ENTRIES.len()).filter(|&entry| W::ENTRIES[entry].transient) {
        reset(guard.0, entry);
    }
    W::EntryList::visit(&mut Cloner { to: &mut guard.0.store, from: &source.store });
    mem::forget(guard);
}

/// Empties a column or a log, and sends the log's readers back to its start.
fn reset<W: Schema>(state: &mut WorldState<W>, entry: usize) {
    state.cursors.rewind(entry);
    if let Some(log) = state.store.log(entry) {
        log.reset();
    }
    if entry < W::COMPONENTS {
        state.store.any_column(entry).reset();
    }
    state.update_followed(entry);
}

pub struct Cloner<'a, W: Schema> {
    to: &'a mut Store<W>,
    from: &'a Store<W>,
}

impl<W: Schema, T, const N: usize> Visitor<Entry<AsComponent, T, N>> for Cloner<'_, W>
where
    T: ComponentOf<W> + Cloned<W, N>,
{
    fn visit(&mut self) {
        self.to.copy_column::<T>(self.from);
    }
}

impl<W: HasResource<T>, T, const N: usize> Visitor<Entry<AsResource, T, N>> for Cloner<'_, W>
where
    T: Cloned<W, N>,
{
    fn visit(&mut self) {
        self.to.resource_mut::<T>().0.clone_from(&self.from.resource().0);
    }
}

impl<W: HasEvent<T>, T, const N: usize> Visitor<Entry<AsEvent, T, N>> for Cloner<'_, W>
where
    T: Cloned<W, N>,
{
    fn visit(&mut self) {
        let (to, from) = (self.to.events_mut::<T>(), self.from.events());
        if const { W::ENTRIES[N].is_copy() } {
            to.copy_from(from)
        } else {
            to.clone_each_from(from)
        }
    }
}

impl<W: Schema, E> Visitor<Transient<E>> for Cloner<'_, W> {
    fn visit(&mut self) {}
}
