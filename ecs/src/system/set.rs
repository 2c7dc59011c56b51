//! Parameters that take turns.

use super::SystemParam;
use super::param::GateOf;
use crate::access::errors::NoSingle;
use crate::raw::{OneOf, Part, Turns};
use core::fmt;

/// A tuple of two to eight parameters that may conflict with each other, of which a system uses one
/// at a time. `p0` gives the first, `p1` the second, and so on.
///
/// Each still conflicts with the system's other parameters as it would alone, and none may be the
/// whole world or a `Single`. In a struct that derives `SystemParam`, write `'static` for their lifetimes.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)] struct Health(u32);
/// #[derive(Component)] struct Enemy;
/// #[derive(Component)] struct Ally;
/// world! { struct Game { components { Health, Enemy, Ally } } }
///
/// fn drain(mut set: ParamSet<(Query<&mut Health, With<Enemy>>, Query<&mut Health, With<Ally>>)>) {
///     set.p0().for_each(|health| health.0 -= 1);
///     set.p1().for_each(|health| health.0 += 3);
/// }
///
/// let mut world = Game::new();
/// let spy = world.spawn((Health(5), Enemy, Ally));
/// world.run(drain);
/// assert_eq!(world.get::<Health>(spy).unwrap().0, 7);
/// ```
pub struct ParamSet<'w, T: ParamTuple> {
    turns: Turns<'w, T::First, T::Rest>,
}

/// What a [`ParamSet`] can hold: a tuple of two to eight [system parameters](SystemParam).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of two to eight system parameters",
    label = "cannot be in a `ParamSet`",
    note = "write `ParamSet<(A, B)>`; a member may itself be a tuple of parameters, or another set"
)]
#[cfg_attr(doc, ecs_macros::shown_as(pub trait ParamTuple))]
pub trait ParamTuple: Sealed {
    /// The parts of the first member.
    #[doc(hidden)]
    type First: Part;
    /// The parts of the others.
    #[doc(hidden)]
    type Rest: Part;
}

pub trait Sealed {}

/// A parameter that has no `Single`.
pub trait Ungated {}

impl<P: SystemParam> Ungated for P where GateOf<P>: NoSingle<P> {}

#[diagnostic::do_not_recommend]
impl<T: ParamTuple> SystemParam for ParamSet<'_, T> {
    type Item<'w> = ParamSet<'w, T>;
    type Parts = OneOf<T::First, T::Rest>;

    #[inline]
    fn reborrow(&mut self) -> ParamSet<'_, T> {
        ParamSet { turns: self.turns.reborrow() }
    }

    #[inline]
    fn assemble<'w>(turns: <Self::Parts as Part>::Borrowed<'w>) -> Self::Item<'w> {
        ParamSet { turns }
    }
}

impl<T: ParamTuple> fmt::Debug for ParamSet<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParamSet").finish_non_exhaustive()
    }
}

/// For conditions that are combined. Each gives `None` if a `Single` in that member has no one match.
impl<A: SystemParam, B: SystemParam> ParamSet<'_, (A, B)> {
    pub(crate) fn first(&mut self) -> Option<A::Item<'_>> {
        let parts = self.turns.reborrow().into_first();
        A::Parts::is_ready(&parts).then(|| A::assemble(parts))
    }

    pub(crate) fn second(&mut self) -> Option<B::Item<'_>> {
        let parts = self.turns.reborrow().into_second().into_first();
        B::Parts::is_ready(&parts).then(|| B::assemble(parts))
    }
}

/// The parts of some parameters, as a chain that ends in `()`.
macro_rules! chain {
    () => { () };
    ($T:ident $($rest:ident)*) => { OneOf<$T::Parts, chain!($($rest)*)> };
}

/// The method for each member. `$skip` has a call for each member before it.
macro_rules! accessors {
    ([$($skip:ident)*]) => {};
    ([$($skip:ident)*] $T:ident $name:ident $($rest:ident)*) => {
        /// Borrows the member that has this number, counting from 0.
        #[inline]
        pub fn $name(&mut self) -> $T::Item<'_>
        where
            $T: Ungated,
        {
            $T::assemble(self.turns.reborrow()$(.$skip())*.into_first())
        }

        accessors!([$($skip)* into_second] $($rest)*);
    };
}

macro_rules! sets {
    ($(($($T:ident $name:ident)*))*) => {$(
        impl<A, $($T),*> Sealed for (A, $($T),*) {}

        #[diagnostic::do_not_recommend]
        impl<A: SystemParam, $($T: SystemParam),*> ParamTuple for (A, $($T),*) {
            type First = A::Parts;
            type Rest = chain!($($T)*);
        }

        impl<A: SystemParam, $($T: SystemParam),*> ParamSet<'_, (A, $($T),*)> {
            accessors!([] A p0 $($T $name)*);
        }
    )*};
}

sets! {
    (B p1)
    (B p1 C p2)
    (B p1 C p2 D p3)
    (B p1 C p2 D p3 E p4)
    (B p1 C p2 D p3 E p4 F p5)
    (B p1 C p2 D p3 E p4 F p5 G p6)
    (B p1 C p2 D p3 E p4 F p5 G p6 H p7)
}
