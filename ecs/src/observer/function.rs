//! From a function to a row of a world's table of observers.

use super::cues::{Awaits, AwaitsIn, Permits};
use crate::access::errors::{After, Timeless};
use crate::access::types::Claims;
use crate::query::{AlsoDisabled, Query};
use crate::raw::{
    Applied, Bind, BoxError, Observe, Observer, Occasion, Part, Schema, WorldState, borrow_shared,
    state_mut,
};
use crate::schedule::{SystemOutput, into_result};
use crate::system::{Allows, Function, SystemParam};

/// A signature of a function that may be an observer: a first parameter, and then those of a system.
pub trait Signature<F> {
    type First: Awaits;
    type Rest: SystemParam;
    type Output;

    fn call(
        function: &F,
        first: <Self::First as Awaits>::Item<'_>,
        rest: <Self::Rest as SystemParam>::Item<'_>,
    ) -> Self::Output;
}

macro_rules! signature {
    () => {};
    ($First:ident $first:ident $($T:ident $t:ident)*) => {
        impl<F, Out, $First: Awaits, $($T: SystemParam),*> Signature<F> for fn($First, $($T),*) -> Out
        where
            F: for<'a, 'w> Fn($First::Item<'a>, $($T::Item<'w>),*) -> Out,
        {
            type First = After<$First::Filter, $First>;
            type Rest = ($($T),*);
            type Output = Out;

            #[inline]
            fn call(f: &F, $first: $First::Item<'_>, ($($t),*): <Self::Rest as SystemParam>::Item<'_>) -> Out {
                f($first, $($t),*)
            }
        }
    };
}

for_each_tuple!(signature);

/// The query by which the first parameter `A` filters entities. What happens to a disabled one is observed too.
type Filter<A> = Query<'static, (), (<A as Awaits>::Filter, AlsoDisabled)>;
type ClaimsOf<W, P> = <<W as Allows<P>>::ParamParts as Bind<W>>::Claims;

/// A signature with which the function `F` is an observer in the world `W`. `O` is the marker of its output.
#[diagnostic::on_unimplemented(
    message = "an observer cannot be a `{Self}`",
    label = "does not say what it waits for",
    note = "take an `On<Event>`, an `OnAdd<Component>` or an `OnRemove<Component>` first"
)]
pub trait Suits<W: Schema, F, O>: Sized {
    /// All but the function.
    const ROW: Observer<W>;

    fn observe(name: &str, function: &F, state: &mut WorldState<W>, occasion: &Occasion<'_, W>);
}

impl<W: Schema, F, O, S: Signature<F, Output: SystemOutput<O>>> Suits<W, F, O> for S
where
    S::First: AwaitsIn<W> + Permits<<ClaimsOf<W, S::Rest> as Claims>::Reshapes, S::Rest>,
    W: Allows<S::Rest> + Allows<Filter<S::First>>,
    <<Filter<S::First> as SystemParam>::Parts as Part>::Reader:
        Timeless<<S::First as Awaits>::Filter>,
{
    const ROW: Observer<W> = Observer {
        entry: <S::First as AwaitsIn<W>>::ENTRY,
        cue: <S::First as AwaitsIn<W>>::CUE,
        function: &(),
        access: <ClaimsOf<W, S::Rest> as Claims>::ACCESS,
        watched: <<W as Allows<S::Rest>>::ParamParts as Bind<W>>::WATCHED,
    };

    #[inline]
    fn observe(name: &str, function: &F, state: &mut WorldState<W>, occasion: &Occasion<'_, W>) {
        let filter = borrow_shared::<W, <W as Allows<Filter<S::First>>>::ParamParts>(state);
        if !<W as Allows<Filter<S::First>>>::assemble_param(filter).contains(occasion.entity) {
            return;
        }
        let output = state
            .lend_as::<S::Rest, _>(name, |rest| S::call(function, S::First::of(occasion), rest));
        if let Some(Err(error)) = output.map(into_result) {
            refuse(state, error);
        }
    }
}

/// Has an observer's error count as that of a command.
#[cold]
fn refuse<W: Schema>(state: &mut WorldState<W>, error: BoxError) {
    state.queue.commands.push(0, (), move |_, (), ()| Applied::Refused(error));
}

/// The function `F` of an observer in the world `W`, and all that follows from its type.
#[doc(hidden)]
pub struct Observing<W: Schema, F> {
    /// That of its cursor and its `Local`s. It is the function as it is listed, since the name of a generic one's type has the
    /// world's in it, and a save must load into a world of any name.
    name: &'static str,
    function: F,
    observe: fn(&str, &F, &mut WorldState<W>, &Occasion<'_, W>),
    row: Observer<W>,
}

impl<W: Schema, F: 'static> Observing<W, F> {
    /// All the bounds are here, so that a mistake gives one error.
    pub const fn new<M, O>(name: &'static str, function: F) -> Self
    where
        F: Function<M, Signature: Suits<W, F, O>>,
    {
        Self { name, function, observe: F::Signature::observe, row: F::Signature::ROW }
    }

    pub const fn row(&'static self) -> Observer<W> {
        Observer { function: self, ..self.row }
    }
}

impl<W: Schema, F> Observe<W> for Observing<W, F> {
    fn observe(&self, world: &mut W, occasion: &Occasion<'_, W>) {
        (self.observe)(self.name, &self.function, state_mut(world), occasion);
    }
}

/// It stands in a row until the function does.
impl<W> Observe<W> for () {
    fn observe(&self, _: &mut W, _: &Occasion<'_, W>) {}
}
