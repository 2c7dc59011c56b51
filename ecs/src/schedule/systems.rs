//! What `add` and `run_if` take, in a schedule or a viewer.
//!
//! Each is checked in two steps. The first only finds the argument's shape, as a marker, and the second has one implementation
//! for each shape. Were the compiler to choose among implementations by all their bounds, it would not say which failed.

use super::combine::Both;
use super::section::Place;
use crate::system::Function;
use core::marker::PhantomData;

/// What [`Schedule::add`](crate::Schedule::add) takes: a [system](crate::System), or a tuple of up to 16 of these, for the
/// schedule or viewer `In`. The markers are inferred.
///
/// In a schedule a system is `Send + 'static`, has a [`SystemOutput`](super::SystemOutput), and has parameters that the world
/// [allows](crate::Allows). In a viewer it need not be `Send`, and the world [shows](super::Shows) its parameters.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    label = "not a system",
    note = "give a function or `FnMut` closure with up to 16 parameters, each a `SystemParam`, or a tuple of up to 16 systems",
    note = "to take more parameters, group them in tuples or in a struct that derives `SystemParam`"
)]
pub trait Systems<In, Marker, OutputMarker> {
    #[doc(hidden)]
    fn add_to(self, host: &mut In, place: Place);
}

#[doc(hidden)]
impl<In, M, O, S: Shaped<M, Shape: AddsTo<In, S, O>>> Systems<In, M, O> for S {
    fn add_to(self, host: &mut In, place: Place) {
        S::Shape::add(self, host, place);
    }
}

/// The shape of one function, whose signature is `M`.
pub struct Alone<M>(PhantomData<M>);

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    label = "not a system",
    note = "give a function or `FnMut` closure with up to 16 parameters, each a `SystemParam`, or a tuple of up to 16 systems",
    note = "to take more parameters, group them in tuples or in a struct that derives `SystemParam`"
)]
pub trait Shaped<M> {
    /// `M` again, which nothing can name if this has no shape.
    type Shape;
}

#[diagnostic::do_not_recommend]
impl<M, F: Function<M>> Shaped<Alone<M>> for F {
    type Shape = Alone<M>;
}

/// The shape of systems `S` that can be added to `In`.
pub trait AddsTo<In, S, O> {
    fn add(systems: S, host: &mut In, place: Place);
}

macro_rules! tuples {
    () => {};
    ($S:ident $M:ident $O:ident $($rest:ident)*) => {
        tuples!(@one $S $M $O $($rest)*);
        tuples!($($rest)*);
    };
    (@one $($S:ident $M:ident $O:ident)*) => {
        #[diagnostic::do_not_recommend]
        impl<$($S: Shaped<$M>, $M),*> Shaped<($($M,)*)> for ($($S,)*) {
            type Shape = ($($S::Shape,)*);
        }

        impl<In, $($S, $M: AddsTo<In, $S, $O>, $O),*> AddsTo<In, ($($S,)*), ($($O,)*)> for ($($M,)*) {
            #[allow(non_snake_case)]
            fn add(($($S,)*): ($($S,)*), host: &mut In, place: Place) {
                $($M::add($S, host, place);)*
            }
        }
    };
}

tuples! {
    S0 M0 O0 S1 M1 O1 S2 M2 O2 S3 M3 O3 S4 M4 O4 S5 M5 O5 S6 M6 O6 S7 M7 O7
    S8 M8 O8 S9 M9 O9 SA MA OA SB MB OB SC MC OC SD MD OD SE ME OE SF MF OF
}

/// What `run_if` takes: a [`Condition`](super::Condition) that the schedule or viewer `In` can ask. `Marker` is inferred.
///
/// The bounds on it are those on a [system](Systems) of `In`.
pub trait ConditionIn<In: Host, Marker> {
    #[doc(hidden)]
    fn split(self, each: &mut dyn FnMut(In::Step));
}

#[doc(hidden)]
impl<In: Host, M, C: Shaped<M, Shape: AskedIn<In, C>>> ConditionIn<In, M> for C {
    fn split(self, each: &mut dyn FnMut(In::Step)) {
        C::Shape::split(self, each);
    }
}

/// A schedule or a viewer.
pub trait Host {
    /// One of its functions.
    type Step;
    /// The same, as a set keeps it.
    type Shared;

    fn share(step: Self::Step) -> Self::Shared;
}

/// A host that can ask the condition `C`, whose marker is `M`.
pub trait Asks<C, M>: Host {
    fn step(condition: C) -> Self::Step;
}

/// The shapes of combinations of two conditions, which have these shapes.
pub struct AndShape<M, N>(PhantomData<(M, N)>);
pub struct OrShape<M, N>(PhantomData<(M, N)>);

/// The shape of a condition `C` that `In` can ask.
pub trait AskedIn<In: Host, C> {
    /// The two sides of an `and` become two conditions, so that it does just what two calls of `run_if` do.
    fn split(condition: C, each: &mut dyn FnMut(In::Step));
}

impl<In: Asks<C, Self>, C, M> AskedIn<In, C> for Alone<M> {
    fn split(condition: C, each: &mut dyn FnMut(In::Step)) {
        each(In::step(condition));
    }
}

impl<In: Asks<C, Self>, C, M, N> AskedIn<In, C> for OrShape<M, N> {
    fn split(condition: C, each: &mut dyn FnMut(In::Step)) {
        each(In::step(condition));
    }
}

impl<In: Host, A, B, X, M: AskedIn<In, A>, N: AskedIn<In, B>> AskedIn<In, Both<A, B, X>>
    for AndShape<M, N>
{
    fn split(Both(first, second, ..): Both<A, B, X>, each: &mut dyn FnMut(In::Step)) {
        M::split(first, each);
        N::split(second, each);
    }
}
