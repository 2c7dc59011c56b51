#![allow(unsafe_code)]

use super::{AsComponent, AsEvent, AsResource, Visitor, Walk};
use crate::world::{
    ComponentOf, HasComponent, HasEvent, HasResource, Reader, Schema, State, Store, state,
    state_mut,
};
use alloc::vec::Vec;
use core::mem;

#[doc(hidden)]
pub fn clone<W: for<'a> Walk<Cloner<'a, W>>>(source: &W) -> W {
    let mut copy = State::new();
    copy_state(&mut copy, state(source));
    copy.default_resources().expect("transient resources have defaults");
    W::from_state(copy)
}

#[doc(hidden)]
pub fn clone_from<W: for<'a> Walk<Cloner<'a, W>>>(world: &mut W, source: &W) {
    copy_state(state_mut(world), state(source));
}

fn copy_state<W: for<'a> Walk<Cloner<'a, W>>>(state: &mut State<W>, source: &State<W>) {
    /// If a value panics while it is cloned or dropped, the columns are left of two worlds. This
    /// then empties the world, so that it is at least consistent.
    struct EmptyOnPanic<'a, W: Schema>(&'a mut State<W>);

    impl<W: Schema> Drop for EmptyOnPanic<'_, W> {
        fn drop(&mut self) {
            (0..W::ENTRIES.len()).for_each(|entry| reset(self.0, entry));
            let alive: Vec<_> = self.0.slots.iter().collect();
            alive.into_iter().for_each(|entity| self.0.free(entity.slot()));
        }
    }

    state.slots.copy_from(&source.slots);
    state.allocator.copy_from(&source.allocator);
    state.clock = source.clock;
    state.queue.rejected = None;
    state.readers.resize_with(source.readers.len(), Reader::default);
    state.readers.iter_mut().zip(&source.readers).for_each(|(to, from)| to.copy_from(from));

    let guard = EmptyOnPanic(state);
    for entry in (0..W::ENTRIES.len()).filter(|&entry| W::ENTRIES[entry].transient) {
        reset(guard.0, entry);
    }
    W::walk(&mut Cloner { to: &mut guard.0.store, from: &source.store });
    mem::forget(guard);
}

/// Empties a column or a log, and sends the log's readers back to its start.
fn reset<W: Schema>(state: &mut State<W>, entry: usize) {
    let positions = state.readers.iter_mut().flat_map(|reader| &mut reader.positions);
    positions.filter(|position| position.entry == entry).for_each(|position| position.next = 0);
    state.store.entry_mut(entry).reset();
    state.update_followed(entry);
}

#[doc(hidden)]
pub struct Cloner<'a, W: Schema> {
    to: &'a mut Store<W>,
    from: &'a Store<W>,
}

impl<W: Schema, T: ComponentOf<W> + Clone> Visitor<AsComponent, T> for Cloner<'_, W> {
    fn visit(&mut self) {
        let bitwise = const { W::ENTRIES[<W as HasComponent<T>>::INDEX].bitwise };
        // SAFETY: `world!` has set `bitwise` to whether `T` is `Copy`.
        unsafe { self.to.column_mut::<T>().copy_from(self.from.column(), bitwise) };
    }
}

impl<W: HasResource<T>, T: Clone> Visitor<AsResource, T> for Cloner<'_, W> {
    fn visit(&mut self) {
        self.to.resource_mut::<T>().copy_from(self.from.resource());
    }
}

impl<W: HasEvent<T>, T: Clone> Visitor<AsEvent, T> for Cloner<'_, W> {
    fn visit(&mut self) {
        self.to.event_mut::<T>().log.copy_from(&self.from.event().log);
    }
}
