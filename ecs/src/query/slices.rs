//! Iterating by runs of entities whose components lie side by side.

use super::{QueryData, QueryFilter, QueryIter};
use crate::entity::Entity;
use crate::raw::{EntityRun, FetchSlices};
use crate::schema::Component;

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
        self.items.slices().map(D::shape_slices)
    }
}

/// [`QueryData`] that [`slices`](QueryIter::slices) can give in runs: `&T`, `&mut T`, `Entity`, and
/// options and tuples of those.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be iterated by slices",
    note = "use a tuple of `&T`, `&mut T`, `Entity` and `Option` in place of a derived struct"
)]
#[cfg_attr(doc, ecs_macros::shown_as(pub trait Sliced: QueryData))]
pub trait Sliced: QueryData<Terms: FetchSlices> + Sealed {
    /// One run, in the shape of the query.
    type Slices<'w>;
    // Its signature needs the bound on `Terms`, which rustdoc is not shown.
    #[cfg(not(doc))]
    #[doc(hidden)]
    fn shape_slices<'w>(slices: <Self::Terms as FetchSlices>::Slices<'w>) -> Self::Slices<'w>;
}

pub trait Sealed {}

macro_rules! leaves {
    ($([$($generics:tt)*] $data:ty => $slices:ty;)*) => {$(
        impl<$($generics)*> Sealed for $data {}

        impl<$($generics)*> Sliced for $data {
            type Slices<'w> = $slices;

            #[cfg(not(doc))]
            #[inline]
            fn shape_slices<'w>(slices: <Self::Terms as FetchSlices>::Slices<'w>) -> Self::Slices<'w> {
                slices
            }
        }
    )*};
}

leaves! {
    [T: Component] &T => &'w [T];
    [T: Component] &mut T => &'w mut [T];
    [] Entity => EntityRun<'w>;
}

impl<D: Sliced> Sealed for Option<D> {}

impl<D: Sliced> Sliced for Option<D> {
    type Slices<'w> = Option<D::Slices<'w>>;

    #[cfg(not(doc))]
    #[inline]
    fn shape_slices<'w>(slices: <Self::Terms as FetchSlices>::Slices<'w>) -> Self::Slices<'w> {
        slices.map(D::shape_slices)
    }
}

macro_rules! tuple {
    ($($T:ident $t:ident)*) => {
        impl<$($T: Sliced),*> Sealed for ($($T,)*) {}

        impl<$($T: Sliced),*> Sliced for ($($T,)*) {
            type Slices<'w> = ($($T::Slices<'w>,)*);

            #[cfg(not(doc))]
            #[inline]
            fn shape_slices<'w>(slices: <Self::Terms as FetchSlices>::Slices<'w>) -> Self::Slices<'w> {
                let pairs!($($t)*) = slices;
                ($($T::shape_slices($t),)*)
            }
        }
    };
}

for_each_tuple!(tuple);
