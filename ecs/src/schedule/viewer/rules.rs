//! The check that a viewer's system writes only transient entries.

use crate::access::errors::Harmless;
use crate::access::types::{
    Claim, Edited, Edits, Fine, Found, Join, Nothing, Reads, Sees, Taken, Use, Verdict, Writes,
};
use crate::raw::{
    Bind, ColumnMut, ComponentOf, EventOf, Fetch, Matches, OneOf, ReadEvents, ReadRemovals,
    ReadResource, RecordCommands, ResourceOf, Schema, Select, WatchResource, WriteEvents,
    WriteResource,
};
use crate::system::Allows;

/// A world in which a [`Viewer`](crate::Viewer)'s system can take the parameter `P`: the world [allows](Allows) it, and
/// it writes only transient entries.
///
/// It is implemented wherever it holds, and is not to be implemented by hand.
pub trait Shows<P>: Allows<P> {}

#[doc(hidden)]
impl<W: Allows<P, ParamParts: Effect<W>>, P> Shows<P> for W where
    <W::ParamParts as Effect<W>>::OnGame: Harmless<W, P>
{
}

/// What parts of parameters, or their claims, could do to the state of the game in `W`.
#[diagnostic::on_unimplemented(
    message = "this system is not known to write only transient entries of `{W}`",
    label = "the world or a parameter is generic",
    note = "add the bound `{W}: ecs::bounds::Shows<(P1, P2)>` for its parameters, with `'static` for each lifetime"
)]
pub trait Effect<W> {
    /// [`Fine`], or [`Edited`] with an entry that is not transient, or [`Taken`] with a parameter that can do anything.
    type OnGame: Verdict;
}

/// Whether an entry is transient, as its declaration says it.
pub trait Transience {
    type OfWriting<T>: Verdict;
}

impl<E> Transience for Found<E> {
    type OfWriting<T> = Fine;
}

impl Transience for Nothing {
    type OfWriting<T> = Edited<T>;
}

type Writing<Transient, T> = <Transient as Transience>::OfWriting<T>;
type OfClaims<P, W> = <<P as Bind<W>>::Claims as Effect<W>>::OnGame;

macro_rules! effects {
    ($([$($generics:tt)*] $part:ty $(where [$($bounds:tt)*])? => $verdict:ty;)*) => {$(
        impl<W: Schema, $($generics)*> Effect<W> for $part $(where $($bounds)*)? {
            type OnGame = $verdict;
        }
    )*};
}

effects! {
    [] () => Fine;
    [A: Effect<W>, B: Effect<W>] (A, B) => Join<A::OnGame, B::OnGame>;
    [A: Effect<W>, B: Effect<W>] OneOf<A, B> => Join<A::OnGame, B::OnGame>;
    [O] &'static O => Fine;
    [T] ReadResource<T> => Fine;
    [T, N] WatchResource<T, N> => Fine;
    [T, N] ReadEvents<T, N> => Fine;
    [T, N] ReadRemovals<T, N> => Fine;
    [T: ResourceOf<W, Transient: Transience>] WriteResource<T> => Writing<T::Transient, T>;
    [T: EventOf<W, Transient: Transience>] WriteEvents<T> => Writing<T::Transient, T>;
    [O] &'static mut O => Taken<Self>;
    [O, N] RecordCommands<O, N> => Taken<N>;

    // For components it goes by the claims, which also name the other members of an exclusive set.
    [D: Fetch, F: Select] Matches<'static, D, F> where [Self: Bind<W, Claims: Effect<W>>] => OfClaims<Self, W>;
    [T] ColumnMut<'static, T> where [Self: Bind<W, Claims: Effect<W>>] => OfClaims<Self, W>;
    [D: Effect<W>, F: Effect<W>] Claim<D, F> => Join<D::OnGame, F::OnGame>;
    [K, N, T] Use<K, Sees, N, T> => Fine;
    [K, N, T] Use<K, Reads, N, T> => Fine;
    [K, N, T: ComponentOf<W, Transient: Transience>] Use<K, Writes, N, T> => Writing<T::Transient, T>;
    [K, N, T: ComponentOf<W, Transient: Transience>] Use<K, Edits, N, T> => Writing<T::Transient, T>;
}
