//! Carrying out the moves that the other steps choose.

use super::{COLUMNS_PER_MOVE, PASSES_TO_PREPARE, Pass, SLOTS_PER_MOVE};
use crate::bits::BLOCK;
use crate::entity::EntityTable;
use core::mem;

impl Pass<'_> {
    /// To be asked before moves are planned. The first needs larger tables of ids, and until the passes have
    /// paid for those, this spends the whole budget on them and says no.
    pub(super) fn may_move(&mut self) -> bool {
        let Self { memory, entities, allocator, .. } = self;
        let (prepared, slots) = (memory.prepared as usize, entities.blocks() * BLOCK);
        if self.budget == 0 {
            return false;
        }
        if prepared < slots && !self.settling {
            let paid = self.budget.saturating_mul(SLOTS_PER_MOVE).max(slots / PASSES_TO_PREPARE);
            let end = prepared.saturating_add(paid).min(slots);
            entities.prepare_to_move(prepared..end);
            (memory.prepared, self.budget) = (end as u32, 0);
            return false;
        }
        if mem::replace(&mut memory.prepared, u32::MAX) != u32::MAX && !self.settling {
            self.budget = 0;
        }
        if let Some(taken) = entities.begin_moving(&|block| allocator.held(block)) {
            allocator.taken = taken;
        }
        self.budget != 0
    }

    /// Moves the entities in `self.moves` to their slots, which have been reserved for them.
    pub(super) fn make_moves(&mut self) {
        let Some(&(first, _)) = self.moves.first() else { return };
        let (block, moves) = (first.block(), self.moves.as_slice());
        let Self { entities, allocator, columns, .. } = self;
        entities.cover(allocator.blocks());
        let mut width = 0;
        for column in entities.used(block, EntityTable::stride(columns.count())) {
            width += usize::from(
                columns.shape_part(column).is_some() && columns.mask(column, block) != 0,
            );
            columns.relocate(column, moves, entities);
        }

        // An entity whose components have changed lately is still to be looked at where it goes.
        for &column in &self.changing {
            let Some(journal) = columns.journal_mut(column) else { continue };
            let recent = journal.recent(block);
            if recent != 0 {
                let changed = moves.iter().filter(|(from, _)| recent & from.bit() != 0);
                changed.for_each(|&(_, to)| journal.mark(to));
            }
        }
        if allocator.unsorted.contains(block) {
            moves.iter().for_each(|(_, to)| allocator.mark_unsorted(to.block()));
        }

        let mut vacated = 0;
        for &(from, to) in moves {
            entities.relocate(from, to);
            vacated |= from.bit();
        }
        if allocator.release(block, vacated, 0) {
            entities.clear_used(block);
        }
        // A limit that a user has set counts entities.
        let cost = if self.settling { 1 } else { width.div_ceil(COLUMNS_PER_MOVE).max(1) };
        self.budget = self.budget.saturating_sub(moves.len() * cost);
        self.moves.clear();
    }
}
