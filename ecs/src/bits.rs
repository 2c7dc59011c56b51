//! Arithmetic on blocks of 64 slots, and a bit set.

use alloc::collections::TryReserveError;
use alloc::vec::Vec;

/// The number of slots in a block: one for each bit of a mask.
pub const BLOCK: usize = 64;

/// Neighbouring blocks are given to one shape, and their pages lie side by side, in aligned runs of so many.
pub const RUN: usize = 16;

/// Room for so many blocks, and for those that compaction may add: a partly filled one for each shape. Without that, a
/// frame would stall while a table is copied.
pub fn with_room_to_sort(blocks: usize) -> usize {
    blocks.saturating_add((blocks / 12).max(blocks.min(1536) / 4))
}

/// The bit that stands for `index` in its block's mask.
#[inline(always)]
pub const fn bit(index: usize) -> u64 {
    1 << (index % BLOCK)
}

/// Whether a mask's set bits are its lowest ones, with no gap.
#[inline(always)]
pub const fn is_prefix(mask: u64) -> bool {
    mask & mask.wrapping_add(1) == 0
}

/// The positions of a mask's set bits, lowest first.
#[derive(Clone, Copy, Debug)]
pub struct Ones(pub u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lowest = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}

/// The runs of neighbouring set bits in a mask, lowest first, each as its start and its length.
pub struct Runs(pub u64);

impl Iterator for Runs {
    type Item = (usize, usize);

    #[inline]
    fn next(&mut self) -> Option<(usize, usize)> {
        let start = Ones(self.0).next()?;
        let len = (self.0 >> start).trailing_ones() as usize;
        // Adding the run's lowest bit carries through the run, and so clears it.
        self.0 &= self.0.wrapping_add(1 << start);
        Some((start, len))
    }
}

/// The positions of the set bits of consecutive masks, lowest first.
pub fn ones(masks: &[u64]) -> impl Iterator<Item = usize> {
    // A `flat_map` would be hundreds of functions to compile, in each program that has a world.
    let (mut left, mut words_begun) = (Ones(0), 0);
    core::iter::from_fn(move || {
        while left.0 == 0 {
            left = Ones(*masks.get(words_begun)?);
            words_begun += 1;
        }
        Some((words_begun - 1) * BLOCK + left.next()?)
    })
}

/// The first of those positions from `from` on.
#[inline]
pub fn next_one(masks: &[u64], from: usize) -> Option<usize> {
    let mut word = from / BLOCK;
    let mut mask = masks.get(word)? & !(bit(from) - 1);
    while mask == 0 {
        word += 1;
        mask = *masks.get(word)?;
    }
    Some(word * BLOCK + mask.trailing_zeros() as usize)
}

/// The heap bytes that a vector holds.
pub fn heap_bytes<T>(vector: &Vec<T>) -> usize {
    vector.capacity() * size_of::<T>()
}

/// Makes room for `total` items, counting those that the vector has.
pub fn try_reserve_total<T>(vector: &mut Vec<T>, total: usize) -> Result<(), TryReserveError> {
    vector.try_reserve(total.saturating_sub(vector.len()))
}

/// A set of small numbers.
#[derive(Clone, Default, Debug)]
pub struct BitSet {
    words: Vec<u64>,
    /// No word before this one has a bit set.
    first: u32,
    len: u32,
}

impl BitSet {
    pub const EMPTY: Self = Self { words: Vec::new(), first: 0, len: 0 };

    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn contains(&self, n: usize) -> bool {
        self.words.get(n / BLOCK).is_some_and(|word| word & bit(n) != 0)
    }

    /// A bit for each of the 64 numbers from `word * 64`.
    #[inline]
    pub fn word(&self, word: usize) -> u64 {
        self.words.get(word).copied().unwrap_or(0)
    }

    /// The numbers, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        ones(&self.words)
    }

    /// Returns whether `n` is new to the set.
    #[inline]
    pub fn insert(&mut self, n: usize) -> bool {
        let word = n / BLOCK;
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
        }
        let new = self.words[word] & bit(n) == 0;
        self.words[word] |= bit(n);
        self.first = if self.len == 0 { word as u32 } else { self.first.min(word as u32) };
        self.len += u32::from(new);
        new
    }

    #[inline]
    pub fn remove(&mut self, n: usize) {
        if self.contains(n) {
            self.words[n / BLOCK] &= !bit(n);
            self.len -= 1;
        }
    }

    /// The lowest number.
    #[inline]
    pub fn first(&mut self) -> Option<usize> {
        if self.len == 0 {
            return None;
        }
        let lowest = self.next_from(self.first as usize * BLOCK)?;
        self.first = (lowest / BLOCK) as u32;
        Some(lowest)
    }

    /// The lowest number from `n` on.
    #[inline]
    pub fn next_from(&self, n: usize) -> Option<usize> {
        next_one(&self.words, n)
    }

    /// Removes and returns the lowest number.
    #[inline]
    pub fn pop_first(&mut self) -> Option<usize> {
        self.first().inspect(|&lowest| self.remove(lowest))
    }

    /// Removes the numbers from `end` on.
    pub fn truncate(&mut self, end: usize) {
        self.words.truncate(end.div_ceil(BLOCK));
        if let Some(word) = self.words.get_mut(end / BLOCK) {
            *word &= bit(end) - 1;
        }
        self.len = self.words.iter().map(|word| word.count_ones()).sum();
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.len = 0;
    }

    /// Makes room for the numbers below `end`.
    pub fn try_reserve(&mut self, end: usize) -> Result<(), TryReserveError> {
        try_reserve_total(&mut self.words, end.div_ceil(BLOCK))
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.words.clone_from(&source.words);
        (self.first, self.len) = (source.first, source.len);
    }

    pub fn heap_bytes(&self) -> usize {
        heap_bytes(&self.words)
    }
}

impl PartialEq for BitSet {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}
