//! Filling the holes in each shape's blocks, until all are full but one, which has no gap.
//!
//! No journal records holes, as that would slow every despawn. Instead the free lanes of the open
//! blocks are noted, and watched for [`PERIOD`] passes. Those that no spawn takes have stayed.

use super::{PERIOD, Pass};
use crate::bits::{BLOCK, BitSet, Ones, bit};
use crate::entity::Slot;
use alloc::vec::Vec;
use core::mem;

impl Pass<'_> {
    pub(super) fn fill_holes(&mut self) {
        if !self.allocator.disturbed {
            return;
        }
        let deaths = self.steady_deaths();
        // The next few frames are expected to be like this one. Those with hardly any holes have no pass.
        self.memory.allowance = deaths.saturating_mul(4);
        let all_count = (deaths != 0) | mem::take(&mut self.memory.unfinished) | self.settling;
        self.searched += self.memory.watched.len();
        let Self { memory, allocator, .. } = self;
        memory.watched.retain_mut(|(block, lanes)| {
            *lanes &= allocator.free(*block as usize);
            *lanes != 0
        });
        memory.watched_for += 1;
        let is_due = memory.watched_for >= PERIOD;
        if is_due && !all_count && self.are_worth_filling() {
            self.fill_watched();
        }

        if all_count {
            self.fill_all()
        } else {
            self.fill_loosened()
        }
        if is_due || all_count || self.memory.watched.is_empty() {
            self.watch();
        }
    }

    pub(super) fn fill_all(&mut self) {
        // To list a shape takes about as long as two looks at a block.
        self.searched += 2 * self.allocator.shapes_in_use() + 4;
        self.loosened = self.allocator.open_shapes();
        self.fill_loosened();
    }

    pub(super) fn fill_loosened(&mut self) {
        let mut shapes = mem::take(&mut self.loosened);
        shapes.sort_unstable();
        shapes.dedup();
        for shape in shapes {
            self.fill(Vec::from_iter(self.allocator.open_blocks(shape)));
        }
    }

    /// Once entities have moved, each spawn, despawn and lookup has one more table to read. So where entities come
    /// and go all the time, a few holes cost less than their cure.
    fn are_worth_filling(&self) -> bool {
        const DESPAWNS_PER_HOLE: u32 = 8;
        let holes: u32 = self.memory.watched.iter().map(|(_, lanes)| lanes.count_ones()).sum();
        let despawns = (self.entities.despawns() as u32).wrapping_sub(self.memory.despawns_then);
        holes >= despawns / DESPAWNS_PER_HOLE
    }

    /// By how much the number of entities has fallen since the last pass, if it has been falling for so long
    /// that spawns are unlikely to fill a hole. Otherwise it is 0.
    fn steady_deaths(&mut self) -> u32 {
        let now = self.entities.len() as u32;
        let before = mem::replace(&mut self.memory.population, now);
        let trend = &mut self.memory.population_trend;
        if now != before {
            trend.note(now > before);
        }
        trend.update();
        if trend.is_steady() { before.saturating_sub(now) } else { 0 }
    }

    /// The free lanes of a block that are above all its entities.
    fn tail(&self, block: usize) -> u64 {
        self.allocator.free(block)
            & !u64::MAX.unbounded_shr(self.entities.alive(block).leading_zeros())
    }

    /// Whether these free lanes, which are in blocks of one shape, are more than the end of one block.
    fn has_holes(&self, free: &[(u32, u64)]) -> bool {
        match *free {
            [] => false,
            [(block, lanes)] => lanes & !self.tail(block as usize) != 0,
            _ => true,
        }
    }

    /// Begins a period, for the free lanes of each shape that has holes.
    fn watch(&mut self) {
        self.allocator.drop_unused_lists();
        let mut watched = mem::take(&mut self.memory.watched);
        watched.clear();
        for shape in self.allocator.open_shapes() {
            let start = watched.len();
            let open = self.allocator.open_blocks(shape);
            watched.extend(open.map(|block| (block as u32, self.allocator.free(block))));
            if !self.has_holes(&watched[start..]) {
                watched.truncate(start);
            }
        }
        self.searched += watched.len();
        self.allocator.disturbed = !watched.is_empty();
        self.memory.despawns_then = self.entities.despawns() as u32;
        (self.memory.watched, self.memory.watched_for) = (watched, 0);
    }

    /// Fills the blocks whose holes have stayed, shape by shape.
    fn fill_watched(&mut self) {
        let mut watched = mem::take(&mut self.memory.watched);
        watched.retain(|&(block, _)| self.entities.alive(block as usize) != 0);
        let shape = |&(block, _): &(u32, u64)| self.allocator.shape(block as usize);
        watched.sort_unstable_by_key(|entry| (shape(entry), entry.0));
        watched.dedup_by_key(|entry| entry.0);
        let of_shapes =
            watched.chunk_by(|a, b| shape(a) == shape(b)).filter(|free| self.has_holes(free));
        for free in Vec::from_iter(of_shapes) {
            self.fill(free.iter().map(|&(block, _)| block as usize).collect());
        }
        self.memory.watched = watched;
    }

    /// Empties the last of some open blocks of one shape into the first, until the two meet.
    fn fill(&mut self, mut open: Vec<usize>) {
        // Entities go to the lower blocks, where loops and lookups find them close together. But the
        // emptiest block goes first wherever it is, so that a few holes take only a few moves.
        self.searched += open.len();
        let is_packed = match *open {
            [block] => self.allocator.free(block) == self.tail(block),
            _ => open.is_empty(),
        };
        if is_packed {
            return;
        } else if !self.may_move() {
            self.memory.unfinished = true;
            return;
        }
        let allocator = &self.allocator;
        let emptiest = open.iter().copied().max_by_key(|&b| (allocator.free(b).count_ones(), b));
        let mut others = BitSet::EMPTY;
        open.drain(..).filter(|&b| Some(b) != emptiest).for_each(|block| _ = others.insert(block));
        others.iter().chain(emptiest).for_each(|block| open.push(block));
        let mut rest = open.as_slice();
        while let [.., donor] = *rest
            && self.budget != 0
        {
            let mut left = self.entities.alive(donor);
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
        self.memory.unfinished |= self.budget == 0;
    }

    /// Plans to move the highest of the donor's `lanes` to the lowest free ones of the receiver. If
    /// that is the same block, they move only downwards. Returns the lanes that are left.
    fn pour(&mut self, donor: usize, mut lanes: u64, receiver: usize) -> u64 {
        let mut taken = 0;
        for free in Ones(self.allocator.free(receiver)) {
            let Some(highest) = (BLOCK - 1).checked_sub(lanes.leading_zeros() as usize) else {
                break;
            };
            if self.moves.len() == self.budget || (donor == receiver && free > highest) {
                break;
            }
            self.moves.push((Slot::new(donor, highest), Slot::new(receiver, free)));
            (lanes, taken) = (lanes & !bit(highest), taken | bit(free));
        }
        self.allocator.reserve_lanes(receiver, taken);
        lanes
    }
}
