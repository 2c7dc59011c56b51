//! Random choices that are the same for every contender.

use crate::MEDIUM;

/// SplitMix64.
pub struct Rng(pub u64);

impl Rng {
    pub fn draw(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    /// A number in `0..n`.
    pub fn below(&mut self, n: usize) -> usize {
        (((self.draw() >> 32) * n as u64) >> 32) as usize
    }

    /// Takes `count` random items out of `items`, in random order.
    pub fn take<T>(&mut self, items: &mut Vec<T>, count: usize) -> Vec<T> {
        (0..count).map(|_| items.swap_remove(self.below(items.len()))).collect()
    }
}

/// `items` in a random order that depends only on their number.
pub fn shuffled<T>(mut items: Vec<T>) -> Vec<T> {
    let mut rng = Rng(1);
    for i in (1..items.len()).rev() {
        items.swap(i, rng.below(i + 1));
    }
    items
}

/// `iter_interleaved`: the kind of each entity. Kinds 0..4 are (Position, Velocity, A..D) and
/// kinds 4..8 are (Position, E..H).
pub fn interleaved_kinds() -> Vec<u8> {
    let mut rng = Rng(2);
    (0..MEDIUM).map(|_| rng.below(8) as u8).collect()
}
