//! Filling the holes in each shape's blocks, until all are full but one, which has no gap.
//!
//! A hole that a spawn will soon fill is not worth a move. So a shape's holes are left alone unless
//! there were already, at the last call, many more of them than it has spawned entities since. A
//! shape that has spawned nothing goes by what the others show.

use super::Pass;
use crate::bits::{BLOCK, BitSet, Ones, bit};
use crate::entity::{Demand, Shape, Slot};
use crate::raw::Schema;
use alloc::vec::Vec;

/// Holes last if spawning at the present rate would not fill them in this many calls.
const PATIENCE: u32 = 4;

impl<W: Schema> Pass<'_, W> {
    pub(super) fn fill_holes(&mut self) {
        if !self.state.allocator.disturbed {
            return;
        }
        let (mut any_holes, mut open) = (false, Vec::new());
        let demands = self.state.allocator.demands();
        let shapes = demands.len();
        let lasted = |demand: Demand| demand.holes > demand.spawned.saturating_mul(PATIENCE);
        let any_lasted = demands.iter().any(|&(_, demand)| lasted(demand));
        for (shape, demand) in demands {
            let tolerated = demand.spawned.saturating_mul(PATIENCE);
            let holes = self.count_holes(shape, tolerated, &mut open);
            self.state.allocator.set_demand(shape, Demand { spawned: 0, holes });
            if holes != 0 && (lasted(demand) || (any_lasted && demand.spawned == 0)) {
                self.fill(&mut open);
            }
            any_holes |= holes != 0;
        }
        self.state.allocator.disturbed = any_holes;
        self.state.allocator.drop_lists_beyond(shapes);
    }

    /// Counts the free slots of a shape's blocks, but for the longest run at the end of one, and lists
    /// those blocks in `open`. It stops once it has more than it could fill or would tolerate.
    fn count_holes(&self, shape: Shape, tolerated: u32, open: &mut Vec<usize>) -> u32 {
        let allocator = &self.state.allocator;
        let (mut free, mut longest_tail) = (0, 0);
        open.clear();
        for block in allocator.open_blocks(shape) {
            open.push(block);
            free += allocator.free(block).count_ones();
            let above_alive =
                !(u64::MAX.unbounded_shr(self.state.entities.alive(block).leading_zeros()));
            longest_tail = longest_tail.max((allocator.free(block) & above_alive).count_ones());
            // Twice what is tolerated leaves a margin, should spawning speed up by the next call.
            if open.len() - 1 > self.budget && (free - longest_tail) / 2 > tolerated {
                break;
            }
        }
        free - longest_tail
    }

    /// Empties the last of these blocks into the first, until the two meet.
    fn fill(&mut self, open: &mut Vec<usize>) {
        // Entities go to the lower blocks, where loops and lookups find them close together. But the
        // emptiest block goes first wherever it is, so that a few holes take only a few moves.
        let allocator = &self.state.allocator;
        let emptiest = open.iter().copied().max_by_key(|&b| (allocator.free(b).count_ones(), b));
        let mut others = BitSet::EMPTY;
        open.drain(..).filter(|&b| Some(b) != emptiest).for_each(|block| _ = others.insert(block));
        others.iter().chain(emptiest).for_each(|block| open.push(block));
        let mut rest = open.as_slice();
        while let [.., donor] = *rest
            && self.budget != 0
        {
            let mut left = self.state.entities.alive(donor);
            while let [receiver, ..] = *rest {
                left = self.pour(donor, left, receiver);
                if left == 0 || receiver == donor || self.moves.len() == self.budget {
                    break;
                }
                rest = &rest[1..];
            }
            self.make_moves();
            rest = &rest[..rest.len() - 1];
        }
    }

    /// Plans to move the highest of the donor's `lanes` to the lowest free ones of the receiver. If
    /// that is the same block, they move only downwards. Returns the lanes that are left.
    fn pour(&mut self, donor: usize, mut lanes: u64, receiver: usize) -> u64 {
        let mut taken = 0;
        for free in Ones(self.state.allocator.free(receiver)) {
            let Some(highest) = (BLOCK - 1).checked_sub(lanes.leading_zeros() as usize) else {
                break;
            };
            if self.moves.len() == self.budget || (donor == receiver && free > highest) {
                break;
            }
            self.moves.push((Slot::new(donor, highest), Slot::new(receiver, free)));
            (lanes, taken) = (lanes & !bit(highest), taken | bit(free));
        }
        self.state.allocator.reserve_lanes(receiver, taken);
        lanes
    }
}
