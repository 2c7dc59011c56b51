//! Iterating by runs of entities whose components lie side by side.
#![allow(unsafe_code)]

use super::fetch::{Id, Optional, Read, Write};
use super::{Fetch, QueryData, QueryFilter, QueryIter};
use crate::Entity;
use crate::storage::{Component, Tracking, Values};
use core::iter::{self, FusedIterator};
use core::num::NonZeroU32;
use core::slice;

impl<'w, D: QueryData, F: QueryFilter> QueryIter<'w, D, F> {
    /// Gives the remaining matches in runs of up to 64, for those who write their own kernels.
    ///
    /// Each run has the shape of the query, with `&[T]` for `&T`, `&mut [T]` for `&mut T` and
    /// [`EntityRun`] for `Entity`. All slices of a run have the same length. A tracked component in
    /// a mutable slice counts as changed.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[derive(Component)] struct Position(f32);
    /// #[derive(Component)] struct Velocity(f32);
    /// world! { struct Game { components { Position, Velocity } } }
    ///
    /// let mut world = Game::new();
    /// world.spawn_batch((0..100).map(|_| (Position(0.0), Velocity(1.0))));
    /// let mut movers = world.query_mut::<(&mut Position, &Velocity)>();
    /// for (positions, velocities) in movers.iter_mut().slices() {
    ///     positions.iter_mut().zip(velocities).for_each(|(p, v)| p.0 += v.0);
    /// }
    /// assert!(world.query::<&Position>().iter().all(|p| p.0 == 1.0));
    /// ```
    pub fn slices(self) -> impl Iterator<Item = D::Slices<'w>>
    where
        D: Sliced,
    {
        let mut cursor = self.cursor();
        iter::from_fn(move || {
            // The closure takes the whole iterator, and with it the borrow of the world.
            let this = &self;
            let selection = &this.selection;
            if cursor.lanes == 0 && !cursor.advance(selection) {
                return None;
            }
            let lane = cursor.lanes.trailing_zeros() as usize;
            let matching = (cursor.lanes >> lane).trailing_ones() as usize;
            // SAFETY: the lanes match, and the cursor gives them up.
            unsafe {
                let page = selection.data.page(cursor.block);
                let len = D::Terms::run(page, lane, matching);
                cursor.lanes &= !(u64::MAX >> (64 - len) << lane);
                Some(D::shape_slices(D::Terms::slices(page, lane, len)))
            }
        })
    }
}

/// Query data that can be given as slices.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be iterated by slices",
    note = "use a tuple of `&T`, `&mut T`, `Entity` and `Option` in place of a derived struct"
)]
pub trait Sliced: QueryData<Terms: FetchSlices> {
    type Slices<'w>;
    fn shape_slices<'w>(slices: <Self::Terms as FetchSlices>::Slices<'w>) -> Self::Slices<'w>;
}

macro_rules! leaves {
    ($([$($generics:tt)*] $data:ty;)*) => {$(
        impl<$($generics)*> Sliced for $data {
            type Slices<'w> = <Self::Terms as FetchSlices>::Slices<'w>;

            #[inline]
            fn shape_slices<'w>(slices: Self::Slices<'w>) -> Self::Slices<'w> {
                slices
            }
        }
    )*};
}

leaves! {
    [T: Component] &T;
    [T: Component] &mut T;
    [] Entity;
}

impl<D: Sliced> Sliced for Option<D> {
    type Slices<'w> = Option<D::Slices<'w>>;

    #[inline]
    fn shape_slices<'w>(slices: <Self::Terms as FetchSlices>::Slices<'w>) -> Self::Slices<'w> {
        slices.map(D::shape_slices)
    }
}

macro_rules! tuple {
    ($($T:ident $t:ident)*) => {
        impl<$($T: Sliced),*> Sliced for ($($T,)*) {
            type Slices<'w> = ($($T::Slices<'w>,)*);

            #[inline]
            fn shape_slices<'w>(slices: <Self::Terms as FetchSlices>::Slices<'w>) -> Self::Slices<'w> {
                let pairs!($($t)*) = slices;
                ($($T::shape_slices($t),)*)
            }
        }
    };
}

for_each_tuple!(tuple);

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
    /// [`run`](Self::run) allows `len`, and the caller could take the item of each lane for `'w`.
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
        // SAFETY: what holds of the pair holds of each half.
        unsafe { B::run(page.1, lane, A::run(page.0, lane, len)) }
    }

    #[inline]
    unsafe fn slices<'w>(page: Self::Page, lane: usize, len: usize) -> Self::Slices<'w> {
        // SAFETY: what holds of the pair holds of each half.
        unsafe { (A::slices(page.0, lane, len), B::slices(page.1, lane, len)) }
    }
}

impl<T: Component> FetchSlices for Read<T> {
    type Slices<'w> = &'w [T];

    #[inline]
    unsafe fn run(page: Values<T>, lane: usize, len: usize) -> usize {
        if !T::SPARSE {
            return len;
        }
        // SAFETY: each of the lanes has a value.
        let follows =
            |i: &usize| unsafe { page.lane(lane + i) == page.lane(lane).wrapping_add(*i) };
        (0..len).take_while(follows).count()
    }

    #[inline]
    unsafe fn slices<'w>(page: Values<T>, lane: usize, len: usize) -> &'w [T] {
        // SAFETY: `run` found the values to be contiguous, and the caller may read them.
        unsafe { slice::from_raw_parts(page.lane(lane), len) }
    }
}

impl<T: Component> FetchSlices for Write<T> {
    type Slices<'w> = &'w mut [T];

    #[inline]
    unsafe fn run(page: Self::Page, lane: usize, len: usize) -> usize {
        // SAFETY: the two terms match the same lanes.
        unsafe { Read::run(page.0, lane, len) }
    }

    #[inline]
    unsafe fn slices<'w>(page: Self::Page, lane: usize, len: usize) -> &'w mut [T] {
        // SAFETY: `run` found the values to be contiguous, and they are the caller's alone.
        unsafe {
            if T::Tracking::ON {
                (lane..lane + len).for_each(|lane| page.1.stamp(lane).mark());
            }
            slice::from_raw_parts_mut(page.0.lane(lane), len)
        }
    }
}

impl FetchSlices for Id {
    type Slices<'w> = EntityRun<'w>;

    #[inline]
    unsafe fn slices<'w>(page: Self::Page, lane: usize, len: usize) -> EntityRun<'w> {
        // SAFETY: the page has a generation for each lane, borrowed for `'w`.
        let generations = unsafe { slice::from_raw_parts(page.1.add(lane), len) };
        EntityRun { slot: page.0 + lane, generations: generations.iter() }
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

/// The ids of one run of [`QueryIter::slices`].
#[derive(Clone, Debug)]
pub struct EntityRun<'w> {
    slot: usize,
    generations: slice::Iter<'w, NonZeroU32>,
}

impl Iterator for EntityRun<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        let entity = Entity::new(self.slot, *self.generations.next()?);
        self.slot += 1;
        Some(entity)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.generations.size_hint()
    }
}

impl ExactSizeIterator for EntityRun<'_> {}

impl FusedIterator for EntityRun<'_> {}
