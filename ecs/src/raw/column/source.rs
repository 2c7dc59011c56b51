//! What a column is copied from: another world's column, or one that a timeline keeps.

use super::directory::Directory;
use super::past::PastColumn;
use crate::bits::{BLOCK, Runs, bit};
use crate::stamps::{Chunks, Stamped, Versions};
use core::cell::Cell;
use core::ptr;

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Live(&'a Directory),
    Past(&'a PastColumn),
}

impl<'a> Source<'a> {
    pub fn stamps(self) -> &'a dyn Stamped {
        match self {
            Self::Live(directory) => directory.stamps(),
            Self::Past(past) => &past.blocks,
        }
    }

    /// How many blocks have a value.
    pub(super) fn pages(self) -> usize {
        match self {
            Self::Live(directory) => directory.pages_in_use(),
            Self::Past(past) => past.pages,
        }
    }

    /// The slots of a sparse column, in its own order.
    pub(super) fn order(self) -> Option<&'a dyn Chunks<u32>> {
        match self {
            Self::Live(directory) => directory.order(),
            Self::Past(past) => Some(past.order.as_ref()?),
        }
    }

    /// What is known of the versions of a block, once the column has been sealed.
    pub(super) fn versions(self, block: usize) -> Option<Versions> {
        match self {
            Self::Live(directory) => directory.presence.writes.sealed_versions(block),
            Self::Past(past) => past.blocks.get(block)?.versions,
        }
    }

    /// See [`Presence::prefetch`](super::presence::Presence::prefetch).
    #[inline]
    pub(super) fn prefetch(self, block: usize) {
        if let Self::Live(directory) = self {
            directory.presence.prefetch(block);
        }
    }

    /// What a block holds. `size` is that of a value.
    #[inline(always)]
    pub fn lanes(self, block: usize, size: usize) -> Lanes<'a> {
        let none =
            Lanes { mask: 0, first: ptr::null_mut(), size, places: Places::ByLane, ticks: None };
        match self {
            Self::Live(directory) => {
                let header = directory.presence.header(block);
                if header.mask == 0 {
                    return none;
                }
                let page = header.start..header.start + BLOCK;
                let (first, places) = match &directory.sparse {
                    Some(sparse) => (directory.first, Places::Listed(&sparse.places[page.clone()])),
                    None => (directory.first.wrapping_add(header.start * size), Places::ByLane),
                };
                let ticks = directory.changes().map(|changes| BlockTicks {
                    added: &changes.added[page.clone()],
                    changed: &changes.changed[page],
                    bound: changes.bounds.get(block),
                });

                Lanes { mask: header.mask, first, size, places, ticks }
            }
            Self::Past(past) => past.blocks.get(block).map_or(none, |kept| {
                let ticks = kept.ticks.as_deref().map(|(added, changed, bound)| BlockTicks {
                    added,
                    changed,
                    bound: *bound,
                });
                let places = if kept.mask == !0 { Places::ByLane } else { Places::Packed };
                Lanes { mask: kept.mask, first: kept.values.at(0), size, places, ticks }
            }),
        }
    }
}

/// The values and the ticks of one block, to read them.
pub struct Lanes<'a> {
    pub mask: u64,
    first: *mut u8,
    size: usize,
    places: Places<'a>,
    pub(super) ticks: Option<BlockTicks<'a>>,
}

/// Where each lane's value is, counted in values.
enum Places<'a> {
    /// At the lane's own number, in a whole page.
    ByLane,
    /// Side by side, with no gaps for the absent ones.
    Packed,
    Listed(&'a [u32]),
}

/// Each has an item for each lane.
pub(super) struct BlockTicks<'a> {
    pub added: &'a [Cell<u64>],
    pub changed: &'a [Cell<u64>],
    pub bound: u64,
}

impl Lanes<'_> {
    /// The address of a lane's value, which it must have for that to mean anything.
    #[inline]
    pub fn address(&self, lane: usize) -> *mut u8 {
        let place = match self.places {
            Places::ByLane => lane,
            Places::Packed => (self.mask & (bit(lane) - 1)).count_ones() as usize,
            Places::Listed(places) => places[lane] as usize,
        };
        self.first.wrapping_add(place * self.size)
    }

    /// Whether there is room for all 64 lanes, which can be read as bytes.
    pub(super) fn has_page(&self) -> bool {
        matches!(self.places, Places::ByLane)
    }

    /// Those of the lanes of `mask` that have a value, in runs whose values lie side by side: the first lane, and how many.
    #[inline]
    pub fn runs(&self, mask: u64) -> impl Iterator<Item = (usize, usize)> {
        let mut left = mask & self.mask;
        core::iter::from_fn(move || {
            let (lane, mut len) = Runs(left).next()?;
            if let Places::Listed(places) = self.places {
                len = (0..len)
                    .take_while(|&i| places[lane + i] as usize == places[lane] as usize + i)
                    .count();
            }
            left &= !(u64::MAX >> (BLOCK - len) << lane);
            Some((lane, len))
        })
    }
}
