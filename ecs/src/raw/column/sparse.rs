use super::presence::Presence;
use crate::bits::heap_bytes;
use crate::entity::Slot;
use alloc::vec::Vec;

/// The way between the slots of a sparse column and its packed values.
///
/// There is a value at each place below `owners.len()`. For each slot that has one,
/// `owners[places[position]]` is that slot.
pub struct SparseIndex {
    /// For each place, the number of its value's slot.
    pub owners: Vec<u32>,
    /// For each position, the place of its value.
    pub places: Vec<u32>,
}

impl SparseIndex {
    pub const EMPTY: Self = Self { owners: Vec::new(), places: Vec::new() };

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
        self.owners.swap_remove(place);
        if place < self.owners.len() {
            self.point_to(place, presence);
        }
        place
    }

    /// Makes `places` agree with the owner of `place`.
    #[inline]
    pub fn point_to(&mut self, place: usize, presence: &Presence) {
        let position = presence.position(Slot::nth(self.owners[place] as usize));
        self.places[position.expect("an owner is present")] = place as u32;
    }

    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>() + heap_bytes(&self.owners) + heap_bytes(&self.places)
    }
}
