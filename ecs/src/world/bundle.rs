//! Sets of components that are inserted together.
//!
//! A [`Bundle`] only takes a value apart into [`BundleParts`], which are single components nested
//! in pairs. The work is done on those.

use super::parts::BundleParts;
use crate::access::errors::Distinct;
use crate::access::types::Uses;
use crate::raw::{One, Schema};
use crate::schema::Component;
use core::marker::PhantomData;

/// Components that are inserted together: one component, a tuple of up to 16 bundles, or a struct
/// of bundles that derives `Bundle`. A `PhantomData` is an empty bundle.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)] struct Position(f32, f32);
/// #[derive(Component)] struct Health(f32);
/// #[derive(Component)] struct Player;
/// #[derive(Bundle)] struct Ship { at: Position, hull: Health }
///
/// world! { struct Game { components { Position, Health, Player } } }
///
/// let mut world = Game::new();
/// let ship = world.spawn((Ship { at: Position(0.0, 0.0), hull: Health(1.0) }, Player));
/// assert!(world.has::<Health>(ship));
/// ```
///
/// An `Option` of a bundle is a bundle too, and gives nothing if it is `None`. The entity is placed
/// by the components that it really gets.
///
/// A bundle can also hold [children](crate::Children) and [links](crate::Link). A function returns one as
/// [`impl BundleFor<W>`](crate::BundleFor).
///
/// `#[bundle(crate = path)]` says where to find this crate, if it is not `::ecs`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component or a bundle",
    label = "cannot be given to an entity",
    note = "add `#[derive(Component)]` to each type of your crate that lacks it, and wrap a type of another crate in a struct that has it",
    note = "a tuple holds up to 16 members, so nest a longer one: `((A, B, ..), (Q, R))`",
    note = "a struct of components needs `#[derive(Bundle)]`"
)]
pub trait Bundle: Sized {
    #[doc(hidden)]
    type Parts;
    #[doc(hidden)]
    fn into_parts(self) -> Self::Parts;
    #[doc(hidden)]
    fn from_bundle_parts(parts: Self::Parts) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Component> Bundle for T {
    #[doc(hidden)]
    type Parts = One<T>;

    #[inline(always)]
    #[doc(hidden)]
    fn into_parts(self) -> One<T> {
        One(self)
    }

    #[inline(always)]
    #[doc(hidden)]
    fn from_bundle_parts(parts: One<T>) -> T {
        parts.0
    }
}

impl<B: Bundle> Bundle for Option<B> {
    type Parts = Option<B::Parts>;

    #[inline(always)]
    fn into_parts(self) -> Self::Parts {
        self.map(B::into_parts)
    }

    #[inline(always)]
    fn from_bundle_parts(parts: Self::Parts) -> Self {
        parts.map(B::from_bundle_parts)
    }
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> Bundle for PhantomData<T> {
    type Parts = ();

    #[inline(always)]
    fn into_parts(self) {}

    #[inline(always)]
    fn from_bundle_parts((): ()) -> Self {
        PhantomData
    }
}

macro_rules! tuple {
    ($($T:ident $t:ident)*) => {
        impl<$($T: Bundle),*> Bundle for ($($T,)*) {
            type Parts = pairs!($(($T::Parts))*);

            #[inline(always)]
            fn into_parts(self) -> Self::Parts {
                let ($($t,)*) = self;
                pairs!($(($t.into_parts()))*)
            }

            #[inline(always)]
            fn from_bundle_parts(parts: Self::Parts) -> Self {
                let pairs!($($t)*) = parts;
                ($($T::from_bundle_parts($t),)*)
            }
        }
    };
}

for_each_tuple!(tuple);

/// `Bundle` again, for the derive, which names the parts in a `where` clause: an associated type
/// of a public struct may not mention the private types of its fields. `FIELD` keeps the clauses
/// for two fields of one type apart.
#[doc(hidden)]
pub trait LowerBundle<B, const FIELD: usize> {
    type Parts;
    fn lower(bundle: B) -> Self::Parts;
    fn raise(parts: Self::Parts) -> B;
}

impl<B: Bundle, const FIELD: usize> LowerBundle<B, FIELD> for () {
    type Parts = B::Parts;

    #[inline(always)]
    fn lower(bundle: B) -> B::Parts {
        bundle.into_parts()
    }

    #[inline(always)]
    fn raise(parts: B::Parts) -> B {
        B::from_bundle_parts(parts)
    }
}

/// A world that declares every component of the bundle `B`, which holds none twice. Code that is
/// generic over the world uses it as a bound.
///
/// It is implemented wherever it holds, and is not to be implemented by hand.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// # #[derive(Component)] struct Flying;
/// # world! { struct Game { components { Health, Flying } } }
/// # let mut world = Game::new();
/// fn spawn_bat<W: World + Accepts<(Health, Flying)>>(world: &mut W) -> Entity {
///     world.spawn((Health(2), Flying))
/// }
///
/// let bat = spawn_bat(&mut world);
/// assert!(world.has::<Flying>(bat));
/// ```
pub trait Accepts<B>: Schema {
    #[doc(hidden)]
    type Parts: BundleParts<Self>;
    #[doc(hidden)]
    fn parts(bundle: B) -> Self::Parts;
    #[doc(hidden)]
    fn bundle_from_parts(parts: Self::Parts) -> B;
}

/// The parts of the bundle `B`, if they suit the world `W` and no component is among them twice.
pub trait Checked<W: Schema, B>: BundleParts<W> {}

impl<W: Schema, B, P: BundleParts<W>> Checked<W, B> for P where
    <P::Uses as Uses>::Within: Distinct<W, B>
{
}

#[doc(hidden)]
impl<W: Schema, B: Bundle<Parts: Checked<W, B>>> Accepts<B> for W {
    type Parts = B::Parts;

    #[inline(always)]
    fn parts(bundle: B) -> B::Parts {
        bundle.into_parts()
    }

    #[inline(always)]
    fn bundle_from_parts(parts: B::Parts) -> B {
        B::from_bundle_parts(parts)
    }
}
