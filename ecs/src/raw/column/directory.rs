use super::presence::Presence;
use super::sparse::SparseIndex;
use super::ticks::Changes;
use crate::bits::Runs;
use crate::change::{Journal, Log};
use crate::entity::{Entity, Slot};
use crate::schema::{AnyIndex, Storage};
use alloc::boxed::Box;
use core::{mem, ptr};

/// All of a column but its values: which slots have one, where it is, and when it changed.
///
/// Outside this module it can only be read.
pub struct Directory {
    pub(super) presence: Presence,
    pub(super) sparse: Option<Box<SparseIndex>>,
    pub(super) changes: Option<Box<Changes>>,
    /// `None` unless the world has been compacted, and groups its entities by this column.
    pub(in crate::raw) journal: Option<Box<Journal>>,
    /// `None` unless the component is indexed and the column has had a value.
    pub(super) index: Option<Box<dyn AnyIndex>>,
    pub(super) value: &'static ValueType,
    /// The column's number in its world.
    pub(super) number: usize,
}

/// What code that does not know a value's type needs to know of it.
pub struct ValueType {
    pub(super) size: usize,
    /// Drops so many values, which lie side by side. `None` if that does nothing.
    pub(super) drop: Option<unsafe fn(*mut u8, usize)>,
}

impl ValueType {
    pub(super) const fn of<T>() -> Self {
        /// # Safety
        /// `first` points to `len` values of `T`, which are not used again.
        unsafe fn drop_values<T>(first: *mut u8, len: usize) {
            // SAFETY: that is what `drop_in_place` needs.
            unsafe { ptr::slice_from_raw_parts_mut(first.cast::<T>(), len).drop_in_place() }
        }
        let drop: unsafe fn(*mut u8, usize) = drop_values::<T>;
        Self { size: size_of::<T>(), drop: if mem::needs_drop::<T>() { Some(drop) } else { None } }
    }
}

impl Directory {
    pub(super) const fn new(value: &'static ValueType) -> Self {
        Self {
            presence: Presence::EMPTY,
            sparse: None,
            changes: None,
            journal: None,
            index: None,
            value,
            number: 0,
        }
    }

    /// Sets up the directory of a new column.
    ///
    /// # Safety
    /// The column is empty, and `sparse` and `tracked` say what its component's declaration does.
    pub(in crate::raw) unsafe fn prepare(&mut self, number: usize, sparse: bool, tracked: bool) {
        self.number = number;
        self.sparse = sparse.then(|| Box::new(SparseIndex::EMPTY));
        self.changes = tracked.then(|| Box::new(Changes::EMPTY));
    }

    #[inline(always)]
    pub fn contains(&self, slot: Slot) -> bool {
        self.presence.position(slot).is_some()
    }

    /// The lanes of a block that have a value.
    #[inline(always)]
    pub fn mask(&self, block: usize) -> u64 {
        self.presence.row(block).mask
    }

    /// The blocks that have a value, in ascending order, with their masks.
    pub fn masks(&self) -> impl Iterator<Item = (usize, u64)> {
        self.presence.blocks().map(|(block, row)| (block, row.mask))
    }

    pub fn len(&self) -> usize {
        self.masks().map(|(_, mask)| mask.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.pages_in_use() == 0
    }

    /// The slots that have a value, in ascending order.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        Slot::each_of(self.masks())
    }

    /// The same slots, but a sparse column's in its own order.
    pub fn in_order(&self) -> impl Iterator<Item = Slot> {
        // The next place of a sparse column, or the next slot to try in a dense one.
        let mut next = 0;
        core::iter::from_fn(move || {
            let slot = match self.owners() {
                Some(owners) => Slot::nth(*owners.get(next)? as usize),
                None => self.next_from(Slot::nth(next))?,
            };
            next = if self.sparse.is_some() { next } else { slot.number() } + 1;
            Some(slot)
        })
    }

    /// The first slot from `slot` on that has a value.
    #[inline]
    pub fn next_from(&self, slot: Slot) -> Option<Slot> {
        self.presence.next_from(slot)
    }

    /// The numbers of a sparse column's slots, in its own order. A dense one has no such order.
    #[inline]
    pub fn owners(&self) -> Option<&[u32]> {
        Some(&self.sparse.as_ref()?.owners)
    }

    /// When a tracked column's value was added, and when it was last written.
    pub fn times(&self, slot: Slot) -> Option<(u64, u64)> {
        let (changes, position) = (self.changes()?, self.presence.position(slot)?);
        Some((changes.added[position].get(), changes.changed[position].get()))
    }

    /// The entities that have lost a tracked component.
    pub fn removals(&self) -> Option<&Log<Entity>> {
        Some(&self.changes()?.removed)
    }

    #[inline(always)]
    pub fn journal(&self) -> Option<&Journal> {
        self.journal.as_deref()
    }

    pub fn pages_in_use(&self) -> usize {
        self.presence.pages() - self.presence.spare_pages()
    }

    /// About how many pages are out of order.
    pub fn disorder(&self) -> usize {
        self.presence.disorder
    }

    #[inline(always)]
    pub(in crate::raw) fn presence(&self) -> &Presence {
        &self.presence
    }

    #[inline(always)]
    pub(in crate::raw) fn changes(&self) -> Option<&Changes> {
        self.changes.as_deref()
    }

    /// Where in the column's memory the value at `position` is.
    #[inline(always)]
    pub(super) fn place<S: Storage>(&self, position: usize) -> usize {
        if S::SPARSE { self.sparse_index().places[position] as usize } else { position }
    }

    #[inline(always)]
    pub(super) fn sparse_index(&self) -> &SparseIndex {
        self.sparse.as_ref().expect("a sparse column")
    }

    /// The place for the value of a slot that has just been added to `presence`, or was there already
    /// if `replacing`.
    #[inline]
    pub(super) fn claim_place<S: Storage>(
        &mut self,
        slot: Slot,
        position: usize,
        replacing: bool,
    ) -> usize {
        match &mut self.sparse {
            Some(sparse) if S::SPARSE && !replacing => sparse.push(slot, position),
            _ => self.place::<S>(position),
        }
    }

    /// Stamps the value of a tracked column that has just been inserted.
    #[inline]
    pub(super) fn stamp_insert(&mut self, slot: Slot, position: usize, replacing: bool, now: u64) {
        if let Some(changes) = &mut self.changes {
            changes.set_changed(slot.block(), position, now);
            if !replacing {
                changes.added[position].set(now);
            }
        }
    }

    /// Takes a slot out, and returns the place of its value. In a sparse column that place has been
    /// given to the last value, which is still at `owners().len()`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn release<S: Storage>(&mut self, slot: Slot) -> Option<usize> {
        let position = self.presence.remove(slot)?;
        match &mut self.sparse {
            Some(sparse) if S::SPARSE => Some(sparse.swap_remove(position, &self.presence)),
            _ => Some(position),
        }
    }

    /// Takes the lanes of `mask` out of a block of a dense column. Their values are leaked.
    ///
    /// # Safety
    /// The column is dense.
    #[inline(always)]
    pub(in crate::raw) unsafe fn forget(&mut self, block: usize, mask: u64) {
        self.presence.forget(block, mask);
    }

    /// Drops every value, and logs no removal. If a destructor panics, the column is empty all the
    /// same and the values after it may leak.
    ///
    /// # Safety
    /// `first` is the start of the column's memory, and the caller has the sole access to that.
    pub(super) unsafe fn drop_values(&mut self, first: *mut u8) {
        let mut presence = mem::replace(&mut self.presence, Presence::EMPTY);
        // Its keys are dropped last, as a destructor may panic.
        let _index = self.index.take();
        if let Some(changes) = &mut self.changes {
            changes.cover(0);
            // A bound that stayed could put a block in a query's summary that the world, once
            // rolled back, no longer has.
            changes.bounds.clear();
        }
        if let Some(sparse) = &mut self.sparse {
            let len = sparse.owners.len();
            sparse.owners.clear();
            // SAFETY: the first `len` places held values, which the directory no longer names.
            unsafe { self.value.drop_run(first, 0, len) };
        } else if self.value.drop.is_some() {
            for (_, row) in presence.blocks() {
                // SAFETY: these positions held values, which the directory no longer names.
                unsafe { self.value.drop_lanes(first, row.start, row.mask) };
            }
        }
        presence.clear();
        self.presence = presence;
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let sparse = self.sparse.as_deref().map_or(0, SparseIndex::heap_bytes);
        let journal = self.journal().map_or(0, Journal::heap_bytes);
        self.presence.heap_bytes()
            + sparse
            + journal
            + self.index.as_ref().map_or(0, |index| index.heap_bytes(self.len()))
            + self.changes().map_or(0, Changes::heap_bytes)
    }
}

impl ValueType {
    /// The address of `place` in the memory that starts at `first`.
    #[inline(always)]
    pub(super) fn at(&self, first: *mut u8, place: usize) -> *mut u8 {
        first.wrapping_add(place * self.size)
    }

    /// # Safety
    /// The `len` places from `place` hold values of this type, which are not used again.
    pub(super) unsafe fn drop_run(&self, first: *mut u8, place: usize, len: usize) {
        if let Some(drop) = self.drop {
            // SAFETY: `drop` was made for this type, and asks what this function does.
            unsafe { drop(self.at(first, place), len) };
        }
    }

    /// # Safety
    /// The lanes of `mask`, in the page at `start`, hold values of this type that are not used again.
    pub(super) unsafe fn drop_lanes(&self, first: *mut u8, start: usize, mask: u64) {
        for (lane, len) in Runs(mask) {
            // SAFETY: each run is some of those lanes, and comes once.
            unsafe { self.drop_run(first, start + lane, len) };
        }
    }
}
