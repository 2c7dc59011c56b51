//! The term that tells whether a slot has a component.

use super::fetch::Fetch;
use super::select::{Having, Select};
use super::terms::Terms;
use crate::access::types::{Nothing, Uses};
use crate::raw::borrow::Source;
use crate::raw::schema::Schema;
use crate::raw::sealed::Sealed;

/// `Has<T>`. It matches every slot, and reads only masks.
pub struct Whether<T>(Having<T, true>);

impl<T> Sealed for Whether<T> {}

impl<T> Clone for Whether<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Whether<T> {}

impl<T> Select for Whether<T> {
    const IMPLIES_ALIVE: bool = false;
    type Reader = Nothing;
}

impl<T> Fetch for Whether<T> {
    type Item<'w> = bool;
    type ReadOnly = Self;
    type Writes = Nothing;
    type Page = u64;
    const NO_PAGE: u64 = 0;

    #[inline(always)]
    fn read_only(self) -> Self {
        self
    }

    #[inline(always)]
    unsafe fn page(&self, block: usize, _: u64) -> u64 {
        self.0.mask(block)
    }

    #[inline(always)]
    unsafe fn item<'w>(mask: u64, lane: usize) -> Self::Item<'w> {
        mask >> lane & 1 != 0
    }
}

impl<W: Schema, T> Terms<W> for Whether<T>
where
    Having<T, true>: Terms<W>,
{
    type Uses = <<Having<T, true> as Terms<W>>::Uses as Uses>::Optional;

    #[inline(always)]
    unsafe fn bind(source: Source<'_, W>) -> Self {
        // SAFETY: `Uses` has those of the filter, and being optional they clash with no less.
        Self(unsafe { Having::bind(source) })
    }
}
