//! What a column keeps for each block: its mask, its page and its stamp.

use crate::bits::{BLOCK, heap_bytes, try_reserve_total};
use crate::stamps::{BLANK, LaneLog, Mismatch, Stamped, Stamps, Versions, WRITTEN};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// What a column has in one block.
#[derive(Clone, Copy)]
pub struct Header {
    /// The lanes that have a value.
    pub mask: u64,
    /// The position of the page's first lane. It means nothing while `mask` is zero.
    pub start: usize,
}

/// Added to the start of a page that is kept for a block which has no value yet.
const KEPT: u32 = 1;

/// A [`Header`] as it is kept.
pub struct Row {
    pub(super) mask: u64,
    start: u32,
    /// Whether a write has to be [noted](Writes::note). A writer has loaded the row already, so once the block counts as
    /// written, and in a world that is never copied, stamps cost it one test.
    ///
    /// A row whose mask is zero is always watched. So that test also tells an insert that the block has a page.
    watched: AtomicBool,
}

impl Row {
    pub(super) const fn empty() -> Self {
        Self { mask: 0, start: 0, watched: AtomicBool::new(true) }
    }

    /// The copy is watched whatever this row says, as another thread may be in the middle of sealing it.
    pub(super) fn copy(&self) -> Self {
        Self { watched: AtomicBool::new(true), ..*self }
    }

    #[inline(always)]
    pub fn header(&self) -> Header {
        Header { mask: self.mask, start: self.start as usize }
    }

    /// A block's header. A table need not reach the blocks that have no value.
    #[inline(always)]
    pub fn header_of(rows: &[Row], block: usize) -> Header {
        if block < rows.len() { rows[block].header() } else { Header { mask: 0, start: 0 } }
    }

    #[inline(always)]
    pub(super) fn is_watched(&self) -> bool {
        self.watched.load(Relaxed)
    }

    /// The same, with a plain read, which the optimiser can move.
    #[inline(always)]
    pub(super) fn is_watched_alone(&mut self) -> bool {
        *self.watched.get_mut()
    }

    pub(super) fn watch(&mut self) {
        *self.watched.get_mut() = true;
    }

    pub(super) fn set_page(&mut self, page: usize, kept: bool) {
        self.start = u32::try_from(page * BLOCK).expect("a column has too many pages")
            + u32::from(kept) * KEPT;
    }

    #[inline]
    pub(super) fn kept_page(&self) -> Option<usize> {
        (self.start & KEPT != 0).then_some(self.start as usize / BLOCK)
    }
}

/// The stamps of a column's rows. Each stands for its block's mask, values and ticks, wherever those are kept.
pub struct Writes {
    stamps: Stamps,
    /// If the values have a destructor, a record for each row.
    lanes: Option<Vec<LaneLog>>,
}

impl Writes {
    pub(super) const fn new(by_lane: bool) -> Self {
        Self { stamps: Stamps::EMPTY, lanes: if by_lane { Some(Vec::new()) } else { None } }
    }

    #[inline]
    pub fn stamps(&self) -> &Stamps {
        &self.stamps
    }

    fn log(&self, block: usize) -> Option<&LaneLog> {
        self.lanes.as_ref()?.get(block)
    }

    /// Notes a write to some lanes of a block whose row is watched.
    #[cold]
    #[inline(never)]
    pub(super) fn note(&self, row: &Row, block: usize, lanes: u64) {
        self.stamps.mark_here(block);
        if self.log(block).is_none_or(|log| log.note(lanes)) && row.mask != 0 {
            row.watched.store(false, Relaxed);
        }
    }

    /// Notes that a block has been given its first values.
    #[inline(always)]
    pub(super) fn note_opened(&mut self, row: &mut Row, block: usize) {
        self.stamps.mark_here(block);
        self.log(block).into_iter().for_each(|log| _ = log.note(!0));
        *row.watched.get_mut() = false;
    }

    /// See [`Stamps::seal`].
    pub(super) fn seal(&self, rows: &[Row], trusted: bool) {
        self.stamps.seal(trusted, |block, new| {
            let stamp = if rows[block].mask == 0 { BLANK } else { new };
            if stamp != WRITTEN {
                rows[block].watched.store(true, Relaxed);
                self.log(block).into_iter().for_each(|log| log.seal(stamp));
            }
            stamp
        });
    }

    /// What is known of the versions of a block, in a column that has been sealed.
    pub(super) fn sealed_versions(&self, block: usize) -> Option<Versions> {
        Some(self.log(block)?.sealed_versions(self.stamps.get(block)))
    }

    /// The lanes of a block whose values may differ from those in a sealed column.
    #[inline]
    pub(super) fn differing_lanes(
        &self,
        block: usize,
        theirs: &dyn Fn() -> Option<Versions>,
    ) -> u64 {
        self.log(block).and_then(|ours| Some(ours.versions().differing(theirs()?))).unwrap_or(!0)
    }

    /// Takes the stamps of a group of blocks, which are now as they are in a sealed column.
    pub(super) fn adopt(
        &mut self,
        rows: &mut [Row],
        mismatch: &Mismatch<'_>,
        versions: &dyn Fn(usize) -> Option<Versions>,
    ) {
        self.stamps.adopt(mismatch);
        for block in mismatch.chunks() {
            rows[block].watch();
            if let Some(logs) = &mut self.lanes {
                logs[block] = LaneLog::of(
                    versions(block).unwrap_or(Versions::only(mismatch.stamp_of(block))),
                );
            }
        }
    }

    pub(super) fn adopt_top(&mut self, source: &dyn Stamped) {
        self.stamps.adopt_top(source);
    }

    /// Takes on the stamps of the first rows of a sealed column, which are all that hold anything.
    pub(super) fn copy_from(&mut self, source: &Self, rows: usize) {
        self.stamps.copy_from(&source.stamps, rows);
        if let Some(logs) = &mut self.lanes {
            logs.clear();
            logs.extend((0..rows).map(|block| {
                LaneLog::of(source.sealed_versions(block).unwrap_or(Versions::only(WRITTEN)))
            }));
        }
    }

    /// Makes it reach exactly so many rows, which is a multiple of 64. Those that come or go hold nothing.
    pub(super) fn resize(&mut self, rows: usize) {
        self.stamps.truncate(rows);
        self.stamps.cover(rows);
        self.lanes.iter_mut().for_each(|logs| logs.resize_with(rows, LaneLog::default));
    }

    pub(super) fn try_reserve(&mut self, rows: usize) -> Result<(), TryReserveError> {
        self.lanes.iter_mut().try_for_each(|logs| try_reserve_total(logs, rows))?;
        self.stamps.try_reserve(rows)
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.stamps.shrink_to_fit();
        self.lanes.iter_mut().for_each(Vec::shrink_to_fit);
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.stamps.heap_bytes() + self.lanes.as_ref().map_or(0, heap_bytes)
    }
}
