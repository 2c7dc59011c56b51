//! Spawning and inserting components that are chosen at run time.
//!
//! A builder gathers those of one entity in a [`Row`]. A prefab or a delta has a list of values for each
//! component. Both bring their entities to life in [`spawn_rows`](WorldState::spawn_rows).

use super::parts::BundleParts;
use super::shape::{Tally, shape_of};
use crate::bits::bit;
use crate::entity::{Entity, Slot};
use crate::layout::Shape;
use crate::raw::{Applied, Buffer, HasComponent, List, One, Queue, Schema, WorldState, set_of};
use crate::schema::{Cause, Component};
use alloc::boxed::Box;
use core::mem;

pub type Steps<W> = Buffer<W, (Slot, bool)>;

/// The tag of a step that is for no component.
const EXTRA: u32 = u32::MAX;

/// The components of one entity, outside any world. No two are of one type or of one exclusive set.
pub struct Row<W: Schema> {
    /// For each component, in the order given, a command that inserts it. Its tag is the component's number.
    steps: Box<Steps<W>>,
    /// A bit for the number of each, modulo 64. Where it is clear, the steps need not be searched for a repeat.
    seen: u64,
    tally: Tally,
    /// Whether `tally` is all that there is to know: none has hooks or requirements, and none has been cancelled.
    is_plain: bool,
}

impl<W: Schema> Row<W> {
    /// An empty row, in memory that an earlier one has left.
    #[inline]
    pub fn new(queue: &mut Queue<W>) -> Self {
        Self::empty(queue.spare_rows.pop().unwrap_or_else(|| Box::new(Buffer::EMPTY)))
    }

    #[inline]
    fn empty(steps: Box<Steps<W>>) -> Self {
        Self { steps, seen: 0, tally: Tally::default(), is_plain: true }
    }

    /// The steps of a row that has these parts.
    pub(super) fn steps_of(parts: impl BundleParts<W>) -> Box<Steps<W>> {
        let mut row = Self::empty(Box::new(Buffer::EMPTY));
        parts.add_to(&mut row);
        row.steps
    }

    /// Adds all that another row had.
    pub(super) fn add_steps(&mut self, steps: &mut Steps<W>) {
        for tag in steps.tags() {
            match tag {
                EXTRA => self.is_plain = false,
                column => self.make_way_for(column as usize),
            }
        }
        self.steps.append(steps);
    }

    pub(super) fn add_extra(&mut self, extra: impl BundleParts<W>) {
        self.is_plain = false;
        self.steps.push(EXTRA, extra, |state, (slot, spawning), extra| {
            extra.insert(state, slot, spawning);
            Applied::Done
        });
    }

    pub fn of(parts: impl BundleParts<W>, queue: &mut Queue<W>) -> Self {
        let mut row = Self::new(queue);
        parts.add_to(&mut row);
        row
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn add<T: Component>(&mut self, part: One<T>)
    where
        W: HasComponent<T>,
    {
        self.make_way_for(W::INDEX);
        self.steps.push(W::INDEX as u32, part, |state, (slot, spawning), part| {
            // A value that is replaced waits in the queue to be dropped, so that a destructor's panic
            // cannot leave the insert half done.
            if let Some(old) = part.insert(state, slot, spawning)
                && mem::needs_drop::<T>()
            {
                state.queue.commands.push(0, One(old), |_, (), _| Applied::Done);
            }
            Applied::Done
        });
    }

    /// Notes a component that is about to be added. Of one type, or of one exclusive set, the last that is
    /// given wins, so any earlier one is dropped.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn make_way_for(&mut self, column: usize) {
        let set = set_of::<W>(column);
        if self.seen & bit(column) != 0 || !set.is_empty() {
            self.is_plain &= !self
                .steps
                .cancel(&|earlier| earlier as usize == column || set.contains(&(earlier as usize)));
        }
        self.is_plain &= !W::ENTRIES[column].behaviour.has_lifecycle();
        self.seen |= bit(column);
        self.tally.add::<W>(column);
    }

    fn columns(&self) -> impl Iterator<Item = usize> {
        self.steps.tags().filter(|&tag| tag != EXTRA).map(|tag| tag as usize)
    }

    /// The shape of an entity that has these components.
    #[inline(always)]
    pub fn shape(&self) -> Shape {
        if self.is_plain { self.tally.shape() } else { shape_of::<W>(&mut self.columns()) }
    }

    /// Queues a command that calls `apply` with this row.
    #[inline]
    pub fn enqueue(
        self,
        queue: &mut Queue<W>,
        apply: impl FnOnce(&mut WorldState<W>, Self) + Send + 'static,
    ) {
        let Self { steps, seen, tally, is_plain } = self;
        queue.commands.push(0, steps, move |state, (), steps| {
            apply(state, Self { steps, seen, tally, is_plain });
            Applied::Done
        });
    }

    /// Stores the components, and leaves the memory to the next row.
    #[inline(always)]
    fn store(mut self, state: &mut WorldState<W>, slot: Slot, spawning: bool) {
        while self.steps.consume_first(Some((state, (slot, spawning)))).is_some() {}
        state.queue.spare_rows.push(self.steps);
    }
}

impl<W: Schema> WorldState<W> {
    /// Makes entities of reserved slots, with the ids issued for them, and has `fill` give them their components. If that panics they are
    /// taken away again. No hook has seen them, and so none is told.
    #[inline(always)]
    pub(crate) fn spawn_rows(
        &mut self,
        slots: &[Slot],
        ids: &[Entity],
        fill: impl FnOnce(&mut Self),
    ) {
        struct Undo<'a, W: Schema>(&'a mut WorldState<W>, &'a [Slot]);

        impl<W: Schema> Drop for Undo<'_, W> {
            fn drop(&mut self) {
                self.1.iter().for_each(|&slot| self.0.despawn_without_hooks(slot));
            }
        }

        slots.iter().zip(ids).for_each(|(&slot, &id)| self.entities.activate(slot, id));
        let undo = Undo(self, slots);
        fill(undo.0);
        mem::forget(undo);
    }

    #[inline(always)]
    pub(crate) fn spawn_row(&mut self, row: Row<W>) -> (Slot, Entity) {
        let slot = self.allocator.take_chosen(row.shape());
        let entity = self.issue(slot);
        if row.is_plain {
            self.spawn_rows(&[slot], &[entity], |state| row.store(state, slot, true));
        } else {
            self.run_then_flush(|state| state.spawn_row_now(slot, entity, row));
        }
        (slot, entity)
    }

    /// Makes an entity of a reserved slot.
    #[inline]
    pub(crate) fn spawn_row_now(&mut self, slot: Slot, entity: Entity, row: Row<W>) {
        let columns =
            (!row.is_plain).then(|| self.list_columns(|columns| columns.extend(row.columns())));
        self.spawn_rows(&[slot], &[entity], |state| row.store(state, slot, true));
        if let Some(columns) = columns {
            self.after_insert(slot, columns, true);
        }
    }

    /// Inserts on a living slot.
    pub(super) fn insert_row_now(&mut self, slot: Slot, row: Row<W>) {
        let columns = self.list_columns(|columns| columns.extend(row.columns()));
        self.before_insert(slot, &columns, Cause::FirstHand);
        row.store(self, slot, false);
        self.after_insert(slot, columns, false);
    }

    /// Moves the list's first values to these living slots, one to each. No hook runs.
    pub(crate) fn store_list(&mut self, list: &mut List<W>, slots: &[Slot], spawning: bool) {
        let now = self.tick(list.entry());
        self.store.move_in(list, slots, &self.entities, now, !spawning);
    }

    /// Gives a living slot the list's one value, in place if that can be.
    #[cfg(feature = "serde")]
    pub(crate) fn insert_listed(&mut self, slot: Slot, mut list: List<W>) {
        if self.is_written_in_place(slot, list.entry()) {
            return self.store_list(&mut list, &[slot], false);
        }
        self.run_then_flush(|state| {
            let columns = state.list_columns(|columns| columns.push(list.entry()));
            state.before_insert(slot, &columns, Cause::FirstHand);
            state.store_list(&mut list, &[slot], false);
            state.after_insert(slot, columns, false);
        });
    }
}
