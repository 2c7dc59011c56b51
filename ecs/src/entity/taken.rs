use crate::bits::{BLOCK, bit, heap_bytes, ones};
use crate::stamps::{Chunks, Form, Live, Past, Table};
use alloc::vec::Vec;

/// The indices that entities have, or that have been issued for them. It is empty until an entity has moved,
/// since until then an index is taken exactly if the slot of that number is.
#[derive(Clone, Default)]
pub struct TakenIndices<F: Form = Live> {
    words: F::Table<u64, BLOCK>,
    /// A bit for each of those that is all ones.
    full: Vec<u64>,
    /// Every word of `full` before this one is all ones.
    first: usize,
}

impl TakenIndices {
    pub const EMPTY: Self = Self { words: Table::EMPTY, full: Vec::new(), first: 0 };

    pub(super) fn of(masks: impl Iterator<Item = u64>) -> Self {
        let mut words = Table::EMPTY;
        words.extend(masks);
        let full = |words: &[u64]| {
            words.iter().rev().fold(0, |full, &word| full * 2 + u64::from(word == !0))
        };
        Self { full: words.chunks(BLOCK).map(full).collect(), words, first: 0 }
    }

    /// Returns whether the index was free.
    #[inline]
    pub(super) fn insert(&mut self, index: usize) -> bool {
        let word = index / BLOCK;
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
            self.full.resize(word / BLOCK + 1, 0);
        }
        let before = self.words[word];
        self.words[word] = before | bit(index);
        self.full[word / BLOCK] |= u64::from(before | bit(index) == !0) << (word % BLOCK);
        before & bit(index) == 0
    }

    /// Takes an index for an entity that is yet to be spawned.
    pub fn reserve(&mut self, index: usize) {
        self.insert(index);
    }

    /// The lowest index from `from` on that is not taken.
    pub(super) fn absent_from(&self, from: usize) -> usize {
        let word = |word: usize| self.words.get(word).copied().unwrap_or(0);
        let (mut at, mut taken) = (from / BLOCK, word(from / BLOCK) | (bit(from) - 1));
        while taken == !0 {
            at += 1;
            while at.is_multiple_of(BLOCK) && self.full.get(at / BLOCK) == Some(&!0) {
                at += BLOCK;
            }
            taken = word(at);
        }
        at * BLOCK + taken.trailing_ones() as usize
    }

    #[inline]
    pub(super) fn remove(&mut self, index: usize) {
        let word = index / BLOCK;
        if let Some(taken) = self.words.get_mut(word) {
            *taken &= !bit(index);
            self.full[word / BLOCK] &= !bit(word);
            self.first = self.first.min(word / BLOCK);
        }
    }

    #[inline]
    pub(super) fn first_absent(&mut self) -> usize {
        self.first += self.full[self.first..].iter().take_while(|&&full| full == !0).count();
        let lowest_clear = |words: &[u64], word: usize| {
            word * BLOCK + words.get(word).map_or(0, |word| word.trailing_ones() as usize)
        };
        lowest_clear(&self.words, lowest_clear(&self.full, self.first))
    }

    #[cfg(feature = "serde")]
    pub(super) fn word(&self, word: usize) -> u64 {
        self.words.get(word).copied().unwrap_or(0)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = usize> {
        ones(&self.words)
    }

    /// Forgets the indices beyond so many blocks.
    pub fn truncate(&mut self, blocks: usize) {
        *self = Self::of(self.words.iter().copied().take(blocks));
    }

    pub fn shrink_to_fit(&mut self) {
        self.words.shrink_to_fit();
    }

    pub fn heap_bytes(&self) -> usize {
        self.words.heap_bytes() + heap_bytes(&self.full)
    }
}

impl<F: Form> TakenIndices<F> {
    pub fn copy_from<G: Form>(&mut self, source: &TakenIndices<G>) {
        self.words.copy_from(&source.words);
        self.full.clone_from(&source.full);
        self.first = source.first;
    }
}

impl TakenIndices<Past> {
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        self.words.bytes_beyond(&other.words) + heap_bytes(&self.full)
    }
}
