//! Making one column a copy of another, by the blocks whose stamps differ.
//!
//! A stamp that was wrong would leave a block as it is. The column would then differ from its source, and be sound.

use super::erased::AnyColumn;
use super::memory::ColumnType;
use super::presence::Presence;
use super::source::{Lanes, Source};
use super::write::Writer;
use crate::bits::{BLOCK, Ones};
use crate::entity::{Entity, EntityTable, Slot};
use crate::raw::cpu;
use crate::raw::log::LogSource;
use crate::raw::value::{CloneFns, swap_bytes};
use crate::stamps::{Chunks, Stamped, differing_groups, next_mismatch};
use core::mem;

/// While a block is copied, the directory names lanes that have no value yet. If a clone panics then, this makes it
/// name none, and the values leak.
struct EmptyOnPanic<'a>(AnyColumn<'a>);

impl Drop for EmptyOnPanic<'_> {
    fn drop(&mut self) {
        self.0.directory.presence = Presence::EMPTY;
        self.0.directory.sparse.iter_mut().for_each(|sparse| sparse.owners.truncate(0));
    }
}

impl AnyColumn<'_> {
    /// Makes this column a copy of `source`, which has been sealed, but for its index. `entities` is a copy of the source's.
    ///
    /// # Safety
    /// `source` and `fns` are for the same component as this column, and nothing is writing to `source`.
    pub(in crate::raw) unsafe fn copy_from(
        &mut self,
        source: Source<'_>,
        fns: &CloneFns,
        entities: &EntityTable,
    ) {
        // SAFETY: the caller promises it, and a dense column is copied whole only if its values need no dropping.
        unsafe {
            match source {
                Source::Live(theirs) if self.may_copy_whole() && self.mostly_differs(source) => {
                    self.copy_whole(theirs, fns, entities);
                }
                _ => self.copy_blocks(source, fns, entities),
            }
        }

        if let Some(changes) = &mut self.directory.changes {
            let removals = match source {
                Source::Live(theirs) => {
                    LogSource::Live(theirs.removals().expect("a tracked column"))
                }
                Source::Past(past) => LogSource::Past(&past.removals),
            };
            // SAFETY: a log of removals holds ids, which are `Copy`.
            unsafe {
                changes.removed.0.copy_from(removals, &const { CloneFns::of::<Entity>(true) }, true)
            };
        }
    }

    /// Whether so many blocks differ that to copy all values and rows is quicker. It judges by the first groups that do.
    fn mostly_differs(&self, source: Source<'_>) -> bool {
        const SAMPLE: usize = 2;
        let (ours, theirs) = (self.directory.presence.writes.stamps(), source.stamps());
        let groups = differing_groups(ours, theirs, 0).count();
        let (enough, mut from) = ((source.pages() / 2).max(theirs.groups().len() * BLOCK / 4), 0);
        let sample = core::iter::from_fn(|| next_mismatch(ours, theirs, &mut from)).take(SAMPLE);
        groups * BLOCK > enough
            && sample.map(|mismatch| mismatch.mask.count_ones() as usize).sum::<usize>() * groups
                > enough * groups.min(SAMPLE)
    }

    /// A dense value with a destructor is cloned over its slot's old one. And a member of an exclusive set must gain no
    /// slot in a block whose stamps are the same, as only the others have been checked for rivals.
    fn may_copy_whole(&self) -> bool {
        (self.field.column.sparse || !self.field.value.needs_drop()) && self.field.set.is_empty()
    }

    /// Drops the values whose slots have none in `source`. It logs no removal, and leaves the index alone.
    pub(in crate::raw) fn drop_surplus(&mut self, source: Source<'_>, entities: &EntityTable) {
        let mut from = 0;
        while let Some(mismatch) =
            next_mismatch(self.directory.stamps(), source.stamps(), &mut from)
        {
            mismatch
                .chunks()
                .for_each(|block| self.keep_only(block, source.lanes(block, 0).mask, entities));
        }
    }

    /// The same for the values of one block that are not in `mask`.
    #[inline]
    fn keep_only(&mut self, block: usize, mask: u64, entities: &EntityTable) {
        let header = self.directory.presence.header(block);
        let lost = header.mask & !mask;
        if lost == 0 {
            return;
        }
        if mask == 0 {
            entities.mark_unused(block, self.field.number);
        }
        if !self.field.column.sparse {
            self.directory.presence.forget(block, lost);
            // SAFETY: those lanes held values, which the directory no longer names.
            return unsafe { self.drop_lanes(header.start, lost) };
        }
        let (value, (of, mut writer)) = (&self.field.value, self.quiet_writer(entities));
        for slot in Slot::each(block, lost) {
            // SAFETY: that is the column's type, and the value has left it.
            unsafe {
                writer.release(&of, slot).into_iter().for_each(|address| value.drop(address, 1))
            };
        }
    }

    /// A writer that keeps no record of what it does, and the type to give it.
    fn quiet_writer<'w>(&'w mut self, entities: &'w EntityTable) -> (ColumnType, Writer<'w>) {
        let of = ColumnType { tracked: false, ..self.field.column };
        (
            of,
            Writer {
                column: self.reborrow(),
                entities,
                now: 0,
                journaled: false,
                alone: true,
                rivals: None,
            },
        )
    }

    /// # Safety
    /// As for [`copy_from`](Self::copy_from).
    unsafe fn copy_blocks(&mut self, source: Source<'_>, fns: &CloneFns, entities: &EntityTable) {
        if !self.field.column.sparse && self.directory.units == 0 {
            self.resize(source.pages());
        }
        prefetch_differing(self.directory.stamps(), source.stamps());
        let (mut guard, mut from) = (EmptyOnPanic(self.reborrow()), 0);
        let (column, mut may_have_surplus) = (&mut guard.0, true);
        while let Some(mismatch) =
            next_mismatch(column.directory.stamps(), source.stamps(), &mut from)
        {
            for block in mismatch.chunks() {
                column.directory.presence.prefetch(block);
                source.prefetch(block);
            }
            for block in mismatch.chunks() {
                let lanes = source.lanes(block, column.field.value.size);
                column.keep_only(block, lanes.mask, entities);
                if lanes.mask != 0 {
                    // A later block may have a page to give up, which saves an allocation.
                    if column.directory.mask(block) == 0
                        && column.directory.presence.needs_new_page(block)
                        && mem::take(&mut may_have_surplus)
                    {
                        column.drop_surplus(source, entities);
                    }
                    // SAFETY: the caller promises it, and the guard is there for a panic.
                    unsafe { column.copy_block(source, block, &lanes, fns, entities) };
                }
            }
            column.directory.presence.adopt(&mismatch, &|block| source.versions(block));
        }
        column.directory.presence.writes.adopt_top(source.stamps());
        mem::forget(guard);
        source.order().into_iter().for_each(|order| self.copy_order(order));
    }

    /// Gives a block the values of `lanes`, of which there are some. A value that it has is cloned over, and so keeps its
    /// own allocations.
    ///
    /// # Safety
    /// As for [`copy_from`](Self::copy_from). If it panics, the caller makes the directory name no value.
    #[inline]
    unsafe fn copy_block(
        &mut self,
        source: Source<'_>,
        block: usize,
        lanes: &Lanes<'_>,
        fns: &CloneFns,
        entities: &EntityTable,
    ) {
        let clone = |assign, to, lane, len| {
            // SAFETY: each call below has room for a run of the source's, which holds values if `assign`.
            unsafe {
                if assign {
                    fns.assign(to, lanes.address(lane), len)
                } else {
                    fns.write(to, lanes.address(lane), len)
                }
            }
        };
        let kept = self.directory.mask(block);
        let stale = kept
            & self.directory.presence.writes.differing_lanes(block, &|| source.versions(block));
        if self.field.column.sparse {
            let (of, mut writer) = self.quiet_writer(entities);
            for lane in Ones(stale | lanes.mask & !kept) {
                // SAFETY: that is the column's type, and the place gets its value at once.
                let (to, replacing) = unsafe { writer.claim(&of, Slot::new(block, lane)) };
                clone(replacing, to, lane, 1);
            }
        } else {
            if kept == 0 {
                self.reborrow().add(
                    Slot::new(block, lanes.mask.trailing_zeros() as usize),
                    entities,
                    true,
                    false,
                );
            }
            let start =
                self.directory.presence.add(block, lanes.mask).expect("the block has a page").start;
            let to = |lane| self.field.value.at(self.directory.first, start + lane);
            if fns.is_bitwise() && lanes.has_page() {
                clone(false, to(0), 0, BLOCK);
            } else {
                for (assign, mask) in [(true, stale), (false, !kept)] {
                    lanes.runs(mask).for_each(|(lane, len)| clone(assign, to(lane), lane, len));
                }
            }
        }
        if let (Some(changes), Some(ticks)) = (&mut self.directory.changes, &lanes.ticks) {
            let start = self.directory.presence.header(block).start;
            changes.copy_times(start, ticks.added, ticks.changed);
            changes.viewed.iter_mut().for_each(|viewed| viewed.outdate(block));
            changes.bounds.set(block, ticks.bound);
        }
    }

    /// Puts a sparse column in the order of another, which has the same slots.
    fn copy_order(&mut self, order: &dyn Chunks<u32>) {
        let (directory, value) = (&mut *self.directory, &self.field.value);
        let Some(sparse) = &mut directory.sparse else { return };
        let (theirs, mut from) = (order.sealed(), 0);
        // A chunk that is as it is there has none of the slots that are out of place.
        while let Some(mismatch) = next_mismatch(sparse.owners.stamps(), theirs, &mut from) {
            for chunk in mismatch.chunks().filter(|chunk| chunk * BLOCK < order.count()) {
                for (place, &owner) in (chunk * BLOCK..).zip(order.run(chunk..chunk + 1)) {
                    if sparse.owners[place] != owner {
                        let position = directory.presence.position(Slot::nth(owner as usize));
                        let other = sparse.places[position.expect("both have the slot")] as usize;
                        // SAFETY: both are places of the column, which is ours alone. They have different owners.
                        unsafe {
                            swap_bytes(
                                value.at(directory.first, place),
                                value.at(directory.first, other),
                                value.size,
                            )
                        };
                        sparse.swap_owners(place, other);
                        [place, other]
                            .into_iter()
                            .for_each(|place| sparse.point_to(place, &directory.presence));
                    }
                }
            }
        }
        sparse.owners.adopt_stamps(order);
    }
}

/// Starts to bring into the cache the stamps of the first groups that differ. They are far apart, and each would wait in turn.
fn prefetch_differing(ours: &dyn Stamped, theirs: &dyn Stamped) {
    const GROUPS: usize = 32;
    for group in differing_groups(ours, theirs, 0).take(GROUPS) {
        for stamps in [ours.chunks(group), theirs.chunks(group)] {
            cpu::prefetch(stamps.as_ptr().cast(), size_of_val(stamps) / 64);
        }
    }
}
