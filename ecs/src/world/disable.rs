//! Hiding entities from queries.

use super::Commands;
use crate::entity::{Entity, NoSuchEntity, Slot};
use crate::queue::Apply;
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
        if let Some(sweep) = &mut self.allocator.sweep {
            sweep.pending.insert(slot.block());
            sweep.quiet = 0;
        }
    }
}

impl<W: Schema> Commands<'_, W> {
    /// Queues [`World::disable`](crate::World::disable).
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game {} }
    /// # let mut world = Game::new();
    /// let orc = world.spawn(());
    /// world.run(|mut commands: Commands<Game>| commands.disable(orc));
    /// assert!(world.is_disabled(orc));
    /// ```
    pub fn disable(&mut self, entity: Entity) {
        self.push(set_disabled::<W, true>(), entity, entity);
    }

    /// Queues [`World::enable`](crate::World::enable).
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game {} }
    /// # let mut world = Game::new();
    /// let orc = world.spawn(());
    /// world.disable(orc)?;
    /// world.run(|mut commands: Commands<Game>| commands.enable(orc));
    /// assert!(!world.is_disabled(orc));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn enable(&mut self, entity: Entity) {
        self.push(set_disabled::<W, false>(), entity, entity);
    }
}

fn set_disabled<W: Schema, const ON: bool>() -> Apply<WorldState<W>> {
    |state, operands| {
        // A dead id skips the command, as it does any other.
        _ = state.set_disabled(operands.target, ON);
        Ok(())
    }
}
