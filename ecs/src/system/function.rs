use super::SystemParam;
use super::param::GateOf;
use crate::access::errors::Skips;

/// A function or closure with up to 16 parameters, each a [`SystemParam`], that can be called at
/// least once. It is what [`World::run`](crate::World::run) takes.
///
/// `Marker` is inferred. It only tells the implementations for each number of parameters apart.
///
/// ```
/// # use ecs::prelude::*;
/// # world! { struct Game { resources { String } } }
/// # let mut world = Game::new();
/// let name = String::from("Ada");
/// world.run(move |mut title: ResMut<String>| *title = name); // it gives `name` away
/// assert_eq!(world.resource::<String>(), "Ada");
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    label = "not a system",
    note = "give a function or closure with up to 16 parameters, each a `SystemParam`",
    note = "to take more, group them in tuples or in a struct that derives `SystemParam`",
    note = "a closure must spell out its parameters' types, and may not return what they borrow"
)]
#[cfg_attr(doc, ecs_macros::shown_as(pub trait SystemOnce<Marker>))]
pub trait SystemOnce<Marker>: Function<Marker> {
    /// The system's parameter, or the tuple of them.
    type Param: SystemParam;
    /// What it returns.
    type Output;

    #[doc(hidden)]
    fn call_once(self, param: <Self::Param as SystemParam>::Item<'_>) -> Self::Output;
    /// What it counts as having returned when a `Single` skips it.
    #[doc(hidden)]
    fn skipped() -> Self::Output;
}

/// A [`SystemOnce`] that can be called again and again, as one in a [`Schedule`](crate::Schedule) is.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Default)] struct Score(u32);
/// # world! { struct Game { resources { Score } } }
/// # let mut world = Game::new();
/// let mut bonus = 0;
/// let mut tick = Schedule::new("tick");
/// tick.add(move |mut score: ResMut<Score>| {
///     bonus += 1;
///     score.0 += bonus;
/// });
/// tick.run(&mut world)?;
/// tick.run(&mut world)?;
/// assert_eq!(world.resource::<Score>().0, 1 + 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system",
    label = "not a system",
    note = "give a function or `FnMut` closure with up to 16 parameters, each a `SystemParam`",
    note = "to take more, group them in tuples or in a struct that derives `SystemParam`",
    note = "a closure must spell out its parameters' types, and may not return what they borrow"
)]
pub trait System<Marker>: SystemOnce<Marker> {
    #[doc(hidden)]
    fn call(&mut self, param: <Self::Param as SystemParam>::Item<'_>) -> Self::Output;
}

/// Any function of the signature `Marker`. The compiler settles this first. Were it to choose among
/// the implementations by their parameters too, it would not say which of those is at fault.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a function of up to 16 parameters",
    label = "not a system",
    note = "give a function or closure with up to 16 parameters, each a `SystemParam`",
    note = "to take more, group them in tuples or in a struct that derives `SystemParam`"
)]
pub trait Function<Marker> {
    /// `Marker` again, which nothing can name if this is no function.
    type Signature;
}

/// A signature with which `F` can be called for any lifetime, so that it cannot keep what it is lent.
pub trait Signature<F> {
    type Param: SystemParam;
    type Output;

    fn call_once(function: F, param: <Self::Param as SystemParam>::Item<'_>) -> Self::Output;
    fn skipped() -> Self::Output;
}

/// The same, for more than one call.
pub trait SignatureMut<F>: Signature<F> {
    fn call(function: &mut F, param: <Self::Param as SystemParam>::Item<'_>) -> Self::Output;
}

#[doc(hidden)]
impl<Marker, F: Function<Marker, Signature: Signature<F>>> SystemOnce<Marker> for F {
    type Param = <F::Signature as Signature<F>>::Param;
    type Output = <F::Signature as Signature<F>>::Output;

    #[inline]
    fn call_once(self, param: <Self::Param as SystemParam>::Item<'_>) -> Self::Output {
        F::Signature::call_once(self, param)
    }

    fn skipped() -> Self::Output {
        <F::Signature as Signature<F>>::skipped()
    }
}

#[doc(hidden)]
impl<Marker, F: Function<Marker, Signature: SignatureMut<F>>> System<Marker> for F {
    #[inline]
    fn call(&mut self, param: <Self::Param as SystemParam>::Item<'_>) -> Self::Output {
        F::Signature::call(self, param)
    }
}

macro_rules! function {
    ($($T:ident $t:ident)*) => {
        impl<F: FnOnce($($T),*) -> Out, Out, $($T),*> Function<fn($($T),*) -> Out> for F {
            type Signature = fn($($T),*) -> Out;
        }

        impl<F, Out, $($T: SystemParam),*> Signature<F> for fn($($T),*) -> Out
        where
            F: for<'w> FnOnce($($T::Item<'w>),*) -> Out,
            GateOf<($($T),*)>: Skips<Out>,
        {
            type Param = ($($T),*);
            type Output = Out;

            #[inline]
            fn call_once(f: F, ($($t),*): <Self::Param as SystemParam>::Item<'_>) -> Out {
                f($($t),*)
            }

            fn skipped() -> Out {
                <GateOf<($($T),*)> as Skips<Out>>::skipped()
            }
        }

        impl<F, Out, $($T: SystemParam),*> SignatureMut<F> for fn($($T),*) -> Out
        where
            F: for<'w> FnMut($($T::Item<'w>),*) -> Out,
            GateOf<($($T),*)>: Skips<Out>,
        {
            #[inline]
            fn call(f: &mut F, ($($t),*): <Self::Param as SystemParam>::Item<'_>) -> Out {
                f($($t),*)
            }
        }
    };
}

for_each_tuple!(function);
