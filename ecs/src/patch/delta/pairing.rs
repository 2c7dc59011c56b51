//! Matching the entities of two worlds by id.
//!
//! Most entities are in the same slot in both, and those are matched a block at a time. Compaction
//! and rollback can put the rest anywhere.

use crate::entity::{Entity, Slot};
use crate::raw::Schema;
use crate::schema::View;
use crate::scratch::ScratchSet;
use alloc::vec::Vec;

pub struct Pairing<'a, W: Schema> {
    pub now: View<'a, W>,
    pub earlier: View<'a, W>,
    /// For each block, the lanes in which both show the same entity.
    same: Vec<u64>,
    /// The slots, now and earlier, of the other entities that both show.
    pub moved: Vec<(Slot, Slot)>,
    /// The slots now of the entities that only `now` shows.
    pub spawned: Vec<Slot>,
    /// The slots earlier of the entities that only `earlier` shows.
    pub despawned: Vec<Slot>,
    /// The indices of the spawned entities.
    spawned_indices: ScratchSet,
}

impl<'a, W: Schema> Pairing<'a, W> {
    pub fn new(now: View<'a, W>, earlier: View<'a, W>) -> Self {
        let (new, old) = (&now.state().entities, &earlier.state().entities);
        let same_lanes = |block| match now.mask(block) & earlier.mask(block) {
            0 => 0,
            both => both & new.ids(block).same_lanes(old.ids(block)),
        };
        let same: Vec<u64> =
            (0..now.shown.len().max(earlier.shown.len())).map(same_lanes).collect();
        let (mut moved, mut spawned, mut despawned) = (Vec::new(), Vec::new(), Vec::new());
        let mut spawned_indices = ScratchSet::default();
        for (block, &same) in same.iter().enumerate() {
            for slot in Slot::each(block, now.mask(block) & !same) {
                if let Some(before) = earlier.slot(new.id(slot)) {
                    moved.push((slot, before));
                } else {
                    spawned.push(slot);
                    spawned_indices.insert(new.id(slot).index() as usize);
                }
            }
            let others = Slot::each(block, earlier.mask(block) & !same);
            despawned.extend(others.filter(|&slot| now.slot(old.id(slot)).is_none()));
        }
        Self { now, earlier, same, moved, spawned, despawned, spawned_indices }
    }

    #[inline]
    pub fn same(&self, block: usize) -> u64 {
        self.same.get(block).copied().unwrap_or(0)
    }

    pub fn is_spawned(&self, entity: Entity) -> bool {
        self.spawned_indices.contains(entity.index() as usize) && self.now.slot(entity).is_some()
    }
}
