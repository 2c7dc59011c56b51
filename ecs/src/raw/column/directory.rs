use super::memory::ColumnType;
use super::presence::Presence;
use super::read::Page;
use super::row::{Row, Writes};
use super::sparse::SparseIndex;
use super::ticks::{Changes, Ticks};
use crate::bits::BLOCK;
use crate::change::VIEWED;
use crate::entity::{Entity, Slot};
use crate::layout::Journal;
use crate::raw::log::Log;
use crate::raw::value::ValueType;
use crate::schema::AnyIndex;
use crate::stamps::{Chunks, Stamped};
use alloc::boxed::Box;
use core::ptr;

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
    /// Whether a key has panicked, so that the index may not agree with the values.
    pub(super) index_in_doubt: bool,
    /// The first place in the column's `Vec`, and how many bytes that starts before it.
    pub(super) first: *mut u8,
    pub(super) lead: u8,
    /// Its room: in pages if it is dense, and in values if sparse.
    pub(super) units: usize,
}

// SAFETY: no safe method follows `first`. All else in it is `Send` and `Sync`.
unsafe impl Send for Directory {}
// SAFETY: as for `Send`.
unsafe impl Sync for Directory {}

impl Directory {
    pub(in crate::raw) const EMPTY: Self = Self {
        presence: Presence::EMPTY,
        sparse: None,
        changes: None,
        journal: None,
        index: None,
        index_in_doubt: false,
        first: ptr::null_mut(),
        lead: 0,
        units: 0,
    };

    /// Sets up the directory of a new column.
    ///
    /// # Safety
    /// The column is empty, and is of this type.
    pub(in crate::raw) unsafe fn prepare(&mut self, of: &ColumnType, value: &ValueType) {
        self.first = ptr::without_provenance_mut(value.align);
        self.presence.writes = Writes::new(value.needs_drop());
        self.sparse = of.sparse.then(|| Box::new(SparseIndex::EMPTY));
        self.changes = of.tracked.then(|| Box::new(Changes::EMPTY));
    }

    /// The place of the slot's value, counted in values from `first`, if the column is `sparse` or is not.
    #[inline(always)]
    #[allow(clippy::question_mark)] // `?` would be two more calls for each lookup in a debug build.
    pub(super) fn place(&self, sparse: bool, slot: Slot) -> Option<usize> {
        let Some(position) = self.presence.position(slot) else { return None };
        Some(if sparse { self.sparse_index().places[position] as usize } else { position })
    }

    /// The address of the slot's value, to read it, if the column is of this type.
    #[inline(always)]
    pub(in crate::raw) fn value(&self, of: &ColumnType, slot: Slot) -> Option<*const u8> {
        Some(self.first.wrapping_add(self.place(of.sparse, slot)? * of.size))
    }

    /// The way to read the values of the page at `start`.
    #[inline(always)]
    pub(in crate::raw) fn page(&self, of: &ColumnType, start: usize) -> Page {
        if of.sparse {
            Page {
                first: self.first,
                places: self.sparse_index().places[start..][..BLOCK].as_ptr(),
            }
        } else {
            Page::dense(self.first.wrapping_add(start * of.size))
        }
    }

    /// The way to write the values of `block`, whose page is at `start`, and to mark them as changed at `now`.
    /// The block has been stamped, or is before anything else can see it.
    #[inline(always)]
    pub(in crate::raw) fn page_mut(
        &self,
        of: &ColumnType,
        block: usize,
        start: usize,
        now: u64,
    ) -> (Page, Ticks<'_>) {
        let ticks = if of.tracked {
            self.changes().expect("a tracked column").ticks(block, start, now)
        } else {
            Ticks::NONE
        };
        (self.page(of, start), ticks)
    }

    /// The same, for some lanes of a block that has this row, and is yet to be stamped.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::raw) fn touch_page(
        &self,
        of: &ColumnType,
        block: usize,
        row: &Row,
        lanes: u64,
        now: u64,
    ) -> (Page, Ticks<'_>) {
        self.presence.touch(row, block, lanes);
        self.page_mut(of, block, row.header().start, now)
    }

    /// The stamps of the blocks.
    pub fn stamps(&self) -> &dyn Stamped {
        self.presence.writes.stamps()
    }

    /// The same, once they have been [sealed](crate::stamps::Stamps::seal).
    pub fn sealed(&self, trusted: bool) -> &dyn Stamped {
        self.presence.seal(trusted);
        self.stamps()
    }

    /// The table behind [`owners`](Self::owners).
    pub fn order(&self) -> Option<&dyn Chunks<u32>> {
        Some(&self.sparse.as_ref()?.owners)
    }

    /// Where a slot is among those.
    pub fn rank(&self, slot: Slot) -> Option<usize> {
        self.place(self.sparse.is_some(), slot)
    }

    #[inline(always)]
    pub fn contains(&self, slot: Slot) -> bool {
        self.presence.position(slot).is_some()
    }

    /// The lanes of a block that have a value.
    #[inline(always)]
    pub fn mask(&self, block: usize) -> u64 {
        self.presence.header(block).mask
    }

    /// The blocks that have a value, in ascending order, with their masks.
    pub fn masks(&self) -> impl Iterator<Item = (usize, u64)> {
        self.presence.blocks().map(|(block, header)| (block, header.mask))
    }

    pub fn len(&self) -> usize {
        let count = || self.masks().map(|(_, mask)| mask.count_ones() as usize).sum();
        self.owners().map_or_else(count, <[u32]>::len)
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
        self.marked_times(slot).map(|(added, changed)| (added & !VIEWED, changed & !VIEWED))
    }

    /// The same with their marks of [`VIEWED`], for a value that is to be put back as if it had never left.
    pub fn marked_times(&self, slot: Slot) -> Option<(u64, u64)> {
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
        self.presence.pages_in_use()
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

    #[inline(always)]
    pub(super) fn sparse_index(&self) -> &SparseIndex {
        self.sparse.as_ref().expect("a sparse column")
    }

    /// Takes ownership of values that were written through [`page_mut`](Self::page_mut).
    ///
    /// # Safety
    /// The column is dense, and the lanes of `mask` in the block's page hold values.
    #[inline]
    pub(in crate::raw) unsafe fn adopt(&mut self, block: usize, mask: u64) {
        self.presence.add(block, mask);
    }

    /// Takes the lanes of `mask` out of a block of a dense column. Their values are leaked.
    ///
    /// # Safety
    /// The column is dense.
    #[inline(always)]
    pub(in crate::raw) unsafe fn forget(&mut self, block: usize, mask: u64) {
        self.presence.forget(block, mask);
    }

    pub(in crate::raw) fn heap_bytes(&self, of: &ColumnType) -> usize {
        let values = of.vec.and_then(|vec| vec.layout(of.values_in(self.units)).ok());
        let sparse = self.sparse.as_deref().map_or(0, SparseIndex::heap_bytes);
        let journal = self.journal().map_or(0, Journal::heap_bytes);
        values.map_or(0, |layout| layout.size())
            + self.presence.heap_bytes()
            + sparse
            + journal
            + self.index.as_ref().map_or(0, |index| index.heap_bytes(self.len()))
            + self.changes().map_or(0, Changes::heap_bytes)
    }
}
