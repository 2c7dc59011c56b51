//! The loop behind `for_each` and `fold`.
#![allow(unsafe_code)]

use super::selection::Cursor;
use super::{Fetch, QueryData, QueryFilter, QueryIter};
use crate::bits::{BLOCK, is_prefix};
use crate::cpu::Kernel;

/// Folds what is left of an iterator.
pub struct Fold<'w, D: QueryData, F: QueryFilter, B, G> {
    pub iter: QueryIter<'w, D, F>,
    pub init: B,
    pub f: G,
}

impl<'w, D: QueryData, F: QueryFilter, B, G> Kernel for Fold<'w, D, F, B, G>
where
    G: FnMut(B, D::Item<'w>) -> B,
{
    type Output = B;

    #[inline(always)]
    fn run<const AVX2: bool>(self) -> B {
        let Self { iter, init: mut acc, mut f } = self;
        let (selection, mut cursor) = (iter.selection, iter.cursor());
        loop {
            if cursor.lanes != 0 {
                // SAFETY: the iterator is consumed, so the lanes that it had left are ours.
                acc = unsafe { block::<D, B, AVX2>(&selection.data, &cursor, acc, &mut f) };
            }
            if !cursor.step(&selection) {
                return acc;
            }
        }
    }
}

/// Folds the cursor's block, with the fastest loop that its lanes allow.
///
/// # Safety
/// The cursor has lanes left, whose items the caller may take for `'w`. It walks a selection with
/// these terms.
#[inline(always)]
unsafe fn block<'w, D: QueryData, B, const AVX2: bool>(
    terms: &D::Terms,
    cursor: &Cursor,
    mut acc: B,
    f: &mut impl FnMut(B, D::Item<'w>) -> B,
) -> B {
    let mut lanes = cursor.lanes;
    // SAFETY: each way out takes the items of exactly these lanes, once each. The block that the
    // cursor peeks at is in the summary.
    unsafe {
        let page = terms.page(cursor.block);
        if is_prefix(lanes) {
            // Entities of one shape agree on each `Option`. These patterns are all that there are
            // for up to two, and the commonest for more.
            macro_rules! full {
                ($($pattern:expr, if $applies:expr;)*) => {$(
                    if const { $applies }
                        && lanes == !0
                        && let Some(page) = D::Terms::uniform(page, $pattern)
                    {
                        return prefix::<D, B, AVX2, true, { $pattern }>(page, lanes, acc, f);
                    }
                )*};
            }
            full! {
                // A debug build would gain nothing from this copy but time to compile.
                0, if D::Terms::OPTIONS >= 1 || !cfg!(debug_assertions);
                !0, if D::Terms::OPTIONS >= 1;
                0b01, if D::Terms::OPTIONS >= 2;
                0b10, if D::Terms::OPTIONS >= 2;
            }
            if !D::Terms::has_gap(page) {
                return prefix::<D, B, AVX2, false, 0>(page, lanes, acc, f);
            }
        }
        // Components that were inserted piecemeal have their pages in no order that the processor
        // could foresee.
        if AVX2
            && lanes.count_ones() >= 16
            && let Some(next) = cursor.peek()
        {
            D::Terms::prefetch(terms.page(next));
        }
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            acc = f(acc, D::shape(D::Terms::item(page, lane)));
        }
    }
    acc
}

/// The loop over slices. Each set of constants makes a copy with one caller, which is inlined.
///
/// # Safety
/// The caller may take the items of `lanes`, for `'w`. They are the page's first ones, and all of
/// them if `FULL`.
#[inline(always)]
unsafe fn prefix<'w, D: QueryData, B, const AVX2: bool, const FULL: bool, const PATTERN: u64>(
    page: <D::Terms as Fetch>::Page,
    lanes: u64,
    mut acc: B,
    f: &mut impl FnMut(B, D::Item<'w>) -> B,
) -> B {
    let len = if FULL { BLOCK } else { lanes.trailing_ones() as usize };
    // SAFETY: by the caller's word.
    unsafe {
        D::Terms::lend(page, len, move |page| {
            let mut lane = 0;
            macro_rules! take {
                ($count:expr) => {{
                    // Not a `for`, which costs several calls for each item in an unoptimised build.
                    let mut i = 0;
                    while i < $count {
                        acc = f(acc, D::shape(D::Terms::item(page, lane + i)));
                        i += 1;
                    }
                    lane += $count;
                }};
            }
            if FULL {
                take!(BLOCK);
            } else {
                // Pieces of fixed length become straight vector code. For so few items that beats
                // a vector loop, with its tests of length and overlap.
                while lane + 8 <= len {
                    take!(8);
                }
                if len & 4 != 0 {
                    take!(4);
                }
                if len & 3 != 0 {
                    if len & 2 != 0 {
                        take!(2);
                    }
                    if len & 1 != 0 {
                        take!(1);
                    }
                }
            }
            debug_assert!(lane == len);
            acc
        })
    }
}
