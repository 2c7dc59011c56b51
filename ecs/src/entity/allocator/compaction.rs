//! What compaction needs of the allocator, and the state that it keeps there.

use super::{Allocator, END, Shape};
use crate::bits::BitSet;
use crate::entity::Slot;
use alloc::vec::Vec;

/// How far compaction has got in looking over the blocks.
#[derive(Clone, Default, PartialEq, Debug)]
pub struct Sweep {
    /// Counts the calls that had blocks to look at, and so says whose turn it is.
    pub age: u8,
    /// Counts those among them since a component was last inserted or removed.
    pub quiet: u8,
    /// The blocks that need a look although no journal says so.
    pub pending: BitSet,
}

/// What tells whether the holes in one shape's blocks last.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct Demand {
    /// How many entities have been spawned since compaction last counted the holes.
    pub spawned: u32,
    /// How many holes it counted then.
    pub holes: u32,
}

impl Allocator {
    /// Starts the records that compaction keeps. `pending` are all the blocks in use.
    pub fn begin_compacting(&mut self, pending: BitSet) {
        self.lists.iter_mut().for_each(|list| list.demand = Demand::default());
        self.sweep = Some(Sweep { pending, ..Sweep::default() });
        self.disturbed = true;
    }

    pub fn shape(&self, block: usize) -> Shape {
        self.blocks[block].shape
    }

    /// How many different shapes the blocks have.
    pub fn shapes_in_use(&self) -> usize {
        self.shapes_in_use
    }

    pub fn has_blocks(&self, shape: Shape) -> bool {
        self.lists.get(self.probe(shape)).is_some_and(|list| list.blocks != 0)
    }

    /// Gives a block that is in use another shape.
    pub fn reshape(&mut self, block: usize, shape: Shape) {
        let open = self.blocks[block].is_open();
        if open {
            self.unlink(block);
        }
        self.set_shape(block, shape);
        if open {
            self.link(block);
            self.disturbed = true;
        }
    }

    /// As [`take`](Self::take), for an entity that is moving and so is no sign of demand.
    pub fn take_for_move(&mut self, shape: Shape) -> Slot {
        self.take_of(shape, 0)
    }

    /// The open blocks of a shape, in the order in which they will be filled.
    pub fn open_blocks(&self, shape: Shape) -> impl Iterator<Item = usize> {
        let first = self.lists.get(self.probe(shape)).map_or(END, |list| list.first);
        let exists = |block: u32| (block != END).then_some(block as usize);
        core::iter::successors(exists(first), move |&block| exists(self.blocks[block].next))
    }

    /// Each shape that has an open block or any demand, in ascending order.
    pub fn demands(&self) -> Vec<(Shape, Demand)> {
        let lists = self.lists.iter().filter(|l| l.first != END || l.demand != Demand::default());
        let mut demands: Vec<_> = lists.map(|list| (list.shape, list.demand)).collect();
        // A list's place in the table depends on its history, so equal allocators may disagree.
        demands.sort_unstable_by_key(|&(shape, _)| shape);
        demands
    }

    pub fn set_demand(&mut self, shape: Shape, demand: Demand) {
        let list = self.list(shape);
        self.lists[list].demand = demand;
    }

    /// Makes the table of shapes smaller if it is mostly of those that are gone, so that to go
    /// through it costs no more than those in use do. About `demands` have a demand.
    pub fn drop_lists_beyond(&mut self, demands: usize) {
        if self.shapes > 4 * (self.shapes_in_use + demands) + 16 {
            self.rebuild_lists();
        }
    }

    /// Whether compaction would go on alike in both.
    pub fn same_compaction(&self, other: &Self) -> bool {
        self.sweep == other.sweep
            && (self.sweep.is_none()
                || (self.disturbed, self.demands()) == (other.disturbed, other.demands()))
    }
}
