//! Ids for the spawns of systems that record commands at the same time.
//!
//! Each id is needed at once, and must not depend on which system gets there first. So of `n` such systems, each takes
//! every `n`th free index and no slot. Once all have run, their entities get slots, in the order of the systems.

use super::{Allocator, Shape};
use crate::bits::{BLOCK, heap_bytes};
use crate::entity::{Entity, EntityTable, Slot};
use alloc::vec::Vec;

/// The ids that one such system has handed out.
#[derive(Default)]
pub struct OutboxIds {
    /// How many systems share the free indices, or 0 while the outbox is not in use.
    count: usize,
    /// The next index is found by passing over `skip` free ones, from `from` on.
    from: usize,
    skip: usize,
    spawns: Vec<(Entity, Shape)>,
}

impl OutboxIds {
    /// Makes this the outbox that has this number, among `count`.
    pub fn open(&mut self, number: usize, count: usize) {
        (self.count, self.from, self.skip) = (count, 0, number);
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        self.count != 0
    }

    fn issue(&mut self, shape: Shape, entities: &EntityTable, allocator: &Allocator) -> Entity {
        let first_free = |from| {
            entities.id_tables().first_free(from, &|block| allocator.held(block), &allocator.taken)
        };
        let id =
            (0..self.skip).fold(first_free(self.from), |id, _| first_free(id.index() as usize + 1));
        (self.from, self.skip) = (id.index() as usize + 1, self.count - 1);
        self.spawns.push((id, shape));
        id
    }

    /// Closes the outbox. It reserves each of its ids and a slot for it, which it adds to `slots`.
    pub fn close(
        &mut self,
        entities: &mut EntityTable,
        allocator: &mut Allocator,
        slots: &mut Vec<(Entity, Slot)>,
    ) {
        self.count = 0;
        let Some(&(last, _)) = self.spawns.last() else { return };
        allocator.cover(last.index() as usize / BLOCK + 1);
        entities.cover(allocator.blocks());
        part_ids_from_slots(entities, allocator);
        for (id, shape) in self.spawns.drain(..) {
            allocator.taken.reserve(id.index() as usize);
            slots.push((id, allocator.take_chosen(shape)));
        }
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.spawns)
    }
}

/// Lets an entity have another index than the number of its slot, if that is not so already.
fn part_ids_from_slots(entities: &mut EntityTable, allocator: &mut Allocator) {
    if entities.id_tables().has_moved() {
        return;
    }
    let alive = Vec::from_iter((0..allocator.blocks()).map(|block| entities.alive(block)));
    let settled = |block| alive.get(block).map_or(0, |alive| alive | allocator.retired(block));
    if let Some(mut taken) = entities.begin_moving(&settled) {
        // A schedule may run in a queued closure, behind which spawns are waiting.
        let reserved =
            (0..alive.len()).map(|block| (block, allocator.held(block) & !settled(block)));
        Slot::each_of(reserved).for_each(|slot| taken.reserve(slot.number()));
        allocator.taken = taken;
    }
}

/// Where commands get the ids of new entities.
pub enum Spawner<'w> {
    Direct(&'w mut Allocator),
    Outbox(&'w Allocator, &'w mut OutboxIds),
}

/// An id that has been handed out for a spawn which is yet to be applied.
#[derive(Clone, Copy)]
pub struct Ticket {
    pub entity: Entity,
    /// The slot that has been reserved, unless it is an outbox's id.
    pub slot: Option<Slot>,
}

impl Spawner<'_> {
    #[inline]
    pub fn reborrow(&mut self) -> Spawner<'_> {
        match self {
            Self::Direct(allocator) => Spawner::Direct(allocator),
            Self::Outbox(allocator, outbox) => Spawner::Outbox(allocator, outbox),
        }
    }

    pub fn allocator(&self) -> &Allocator {
        match self {
            Self::Direct(allocator) => allocator,
            Self::Outbox(allocator, _) => allocator,
        }
    }

    /// Hands out the id of an entity of this shape, which has been `chosen` at run time or is a bundle's.
    #[inline]
    pub fn issue(&mut self, shape: Shape, chosen: bool, entities: &EntityTable) -> Ticket {
        match self {
            Self::Direct(allocator) => {
                let slot =
                    if chosen { allocator.take_chosen(shape) } else { allocator.take(shape) };
                Ticket { entity: entities.issue(slot, &mut allocator.taken), slot: Some(slot) }
            }
            Self::Outbox(allocator, outbox) => {
                Ticket { entity: outbox.issue(shape, entities, allocator), slot: None }
            }
        }
    }
}
