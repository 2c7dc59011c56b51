use crate::bits::{BLOCK, heap_bytes, try_reserve_total};
use alloc::collections::TryReserveError;
use alloc::vec::Vec;
use core::cell::UnsafeCell;

/// The values of a sparse column, packed, and the way to them from a position.
///
/// For each position in use, `places[position]` is within `values`, and no two are equal. Unsafe
/// code in `Column` relies on both.
pub struct Packed<T> {
    /// In cells, because queries that are kept apart write through shared references.
    pub values: Vec<UnsafeCell<T>>,
    /// The slot of each value.
    pub owners: Vec<u32>,
    /// For each position, where in `values` its value is.
    pub places: Vec<u32>,
}

impl<T> Packed<T> {
    pub const EMPTY: Self = Self { values: Vec::new(), owners: Vec::new(), places: Vec::new() };

    /// Makes room for one more value, so that [`push`](Self::push) cannot fail.
    #[inline]
    pub fn reserve_one(&mut self) {
        self.values.reserve(1);
        self.owners.reserve(1);
    }

    /// Makes room for `additional` values, and for `pages` pages in all.
    pub fn try_reserve(&mut self, additional: usize, pages: usize) -> Result<(), TryReserveError> {
        self.values.try_reserve(additional)?;
        self.owners.try_reserve(additional)?;
        try_reserve_total(&mut self.places, pages.saturating_mul(BLOCK))
    }

    pub fn cover(&mut self, pages: usize) {
        self.places.resize(pages * BLOCK, 0);
    }

    #[inline]
    pub fn push(&mut self, slot: usize, position: usize, value: T) {
        self.places[position] = self.values.len() as u32;
        self.owners.push(slot as u32);
        self.values.push(UnsafeCell::new(value));
    }

    /// Takes out a position's value and fills the gap with the last one. `locate` gives the
    /// position of a slot.
    #[inline]
    pub fn take(&mut self, position: usize, locate: impl FnOnce(usize) -> usize) -> T {
        let place = self.places[position] as usize;
        self.owners.swap_remove(place);
        if let Some(&moved) = self.owners.get(place) {
            self.places[locate(moved as usize)] = place as u32;
        }
        self.values.swap_remove(place).into_inner()
    }

    /// Moves the value at place `order[i]` to place `i`, for each `i`. `order` is a permutation.
    pub fn permute(&mut self, mut order: Vec<usize>, locate: impl Fn(usize) -> usize) {
        for first in 0..order.len() {
            let mut place = first;
            while order[place] != first {
                let from = core::mem::replace(&mut order[place], place);
                self.values.swap(place, from);
                self.owners.swap(place, from);
                place = from;
            }
            order[place] = place;
        }
        for (place, &slot) in self.owners.iter().enumerate() {
            self.places[locate(slot as usize)] = place as u32;
        }
    }

    pub fn shrink_to(&mut self, pages: usize) {
        self.cover(pages);
        self.places.shrink_to_fit();
        self.values.shrink_to_fit();
        self.owners.shrink_to_fit();
    }

    pub fn heap_bytes(&self) -> usize {
        size_of::<Self>()
            + heap_bytes(&self.values)
            + heap_bytes(&self.owners)
            + heap_bytes(&self.places)
    }
}
