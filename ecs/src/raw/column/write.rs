//! Inserting, removing and writing the value of one slot.

use super::erased::AnyColumn;
use super::memory::{Column, ColumnType};
use super::read::ColumnRef;
use super::row::Header;
use crate::entity::{Entity, EntityTable, Slot};

use crate::raw::deque::Deque;
use crate::raw::exclusive::Rivals;
use crate::raw::value::{ValueType, swap_bytes};
use crate::schema::{Component, ComponentMut, Indexing, Tracking};
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::marker::PhantomData;
use core::ptr;

/// The sole access to a column of any component, with all that a change to it must keep in step.
pub struct Writer<'w> {
    pub(in crate::raw) column: AnyColumn<'w>,
    pub(in crate::raw) entities: &'w EntityTable,
    /// The tick with which changes are marked.
    pub(in crate::raw) now: u64,
    /// Whether inserts and removals go in the journal. Those of a spawn or a despawn do not.
    pub(in crate::raw) journaled: bool,
    /// Whether no other column of the world can be in use.
    pub(in crate::raw) alone: bool,
    /// The other columns of its exclusive set, to which this has the sole access too.
    pub(in crate::raw) rivals: Option<Rivals>,
}

// In a debug build these are calls, so that each is compiled once and not for each component.
impl Writer<'_> {
    /// Gives a living slot a place for a value. Returns its address, and whether that holds the
    /// slot's old value. Any other member of the exclusive set is dropped.
    ///
    /// # Safety
    /// - `of` is the column's type.
    /// - Before anything else, the caller moves out any old value, and moves in the new one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn claim(&mut self, of: &ColumnType, slot: Slot) -> (*mut u8, bool) {
        // The slot must not be left present without its value, so whatever can fail comes first. The indexing
        // that follows cannot, as `open` keeps the ticks and their bounds as long as the pages.
        if let Some(rivals) = self.rivals {
            // SAFETY: they were made for this column, and are ours alone.
            unsafe { rivals.evict(self.column.field, self.entities, slot) };
        }
        let directory = &mut *self.column.directory;

        if of.sparse && directory.sparse_index().owners.len() == directory.units {
            self.column.reborrow().grow_packed();
        }

        let Header { mask, start } = match self.column.directory.presence.add_unwatched(slot) {
            Some(header) => header,
            None => self.column.reborrow().add(slot, self.entities, self.alone, !self.journaled),
        };
        let replacing = mask & slot.bit() != 0;
        let directory = &mut *self.column.directory;
        if of.sparse
            && !replacing
            && let Some(sparse) = &mut directory.sparse
        {
            sparse.push(slot, start | slot.lane());
        }
        if of.tracked
            && !replacing
            && let Some(changes) = &directory.changes
        {
            changes.added[start | slot.lane()].set(self.now);
        }
        let (page, ticks) = directory.page_mut(of, slot.block(), start, self.now);
        // SAFETY: the lane is now present, and the column is ours alone.
        unsafe {
            if of.tracked {
                ticks.change_mark(slot.lane()).mark();
            }
            (page.address(of, slot.lane()), replacing)
        }
    }

    /// Tells the journal that the slot has `gained` a value, or has lost one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note(&mut self, slot: Slot, gained: bool) {
        if self.journaled
            && let Some(journal) = &mut self.column.directory.journal
        {
            journal.note(slot, gained);
        }
    }

    /// Takes a slot out, and returns the address of its value, which the directory no longer names. The
    /// caller moves it out or drops it, and calls [`reindex`](Self::reindex).
    ///
    /// # Safety
    /// `of` is the column's type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn release(&mut self, of: &ColumnType, slot: Slot) -> Option<*mut u8> {
        let directory = &mut *self.column.directory;
        // The log goes first: if it cannot grow, the value is still in place.
        if of.tracked && directory.contains(slot) {
            directory.changes.as_mut()?.removed.push(self.entities.id(slot));
        }
        let mut place = directory.presence.remove(slot)?;
        if of.sparse
            && let Some(sparse) = &mut directory.sparse
        {
            let freed = sparse.swap_remove(place, &directory.presence);
            place = sparse.owners.len();
            if freed != place {
                let at = |place: usize| directory.first.wrapping_add(place * of.size);
                // SAFETY: both places held values. The last value's owner has been given the freed one.
                unsafe { swap_bytes(at(freed), at(place), of.size) };
            }
        }
        let address = directory.first.wrapping_add(place * of.size);
        self.note(slot, false);
        Some(address)
    }

    /// Tells the index, if there is one, that the slot has lost one value and gained another. It comes
    /// last, so that a panic in the keys' `Ord` loses no value.
    ///
    /// # Safety
    /// Each address is null, for none, or that of a value of the column's type.
    unsafe fn reindex(&mut self, slot: Slot, old: *const u8, new: *const u8) {
        if let Some(index) = self.column.field.column.index {
            let in_doubt = core::mem::replace(&mut self.column.directory.index_in_doubt, true);
            // SAFETY: the function is for this column's type, as the values are.
            unsafe { (index.update)(self.column.directory, self.entities.id(slot), old, new) };
            self.column.directory.index_in_doubt = in_doubt;
        }
    }

    /// Drops the slot's value, and returns whether it had one.
    pub fn drop_value(&mut self, slot: Slot) -> bool {
        /// A value that has left its column. It is dropped even if the index panics.
        struct Released(&'static ValueType, *mut u8);

        impl Drop for Released {
            fn drop(&mut self) {
                // SAFETY: nothing else has the value.
                unsafe { self.0.drop(self.1, 1) };
            }
        }

        let field = self.column.field;
        // SAFETY: that is the column's type, and the value is dropped only after the index has seen it.
        unsafe {
            let Some(address) = self.release(&field.column, slot) else { return false };
            let _released = Released(&field.value, address);
            self.reindex(slot, address, ptr::null());
        }
        true
    }

    /// Moves the slot's value, if it has one, to the back of `values`. Returns whether it had.
    ///
    /// # Safety
    /// The deque is for the column's type.
    pub(in crate::raw) unsafe fn move_out(&mut self, slot: Slot, values: &mut Deque) -> bool {
        let (of, to) = (&self.column.field.column, values.spare());
        // SAFETY: the value has left the column, and the deque has room for it.
        unsafe {
            let Some(from) = self.release(of, slot) else { return false };
            ptr::copy_nonoverlapping(from, to, of.size);
            values.adopt(1);
            self.reindex(slot, to, ptr::null());
        }
        true
    }

    /// Moves the first of `values` to these living slots, one to each, and drops what they replace.
    ///
    /// # Safety
    /// The deque is for the column's type.
    pub(in crate::raw) unsafe fn move_in(&mut self, mut slots: &[Slot], values: &mut Deque) {
        assert!(slots.len() <= values.len());
        let of = &self.column.field.column;
        while let [slot, ..] = *slots {
            // The new slots of a plain column that lie side by side are written together.
            let mut count = 1;
            // SAFETY: the deque has a value for each slot. Each is moved in directly after its place has
            // been claimed or added. Only the first place can hold an old value. If anything needs that, it goes to the deque.
            unsafe {
                let (to, replacing) = self.claim(of, slot);
                if replacing && (of.index.is_some() || self.column.field.value.needs_drop()) {
                    swap_bytes(to, values.at(0), of.size);
                    self.reindex(slot, values.at(0), to);
                    values.drop_front(1);
                } else {
                    if !replacing && of.is_plain() && self.rivals.is_none() && !self.journaled {
                        count += self.column.directory.presence.add_neighbours(slot, &slots[1..]);
                    }
                    ptr::copy_nonoverlapping(values.release_front(count), to, count * of.size);
                    if !replacing {
                        self.note(slot, true);
                    }
                    self.reindex(slot, ptr::null(), to);
                }
            }
            slots = &slots[count..];
        }
    }
}

/// A [`Writer`] of a column of `T`.
pub struct ColumnMut<'w, T> {
    pub(in crate::raw) writer: Writer<'w>,
    /// Whoever fills this in vouches for the type.
    pub(in crate::raw) of: PhantomData<&'w mut Column<T>>,
}

// SAFETY: it stands for a `&mut Column<T>`, and for rivals, which are `Send`.
unsafe impl<T: Send> Send for ColumnMut<'_, T> {}
// SAFETY: through `&self` it gives only `&T`.
unsafe impl<T: Sync> Sync for ColumnMut<'_, T> {}

impl<'w, T: Component> ColumnMut<'w, T> {
    #[inline(always)]
    pub fn entities(&self) -> &'w EntityTable {
        self.writer.entities
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> ColumnMut<'_, T> {
        ColumnMut {
            writer: Writer { column: self.writer.column.reborrow(), ..self.writer },
            of: PhantomData,
        }
    }

    #[inline(always)]
    pub fn shared(&self) -> ColumnRef<'_, T> {
        // SAFETY: this is a column of `T`, and only `self` could write to it.
        unsafe { ColumnRef::new(self.writer.column.directory, self.writer.entities) }
    }

    #[inline(always)]
    pub fn into_at(self, slot: Slot) -> Option<ComponentMut<'w, T>> {
        let directory: &'w _ = self.writer.column.directory;
        directory.presence.position(slot)?;
        let row = &directory.presence.rows()[slot.block()];
        let (page, ticks) = directory.touch_page(
            &Column::<T>::TYPE,
            slot.block(),
            row,
            slot.bit(),
            self.writer.now,
        );
        // SAFETY: the lane has a value, which is ours alone for `'w`. `guard` asks for a mark only if
        // the column is tracked, and then the page has its ticks.
        Some(unsafe {
            T::Tracking::guard(&mut *page.lane(slot.lane()), || ticks.change_mark(slot.lane()))
        })
    }

    #[inline(always)]
    pub fn into_mut(self, entity: Entity) -> Option<ComponentMut<'w, T>> {
        let slot = self.writer.entities.find(entity)?;
        self.into_at(slot)
    }

    /// Gives a living slot a value, and returns the one that it had. Any other member of its exclusive
    /// set is dropped.
    // Here and on similar methods, forcing it inline in a debug build would compile the body again for each
    // caller and each component.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn insert(&mut self, slot: Slot, value: T) -> Option<T> {
        // SAFETY: this is a column of `T`. The place holds a value exactly if `replacing`.
        unsafe {
            let (at, replacing) = self.writer.claim(&Column::<T>::TYPE, slot);
            let old = if replacing { Some(ptr::read(at as *const T)) } else { None };
            ptr::write(at as *mut T, value);
            // The journal is tested first, as most columns have none.
            if self.writer.column.directory.journal.is_some() && !replacing {
                self.writer.note(slot, true);
            }
            if const { T::ColumnIndex::ON } {
                let old = old.as_ref().map_or(ptr::null(), |old| ptr::from_ref(old).cast());
                self.writer.reindex(slot, old, at);
            }
            old
        }
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn remove(&mut self, slot: Slot) -> Option<T> {
        // SAFETY: this is a column of `T`, which has given the value up.
        unsafe {
            let value = ptr::read(self.writer.release(&Column::<T>::TYPE, slot)? as *const T);
            if const { T::ColumnIndex::ON } {
                self.writer.reindex(slot, &raw const value as *const u8, ptr::null());
            }
            Some(value)
        }
    }

    /// Sorts a sparse column, keeping equal values in order. If `compare` panics nothing moves.
    pub fn sort_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let directory = &*self.writer.column.directory;
        let Some(owners) = directory.owners() else { return };
        // SAFETY: a sparse column has a value for each owner, side by side, and it is ours alone.
        let values =
            unsafe { core::slice::from_raw_parts(directory.first as *const T, owners.len()) };
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_by(|&a, &b| compare(&values[a], &values[b]));
        // SAFETY: a sort only rearranges the places, even if `compare` is no order.
        unsafe { self.writer.column.permute(order) };
    }
}
