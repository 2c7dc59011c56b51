use super::presence::Presence;
use crate::bits::{BLOCK, heap_bytes};
use crate::entity::Slot;
use crate::stamps::Table;
use alloc::vec::Vec;

/// The way between the slots of a sparse column and its packed values.
///
/// There is a value at each place below `owners.len()`. For each slot that has one,
/// `owners[places[position]]` is that slot.
pub struct SparseIndex {
    /// For each place, the number of its value's slot.
    pub owners: Table<u32, BLOCK>,
    /// For each position, the place of its value.
    pub places: Vec<u32>,
}

impl SparseIndex {
    pub const EMPTY: Self = Self { owners: Table::EMPTY, places: Vec::new() };

    /// Gives the next place to a slot that has none, and returns it.
    #[inline]
    pub fn push(&mut self, slot: Slot, position: usize) -> usize {
        let place = self.owners.len();
        self.places[position] = place as u32;
        self.owners.push(slot.number() as u32);
        place
    }

    /// Frees the place of a position that has just left `presence`, gives that place to the owner
    /// of the last one, and returns it. The caller moves the value to match.
    #[inline]
    pub fn swap_remove(&mut self, position: usize, presence: &Presence) -> usize {
        let place = self.places[position] as usize;
        let last = self.owners.len() - 1;
        let owner = self.owners[last];
        self.owners.truncate(last);
        if place < last {
            self.owners[place] = owner;
            self.point_to(place, presence);
        }
        place
    }

    /// Exchanges the owners of two places. The caller moves the values, and then [points to](Self::point_to) both.
    pub fn swap_owners(&mut self, a: usize, b: usize) {
        (self.owners[a], self.owners[b]) = (self.owners[b], self.owners[a]);
    }

    /// Makes `places` agree with the owner of `place`.
    #[inline]
    pub fn point_to(&mut self, place: usize, presence: &Presence) {
        let position = presence.position(Slot::nth(self.owners[place] as usize));
        self.places[position.expect("an owner is present")] = place as u32;
    }

    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>() + self.owners.heap_bytes() + heap_bytes(&self.places)
    }
}
