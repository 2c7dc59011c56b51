use super::Entity;
use super::ids::Ids;
use crate::bits::{BLOCK, Runs};
use alloc::vec::Vec;
use core::num::NonZeroU32;

/// The ids of the 64 slots of one block. Those of the free ones mean nothing.
#[derive(Clone, Copy)]
pub enum BlockIds<'a> {
    InPlace { first: u32, generations: &'a [NonZeroU32; BLOCK] },
    Moved { keys: &'a [u32; BLOCK], ids: &'a Ids },
}

impl BlockIds<'_> {
    /// Stands in where there is no block.
    pub const NONE: Self = Self::InPlace { first: 0, generations: &[NonZeroU32::MIN; BLOCK] };

    #[inline(always)]
    pub fn get(self, lane: usize) -> Entity {
        match self {
            Self::InPlace { first, generations } => {
                Entity::new(first + lane as u32, generations[lane % BLOCK])
            }
            Self::Moved { keys, ids } => ids.of_key(keys[lane % BLOCK]),
        }
    }

    /// Adds the ids of some lanes to a list.
    pub fn add_to(self, list: &mut Vec<Entity>, lanes: u64) {
        for (first, len) in Runs(lanes) {
            list.extend((first..first + len).map(|lane| self.get(lane)));
        }
    }

    /// The lanes that have the same id in both. They are the ids of one block, in two worlds.
    pub fn same_lanes(self, other: BlockIds<'_>) -> u64 {
        match (self, other) {
            (Self::InPlace { generations: a, .. }, BlockIds::InPlace { generations: b, .. })
                if a == b =>
            {
                !0
            }

            _ => (0..BLOCK)
                .fold(0, |same, lane| same | u64::from(self.get(lane) == other.get(lane)) << lane),
        }
    }

    /// Whether the ids have consecutive indices and one generation, as those of a new block do.
    #[inline(always)]
    pub fn are_consecutive(self) -> bool {
        match self {
            // Unlike `all`, a fold has no early exit, and so it vectorises.
            Self::InPlace { generations: all, .. } => {
                all.iter().fold(0, |differ, next| differ | (next.get() ^ all[0].get())) == 0
            }
            Self::Moved { .. } => {
                let first = self.get(0).to_bits();
                (1..BLOCK).all(|lane| self.get(lane).to_bits() - lane as u64 == first)
            }
        }
    }
}

impl core::fmt::Debug for BlockIds<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_list().entries((0..BLOCK).map(|lane| self.get(lane))).finish()
    }
}
