//! Terms that give their items in runs, as slices.

use super::fetch::{Fetch, Id, Optional, Read, Write};
use crate::entity::{BlockIds, Entity};
use crate::raw::column::Page;
use crate::schema::{Component, Storage, Tracking};
use core::iter::FusedIterator;
use core::ops::Range;
use core::slice;

/// [`Fetch`] for a run of lanes.
pub trait FetchSlices: Fetch {
    type Slices<'w>;

    /// How many of the `len` lanes from `lane` can go in one slice. That is at least 1.
    ///
    /// # Safety
    /// The term matches those lanes, and there is at least one.
    #[inline]
    unsafe fn run(_page: Self::Page, _lane: usize, len: usize) -> usize {
        len
    }

    /// # Safety
    /// [`run`](Self::run) allows `len`, and the caller holds each of the lanes for `'w` and gives that up.
    unsafe fn slices<'w>(page: Self::Page, lane: usize, len: usize) -> Self::Slices<'w>;
}

impl FetchSlices for () {
    type Slices<'w> = ();

    unsafe fn slices<'w>((): (), _: usize, _: usize) -> Self::Slices<'w> {}
}

impl<A: FetchSlices, B: FetchSlices> FetchSlices for (A, B) {
    type Slices<'w> = (A::Slices<'w>, B::Slices<'w>);

    #[inline]
    unsafe fn run(page: Self::Page, lane: usize, len: usize) -> usize {
        // SAFETY: each half matches what the pair does, and `A::run` gives at least one lane.
        unsafe { B::run(page.1, lane, A::run(page.0, lane, len)) }
    }

    #[inline]
    unsafe fn slices<'w>(page: Self::Page, lane: usize, len: usize) -> Self::Slices<'w> {
        // SAFETY: each half allows what the pair does, and neither writes what the other uses.
        unsafe { (A::slices(page.0, lane, len), B::slices(page.1, lane, len)) }
    }
}

impl<T: Component> FetchSlices for Read<T> {
    type Slices<'w> = &'w [T];

    #[inline]
    unsafe fn run(page: Page, lane: usize, len: usize) -> usize {
        if !T::ColumnStorage::SPARSE {
            return len;
        }
        // SAFETY: each of the lanes has a value.
        let follows = |i: &usize| unsafe {
            page.lane::<T>(lane + i) == page.lane::<T>(lane).wrapping_add(*i)
        };
        (0..len).take_while(follows).count()
    }

    #[inline]
    unsafe fn slices<'w>(page: Page, lane: usize, len: usize) -> &'w [T] {
        // SAFETY: `run` found the values to be contiguous, and the caller may read them.
        unsafe { slice::from_raw_parts(page.lane(lane), len) }
    }
}

impl<T: Component> FetchSlices for Write<T> {
    type Slices<'w> = &'w mut [T];

    #[inline]
    unsafe fn run(page: Self::Page, lane: usize, len: usize) -> usize {
        // SAFETY: the two terms match the same lanes.
        unsafe { Read::<T>::run(page.0, lane, len) }
    }

    #[inline]
    unsafe fn slices<'w>(page: Self::Page, lane: usize, len: usize) -> &'w mut [T] {
        // SAFETY: `run` found the values to be contiguous, and they are the caller's alone.
        unsafe {
            if T::Tracking::ON {
                (lane..lane + len).for_each(|lane| page.1.change_mark(lane).mark());
            }
            slice::from_raw_parts_mut(page.0.lane(lane), len)
        }
    }
}

impl FetchSlices for Id {
    type Slices<'w> = EntityRun<'w>;

    #[inline]
    unsafe fn slices<'w>(page: Self::Page, lane: usize, len: usize) -> EntityRun<'w> {
        EntityRun { ids: page, lanes: lane..lane + len }
    }
}

impl<X: FetchSlices> FetchSlices for Optional<X> {
    type Slices<'w> = Option<X::Slices<'w>>;

    #[inline]
    unsafe fn run(page: Self::Page, lane: usize, len: usize) -> usize {
        let mask = page.0 >> lane;
        if mask & 1 == 0 {
            return len.min(mask.trailing_zeros() as usize);
        }
        // SAFETY: the mask says that `X` matches these lanes.
        unsafe { X::run(page.1, lane, len.min(mask.trailing_ones() as usize)) }
    }

    #[inline]
    unsafe fn slices<'w>(page: Self::Page, lane: usize, len: usize) -> Self::Slices<'w> {
        // SAFETY: `run` ended where `X` stops matching.
        (page.0 >> lane & 1 != 0).then(|| unsafe { X::slices(page.1, lane, len) })
    }
}

/// The ids of one run of [`QueryIter::slices`](crate::QueryIter::slices).
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// # world! { struct Game { components { Health } } }
/// # let mut world = Game::new();
/// world.spawn_batch((0..100).map(Health));
/// for (ids, healths) in world.query::<(Entity, &Health)>().iter().slices() {
///     for (id, health) in ids.zip(healths) {
///         assert_eq!(world.get::<Health>(id).unwrap().0, health.0);
///     }
/// }
/// ```
#[derive(Clone, Debug)]
pub struct EntityRun<'w> {
    ids: BlockIds<'w>,
    lanes: Range<usize>,
}

impl Iterator for EntityRun<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        Some(self.ids.get(self.lanes.next()?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.lanes.size_hint()
    }
}

impl ExactSizeIterator for EntityRun<'_> {}

impl FusedIterator for EntityRun<'_> {}
