//! Which values differ between two worlds. It is found once, however many deltas are made of it.

use crate::entity::Slot;
use crate::raw::Schema;
use crate::snapshot::{Pair, are_equal};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

#[derive(Default)]
pub struct Findings {
    /// If there are several deltas, a mask for each block of the slots that any of them shows.
    pub shown: Option<Vec<u64>>,
    /// For each column that has been compared, the blocks that may differ, in ascending order. Each has the lanes whose values do.
    columns: BTreeMap<usize, Vec<(usize, u64)>>,
}

impl Findings {
    /// Those of one column. If there is only one delta, `wanted` gives the lanes of a block that it needs. Links are compared
    /// in another way, and not `by_value`.
    pub fn of<W: Schema>(
        &mut self,
        pair: &Pair<'_, W>,
        by_value: bool,
        wanted: &dyn Fn(usize) -> u64,
    ) -> &[(usize, u64)] {
        let lanes = |block: usize| match &self.shown {
            _ if !by_value => 0,
            Some(shown) => differing_lanes(pair, block, shown.get(block).copied().unwrap_or(0)),
            None => differing_lanes(pair, block, wanted(block)),
        };
        self.columns.entry(pair.entry).or_insert_with(|| {
            pair.blocks().into_iter().map(|block| (block, lanes(block))).collect()
        })
    }
}

fn differing_lanes<W: Schema>(pair: &Pair<'_, W>, block: usize, lanes: u64) -> u64 {
    let mut differing = pair.differing_lanes(block, lanes);
    if differing != 0 && W::FINGERPRINT.is_some() {
        let unsure = Pair { b: pair.a, ..*pair }.differing_lanes(block, differing);
        Slot::each(block, unsure)
            .filter(|&slot| !differs(pair, slot, slot))
            .for_each(|slot| differing &= !slot.bit());
    }
    differing
}

/// Whether the value of a slot in the first world has changed from that of a slot in the second.
pub fn differs<W: Schema>(pair: &Pair<'_, W>, slot: Slot, before: Slot) -> bool {
    let values = pair.a.store.value(pair.entry, slot).zip(pair.b.store.value(pair.entry, before));
    values.is_some_and(|(now, earlier)| !are_equal(pair.comparer, now, earlier))
}
