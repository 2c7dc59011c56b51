//! Hiding entities from queries.
//!
//! A reader of changes passes over a disabled entity, and must learn of them when it is enabled. So to disable one
//! sets the ticks that every reader has seen to [`SEEN`], and to enable it makes news of all the others.

use super::watch_bit;
use crate::entity::{Entity, NoSuchEntity, Slot};
use crate::raw::{Schema, WorldState};

/// The first tick of either clock.
const SEEN: u64 = 1;

impl<W: Schema> WorldState<W> {
    pub(crate) fn set_disabled(&mut self, entity: Entity, on: bool) -> Result<(), NoSuchEntity> {
        let slot = self.entities.slot(entity)?;
        if self.entities.is_disabled(slot) != on {
            self.toggle_disabled(slot, on);
        }
        Ok(())
    }

    fn toggle_disabled(&mut self, slot: Slot, on: bool) {
        self.entities.set_disabled(slot, on);
        // Compaction looks at the block in its next turn.
        if let Some(compaction) = &mut self.compaction {
            compaction.note_toggle(&mut self.allocator, slot.block());
        }
        // From here on, no write has that tick.
        (self.clock, self.transient_clock) =
            (self.clock.max(SEEN + 1), self.transient_clock.max(SEEN + 1));
        for column in self.entities.used(slot.block(), Self::STRIDE) {
            if let Some((added, changed)) = self.store.directory(column).times(slot) {
                let (now, seen) =
                    (self.tick(column), if on { self.seen_by_all(column) } else { SEEN });
                let [added, changed] = [added, changed].map(|tick| match tick {
                    _ if tick <= seen => SEEN,
                    _ if on => tick.max(SEEN + 1),
                    _ => now,
                });
                self.store.any_column(column).set_times(slot, added, changed);
            }
        }
    }

    /// The last tick of a tracked component's clock at which all its readers have run, or 0 if it has none.
    fn seen_by_all(&self, column: usize) -> u64 {
        let (transient, bit) = (W::ENTRIES[column].transient, watch_bit::<W>(column));
        let readers = self
            .cursors
            .as_slice()
            .iter()
            .filter(|cursor| cursor.watches.tick(transient) & bit != 0);
        // To one that has never run, `SEEN` is news too.
        readers
            .map(|cursor| cursor.last_run.tick(transient))
            .filter(|&tick| tick != 0)
            .min()
            .unwrap_or(0)
    }
}
