//! Copying, comparing and hashing a world's *roster*: its allocator and its entity table.
//!
//! No slot gains or loses an entity unless the allocator writes to its block. So the allocator's stamps also say where
//! two worlds may have different entities.

use super::{Allocator, Block, CHUNK};
use crate::entity::{EntityTable, PastEntities, Slot};
use crate::stamps::{Chunks, Form, Past, differing};
use core::ops::Range;

impl<F: Form> Allocator<F> {
    /// Tells `copied` of the blocks that it has had to copy, or to drop.
    fn copy_from<G: Form>(&mut self, source: &Allocator<G>, copied: &mut dyn FnMut(Range<usize>)) {
        self.blocks.copy_telling(&source.blocks, copied);
        self.lists.copy_from(&source.lists);
        (self.shapes, self.shapes_in_use) = (source.shapes, source.shapes_in_use);
        self.unsorted.copy_from(&source.unsorted);
        self.disturbed = source.disturbed;
        self.taken.copy_from(&source.taken);
        self.pool.copy_from(&source.pool);
    }
}

/// Makes one roster a copy of another.
pub fn copy_roster(
    (entities, allocator): (&mut EntityTable, &mut Allocator),
    source: (&EntityTable, &Allocator),
) {
    entities.copy_from(source.0, &mut |set_alive| {
        allocator.copy_from(source.1, &mut |blocks| {
            blocks.for_each(|block| set_alive(block, source.0.alive(block)))
        });
    });
}

/// What a timeline keeps of a roster.
#[derive(Clone, Default)]
pub struct PastRoster {
    entities: PastEntities,
    allocator: Allocator<Past>,
}

impl PastRoster {
    /// No slot of the source may be reserved.
    pub fn copy_from(&mut self, entities: &EntityTable, allocator: &Allocator) {
        self.entities.copy_from(entities);
        self.allocator.copy_from(allocator, &mut |_| {});
    }

    pub fn restore(&self, entities: &mut EntityTable, allocator: &mut Allocator) {
        let blocks = &self.allocator.blocks;
        let alive = |block: usize| {
            let Block { free, retired, .. } =
                blocks.run(block / CHUNK..block / CHUNK + 1)[block % CHUNK];
            !(free | retired)
        };
        entities.restore(&self.entities, &mut |set_alive| {
            allocator.copy_from(&self.allocator, &mut |copied| {
                copied.for_each(|block| {
                    set_alive(block, if block < blocks.count() { alive(block) } else { 0 })
                });
            });
        });
    }

    /// The heap bytes that it does not share with `other`.
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        let (ours, theirs) = (&self.allocator, &other.allocator);
        self.entities.bytes_beyond(&other.entities)
            + ours.blocks.bytes_beyond(&theirs.blocks)
            + ours.lists.bytes_beyond(&theirs.lists)
            + ours.taken.bytes_beyond(&theirs.taken)
            + ours.pool.heap_bytes()
            + ours.unsorted.heap_bytes()
    }
}

impl Allocator {
    /// The blocks in which two worlds may not have the same entities in the same slots, in ascending order.
    pub fn differing_blocks<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> {
        let (mut chunks, mut blocks) =
            (differing(self.blocks.stamps(), other.blocks.stamps()), 0..0);
        core::iter::from_fn(move || {
            if blocks.is_empty() {
                blocks = chunks.next().map(|chunk| chunk * CHUNK..(chunk + 1) * CHUNK)?;
            }
            blocks.next()
        })
    }

    /// All of a block that decides which slots are handed out. The pool and the heads of the lists follow from this.
    fn essence(&self, block: usize) -> Option<[u64; 3]> {
        let block = self.blocks.get(block)?;
        let next = if block.is_open() { block.next } else { 0 };
        Some([block.free, block.retired, u64::from(block.shape.0) << 32 | u64::from(next)])
    }

    /// The stamps of the blocks, and a function that shows each word of the essence of a chunk.
    #[cfg(feature = "serde")]
    pub fn chunks(&self) -> (&dyn crate::stamps::Stamped, impl Fn(usize, &mut dyn FnMut(u64))) {
        let each = |chunk: usize, visit: &mut dyn FnMut(u64)| {
            (chunk * CHUNK..(chunk + 1) * CHUNK)
                .filter_map(|block| self.essence(block))
                .flatten()
                .for_each(visit);
        };
        (self.blocks.sealed(), each)
    }

    /// Whether two worlds would give the same slots and ids to the same spawns, if the same indices were alive.
    pub fn issues_alike(a: (&Self, &EntityTable), b: (&Self, &EntityTable)) -> bool {
        let is_alike = |block: usize| {
            let retired = a.0.blocks.get(block).map_or(0, |block| block.retired);
            a.0.essence(block) == b.0.essence(block)
                && Slot::each(block, retired).all(|slot| a.1.id(slot) == b.1.id(slot))
        };
        a.1.despawns() == b.1.despawns()
            && a.0.differing_blocks(b.0).all(is_alike)
            && a.1.id_tables().have_same_future(b.1.id_tables(), &|block| a.0.held(block))
    }
}
