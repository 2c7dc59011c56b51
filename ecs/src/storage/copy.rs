//! Copying one column over another, reusing its allocations.
#![allow(unsafe_code)]

use super::sparse::Packed;
use super::{Column, Presence};
use crate::bits::Ones;
use core::cell::UnsafeCell;
use core::mem::{self, MaybeUninit};
use core::{ptr, slice};

impl<T: Clone> Column<T> {
    /// Makes this column a copy of another of the same component. If `T` panics, the column is left
    /// empty, and values may leak.
    ///
    /// # Safety
    /// `bitwise` is true only if `T` is `Copy`.
    pub unsafe fn copy_from(&mut self, source: &Self, bitwise: bool) {
        // The column claims no values until all are in place.
        let mut presence = mem::replace(&mut self.presence, Presence::EMPTY);
        if let (Some(packed), Some(from)) = (&mut self.packed, &source.packed) {
            copy_packed(packed, from);
        } else if mem::needs_drop::<T>() {
            self.cover(presence.pages().max(source.presence.pages()));
            // SAFETY: `presence` tells which of the column's positions hold values.
            unsafe { self.clone_over(&presence, source) };
        } else {
            self.cover(source.presence.pages());
            if bitwise {
                let (from, pages) = (source.pages.as_ptr(), source.presence.pages());
                // SAFETY: both have that many pages, and the caller says that `T` is `Copy`.
                unsafe { ptr::copy_nonoverlapping(from, self.pages.as_mut_ptr(), pages) };
            } else {
                self.clone_runs(source);
            }
        }
        if let (Some(changes), Some(from)) = (&mut self.changes, &source.changes) {
            changes.copy_from(from);
        }
        presence.copy_from(&source.presence);
        self.presence = presence;
    }

    /// Clones the source's values to the same positions, by runs that are as long as can be, since
    /// the optimiser turns a run of plain data into one `memcpy`.
    fn clone_runs(&mut self, source: &Self) {
        let flush = |start: usize, len: usize| {
            // SAFETY: the source has values at these positions, and this column has room for them.
            let (to, from) = unsafe {
                let to = slice::from_raw_parts_mut(self.dense(start).cast(), len);
                (to, slice::from_raw_parts(source.dense(start), len))
            };
            clone_run(to, from);
        };
        let (mut start, mut len) = (0, 0);
        for (_, row) in source.presence.blocks() {
            let mut mask = row.mask;
            while mask != 0 {
                let lane = mask.trailing_zeros();
                if row.start + lane as usize != start + len {
                    flush(start, len);
                    (start, len) = (row.start + lane as usize, 0);
                }
                len += (mask >> lane).trailing_ones() as usize;
                mask &= mask.wrapping_add(1 << lane);
            }
        }
        flush(start, len);
    }

    /// Gives this column the source's values at the source's positions, with `clone_from` wherever
    /// it has a value already, so that values keep their own allocations too.
    ///
    /// # Safety
    /// The column has room for the source's pages, and `old` names the positions that hold values.
    unsafe fn clone_over(&mut self, old: &Presence, source: &Self) {
        // The lanes of a block that hold a value at the same position in both columns.
        let shared = |block: usize| {
            let (ours, theirs) = (old.row(block), source.presence.row(block));
            if ours.start == theirs.start { ours.mask & theirs.mask } else { 0 }
        };
        for (block, row) in old.blocks() {
            for lane in Ones(row.mask & !shared(block)) {
                // SAFETY: the position holds a value, and counts as empty from here on.
                unsafe { self.dense(row.start + lane).drop_in_place() };
            }
        }
        for (block, row) in source.presence.blocks() {
            let shared = shared(block);
            for lane in Ones(row.mask) {
                let (to, from) = (self.dense(row.start + lane), source.dense(row.start + lane));
                // SAFETY: `from` holds a value, and `to` holds one exactly if the lane is shared.
                unsafe {
                    if shared >> lane & 1 != 0 {
                        (*to).clone_from(&*from);
                    } else {
                        to.write((*from).clone());
                    }
                }
            }
        }
    }
}

#[inline(never)] // As arguments, the slices are known not to overlap.
fn clone_run<T: Clone>(to: &mut [MaybeUninit<T>], from: &[T]) {
    for (to, from) in to.iter_mut().zip(from) {
        to.write(from.clone());
    }
}

fn copy_packed<T: Clone>(packed: &mut Packed<T>, source: &Packed<T>) {
    // The values are moved out, so that a panic leaves none behind without an owner.
    let mut values = mem::take(&mut packed.values);
    packed.owners.clear();
    values.truncate(source.values.len());
    // SAFETY: a cell has the layout of its value, and a world that is being cloned has no writer.
    let from: &[T] =
        unsafe { slice::from_raw_parts(source.values.as_ptr().cast(), source.values.len()) };
    let (common, rest) = from.split_at(values.len());
    values.iter_mut().zip(common).for_each(|(to, from)| to.get_mut().clone_from(from));
    values.extend(rest.iter().cloned().map(UnsafeCell::new));
    packed.values = values;
    packed.owners.extend_from_slice(&source.owners);
    packed.places.clone_from(&source.places);
}
