//! The loop behind `for_each` and `fold`.

use super::fetch::Fetch;
use super::items::Items;
use super::select::Select;
use super::walk::Walk;
use crate::bits::{BLOCK, is_prefix};
use crate::change::Forecast;
use crate::raw::cpu::Kernel;

/// Folds what is left of an iterator.
pub(super) struct Fold<'w, D: Fetch, F, B, G> {
    pub items: Items<'w, D, F>,
    pub init: B,
    pub f: G,
}

impl<'w, D: Fetch, F: Select, B, G: FnMut(B, D::Item<'w>) -> B> Kernel for Fold<'w, D, F, B, G> {
    type Output = B;

    #[inline(always)]
    fn run<const AVX2: bool>(self) -> B {
        let Self { items, init: mut acc, mut f } = self;
        let (mut walk, mut forecast) = (items.rest(), Forecast::NONE);
        loop {
            if walk.lanes != 0 {
                // SAFETY: the terms match a lane of the block.
                let page = unsafe { walk.selection.data.page(walk.block, walk.lanes) };
                let mut whole = walk.lanes == !0;
                let probing =
                    D::MARKS_CHANGES && whole && !(D::are_bounds_raised(page) || forecast.spend());
                whole &= !probing;
                // SAFETY: `items` is consumed, so we hold its slots, and each block comes once.
                acc = unsafe { block::<D, F, B, AVX2>(&walk, page, whole, acc, &mut f) };
                if D::MARKS_CHANGES && probing {
                    forecast.learn(D::are_bounds_raised(page));
                }
            }
            if !walk.step() {
                walk.report_waste();
                return acc;
            }
            walk.note_gaps();
        }
    }
}

/// Folds the walk's block, with the fastest loop that its lanes allow.
///
/// # Safety
/// - The walk has lanes left, and all 64 if `whole`. `page` is that of its block.
/// - The caller holds the lanes for `'w`, and gives that up.
#[inline(always)]
unsafe fn block<'w, D: Fetch, F: Select, B, const AVX2: bool>(
    walk: &Walk<D, F>,
    page: D::Page,
    whole: bool,
    mut acc: B,
    f: &mut impl FnMut(B, D::Item<'w>) -> B,
) -> B {
    let (terms, mut lanes) = (&walk.selection.data, walk.lanes);
    if is_prefix(lanes) {
        // Entities of one shape agree on each `Option`, and a loop that knows which are present
        // need not test them. These patterns are all that there are for up to two, and the
        // commonest for more. Without any, a debug build would gain nothing but time to compile.
        // SAFETY: each way out takes the items of the first lanes, which are those that we hold.
        unsafe {
            if const { D::OPTIONS >= 1 || !cfg!(debug_assertions) }
                && whole
                && let Some(page) = D::uniform(page, 0)
            {
                return prefix::<D, B, AVX2, true, 0>(page, lanes, acc, f);
            }
            if const { D::OPTIONS >= 1 }
                && whole
                && let Some(page) = D::uniform(page, !0)
            {
                return prefix::<D, B, AVX2, true, { !0 }>(page, lanes, acc, f);
            }
            if const { D::OPTIONS >= 2 }
                && whole
                && let Some(page) = D::uniform(page, 0b01)
            {
                return prefix::<D, B, AVX2, true, 0b01>(page, lanes, acc, f);
            }
            if const { D::OPTIONS >= 2 }
                && whole
                && let Some(page) = D::uniform(page, 0b10)
            {
                return prefix::<D, B, AVX2, true, 0b10>(page, lanes, acc, f);
            }
            if !D::has_gap(page) {
                return prefix::<D, B, AVX2, false, 0>(page, lanes, acc, f);
            }
        }
    }
    // Components that were inserted piecemeal have their pages in no order that the processor
    // could foresee.
    if AVX2
        && lanes.count_ones() >= 16
        && let Some(next) = walk.peek()
    {
        // SAFETY: the block is in the summary. A page that is only for reading does not stamp its block.
        D::ReadOnly::prefetch(unsafe { terms.read_only().page(next, 0) });
    }
    while lanes != 0 {
        let lane = lanes.trailing_zeros() as usize;
        lanes &= lanes - 1;
        // SAFETY: we hold the lane, and it has just left `lanes`.
        acc = f(acc, unsafe { D::item(page, lane) });
    }
    acc
}

/// The loop over slices. Each set of constants makes a copy with one caller, which is inlined.
///
/// # Safety
/// - `lanes` are the page's first ones, and all of them if `FULL`.
/// - The caller holds them for `'w`, and gives that up.
#[inline(always)]
unsafe fn prefix<'w, D: Fetch, B, const AVX2: bool, const FULL: bool, const PATTERN: u64>(
    page: D::Page,
    lanes: u64,
    mut acc: B,
    f: &mut impl FnMut(B, D::Item<'w>) -> B,
) -> B {
    let len = if FULL { BLOCK } else { lanes.trailing_ones() as usize };
    let page = if const { FULL && D::MARKS_CHANGES } { D::raise_bounds(page) } else { page };
    // SAFETY: we hold the first `len` lanes. The pieces follow each other, and add up to `len`.
    unsafe {
        D::lend(page, len, move |page| {
            if FULL {
                return piece::<D, B>(page, 0, BLOCK, acc, f);
            }
            // Pieces of fixed length become straight vector code. For so few items that beats a
            // vector loop, with its tests of length and overlap.
            let mut lane = 0;
            while lane + 8 <= len {
                acc = piece::<D, B>(page, lane, 8, acc, f);
                lane += 8;
            }
            if len & 4 != 0 {
                acc = piece::<D, B>(page, lane, 4, acc, f);
                lane += 4;
            }
            if len & 3 != 0 {
                if len & 2 != 0 {
                    acc = piece::<D, B>(page, lane, 2, acc, f);
                    lane += 2;
                }
                if len & 1 != 0 {
                    acc = piece::<D, B>(page, lane, 1, acc, f);
                }
            }
            acc
        })
    }
}

/// # Safety
/// The caller holds the `len` lanes from `first` for `'w`, and gives that up.
#[inline(always)]
unsafe fn piece<'w, D: Fetch, B>(
    page: D::Page,
    first: usize,
    len: usize,
    mut acc: B,
    f: &mut impl FnMut(B, D::Item<'w>) -> B,
) -> B {
    // Not a `for`, which costs several calls for each item in an unoptimised build.
    let mut i = 0;
    while i < len {
        // SAFETY: the lane is one of those, and comes once.
        acc = f(acc, unsafe { D::item(page, first + i) });
        i += 1;
    }
    acc
}
