//! The loop behind `for_each` and `fold`.
#![allow(unsafe_code)]

use super::{Fetch, QueryData, QueryFilter, QueryIter};
use crate::bits::BLOCK;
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
                // SAFETY: the iterator is consumed, and each arm takes the items of exactly the
                // lanes that it had left, once each. The block that the cursor peeks at is in the
                // summary.
                unsafe {
                    let (mut lanes, page) = (cursor.lanes, selection.data.page(cursor.block));
                    if lanes & lanes.wrapping_add(1) != 0 {
                        // Components that were inserted piecemeal have their pages in no order
                        // that the processor could foresee.
                        if AVX2
                            && lanes.count_ones() >= 16
                            && let Some(next) = cursor.peek()
                        {
                            D::Terms::prefetch(selection.data.page(next));
                        }
                        while lanes != 0 {
                            let lane = lanes.trailing_zeros() as usize;
                            lanes &= lanes - 1;
                            acc = f(acc, D::shape(D::Terms::item(page, lane)));
                        }
                    } else if lanes == !0 {
                        acc = prefix::<D, B, AVX2, true>(page, lanes, acc, &mut f);
                    } else {
                        acc = prefix::<D, B, AVX2, false>(page, lanes, acc, &mut f);
                    }
                }
            }
            if !cursor.step(&selection) {
                return acc;
            }
        }
    }
}

/// # Safety
/// The caller may take the items of `lanes`, for `'w`. They are the page's first ones, and all of
/// them if `FULL`.
#[inline(always)]
unsafe fn prefix<'w, D: QueryData, B, const AVX2: bool, const FULL: bool>(
    page: <D::Terms as Fetch>::Page,
    lanes: u64,
    mut acc: B,
    f: &mut impl FnMut(B, D::Item<'w>) -> B,
) -> B {
    let len = if FULL { BLOCK } else { lanes.trailing_ones() as usize };
    // SAFETY: by the caller's word.
    unsafe {
        D::Terms::lend(page, len, move |page| {
            // Not a `for`, which costs several calls for each item in an unoptimised build.
            let (mut lane, len) = (0, if FULL { BLOCK } else { len });
            while lane < len {
                acc = f(acc, D::shape(D::Terms::item(page, lane)));
                lane += 1;
            }
            acc
        })
    }
}
