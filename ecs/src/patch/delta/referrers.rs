//! Finding the values that refer to a spawned entity.
//!
//! A replica has a dead id there, since it did not know the entity when it got the value. To send the value again spares
//! it any record of such ids. So that this need not read every value, the world keeps the range of the indices that each
//! block refers to.

use super::pairing::Pairing;
use crate::entity::{Entity, Slot};
use crate::raw::{Cloner, List, Schema, is_trusted};
use crate::world::MapList;
use alloc::vec::Vec;

/// The search of one column.
pub struct Referrers<'a, W: Schema> {
    pairing: &'a Pairing<'a, W>,
    cloner: &'a Cloner<W>,
    map: MapList<W>,
    /// Ids can be found only in a value that may be written, so each is cloned into this.
    scratch: List<W>,
}

impl<'a, W: Schema> Referrers<'a, W> {
    pub fn new(pairing: &'a Pairing<'a, W>, cloner: &'a Cloner<W>, map: MapList<W>) -> Self {
        Self { pairing, cloner, map, scratch: List::new(cloner.entry()) }
    }

    /// Shows the ids in the values of some lanes. Returns whether there is a value, of a type that can hold any.
    fn each_id(&mut self, block: usize, lanes: u64, visit: &mut dyn FnMut(Entity)) -> bool {
        let Self { pairing, cloner, map, scratch } = self;
        scratch.clear();
        pairing
            .now
            .state()
            .store
            .each_run(cloner.entry(), block, lanes, &mut |_, run| scratch.push_clone(run, cloner));
        map(scratch, &mut |id| {
            visit(id);
            id
        })
    }

    /// One more than the highest index that a block refers to, and in the low half the lowest. It is 0 if there is none.
    fn range(&mut self, block: usize) -> u64 {
        let (mut low, mut end) = (u32::MAX, 0);
        self.each_id(block, !0, &mut |id| {
            if let Some(next) = id.index().checked_add(1) {
                (low, end) = (low.min(id.index()), end.max(next));
            }
        });
        if end == 0 { 0 } else { u64::from(end) << 32 | u64::from(low) }
    }

    /// Adds the block and the lane of each such value that is in view.
    pub fn add_to(mut self, changed: &mut Vec<(usize, u64)>) {
        let (pairing, entry) = (self.pairing, self.cloner.entry());
        let (state, column) = (pairing.now.state(), pairing.now.state().store.directory(entry));
        let first = column.next_from(Slot::nth(0)).filter(|_| !pairing.spawned.is_empty());
        if !first.is_some_and(|slot| self.each_id(slot.block(), slot.bit(), &mut drop)) {
            return;
        }
        state.memos.with(|memos| {
            let ranges = &mut memos.entry(entry).referents;
            ranges.refresh(column.sealed(is_trusted::<W>(entry)), 0, &mut |block| {
                Some(self.range(block))
            });
            for (block, _) in ranges
                .numbers()
                .filter(|&(_, range)| pairing.has_spawned_in(range as u32..(range >> 32) as u32))
            {
                for slot in Slot::each(block, column.mask(block) & pairing.now.mask(block)) {
                    self.each_id(block, slot.bit(), &mut |id| {
                        changed.extend(pairing.is_spawned(id).then_some((block, slot.bit())))
                    });
                }
            }
        });
    }
}
