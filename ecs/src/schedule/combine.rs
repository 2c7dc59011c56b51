//! What a run condition is, and how two are combined.

use super::output::ConditionOutput;
use super::systems::{Alone, AndShape, OrShape, Shaped};
use crate::access::errors::NoCommands;
use crate::raw::Part;
use crate::system::{ParamSet, System, SystemOnce, SystemParam, needs_cursor};
use core::fmt;
use core::marker::PhantomData;

/// A system that returns `bool` and takes no `Commands`, or a combination of such. `Marker` is inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a run condition",
    label = "not a condition",
    note = "give a function or `FnMut` closure that returns `bool`, with up to 16 parameters, each a `SystemParam`"
)]
pub trait Condition<Marker>: Sized {
    /// Its parameter, or the tuple of them.
    type Param: SystemParam;

    #[doc(hidden)]
    fn ask(&mut self, param: <Self::Param as SystemParam>::Item<'_>) -> bool;
}

/// The methods that combine [conditions](Condition). They come with the prelude.
///
/// ```
/// # use ecs::prelude::*;
/// use ecs::conditions::{not, on_event};
///
/// struct Click;
/// struct Tap;
/// world! { struct Game { resources { u32, bool } events { Click, Tap } } }
///
/// fn paused(paused: Res<bool>) -> bool { *paused }
///
/// let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
/// tick.add(|mut shots: ResMut<u32>| *shots += 1).run_if(on_event::<Click>.or(on_event::<Tap>).and(not(paused)));
/// world.send(Click);
/// world.send(Tap);
/// tick.run(&mut world)?;
/// tick.run(&mut world)?;
/// assert_eq!(*world.resource::<u32>(), 1);
/// # Ok::<(), ecs::ScheduleError>(())
/// ```
#[cfg_attr(doc, ecs_macros::shown_as(pub trait Combine<Marker>: Sized))]
pub trait Combine<Marker>: Shaped<Marker> + Sized {
    /// Holds when both do. To give it to `run_if` is the same as to give each in a call of its own.
    ///
    /// Elsewhere, as within an `or`, `other` is asked as it is for [`or`](Self::or).
    fn and<N, C: Shaped<N>>(self, other: C) -> Both<Self, C, (Marker, N)> {
        Both(self, other, PhantomData)
    }

    /// Holds when either does. `other` is not asked if this one has decided, unless it reads events or changes or has a
    /// `Local`: what it has to read does not wait to make it hold in a later frame.
    ///
    /// The two may use the same entries in any way, but neither may take the whole world.
    fn or<N, C: Shaped<N>>(self, other: C) -> Either<Self, C, (Marker, N)> {
        Either(self, other, PhantomData)
    }
}

// With the bound `Condition`, the compiler would not find these methods on an `impl Fn`. So the sides are checked where
// the result is used.
#[doc(hidden)]
impl<M, C: Shaped<M>> Combine<M> for C {}

#[doc(hidden)]
impl<M, C: System<M, Output: ConditionOutput>> Condition<Alone<M>> for C
where
    <<C::Param as SystemParam>::Parts as Part>::Deferred: NoCommands<C::Param>,
{
    type Param = <C as SystemOnce<M>>::Param;

    #[inline]
    fn ask(&mut self, param: <Self::Param as SystemParam>::Item<'_>) -> bool {
        self.call(param).is_yes()
    }
}

macro_rules! combinations {
    ($($(#[$doc:meta])* $name:ident, $shape:ident, $deciding:literal;)*) => {$(
        $(#[$doc])*
        pub struct $name<A, B, Markers>(pub(super) A, pub(super) B, pub(super) PhantomData<fn() -> Markers>);

        #[diagnostic::do_not_recommend]
        impl<M, N, A, B> Shaped<$shape<M, N>> for $name<A, B, (M, N)> {
            type Shape = $shape<M, N>;
        }

        #[doc(hidden)]
        impl<M, N, A: Condition<M>, B: Condition<N>> Condition<$shape<M, N>> for $name<A, B, (M, N)> {
            type Param = ParamSet<'static, (A::Param, B::Param)>;

            #[inline]
            fn ask(&mut self, sides: <Self::Param as SystemParam>::Item<'_>) -> bool {
                ask_both(&mut self.0, &mut self.1, sides, $deciding)
            }
        }

        impl<A, B, Markers> fmt::Debug for $name<A, B, Markers> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}

combinations! {
    /// The condition that [`and`](Combine::and) gives.
    Both, AndShape, false;
    /// The condition that [`or`](Combine::or) gives.
    Either, OrShape, true;
}

/// The answer is the `deciding` one if either side gives that.
#[inline]
fn ask_both<M, N, A: Condition<M>, B: Condition<N>>(
    first: &mut A,
    second: &mut B,
    mut sides: ParamSet<'_, (A::Param, B::Param)>,
    deciding: bool,
) -> bool {
    let is_decided = sides.first().is_some_and(|param| first.ask(param)) == deciding;
    if is_decided && !const { needs_cursor::<B::Param>() } {
        return deciding;
    }
    let answer = sides.second().is_some_and(|param| second.ask(param));
    if is_decided { deciding } else { answer }
}
