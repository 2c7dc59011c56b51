//! Which entities a column had when it was last looked at.

use crate::bits::{BLOCK, Ones, heap_bytes};
use crate::entity::{Entity, EntityTable, Slot};
use crate::stamps::{Stamped, Stamps, next_mismatch};
use alloc::boxed::Box;
use alloc::vec::Vec;

/// A column as it is now.
pub struct Present<'a> {
    /// They have been sealed.
    pub stamps: &'a dyn Stamped,
    /// Gives the lanes of a block that have a value.
    pub mask: &'a dyn Fn(usize) -> u64,
    pub entities: &'a EntityTable,
}

impl Present<'_> {
    /// The slot of an entity, if it has a value.
    pub(super) fn find(&self, entity: Entity) -> Option<Slot> {
        self.entities.find(entity).filter(|slot| (self.mask)(slot.block()) & slot.bit() != 0)
    }
}

/// The entities that have a value in one block.
#[derive(Clone)]
pub(super) struct Holders {
    pub mask: u64,
    pub disabled: u64,
    pub ids: [Entity; BLOCK],
}

impl Holders {
    const NONE: Self = Self { mask: 0, disabled: 0, ids: [Entity::PLACEHOLDER; BLOCK] };

    fn of(column: &Present<'_>, block: usize) -> Self {
        let (mask, ids) = ((column.mask)(block), column.entities.ids(block));
        let mut holders =
            Self { mask, disabled: column.entities.disabled().mask(block) & mask, ..Self::NONE };
        Ones(mask).for_each(|lane| holders.ids[lane] = ids.get(lane));
        holders
    }

    /// The lanes in which both have the same entity.
    pub fn same_lanes(&self, other: &Self) -> u64 {
        let same = |lane: usize| u64::from(self.ids[lane] == other.ids[lane]) << lane;
        (0..BLOCK).fold(0, |found, lane| found | same(lane)) & self.mask & other.mask
    }
}

#[derive(Default)]
pub(super) struct Roll {
    /// Those that the column had.
    stamps: Stamps,
    blocks: Vec<Option<Box<Holders>>>,
}

impl Roll {
    /// Looks at the column again. Tells `visit` each block that has been written, who was there, and who is now.
    pub fn update(
        &mut self,
        column: &Present<'_>,
        visit: &mut dyn FnMut(usize, &Holders, &Holders),
    ) {
        let mut from = 0;
        while let Some(mismatch) = next_mismatch(&self.stamps, column.stamps, &mut from) {
            self.blocks.resize(self.blocks.len().max(from * BLOCK), None);
            for block in mismatch.chunks() {
                let (kept, now) = (&mut self.blocks[block], Holders::of(column, block));
                visit(block, kept.as_deref().unwrap_or(&Holders::NONE), &now);
                match kept {
                    _ if now.mask == 0 => *kept = None,
                    Some(kept) => **kept = now,
                    None => *kept = Some(Box::new(now)),
                }
            }
            self.stamps.adopt(&mismatch);
        }
        self.stamps.adopt_top(column.stamps);
    }

    /// Has the next update visit this block, whatever its stamp.
    pub fn outdate(&mut self, block: usize) {
        self.stamps.touch(block);
    }

    pub fn ids(&self) -> impl Iterator<Item = Entity> {
        self.blocks
            .iter()
            .flatten()
            .flat_map(|holders| Ones(holders.mask).map(|lane| holders.ids[lane]))
    }

    pub fn heap_bytes(&self) -> usize {
        self.stamps.heap_bytes()
            + heap_bytes(&self.blocks)
            + self.blocks.iter().flatten().count() * size_of::<Holders>()
    }
}
