//! Hiding entities from queries.

use crate::entity::{Entity, NoSuchEntity, Slot};

use crate::raw::{Schema, WorldState};

impl<W: Schema> WorldState<W> {
    pub(crate) fn set_disabled(&mut self, entity: Entity, on: bool) -> Result<(), NoSuchEntity> {
        let slot = self.entities.slot(entity)?;
        if self.entities.is_disabled(slot) != on {
            self.toggle_disabled(slot);
        }
        Ok(())
    }

    fn toggle_disabled(&mut self, slot: Slot) {
        self.entities.set_disabled(slot, !self.entities.is_disabled(slot));
        // Compaction looks at the block in its next turn.
        if let Some(compaction) = &mut self.compaction {
            compaction.note_toggle(&mut self.allocator, slot.block());
        }
    }
}
