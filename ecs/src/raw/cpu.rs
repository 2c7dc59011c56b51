//! Running a loop with the best instructions that the processor has.
//!
//! On x86-64 a [`Kernel`] is compiled twice, with the user's closures inlined into each copy, and
//! the AVX2 one is chosen at run time. Rust never fuses or reorders float arithmetic, so both give
//! the same numbers. They may differ in what Rust leaves open: the sign and payload of a NaN, and
//! which zero `min` and `max` return. With debug assertions, at any `opt-level`, this crate has
//! only the baseline, which is quicker to compile.

pub trait Kernel: Sized {
    type Output;

    /// The loop. It must be `#[inline(always)]`, so that it is compiled with the instructions of its
    /// caller.
    ///
    /// `AVX2` says which copy this is. The parameter also makes each closure in the loop a different
    /// function in each copy. A function with only one caller is inlined whatever its size.
    fn run<const AVX2: bool>(self) -> Self::Output;

    #[inline(always)]
    fn run_fastest(self) -> Self::Output {
        // Where the whole program is built for AVX2, the baseline is that already.
        #[cfg(all(target_arch = "x86_64", feature = "std", not(target_feature = "avx2")))]
        if !cfg!(debug_assertions) && x86::has_avx2() {
            // SAFETY: the processor has the features.
            return unsafe { x86::run(self) };
        }
        self.run::<{ cfg!(target_feature = "avx2") }>()
    }
}

/// Marks a path as rare, so that the optimiser lays the others out straight.
#[cold]
#[inline(always)]
pub fn cold() {}

/// Starts to bring cache lines into the cache.
#[inline(always)]
#[allow(unused_variables)]
pub fn prefetch(first: *const i8, lines: usize) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse", not(debug_assertions)))]
    for line in 0..lines {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: the target has SSE, and a prefetch does not fault, whatever its address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(first.wrapping_add(line * 64)) };
    }
}

#[cfg(all(target_arch = "x86_64", feature = "std", not(target_feature = "avx2")))]
mod x86 {
    use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
    use std::is_x86_feature_detected as has;

    static KNOWN_TO_HAVE: AtomicBool = AtomicBool::new(false);

    #[inline]
    pub fn has_avx2() -> bool {
        KNOWN_TO_HAVE.load(Relaxed) || detect()
    }

    #[cold]
    fn detect() -> bool {
        let found = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt");
        if found {
            KNOWN_TO_HAVE.store(true, Relaxed);
        }
        found
    }

    #[inline]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub fn run<K: super::Kernel>(kernel: K) -> K::Output {
        kernel.run::<true>()
    }
}
