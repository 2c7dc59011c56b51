//! What is done to a column without knowing its component's type, and so is compiled only once.

use super::directory::Directory;
use super::memory::{Memory, NoMemory};
use super::presence::Presence;
use super::row::Header;
use crate::bits::{BLOCK, Runs, try_reserve_total, with_room_to_sort};
use crate::change::VIEWED;
use crate::entity::{Entity, EntityTable, Slot};
use crate::raw::field::AnyField;
use crate::raw::log::Log;
use crate::raw::value::swap_bytes;
use alloc::vec::Vec;
use core::mem;

/// The sole access to a column of any component.
pub struct AnyColumn<'a> {
    pub(in crate::raw) directory: &'a mut Directory,
    /// Points to the column's `Vec`.
    vec: *mut u8,
    pub(super) field: &'static AnyField,
}

impl<'a> AnyColumn<'a> {
    /// # Safety
    /// `fields` points to a world's fields, and `field` describes a column there, which is the caller's alone for `'a`.
    #[inline(always)]
    pub(in crate::raw) unsafe fn new(fields: *mut u8, field: &'static AnyField) -> Self {
        // SAFETY: a column starts with its directory, and has its `Vec` at that offset.
        unsafe {
            let column = fields.add(field.offset);
            Self { directory: &mut *column.cast(), vec: column.add(field.column.vec_offset), field }
        }
    }

    #[inline(always)]
    pub(super) fn reborrow(&mut self) -> AnyColumn<'_> {
        AnyColumn { directory: self.directory, ..*self }
    }

    /// The log of a tracked component's removals.
    pub fn into_removals(self) -> Option<&'a mut Log<Entity>> {
        Some(&mut self.directory.changes.as_mut()?.removed)
    }

    /// Sets when the slot's value was added and last written, if it has one and is tracked. That is no news to a viewer.
    pub fn set_times(&mut self, slot: Slot, added: u64, changed: u64) {
        let Directory { presence, changes, .. } = self.directory;
        if let (Some(position), Some(changes)) = (presence.position(slot), changes) {
            presence.touch(&presence.rows()[slot.block()], slot.block(), 0);
            let [was_added, was_changed] =
                [&changes.added, &changes.changed].map(|ticks| ticks[position].get() & VIEWED);
            changes.set_times(slot.block(), position, added | was_added, changed | was_changed);
        }
    }

    /// Drops every value, and logs no removal. If a destructor panics, the column is empty all the
    /// same and the values after it may leak.
    pub fn reset(&mut self) {
        let directory = &mut *self.directory;
        let mut presence = mem::replace(&mut directory.presence, Presence::EMPTY);
        // Its keys are dropped last, as a destructor may panic.
        let _index = directory.index.take();
        directory.index_in_doubt = false;
        if let Some(changes) = &mut directory.changes {
            changes.cover(0);

            changes.bounds.truncate(0);
        }
        if let Some(sparse) = &mut directory.sparse {
            let len = sparse.owners.len();
            sparse.owners.truncate(0);
            // SAFETY: the first `len` places held values, which the directory no longer names.
            unsafe { self.field.value.drop(directory.first, len) };
        } else if self.field.value.needs_drop() {
            for (_, header) in presence.blocks() {
                // SAFETY: these positions held values, which the directory no longer names.
                unsafe { self.drop_lanes(header.start, header.mask) };
            }
        }
        presence.clear();
        self.directory.presence = presence;
    }

    /// # Safety
    /// The lanes of `mask`, in the dense page at `start`, hold values that are not used again.
    pub(super) unsafe fn drop_lanes(&mut self, start: usize, mask: u64) {
        let value = &self.field.value;
        for (lane, len) in Runs(mask) {
            // SAFETY: each run is some of those lanes, and comes once.
            unsafe { value.drop(value.at(self.directory.first, start + lane), len) };
        }
    }

    /// Makes room for `additional` values in `new_pages` more pages, in a world that will have
    /// `blocks` blocks.
    pub fn try_reserve(
        &mut self,
        additional: usize,
        new_pages: usize,
        blocks: usize,
    ) -> Result<(), NoMemory> {
        let Directory { presence, sparse, changes, .. } = self.directory;
        let pages = presence.pages() + new_pages.saturating_sub(presence.spare_pages());
        presence.try_reserve(blocks)?;
        if let Some(changes) = changes {
            changes.try_reserve(pages, blocks)?;
        }
        let mut units = pages;
        if let Some(sparse) = sparse {
            sparse.owners.try_reserve(additional)?;
            try_reserve_total(&mut sparse.places, pages.saturating_mul(BLOCK))?;
            units = sparse.owners.len() + additional;
        }
        match self.directory.units {
            enough if enough >= units => Ok(()),
            // Doubling keeps a series of small reservations linear.
            too_few if self.field.column.sparse => self.try_resize(units.max(too_few * 2)),
            too_few => self.try_resize(with_room_to_sort(units).max(too_few * 2)),
        }
    }

    /// Forgets the blocks from this one on, in which the column has no value.
    pub fn truncate(&mut self, blocks: usize) {
        let Directory { presence, changes, journal, .. } = self.directory;
        assert!(presence.words_in_use() <= blocks.div_ceil(BLOCK));
        changes.iter_mut().for_each(|changes| changes.bounds.truncate(blocks));
        journal.iter_mut().for_each(|journal| journal.truncate(blocks));
    }

    pub fn shrink_to_fit(&mut self) {
        self.sort_pages(usize::MAX);
        let Directory { presence, sparse, changes, journal, .. } = self.directory;
        presence.shrink_to_fit();
        journal.iter_mut().for_each(|journal| journal.shrink_to_fit());
        let mut units = presence.pages();
        if let Some(changes) = changes {
            changes.cover(units);
            changes.both().into_iter().for_each(Vec::shrink_to_fit);
        }
        if let Some(sparse) = sparse {
            sparse.places.truncate(units * BLOCK);
            sparse.places.shrink_to_fit();
            sparse.owners.shrink_to_fit();
            units = sparse.owners.len();
        }
        self.resize(units);
    }

    /// Marks the slot as present, and returns its block's page with the mask as it was. A block that has no page is given
    /// one. The caller must give the slot its value before anything else can see it.
    ///
    /// If the value is a part of a `spawn`, the next blocks of the run are likely to need the column too.
    #[cold]
    #[inline(never)]
    pub(super) fn add(
        mut self,
        slot: Slot,
        entities: &EntityTable,
        alone: bool,
        spawn: bool,
    ) -> Header {
        let block = slot.block();
        if let Some(header) = self.directory.presence.add(block, slot.bit()) {
            return header;
        }
        entities.mark_used(block, self.field.number, alone);
        let Directory { presence, sparse, changes, units, .. } = self.directory;
        if let Some(changes) = changes {
            changes.bounds.cover(block);
        }
        let is_plain = changes.is_none() && sparse.is_none();
        if presence.needs_new_page(block) {
            let run = block..if spawn && sparse.is_none() {
                // The new page needs room, whatever the table says.
                entities.end_of_run(block).max(block + 1)
            } else {
                block + 1
            };
            let pages = presence.pages() + run.len();
            if !is_plain || pages > *units {
                self.cover(pages);
            }
            if run.len() > 1 {
                self.directory.presence.keep_pages(run);
            }
        }
        Header { mask: 0, start: self.directory.presence.open(block, slot.bit()) }
    }

    /// Makes all that is kept by position reach `pages` pages, which is no fewer than are in use.
    #[inline(never)]
    pub(super) fn cover(&mut self, pages: usize) {
        if let Some(changes) = &mut self.directory.changes {
            changes.cover(pages);
        }
        if let Some(sparse) = &mut self.directory.sparse {
            return sparse.places.resize(pages * BLOCK, 0);
        }
        let units = self.directory.units;
        if pages > units {
            // Growing copies every value, so a small column takes long strides.
            let factor = if units * BLOCK * self.field.value.size <= 1 << 18 { 4 } else { 2 };
            self.resize(pages.max(units * factor));
        }
    }

    /// Makes room for more values in a sparse column.
    #[cold]
    #[inline(never)]
    pub(super) fn grow_packed(mut self) {
        let least = if self.field.value.size <= 1024 { 4 } else { 1 };
        self.resize((self.directory.units * 2).max(least));
    }

    fn try_resize(&mut self, units: usize) -> Result<(), NoMemory> {
        let (of, directory) = (&self.field.column, &mut *self.directory);
        if let Some(vec) = of.vec
            && units != directory.units
        {
            let (old, new) = (of.values_in(directory.units), of.values_in(units));
            let memory = Memory { first: directory.first, lead: directory.lead };
            // SAFETY: it is for this column's `Vec`, which is ours alone. Only this method changes that, and keeps what
            // is returned in the directory.
            Memory { first: directory.first, lead: directory.lead } =
                unsafe { vec.resize(self.vec, memory, old, new) }?;
        }
        directory.units = units;
        Ok(())
    }

    /// Frees the `Vec`, which must hold no value that is used again.
    pub(in crate::raw) fn free(&mut self) {
        self.resize(0);
    }

    pub(super) fn resize(&mut self, units: usize) {
        assert!(self.try_resize(units).is_ok(), "a column cannot grow: there is not enough memory");
    }

    /// Moves the value of a sparse column at place `order[i]` to place `i`, for each `i`.
    ///
    /// # Safety
    /// `order` holds each of the column's places once.
    pub(super) unsafe fn permute(&mut self, mut order: Vec<usize>) {
        let (first, value) = (self.directory.first, &self.field.value);
        let Directory { presence, sparse: Some(sparse), .. } = self.directory else { return };
        for start in 0..order.len() {
            // Each swap puts one value of the cycle through `start` where it belongs.
            let mut place = start;
            while order[place] != start {
                let from = mem::replace(&mut order[place], place);
                let (a, b) = (value.at(first, place), value.at(first, from));
                // SAFETY: these are two different places of the column, which is ours alone.
                unsafe { swap_bytes(a, b, value.size) };
                sparse.swap_owners(place, from);
                place = from;
            }
            order[place] = place;
        }
        (0..order.len()).for_each(|place| sparse.point_to(place, presence));
    }
}
