//! Carrying out the moves that the other steps choose.

use super::Pass;
use crate::raw::{Schema, WorldState};

impl<W: Schema> Pass<'_, W> {
    /// Moves the entities in `self.moves` to their slots, which have been reserved for them.
    pub(super) fn make_moves(&mut self) {
        let Some(&(first, _)) = self.moves.first() else { return };
        let (block, moves) = (first.block(), self.moves.as_slice());
        let WorldState { entities, allocator, store, .. } = self.state;
        entities.cover(allocator.blocks());
        for column in entities.used(block, WorldState::<W>::STRIDE) {
            store.relocate(column, moves, entities);
        }

        // An entity whose components have changed lately is still to be looked at where it goes.
        for &column in &self.changing {
            let Some(journal) = store.journal_mut(column) else { continue };
            let recent = journal.recent(block);
            if recent != 0 {
                let changed = moves.iter().filter(|(from, _)| recent & from.bit() != 0);
                changed.for_each(|&(_, to)| journal.mark(to));
            }
        }
        if let Some(sweep) = &mut allocator.sweep
            && sweep.pending.contains(block)
        {
            moves.iter().for_each(|(_, to)| _ = sweep.pending.insert(to.block()));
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
