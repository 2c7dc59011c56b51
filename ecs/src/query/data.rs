use crate::access::errors::NoWrite;
use crate::access::types::Maybe;
use crate::entity::Entity;
use crate::raw::{Fetch, Id, Optional, Read, Write};
use crate::schema::{Component, ComponentMut, Mut, Tracked, Tracking};
use core::marker::PhantomData;

/// What a [`Query`](crate::Query) gives for each entity.
///
/// | Term | Matches | Item |
/// |---|---|---|
/// | `&T` | entities with a `T` | `&T` |
/// | `&mut T` | entities with a `T` | `&mut T`, or [`Mut<T>`] if `T` is tracked |
/// | [`Entity`] | all | the id |
/// | `Option<term>` | all | the term's item, where it matches |
/// | [`Has<T>`](crate::Has) | all | whether the entity has a `T` |
/// | `PhantomData<T>` | all | the marker |
/// | a tuple of up to 16 terms | what all match | a tuple |
/// | a struct that derives `QueryData` | what all its fields match | the struct |
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)] struct Position(f32);
/// #[derive(Component)] struct Velocity(f32);
/// world! { struct Game { components { Position, Velocity } } }
///
/// #[derive(QueryData)]
/// struct Mover<'a> {
///     position: &'a mut Position,
///     velocity: Option<&'a Velocity>,
/// }
///
/// let mut world = Game::new();
/// let e = world.spawn((Position(0.0), Velocity(2.0)));
/// for mover in world.query_mut::<Mover>() {
///     mover.position.0 += mover.velocity.map_or(0.0, |v| v.0);
/// }
/// assert_eq!(world.get::<Position>(e).unwrap().0, 2.0);
/// ```
///
/// A derived struct has at most one lifetime, and holds a tracked component as `Mut<'a, T>`. The
/// types of its fields must be as visible as it is. Seen read-only, a struct with mutable terms
/// gives another with the same fields, all shared. `#[query_data(crate = path)]` says where to find
/// this crate, if it is not `::ecs`.
///
/// # Generic structs
///
/// | Field | Bound | Notes |
/// |---|---|---|
/// | `&'a T` | `T: Component` | |
/// | `&'a mut T` | [`T: Mutable`](crate::bounds::Mutable) | If `T` is tracked, each item marks it as changed, written or not. |
/// | [`ComponentMut<'a, T>`] | `T: Mutable` | If `T` is tracked, only a write marks it. |
/// | `Mut<'a, T>` | [`T: Tracked`](crate::bounds::Tracked) | |
/// | `PhantomData<T>` | none | A marker that borrows, such as `PhantomData<&'a T>`, needs `T: 'static`. |
/// | `D` | none, or `D: QueryData` | The item has `D`'s item in its place. The read-only form is always the other struct. |
///
/// A bound on `D` must hold for `D`'s item too. So a function that is generic over `D` either says
/// `for<'w> D::Item<'w>: QueryData`, or uses a struct that has no bound.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query term",
    label = "cannot be queried",
    note = "write `&T` or `&mut T`, where `T` has `#[derive(Component)]`",
    note = "the other terms are `Entity`, an `Option` or tuple of terms, and a struct that derives `QueryData`",
    note = "a tuple holds up to 16 terms, so nest a longer one: `((&A, &B, ..), (&Q, &R))`",
    note = "filters such as `With<T>` go second: `Query<&A, With<B>>`"
)]
pub trait QueryData {
    /// What the query gives for each entity.
    type Item<'w>;
    /// The same terms, with each `&mut T` turned into `&T`.
    #[cfg_attr(doc, ecs_macros::shown_as(type ReadOnly: QueryData))]
    type ReadOnly: QueryData<Terms = <Self::Terms as Fetch>::ReadOnly>;
    #[doc(hidden)]
    type Terms: Fetch;
    /// Gives the items of the terms the shape of `Self`.
    #[doc(hidden)]
    fn shape<'w>(item: <Self::Terms as Fetch>::Item<'w>) -> Self::Item<'w>;
    /// Borrows an item again.
    #[doc(hidden)]
    fn lend<'b>(item: &'b mut Self::Item<'_>) -> Self::Item<'b>;
}

/// [`QueryData`] that borrows nothing mutably.
///
/// It is implemented wherever it holds, and cannot be implemented by hand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query term",
    label = "cannot be queried",
    note = "write `&T`, where `T` has `#[derive(Component)]`",
    note = "a tuple holds up to 16 terms, so nest a longer one: `((&A, &B, ..), (&Q, &R))`"
)]
#[cfg_attr(doc, ecs_macros::shown_as(pub trait ReadOnly: QueryData))]
pub trait ReadOnly: QueryData<Terms: Fetch<Writes: Copy>> {}

#[doc(hidden)]
// Rustdoc lists even a hidden blanket implementation on the page of each type that it covers.
#[cfg_attr(doc, ecs_macros::shown_as(impl ReadOnly for Entity))]
impl<D: QueryData> ReadOnly for D where <D::Terms as Fetch>::Writes: NoWrite<D> {}

/// The read-only form of a derived struct: `Twin` if `Terms` write, and otherwise `Itself`.
#[doc(hidden)]
pub type Choose<Terms, Twin, Itself> = <<Terms as Fetch>::Writes as Maybe>::If<Twin, Itself>;

impl<T: Component> QueryData for &T {
    type Item<'w> = &'w T;
    type ReadOnly = Self;
    type Terms = Read<T>;

    #[inline(always)]
    fn shape<'w>(item: <Self::Terms as Fetch>::Item<'w>) -> Self::Item<'w> {
        item
    }

    #[inline(always)]
    fn lend<'b>(item: &'b mut Self::Item<'_>) -> Self::Item<'b> {
        item
    }
}

// That `T` is `Mutable` is checked with the world, where it is one error and not one at each use.
impl<'a, T: Component> QueryData for &'a mut T {
    type Item<'w> = ComponentMut<'w, T>;
    type ReadOnly = &'a T;
    type Terms = Write<T>;

    #[inline(always)]
    fn shape<'w>(item: <Self::Terms as Fetch>::Item<'w>) -> Self::Item<'w> {
        item
    }

    #[inline(always)]
    fn lend<'b>(item: &'b mut Self::Item<'_>) -> Self::Item<'b> {
        T::Tracking::reborrow(item)
    }
}

impl<'a, T: Tracked> QueryData for Mut<'a, T> {
    type Item<'w> = Mut<'w, T>;
    type ReadOnly = &'a T;
    type Terms = Write<T>;

    #[inline(always)]
    fn shape<'w>(item: <Self::Terms as Fetch>::Item<'w>) -> Self::Item<'w> {
        T::Tracking::as_guard(item).expect("a tracked component has a guard")
    }

    #[inline(always)]
    fn lend<'b>(item: &'b mut Self::Item<'_>) -> Self::Item<'b> {
        item.reborrow()
    }
}

/// The term for a field `&mut T` of a derived struct that is generic over `T`. Its item is a plain
/// reference even if `T` is tracked.
#[doc(hidden)]
pub struct Unguarded<T>(PhantomData<T>);

#[diagnostic::do_not_recommend]
impl<T: Component> QueryData for Unguarded<T> {
    type Item<'w> = &'w mut T;
    type ReadOnly = &'static T;
    type Terms = Write<T>;

    #[inline(always)]
    fn shape<'w>(item: <Self::Terms as Fetch>::Item<'w>) -> Self::Item<'w> {
        T::Tracking::unguard(item)
    }

    #[inline(always)]
    fn lend<'b>(item: &'b mut Self::Item<'_>) -> Self::Item<'b> {
        item
    }
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> QueryData for PhantomData<T> {
    type Item<'w> = Self;
    type ReadOnly = Self;
    type Terms = ();

    #[inline(always)]
    fn shape<'w>((): <Self::Terms as Fetch>::Item<'w>) -> Self::Item<'w> {
        PhantomData
    }

    #[inline(always)]
    fn lend<'b>(item: &'b mut Self::Item<'_>) -> Self::Item<'b> {
        *item
    }
}

impl QueryData for Entity {
    type Item<'w> = Entity;
    type ReadOnly = Self;
    type Terms = Id;

    #[inline(always)]
    fn shape<'w>(item: <Self::Terms as Fetch>::Item<'w>) -> Self::Item<'w> {
        item
    }

    #[inline(always)]
    fn lend<'b>(item: &'b mut Self::Item<'_>) -> Self::Item<'b> {
        *item
    }
}

impl<D: QueryData> QueryData for Option<D> {
    type Item<'w> = Option<D::Item<'w>>;
    type ReadOnly = Option<D::ReadOnly>;
    type Terms = Optional<D::Terms>;

    #[inline(always)]
    fn shape<'w>(item: <Self::Terms as Fetch>::Item<'w>) -> Self::Item<'w> {
        item.map(D::shape)
    }

    #[inline(always)]
    fn lend<'b>(item: &'b mut Self::Item<'_>) -> Self::Item<'b> {
        item.as_mut().map(D::lend)
    }
}

macro_rules! tuple {
    ($($T:ident $t:ident)*) => {
        impl<$($T: QueryData),*> QueryData for ($($T,)*) {
            type Item<'w> = ($($T::Item<'w>,)*);
            type ReadOnly = ($($T::ReadOnly,)*);
            type Terms = pairs!($(($T::Terms))*);

            #[inline(always)]
            fn shape<'w>(item: <Self::Terms as Fetch>::Item<'w>) -> Self::Item<'w> {
                let pairs!($($t)*) = item;
                ($($T::shape($t),)*)
            }

            #[inline(always)]
            fn lend<'b>(($($t,)*): &'b mut Self::Item<'_>) -> Self::Item<'b> {
                ($($T::lend($t),)*)
            }
        }
    };
}

for_each_tuple!(tuple);
