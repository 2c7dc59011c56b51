//! A world's exclusive sets, as types. An entity has at most one component of a set, so two queries
//! that need different members of one cannot match the same entity.

use super::number::{Bool, Number, Same};
use super::types::{Any, Edits, Member, NeedType, Present, Use, Uses};
use core::marker::PhantomData;

/// The sets of a world: none, one [`Set`], or a pair of lists.
pub trait Sets {
    /// The set that the component numbered `N` is in.
    type Of<N: Number>: MaybeSet;
}

/// The set numbered `Id`, whose members are `M`.
#[doc(hidden)]
pub struct Set<Id, M>(PhantomData<(Id, M)>);

/// The component `T`, numbered `N`, as a member of a set.
#[doc(hidden)]
pub struct InSet<T, N>(PhantomData<(T, N)>);

/// Lets `world!` name its sets in a `where` clause, as it does its list of entries.
#[doc(hidden)]
pub trait DeclaresSets {
    type Sets: Sets;
}

impl Sets for () {
    type Of<N: Number> = NoSet;
}

impl<Id: Number, M: Members> Sets for Set<Id, M> {
    type Of<N: Number> = <M::Has<N> as Bool>::Then<Self>;
}

impl<A: Sets, B: Sets> Sets for (A, B) {
    type Of<N: Number> = <A::Of<N> as MaybeSet>::Or<B::Of<N>>;
}

/// One [`InSet`], or a pair of lists.
pub trait Members {
    type Has<N: Number>: Bool;
    /// The claim to insert and remove each.
    type Edits: Uses;
}

/// An `Edit` of one member drops the others, and may have been sent to another thread.
impl<T: Send, K: Number> Members for InSet<T, K> {
    type Has<N: Number> = Same<K, N>;
    type Edits = Use<K, Edits, Any, T>;
}

impl<A: Members, B: Members> Members for (A, B) {
    type Has<N: Number> = <A::Has<N> as Bool>::Or<B::Has<N>>;
    type Edits = (A::Edits, B::Edits);
}

/// A [`Set`], or [`NoSet`].
pub trait MaybeSet {
    type Or<S: MaybeSet>: MaybeSet;
    /// The need of a term that matches only entities which have a component that is in this set.
    type Present: NeedType;
    type Edits: Uses;
}

pub enum NoSet {}

impl MaybeSet for NoSet {
    type Or<S: MaybeSet> = S;
    type Present = Present;
    type Edits = ();
}

impl<Id: Number, M: Members> MaybeSet for Set<Id, M> {
    type Or<S: MaybeSet> = Self;
    type Present = Member<Id>;
    type Edits = M::Edits;
}
