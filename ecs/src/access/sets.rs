//! A world's exclusive sets, as types. An entity has at most one component of a set, so two queries
//! that need different members of one cannot match the same entity.

use super::entry::{Kinship, Unrelated};
use super::number::{Bool, Number, Same};
use super::{Access, Mode, Need};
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
    const EDITS: &'static Access;
}

/// An `Edit` of one member drops the others, and may have been sent to another thread.
impl<T: Send, K: Number> Members for InSet<T, K> {
    type Has<N: Number> = Same<K, N>;
    const EDITS: &'static Access = &Access::Use(K::VALUE, Mode::Edits, Need::Any);
}

impl<A: Members, B: Members> Members for (A, B) {
    type Has<N: Number> = <A::Has<N> as Bool>::Or<B::Has<N>>;
    const EDITS: &'static Access = &Access::Both(A::EDITS, B::EDITS);
}

/// A [`Set`], or [`NoSet`].
pub trait MaybeSet {
    type Or<S: MaybeSet>: MaybeSet;
    /// The need of a term that matches only entities which have a component that is in this set.
    const PRESENT: Need;
    const EDITS: &'static Access;
    /// What a component in this set, and another one in `S`, are to each other.
    type Beside<S: MaybeSet>: Kinship;
    type BesideSet<Id: Number>: Kinship;
}

pub enum NoSet {}

impl MaybeSet for NoSet {
    type Or<S: MaybeSet> = S;
    const PRESENT: Need = Need::Present;
    const EDITS: &'static Access = &Access::None;
    type Beside<S: MaybeSet> = Unrelated;
    type BesideSet<Id: Number> = Unrelated;
}

impl<Id: Number, M: Members> MaybeSet for Set<Id, M> {
    type Or<S: MaybeSet> = Self;
    const PRESENT: Need = Need::Member(Id::VALUE);
    const EDITS: &'static Access = M::EDITS;
    type Beside<S: MaybeSet> = S::BesideSet<Id>;
    type BesideSet<Other: Number> = <Same<Id, Other> as Bool>::ThenRival;
}
