//! What is done to a column without knowing its component's type, and so is compiled only once.

use super::directory::Directory;
use super::typed::Room;
use crate::bits::{BLOCK, try_reserve_total};
use crate::change::Log;
use crate::entity::{Entity, EntityTable, Slot};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::ptr;

/// A column's `Vec`. Its units are pages in a dense column, and values in a sparse one.
pub(super) trait Memory {
    fn first(&self) -> *mut u8;
    fn units(&self) -> usize;
    /// Changes the number of units, and keeps the bytes of those that stay.
    fn try_resize(&mut self, units: usize) -> Result<(), TryReserveError>;
}

impl<U> Memory for Vec<Room<U>> {
    fn first(&self) -> *mut u8 {
        self.as_ptr() as *mut u8
    }

    fn units(&self) -> usize {
        self.len()
    }

    fn try_resize(&mut self, units: usize) -> Result<(), TryReserveError> {
        self.try_reserve_exact(units.saturating_sub(self.len()))?;
        // SAFETY: the capacity suffices, and `Room` may be uninitialised. To push a page instead
        // would build it on the stack, which large components overflow.
        unsafe { self.set_len(units) };
        self.shrink_to_fit();
        Ok(())
    }
}

/// The sole access to a column of any component.
pub struct AnyColumn<'a> {
    pub(super) directory: &'a mut Directory,
    pub(super) memory: &'a mut dyn Memory,
}

impl<'a> AnyColumn<'a> {
    /// The log of a tracked component's removals.
    pub fn into_removals(self) -> Option<&'a mut Log<Entity>> {
        Some(&mut self.directory.changes.as_mut()?.removed)
    }

    /// Sets when the slot's value was added and last written, if it has one and is tracked.
    #[cfg(feature = "serde")]
    pub fn set_times(&mut self, slot: Slot, added: u64, changed: u64) {
        let Directory { presence, changes, .. } = self.directory;
        if let (Some(position), Some(changes)) = (presence.position(slot), changes) {
            changes.set_times(slot.block(), position, added, changed);
        }
    }

    /// Drops every value, and logs no removal.
    pub fn reset(&mut self) {
        // SAFETY: this is the column's memory, and it is ours alone.
        unsafe { self.directory.drop_values(self.memory.first()) };
    }

    /// Makes room for `additional` values in `new_pages` more pages, in a world that will have
    /// `blocks` blocks.
    pub fn try_reserve(
        &mut self,
        additional: usize,
        new_pages: usize,
        blocks: usize,
    ) -> Result<(), TryReserveError> {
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
        match self.memory.units() {
            enough if enough >= units => Ok(()),
            // Doubling keeps a series of small reservations linear.
            too_few => self.memory.try_resize(units.max(too_few * 2)),
        }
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

    /// Gives a page to the slot's block, which has none, marks the slot as present, and returns the
    /// page's start. The caller must give the slot its value before anything else can see it.
    #[inline(never)]
    pub(super) fn open(&mut self, slot: Slot, entities: &EntityTable, alone: bool) -> usize {
        entities.mark_used(slot.block(), self.directory.number, alone);
        let Directory { presence, sparse, changes, .. } = self.directory;
        let pages = presence.pages_after_open();
        if let Some(changes) = changes {
            changes.bounds.cover(slot.block());
        }
        if changes.is_some() || sparse.is_some() || pages > self.memory.units() {
            self.cover(pages);
        }
        self.directory.presence.open(slot.block(), slot.bit())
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
        let units = self.memory.units();
        if pages > units {
            // Growing copies every value, so a small column takes long strides.
            let factor = if units * BLOCK * self.directory.value.size <= 1 << 18 { 4 } else { 2 };
            self.resize(pages.max(units * factor));
        }
    }

    /// Makes room for more values in a sparse column.
    #[cold]
    #[inline(never)]
    pub(super) fn grow_packed(&mut self) {
        let least = if self.directory.value.size <= 1024 { 4 } else { 1 };
        self.resize((self.memory.units() * 2).max(least));
    }

    pub(super) fn resize(&mut self, units: usize) {
        if let Err(error) = self.memory.try_resize(units) {
            panic!("a column cannot grow: {error}");
        }
    }

    /// Moves the value of a sparse column at place `order[i]` to place `i`, for each `i`.
    ///
    /// # Safety
    /// `order` holds each of the column's places once.
    pub(super) unsafe fn permute(&mut self, mut order: Vec<usize>) {
        let Directory { presence, sparse: Some(sparse), value, .. } = self.directory else {
            return;
        };
        let first = self.memory.first();
        for start in 0..order.len() {
            // Each swap puts one value of the cycle through `start` where it belongs.
            let mut place = start;
            while order[place] != start {
                let from = core::mem::replace(&mut order[place], place);
                let (a, b) = (value.at(first, place), value.at(first, from));
                // SAFETY: these are two different places of the column, which is ours alone.
                unsafe { swap_bytes(a, b, value.size) };
                sparse.owners.swap(place, from);
                place = from;
            }
            order[place] = place;
        }
        (0..order.len()).for_each(|place| sparse.point_to(place, presence));
    }
}

/// # Safety
/// Both point to `len` bytes that the caller may write, and those do not overlap.
pub(super) unsafe fn swap_bytes(a: *mut u8, b: *mut u8, len: usize) {
    // SAFETY: that is what `swap_nonoverlapping` needs. As `MaybeUninit` the bytes may be padding.
    unsafe { ptr::swap_nonoverlapping::<core::mem::MaybeUninit<u8>>(a.cast(), b.cast(), len) }
}
