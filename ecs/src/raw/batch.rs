//! Writing the components of many new entities in one loop, and setting their masks afterwards.

use super::cargo::{Cargo, Extra};
use super::column::{Column, Page};
use super::exclusive::set_of;
use super::schema::{HasComponent, Schema};
use super::store::Store;
use crate::bits::BLOCK;
use crate::entity::Slot;
use crate::schema::Component;
use core::marker::PhantomData;

/// One component of a bundle.
pub struct One<T>(pub(crate) T);

/// Components of the world `W`: none, [`One`], an option of such a set, or a pair of them. There may be [`Extra`]s among them.
pub trait Parts<W: Schema>: Cargo<W> {
    /// Whether [`fill_block`] can write them.
    const DENSE_UNTRACKED: bool;
    /// Points to the page of each component in one block.
    type Pages: Copy;

    /// # Panics
    /// If a component has no page in the block.
    fn pages(store: &mut Store<W>, block: usize) -> Self::Pages;

    /// # Safety
    /// - All are dense, and `lane` is below 64.
    /// - The store that gave `pages` is still borrowed mutably, and has not been changed since.
    unsafe fn write(self, pages: Self::Pages, lane: usize);

    /// # Safety
    /// [`write`](Self::write) has written each lane of `mask`, in this block of this store.
    unsafe fn adopt(store: &mut Store<W>, block: usize, mask: u64);
}

impl<W: Schema> Parts<W> for () {
    const DENSE_UNTRACKED: bool = true;
    type Pages = ();

    fn pages(_: &mut Store<W>, _: usize) {}
    unsafe fn write(self, (): (), _: usize) {}
    unsafe fn adopt(_: &mut Store<W>, _: usize, _: u64) {}
}

impl<W: HasComponent<T>, T: Component> Parts<W> for One<T> {
    const DENSE_UNTRACKED: bool = Column::<T>::TYPE.is_plain() && set_of::<W>(W::INDEX).is_empty();
    type Pages = Page;

    #[inline(always)]
    fn pages(store: &mut Store<W>, block: usize) -> Page {
        let directory = store.directory(W::INDEX);
        let header = directory.presence().header(block);
        assert!(header.mask != 0);
        directory.page_mut(&Column::<T>::TYPE, block, header.start, 0).0
    }

    #[inline(always)]
    unsafe fn write(self, pages: Page, lane: usize) {
        // SAFETY: this is a lane of a dense page, which nothing else borrows. A value that was there
        // would only be leaked.
        unsafe { pages.lane::<T>(lane).write(self.0) }
    }

    #[inline(always)]
    unsafe fn adopt(store: &mut Store<W>, block: usize, mask: u64) {
        // SAFETY: `write` needs the column to be dense, and has given the lanes their values.
        unsafe { store.any_column(W::INDEX).directory.adopt(block, mask) }
    }
}

impl<W: Schema, K: Send + 'static, C: Cargo<W>> Parts<W> for Extra<K, C> {
    const DENSE_UNTRACKED: bool = false;
    type Pages = ();

    fn pages(_: &mut Store<W>, _: usize) {}
    unsafe fn write(self, (): (), _: usize) {}
    unsafe fn adopt(_: &mut Store<W>, _: usize, _: u64) {}
}

/// Entities with and without the components go to different blocks, so these are never batched.
impl<W: Schema, P: Parts<W>> Parts<W> for Option<P> {
    const DENSE_UNTRACKED: bool = false;
    type Pages = ();

    fn pages(_: &mut Store<W>, _: usize) {}
    unsafe fn write(self, (): (), _: usize) {}
    unsafe fn adopt(_: &mut Store<W>, _: usize, _: u64) {}
}

impl<W: Schema, A: Parts<W>, B: Parts<W>> Parts<W> for (A, B) {
    const DENSE_UNTRACKED: bool = A::DENSE_UNTRACKED && B::DENSE_UNTRACKED;
    type Pages = (A::Pages, B::Pages);

    #[inline(always)]
    fn pages(store: &mut Store<W>, block: usize) -> Self::Pages {
        (A::pages(store, block), B::pages(store, block))
    }

    #[inline(always)]
    unsafe fn write(self, pages: Self::Pages, lane: usize) {
        // SAFETY: both halves are dense if the pair is, and `pages` changed nothing.
        unsafe {
            self.0.write(pages.0, lane);
            self.1.write(pages.1, lane);
        }
    }

    #[inline(always)]
    unsafe fn adopt(store: &mut Store<W>, block: usize, mask: u64) {
        // SAFETY: the pair's `write` has written both halves.
        unsafe {
            A::adopt(store, block, mask);
            B::adopt(store, block, mask);
        }
    }
}

/// Gives components from `next` to up to `room` slots that directly follow `first`, which has them
/// all already. `filled` is told the mask of the lanes that got theirs, also if `next` panics.
/// Returns `false` if `next` has run out.
///
/// # Panics
/// If a component is sparse, tracked, indexed or in an exclusive set, or the slots are not all in one block.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn fill_block<W: Schema, P: Parts<W>>(
    store: &mut Store<W>,
    first: Slot,
    room: usize,
    mut next: impl FnMut() -> Option<P>,
    filled: impl FnMut(u64),
) -> bool {
    /// The `count` lanes after `first` have been written. Dropping this sets their masks.
    struct Written<'a, W: Schema, P: Parts<W>, F: FnMut(u64)> {
        store: &'a mut Store<W>,
        first: Slot,
        count: usize,
        filled: F,
        parts: PhantomData<P>,
    }

    impl<W: Schema, P: Parts<W>, F: FnMut(u64)> Drop for Written<'_, W, P, F> {
        #[inline(always)]
        fn drop(&mut self) {
            let mask = ((1 << self.count) - 1) << self.first.lane() << 1;
            // SAFETY: `count` grows only once a lane has been written.
            unsafe { P::adopt(self.store, self.first.block(), mask) };
            (self.filled)(mask);
        }
    }

    assert!(P::DENSE_UNTRACKED && room < BLOCK - first.lane());
    let pages = P::pages(store, first.block());
    let mut written = Written { store, first, count: 0, filled, parts: PhantomData::<P> };
    while written.count < room {
        let Some(parts) = next() else { return false };
        // SAFETY: the assertion has checked the storage and the lane. `written` holds the borrow of
        // the store, so `next` cannot have changed it.
        unsafe { parts.write(pages, first.lane() + 1 + written.count) };
        written.count += 1;
    }
    true
}
