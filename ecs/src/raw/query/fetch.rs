//! The terms that give items.

use super::select::{ColumnPtr, Invariant, Ref, Select};
use crate::access::types::{First, Found, Maybe, Nothing};
use crate::entity::{BlockIds, Entity, EntityTable};
use crate::raw::column::{Column, Page, Ticks};
use crate::raw::cpu;
use crate::raw::sealed::Sealed;
use crate::schema::{Component, ComponentMut, Storage, Tracking};
use core::slice;

/// A term that gives an item for each slot that it matches.
///
/// To *hold* a slot for `'w` is to know that the term matches it, that the term's borrow of the
/// world lasts for `'w`, and, if the term writes, that no other item of that slot is in use for `'w`.
#[doc(hidden)]
pub trait Fetch: Select {
    type Item<'w>;
    type ReadOnly: Fetch<ReadOnly = Self::ReadOnly, Writes = Nothing>;
    /// The first component that it borrows mutably.
    type Writes: Maybe;
    /// What it needs to give the items of one block.
    type Page: Copy;
    /// Stands in until there is a block.
    const NO_PAGE: Self::Page;
    /// The number of `Option`s among the terms, but for those within another.
    const OPTIONS: u32 = 0;
    /// Whether it writes a tracked component, other than through an `Option`.
    const MARKS_CHANGES: bool = false;

    fn read_only(self) -> Self::ReadOnly;

    /// A term that writes stamps these `lanes`, which are all whose items will be taken.
    ///
    /// # Safety
    /// The term matches a slot of the block, or has the block in its summary.
    unsafe fn page(&self, block: usize, lanes: u64) -> Self::Page;

    /// # Safety
    /// The caller holds this lane of the page's block for `'w`, and gives that up if the term writes.
    unsafe fn item<'w>(page: Self::Page, lane: usize) -> Self::Item<'w>;

    /// The same page, if each `Option` matches all its lanes where `pattern` has a bit for it, and
    /// none where it has not. The optimiser can then see the masks, and drops the tests of them.
    #[inline(always)]
    fn uniform(page: Self::Page, _pattern: u64) -> Option<Self::Page> {
        Some(page)
    }

    /// Whether an `Option` has no values in the block. Its pointers are then null, and a vector
    /// load from there is very slow, although it is masked.
    #[inline(always)]
    fn has_gap(_page: Self::Page) -> bool {
        false
    }

    /// Whether the bounds on the ticks of each tracked component that it writes allow for a write in the block.
    #[inline(always)]
    fn are_bounds_raised(_page: Self::Page) -> bool {
        true
    }

    /// The same page, with those bounds raised in advance. The optimiser can then see that a write
    /// only stores a tick, and can vectorise that.
    #[inline(always)]
    fn raise_bounds(page: Self::Page) -> Self::Page {
        page
    }

    /// Starts to bring the values of a page into the cache.
    #[inline(always)]
    fn prefetch(_page: Self::Page) {}

    /// Calls `run` with the same page, in a way that tells the optimiser that the values of its
    /// first `len` lanes overlap nothing else. That is what lets it vectorise a loop over them.
    ///
    /// # Safety
    /// The caller holds each of those lanes, and `run` takes the items of no others.
    #[inline(always)]
    unsafe fn lend<R>(page: Self::Page, _len: usize, run: impl FnOnce(Self::Page) -> R) -> R {
        run(page)
    }
}

/// Only a reference that is the argument of a function is known not to alias. The compiler's own
/// inliner would lose that, so callers go through a function pointer, which only LLVM sees through.
#[inline]
fn as_argument<S, R>(slice: S, run: impl FnOnce(S) -> R) -> R {
    run(slice)
}

impl Fetch for () {
    type Item<'w> = ();
    type ReadOnly = ();
    type Writes = Nothing;
    type Page = ();
    const NO_PAGE: () = ();

    fn read_only(self) {}

    #[inline(always)]
    unsafe fn page(&self, _: usize, _: u64) {}

    #[inline(always)]
    unsafe fn item<'w>((): (), _: usize) -> Self::Item<'w> {}
}

impl<A: Fetch, B: Fetch> Fetch for (A, B) {
    type Item<'w> = (A::Item<'w>, B::Item<'w>);
    type ReadOnly = (A::ReadOnly, B::ReadOnly);
    type Writes = First<A::Writes, B::Writes>;
    type Page = (A::Page, B::Page);
    const NO_PAGE: Self::Page = (A::NO_PAGE, B::NO_PAGE);
    const OPTIONS: u32 = A::OPTIONS + B::OPTIONS;
    const MARKS_CHANGES: bool = A::MARKS_CHANGES || B::MARKS_CHANGES;

    #[inline(always)]
    fn read_only(self) -> Self::ReadOnly {
        (self.0.read_only(), self.1.read_only())
    }

    #[inline(always)]
    unsafe fn page(&self, block: usize, lanes: u64) -> Self::Page {
        // SAFETY: a pair matches, or has in its summary, only what both halves do.
        unsafe { (self.0.page(block, lanes), self.1.page(block, lanes)) }
    }

    #[inline(always)]
    unsafe fn item<'w>(page: Self::Page, lane: usize) -> Self::Item<'w> {
        // SAFETY: the pair matches, so each half does. Terms are bound only if neither half writes
        // a component that the other uses.
        unsafe { (A::item(page.0, lane), B::item(page.1, lane)) }
    }

    #[inline(always)]
    fn uniform(page: Self::Page, pattern: u64) -> Option<Self::Page> {
        Some((A::uniform(page.0, pattern)?, B::uniform(page.1, pattern.rotate_right(A::OPTIONS))?))
    }

    #[inline(always)]
    fn has_gap(page: Self::Page) -> bool {
        A::has_gap(page.0) || B::has_gap(page.1)
    }

    #[inline(always)]
    fn are_bounds_raised(page: Self::Page) -> bool {
        A::are_bounds_raised(page.0) && B::are_bounds_raised(page.1)
    }

    #[inline(always)]
    fn raise_bounds(page: Self::Page) -> Self::Page {
        (A::raise_bounds(page.0), B::raise_bounds(page.1))
    }

    #[inline(always)]
    fn prefetch(page: Self::Page) {
        A::prefetch(page.0);
        B::prefetch(page.1);
    }

    #[inline(always)]
    unsafe fn lend<R>(page: Self::Page, len: usize, run: impl FnOnce(Self::Page) -> R) -> R {
        // SAFETY: as in `item`.
        unsafe { A::lend(page.0, len, move |a| B::lend(page.1, len, move |b| run((a, b)))) }
    }
}

/// `&T`.
pub struct Read<T>(pub(super) ColumnPtr, pub(super) Invariant<T>);

impl<T> Sealed for Read<T> {}

impl<T> Clone for Read<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Read<T> {}

impl<T> Select for Read<T> {
    const IMPLIES_ALIVE: bool = true;
    type Reader = Nothing;

    #[inline(always)]
    fn summary(&self, word: usize) -> u64 {
        self.0.summary(word)
    }

    #[inline(always)]
    fn mask(&self, block: usize) -> u64 {
        self.0.headers.get(block).mask
    }

    #[inline(always)]
    unsafe fn candidate_mask(&self, block: usize) -> u64 {
        // SAFETY: the block is in the column's summary, so it has a value.
        unsafe { self.0.headers.occupied(block).header().mask }
    }
}

impl<T: Component> Fetch for Read<T> {
    type Item<'w> = &'w T;
    type ReadOnly = Self;
    type Writes = Nothing;
    type Page = Page;
    const NO_PAGE: Page = Page::NONE;

    #[inline(always)]
    fn read_only(self) -> Self {
        self
    }

    #[inline(always)]
    unsafe fn page(&self, block: usize, _: u64) -> Page {
        // SAFETY: this term matches a block, or has it in its summary, only if it has a value.
        self.0
            .directory
            .get()
            .page(&Column::<T>::TYPE, unsafe { self.0.headers.occupied(block) }.header().start)
    }

    #[inline(always)]
    unsafe fn item<'w>(page: Page, lane: usize) -> &'w T {
        // SAFETY: the lane matches, so it has a value, which nothing writes for `'w`.
        unsafe { &*page.lane(lane) }
    }

    #[inline(always)]
    fn prefetch(page: Page) {
        // A page has as many cache lines as a value has bytes. Of large values, a loop may well
        // read only a part.
        if const { !T::ColumnStorage::SPARSE && size_of::<T>() <= 32 } {
            cpu::prefetch(page.first.cast(), size_of::<T>());
        }
    }

    #[inline(always)]
    unsafe fn lend<R>(page: Page, len: usize, run: impl FnOnce(Page) -> R) -> R {
        if T::ColumnStorage::SPARSE {
            return run(page);
        }
        let call: fn(_, _) -> R = as_argument;
        // SAFETY: the lanes of a dense page are contiguous, and the caller may read these.
        let values = unsafe { slice::from_raw_parts(page.first as *const T, len) };
        call(values, move |values: &[T]| run(Page::dense(values.as_ptr() as *mut u8)))
    }
}

/// `&mut T`, which marks its changes with `now`.
pub struct Write<T> {
    pub(super) of: ColumnPtr,
    pub(super) component: Invariant<T>,
    pub(super) now: u64,
}

impl<T> Sealed for Write<T> {}

impl<T> Clone for Write<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Write<T> {}

impl<T> Select for Write<T> {
    const IMPLIES_ALIVE: bool = true;
    type Reader = Nothing;

    #[inline(always)]
    fn summary(&self, word: usize) -> u64 {
        self.of.summary(word)
    }

    #[inline(always)]
    fn mask(&self, block: usize) -> u64 {
        self.of.headers.get(block).mask
    }

    #[inline(always)]
    unsafe fn candidate_mask(&self, block: usize) -> u64 {
        // SAFETY: the block is in the column's summary, so it has a value.
        unsafe { self.of.headers.occupied(block).header().mask }
    }
}

impl<T: Component> Fetch for Write<T> {
    type Item<'w> = ComponentMut<'w, T>;
    type ReadOnly = Read<T>;
    type Writes = Found<T>;
    type Page = (Page, Ticks<'static>);
    const NO_PAGE: Self::Page = (Page::NONE, Ticks::NONE);
    const MARKS_CHANGES: bool = T::Tracking::ON;

    #[inline(always)]
    fn read_only(self) -> Read<T> {
        Read(self.of, self.component)
    }

    #[inline(always)]
    unsafe fn page(&self, block: usize, lanes: u64) -> Self::Page {
        // SAFETY: this term matches a block, or has it in its summary, only if it has a value.
        let row = unsafe { self.of.headers.occupied(block) };
        self.of.directory.get().touch_page(&Column::<T>::TYPE, block, row, lanes, self.now)
    }

    #[inline(always)]
    unsafe fn item<'w>(page: Self::Page, lane: usize) -> Self::Item<'w> {
        // SAFETY: the lane matches, so it has a value, which nothing else uses for `'w`. The mark
        // is made only if the column is tracked, and then the page has its ticks.
        unsafe { T::Tracking::guard(&mut *page.0.lane(lane), || page.1.change_mark(lane)) }
    }

    #[inline(always)]
    fn are_bounds_raised(page: Self::Page) -> bool {
        page.1.are_raised()
    }

    #[inline(always)]
    fn raise_bounds(page: Self::Page) -> Self::Page {
        (page.0, page.1.raised())
    }

    #[inline(always)]
    unsafe fn lend<R>(page: Self::Page, len: usize, run: impl FnOnce(Self::Page) -> R) -> R {
        if T::ColumnStorage::SPARSE {
            return run(page);
        }
        let call: fn(_, _) -> R = as_argument;
        // SAFETY: the lanes of a dense page are contiguous, and these are the caller's alone.
        let values = unsafe { slice::from_raw_parts_mut(page.0.first as *mut T, len) };
        call(values, move |values: &mut [T]| {
            let values = Page::dense(values.as_mut_ptr() as *mut u8);
            if !T::Tracking::ON {
                return run((values, page.1));
            }
            let call: fn(_, _) -> R = as_argument;
            // SAFETY: a tracked column has a tick for each lane, which goes with its value.
            let ticks = unsafe { slice::from_raw_parts_mut(page.1.changed, len) };
            call(ticks, move |ticks: &mut [u64]| {
                run((values, Ticks { changed: ticks.as_mut_ptr(), ..page.1 }))
            })
        })
    }
}

/// `Entity`.
#[derive(Clone, Copy)]
pub struct Id(pub(super) Ref<EntityTable>);

impl Sealed for Id {}

impl Select for Id {
    const IMPLIES_ALIVE: bool = false;
    type Reader = Nothing;
}

impl Fetch for Id {
    type Item<'w> = Entity;
    type ReadOnly = Self;
    type Writes = Nothing;
    type Page = BlockIds<'static>;
    const NO_PAGE: Self::Page = BlockIds::NONE;

    #[inline(always)]
    fn read_only(self) -> Self {
        self
    }

    #[inline(always)]
    unsafe fn page(&self, block: usize, _: u64) -> Self::Page {
        self.0.get().ids(block)
    }

    #[inline(always)]
    unsafe fn item<'w>(page: Self::Page, lane: usize) -> Self::Item<'w> {
        page.get(lane)
    }
}

/// `Option<X>`.
#[derive(Clone, Copy)]
pub struct Optional<X>(pub(super) X);

impl<X> Sealed for Optional<X> {}

impl<X: Select> Select for Optional<X> {
    const IMPLIES_ALIVE: bool = false;
    type Reader = Nothing;
}

impl<X: Fetch> Fetch for Optional<X> {
    type Item<'w> = Option<X::Item<'w>>;
    type ReadOnly = Optional<X::ReadOnly>;
    type Writes = X::Writes;
    /// The lanes that `X` matches, and its page if there are any.
    type Page = (u64, X::Page);
    const NO_PAGE: Self::Page = (0, X::NO_PAGE);
    const OPTIONS: u32 = 1;

    #[inline(always)]
    fn read_only(self) -> Self::ReadOnly {
        Optional(self.0.read_only())
    }

    #[inline(always)]
    unsafe fn page(&self, block: usize, lanes: u64) -> Self::Page {
        match self.0.mask(block) {
            0 => Self::NO_PAGE,
            // SAFETY: the mask says that `X` matches a slot.
            mask => (mask, unsafe { self.0.page(block, lanes) }),
        }
    }

    #[inline(always)]
    unsafe fn item<'w>(page: Self::Page, lane: usize) -> Self::Item<'w> {
        // SAFETY: the mask says that `X` matches the lane.
        if page.0 >> lane & 1 != 0 { Some(unsafe { X::item(page.1, lane) }) } else { None }
    }

    #[inline(always)]
    fn uniform(page: Self::Page, pattern: u64) -> Option<Self::Page> {
        let mask = if pattern & 1 == 0 { 0 } else { !0 };
        (page.0 == mask && (mask == 0 || !X::has_gap(page.1))).then_some((mask, page.1))
    }

    #[inline(always)]
    fn has_gap(page: Self::Page) -> bool {
        page.0 == 0 || X::has_gap(page.1)
    }
}
