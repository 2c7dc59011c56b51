//! Matching the entities of two worlds by id.
//!
//! Most entities are in the same slot in both, and those are matched a block at a time. Compaction
//! and rollback can put the rest anywhere.

use crate::entity::{Entity, Slot};
use crate::raw::Schema;
use crate::schema::View;
use alloc::vec::Vec;
use core::ops::Range;

pub struct Pairing<'a, W: Schema> {
    pub now: View<'a, W>,
    pub earlier: View<'a, W>,
    /// The blocks in which `now` shows an entity that `earlier` does not show in the same lane, in ascending order. Each
    /// has the lanes in which both do show the same.
    unlike: Vec<(usize, u64)>,
    /// The slots, now and earlier, of the other entities that both show.
    pub moved: Vec<(Slot, Slot)>,
    /// The slots now of the entities that only `now` shows.
    pub spawned: Vec<Slot>,
    /// The slots earlier of the entities that only `earlier` shows.
    pub despawned: Vec<Slot>,
    /// The indices of the spawned entities, in ascending order.
    spawned_indices: Vec<u32>,
}

impl<'a, W: Schema> Pairing<'a, W> {
    /// Both views show all their entities, or neither does.
    pub fn new(now: View<'a, W>, earlier: View<'a, W>) -> Self {
        let (unlike, moved, spawned, despawned, spawned_indices) = Default::default();
        let mut pairing = Self { now, earlier, unlike, moved, spawned, despawned, spawned_indices };
        let mut differing =
            now.state().allocator.differing_blocks(&earlier.state().allocator).peekable();
        if now.shown.is_some() {
            for block in 0..pairing.reach() {
                if differing.next_if_eq(&block).is_some() || now.mask(block) != earlier.mask(block)
                {
                    pairing.pair(block);
                }
            }
        } else {
            differing.for_each(|block| pairing.pair(block));
        }
        pairing.spawned_indices.sort_unstable();
        pairing
    }

    /// No block from this one on has an entity, in either world.
    pub fn reach(&self) -> usize {
        self.now.state().entities.reach().max(self.earlier.state().entities.reach())
    }

    fn pair(&mut self, block: usize) {
        let Self { now, earlier, .. } = *self;
        let (new, old) = (&now.state().entities, &earlier.state().entities);
        let same = match now.mask(block) & earlier.mask(block) {
            0 => 0,
            both => both & new.same_lanes(old, block),
        };
        self.unlike.extend((same != now.mask(block)).then_some((block, same)));
        for slot in Slot::each(block, now.mask(block) & !same) {
            if let Some(before) = earlier.slot(new.id(slot)) {
                self.moved.push((slot, before));
            } else {
                self.spawned.push(slot);
                self.spawned_indices.push(new.id(slot).index());
            }
        }
        let others = Slot::each(block, earlier.mask(block) & !same);
        self.despawned.extend(others.filter(|&slot| now.slot(old.id(slot)).is_none()));
    }

    /// The lanes of a block in which both show the same entity.
    pub fn same(&self, block: usize) -> u64 {
        self.unlike
            .binary_search_by_key(&block, |unlike| unlike.0)
            .map_or(self.now.mask(block), |place| self.unlike[place].1)
    }

    pub fn has_spawned_in(&self, indices: Range<u32>) -> bool {
        let place = self.spawned_indices.partition_point(|&index| index < indices.start);
        self.spawned_indices.get(place).is_some_and(|index| indices.contains(index))
    }

    pub fn is_spawned(&self, entity: Entity) -> bool {
        self.spawned_indices.binary_search(&entity.index()).is_ok()
            && self.now.slot(entity).is_some()
    }
}
