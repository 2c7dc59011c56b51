//! The loop behind `for_each` and `fold`.
//!
//! On x86-64 it is compiled twice, with the caller's closure inlined into each copy, and the AVX2
//! one is chosen at run time. Rust never fuses or reorders float arithmetic, so both give the same
//! bits.
#![allow(unsafe_code)]

use super::select::Select;
use super::selection::{Cursor, Selection};
use super::{Fetch, QueryData};
use crate::bits::BLOCK;

/// # Safety
/// The caller may take the item of each slot that is left to `cursor`, for `'w`.
#[inline]
pub unsafe fn fold<'w, D: QueryData, F: Select, B>(
    selection: &Selection<D::Terms, F>,
    cursor: Cursor,
    init: B,
    f: impl FnMut(B, D::Item<'w>) -> B,
) -> B {
    #[cfg(all(target_arch = "x86_64", feature = "std", not(target_feature = "avx2")))]
    if has_avx2() {
        // SAFETY: the processor has the features, and the rest is the caller's word.
        return unsafe { avx2::<D, F, B>(selection, cursor, init, f) };
    }
    // SAFETY: by the caller's word.
    unsafe { walk::<D, F, B, false>(selection, cursor, init, f) }
}

#[cfg(all(target_arch = "x86_64", feature = "std", not(target_feature = "avx2")))]
#[inline]
fn has_avx2() -> bool {
    use std::is_x86_feature_detected as has;
    has!("avx2") && has!("bmi1") && has!("bmi2")
}

#[cfg(all(target_arch = "x86_64", feature = "std", not(target_feature = "avx2")))]
#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2")]
unsafe fn avx2<'w, D: QueryData, F: Select, B>(
    selection: &Selection<D::Terms, F>,
    cursor: Cursor,
    init: B,
    f: impl FnMut(B, D::Item<'w>) -> B,
) -> B {
    // SAFETY: by the word of `fold`'s caller.
    unsafe { walk::<D, F, B, true>(selection, cursor, init, f) }
}

/// `AVX2` only tells the two copies apart, as `FULL` does below. Each closure that `prefix` makes
/// then has one caller, so that it is inlined whatever its size.
#[inline(always)]
unsafe fn walk<'w, D: QueryData, F: Select, B, const AVX2: bool>(
    selection: &Selection<D::Terms, F>,
    mut cursor: Cursor,
    mut acc: B,
    mut f: impl FnMut(B, D::Item<'w>) -> B,
) -> B {
    let selection = *selection;
    loop {
        if cursor.lanes != 0 {
            // SAFETY: each arm takes the items of exactly the matching lanes, once each.
            unsafe {
                let (mut lanes, page) = (cursor.lanes, selection.data.page(cursor.block));
                if lanes & lanes.wrapping_add(1) != 0 {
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
