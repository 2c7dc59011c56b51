//! Iterating by runs of entities whose components lie side by side.

use super::{QueryData, QueryFilter, QueryIter};
use crate::component::Component;
use crate::entity::Entity;
use crate::raw::FetchSlices;

impl<'w, D: QueryData, F: QueryFilter> QueryIter<'w, D, F> {
    /// Gives the remaining matches in runs of up to 64, for those who write their own kernels.
    ///
    /// Each run has the shape of the query, with `&[T]` for `&T`, `&mut [T]` for `&mut T` and
    /// [`EntityRun`](crate::EntityRun) for `Entity`. All slices of a run have the same length. A tracked component in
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
