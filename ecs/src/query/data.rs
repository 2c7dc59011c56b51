use crate::access::errors::NoWrite;
use crate::access::types::Maybe;
use crate::component::{Component, ComponentMut, Mut, Track};
use crate::entity::Entity;
use crate::raw::{Fetch, Id, Optional, Read, Write};

/// What a [`Query`](crate::Query) gives for each entity.
///
/// | Term | Matches | Item |
/// |---|---|---|
/// | `&T` | entities with a `T` | `&T` |
/// | `&mut T` | entities with a `T` | `&mut T`, or [`Mut<T>`] if `T` is tracked |
/// | [`Entity`] | all | the id |
/// | `Option<term>` | all | the term's item, where it matches |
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
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query term",
    label = "cannot be queried",
    note = "write `&T` or `&mut T`, where `T` has `#[derive(Component)]`",
    note = "the other terms are `Entity`, an `Option` or tuple of terms, and a struct that derives `QueryData`",
    note = "filters such as `With<T>` go second: `Query<&A, With<B>>`"
)]
pub trait QueryData {
    /// What the query gives for each entity.
    type Item<'w>;
    /// The same terms, with each `&mut T` turned into `&T`.
    type ReadOnly: QueryData<Terms = <Self::Terms as Fetch>::ReadOnly>;
    #[doc(hidden)]
    type Terms: Fetch;
    /// Gives the items of the terms the shape of `Self`.
    #[doc(hidden)]
    fn shape<'w>(item: <Self::Terms as Fetch>::Item<'w>) -> Self::Item<'w>;
}

/// [`QueryData`] that borrows nothing mutably.
///
/// It is implemented wherever it holds, and cannot be implemented by hand.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query term",
    label = "cannot be queried",
    note = "write `&T`, where `T` has `#[derive(Component)]`"
)]
pub trait ReadOnly: QueryData<Terms: Fetch<Writes: Copy>> {}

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
}

impl<'a, T: Component<Tracking = Track>> QueryData for Mut<'a, T> {
    type Item<'w> = Mut<'w, T>;
    type ReadOnly = &'a T;
    type Terms = Write<T>;

    #[inline(always)]
    fn shape<'w>(item: <Self::Terms as Fetch>::Item<'w>) -> Self::Item<'w> {
        item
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
}

impl<D: QueryData> QueryData for Option<D> {
    type Item<'w> = Option<D::Item<'w>>;
    type ReadOnly = Option<D::ReadOnly>;
    type Terms = Optional<D::Terms>;

    #[inline(always)]
    fn shape<'w>(item: <Self::Terms as Fetch>::Item<'w>) -> Self::Item<'w> {
        item.map(D::shape)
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
        }
    };
}

for_each_tuple!(tuple);
