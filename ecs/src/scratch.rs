//! A set of numbers for the duration of one call.

use crate::bits::{BLOCK, bit};
use alloc::vec::Vec;

/// A bit set that has only the words in use, in a hash table. Its cost follows the numbers that have
/// been in it, however large they are.
#[derive(Default)]
pub struct ScratchSet {
    /// Each word's number plus one, or 0 where there is none, and its bits. The length is zero or a
    /// power of two, and at least half of it is unused.
    table: Vec<(usize, u64)>,
    words: usize,
}

impl ScratchSet {
    /// Where the word for `n` is, or would go.
    #[inline]
    fn probe(&self, n: usize) -> usize {
        let (key, mask) = (n / BLOCK + 1, self.table.len().wrapping_sub(1));
        let mut place = ((key as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize & mask;
        while self.table.get(place).is_some_and(|&(found, _)| found != key && found != 0) {
            place = (place + 1) & mask;
        }
        place
    }

    #[inline]
    pub fn contains(&self, n: usize) -> bool {
        self.table.get(self.probe(n)).is_some_and(|&(_, bits)| bits & bit(n) != 0)
    }

    /// Returns whether `n` is new to the set.
    #[inline]
    pub fn insert(&mut self, n: usize) -> bool {
        if self.words * 2 >= self.table.len() {
            self.grow();
        }
        let place = self.probe(n);
        let (key, bits) = self.table[place];
        self.words += usize::from(key == 0);
        self.table[place] = (n / BLOCK + 1, bits | bit(n));
        bits & bit(n) == 0
    }

    #[inline]
    pub fn remove(&mut self, n: usize) {
        let place = self.probe(n);
        if let Some((_, bits)) = self.table.get_mut(place) {
            *bits &= !bit(n);
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = alloc::vec![(0, 0); (self.table.len() * 2).max(16)];
        for (key, bits) in core::mem::replace(&mut self.table, larger) {
            if key != 0 {
                let place = self.probe((key - 1) * BLOCK);
                self.table[place] = (key, bits);
            }
        }
    }
}
