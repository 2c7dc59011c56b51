//! Carrying out the moves that the other steps choose.

use super::Pass;
use crate::entity::EntityTable;

impl Pass<'_> {
    /// Moves the entities in `self.moves` to their slots, which have been reserved for them.
    pub(super) fn make_moves(&mut self) {
        let Some(&(first, _)) = self.moves.first() else { return };
        let (block, moves) = (first.block(), self.moves.as_slice());
        let Self { entities, allocator, columns, .. } = self;
        entities.cover(allocator.blocks());
        for column in entities.used(block, EntityTable::stride(columns.count())) {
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
        self.budget -= moves.len();
        self.moves.clear();
    }
}
