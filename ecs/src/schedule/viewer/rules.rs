//! The check that a viewer's system writes only transient entries.

use crate::access::errors::Harmless;
use crate::access::types::{
    Claim, Edited, Edits, Fine, Found, Join, Nothing, Reads, Rivals, Sees, Taken, Use, Verdict,
    Writes,
};
use crate::raw::{
    Bind, ColumnMut, Fetch, HasComponent, HasEvent, HasResource, Matches, OneOf, ReadEvents,
    ReadRemovals, ReadResource, RecordCommands, Schema, Select, Sole, WatchResource, WriteEvents,
    WriteLocal, WriteResource,
};
use crate::schema::Locals;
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
    [T] WriteResource<T> where [W: HasResource<T, Transient: Transience>] => Writing<W::Transient, T>;
    [T, N] WriteLocal<T, N> where [W: HasResource<Locals<T>, Transient: Transience>] => Writing<W::Transient, N>;
    [T] WriteEvents<T> where [W: HasEvent<T, Transient: Transience>] => Writing<W::Transient, T>;
    [O] &'static mut O => Taken<Self>;
    [O, N] RecordCommands<O, N> => Taken<N>;

    // For components it goes by the claims. The members of an exclusive set are all transient, or none is.
    [D: Fetch, F: Select] Matches<'static, D, F> where [Self: Bind<W, Claims: Effect<W>>] => OfClaims<Self, W>;
    [T] ColumnMut<'static, T> where [Self: Bind<W, Claims: Effect<W>>] => OfClaims<Self, W>;
    [D: Effect<W>, F: Effect<W>] Claim<D, F> => Join<D::OnGame, F::OnGame>;
    [Q: Effect<W>, N] Sole<Q, N> => Q::OnGame;
    [S] Rivals<S> => Fine;
    [K, N, T] Use<K, Sees, N, T> => Fine;
    [K, N, T] Use<K, Reads, N, T> => Fine;
    [K, N, T] Use<K, Writes, N, T> where [W: HasComponent<T, Transient: Transience>] => Writing<W::Transient, T>;
    [K, N, T] Use<K, Edits, N, T> where [W: HasComponent<T, Transient: Transience>] => Writing<W::Transient, T>;
}
