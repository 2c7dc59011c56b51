//! The access check as functions on types.
//!
//! Every function here is total. A conflict is a result, which names its entry, and only the
//! bounds in [`errors`](super::errors) can fail. Each rule has a twin in [`Access`].

use super::number::{Bool, Number, Same};
use super::{Access, Mode, Need};
use core::marker::PhantomData;

/// An optional type.
pub trait Maybe {
    type Or<M: Maybe>: Maybe;
    type If<Then, Else>;
    const FOUND: bool;
}

/// What a search among types gives if none is [`Found`].
#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum Nothing {}
/// It must never be `Copy`: a query is `Copy` if the first component that it writes, as a
/// [`Maybe`], is.
#[doc(hidden)]
pub struct Found<T>(PhantomData<T>);

impl Maybe for Nothing {
    type Or<M: Maybe> = M;
    type If<Then, Else> = Else;
    const FOUND: bool = false;
}

impl<T> Maybe for Found<T> {
    type Or<M: Maybe> = Self;
    type If<Then, Else> = Then;
    const FOUND: bool = true;
}

pub type First<A, B> = <A as Maybe>::Or<B>;

/// What comes of using entries together. From weakest to strongest: [`Fine`], [`Aliased`],
/// [`Apart`], and then [`Edited`] and [`Taken`] alike.
pub trait Verdict {
    /// The stronger of the two.
    type Join<V: Verdict>: Verdict;
    type JoinAliased<T>: Verdict;
    type JoinApart: Verdict;
    /// The result for a pair of parameters, once all their uses are joined.
    type Settled: Verdict;
}

/// No conflict.
#[derive(Clone, Copy)]
pub enum Fine {}
/// One query writes values that the other uses, which is fine only if they are apart.
pub struct Aliased<T>(PhantomData<T>);
/// The queries cannot match the same entity.
#[derive(Clone, Copy)]
pub enum Apart {}
/// A column gains and loses values while something else looks at it.
pub struct Edited<T>(PhantomData<T>);
/// Something is used while a parameter has it all to itself.
pub struct Taken<T>(PhantomData<T>);

macro_rules! verdict {
    ($name:ident $(<$T:ident>)?, join: $join:ty, $aliased:ty, $apart:ty, settled: $settled:ty) => {
        impl $(<$T>)? Verdict for $name $(<$T>)? {
            type Join<V: Verdict> = $join;
            type JoinAliased<U> = $aliased;
            type JoinApart = $apart;
            type Settled = $settled;
        }
    };
}

verdict!(Fine, join: V, Aliased<U>, Apart, settled: Self);
verdict!(Aliased<T>, join: V::JoinAliased<T>, Aliased<U>, Apart, settled: Self);
verdict!(Apart, join: V::JoinApart, Self, Self, settled: Fine);
verdict!(Edited<T>, join: Self, Self, Self, settled: Self);
verdict!(Taken<T>, join: Self, Self, Self, settled: Self);

pub type Join<A, B> = <A as Verdict>::Join<B>;

/// A [`Mode`] as a type, with its row of the table of verdicts.
pub trait ModeType {
    const VALUE: Mode;
    type Against<M: ModeType, T>: Verdict;
    type AgainstSees<T>: Verdict;
    type AgainstReads<T>: Verdict;
    type AgainstWrites<T>: Verdict;
}

macro_rules! mode {
    ($name:ident, $against:ty, [$sees:ty, $reads:ty, $writes:ty]) => {
        pub enum $name {}

        impl ModeType for $name {
            const VALUE: Mode = Mode::$name;
            type Against<M: ModeType, T> = $against;
            type AgainstSees<T> = $sees;
            type AgainstReads<T> = $reads;
            type AgainstWrites<T> = $writes;
        }
    };
}

mode!(Sees, M::AgainstSees<T>, [Fine, Fine, Fine]);
mode!(Follows, M::AgainstSees<T>, [Fine, Fine, Fine]);
mode!(Reads, M::AgainstReads<T>, [Fine, Fine, Aliased<T>]);
mode!(Writes, M::AgainstWrites<T>, [Fine, Aliased<T>, Aliased<T>]);
mode!(Edits, Edited<T>, [Edited<T>, Edited<T>, Edited<T>]);
mode!(Owns, Taken<T>, [Taken<T>, Taken<T>, Taken<T>]);

/// A [`Need`] as a type.
pub trait NeedType {
    const VALUE: Need;
    type Against<N: NeedType>: Verdict;
    type AgainstPresent: Verdict;
    type AgainstAbsent: Verdict;
    /// The verdict on this and a need of another component.
    type Beside<N: NeedType>: Verdict;
    type BesideMember<Id: Number>: Verdict;
}

macro_rules! need {
    ($name:ident, $against:ty, [$present:ty, $absent:ty]) => {
        pub enum $name {}

        impl NeedType for $name {
            const VALUE: Need = Need::$name;
            type Against<N: NeedType> = $against;
            type AgainstPresent = $present;
            type AgainstAbsent = $absent;
            type Beside<N: NeedType> = Fine;
            type BesideMember<Id: Number> = Fine;
        }
    };
}

need!(Any, Fine, [Fine, Fine]);
need!(Present, N::AgainstPresent, [Fine, Apart]);
need!(Absent, N::AgainstAbsent, [Apart, Fine]);

/// [`Present`], for a member of the exclusive set numbered `Id`.
pub struct Member<Id>(PhantomData<Id>);

impl<Id: Number> NeedType for Member<Id> {
    const VALUE: Need = Need::Member(Id::VALUE);
    type Against<N: NeedType> = N::AgainstPresent;
    type AgainstPresent = Fine;
    type AgainstAbsent = Apart;
    type Beside<N: NeedType> = N::BesideMember<Id>;
    type BesideMember<Other: Number> = <Same<Id, Other> as Bool>::ThenApart;
}

/// The verdict on two uses of the entry `T`.
pub type Meet<M1, N1, M2, N2, T> =
    Join<<M1 as ModeType>::Against<M2, T>, <N1 as NeedType>::Against<N2>>;

/// A set of uses: `()`, a [`Use`], or a pair of sets.
pub trait Uses {
    const ACCESS: &'static Access;
    type Against<S: Uses>: Verdict;
    type AgainstOne<K: Number, M: ModeType, N: NeedType, T>: Verdict;
    /// The verdict on the set's members among themselves.
    type Within: Verdict;
    /// The same uses under an `Option` or an `Or`, where they prove nothing.
    type Optional: Uses;
}

/// One use of the entry numbered `K`, whose type is `T`.
pub struct Use<K, M, N, T>(PhantomData<(K, M, N, T)>);

impl Uses for () {
    const ACCESS: &'static Access = &Access::None;
    type Against<S: Uses> = Fine;
    type AgainstOne<K: Number, M: ModeType, N: NeedType, T> = Fine;
    type Within = Fine;
    type Optional = ();
}

impl<K: Number, M: ModeType, N: NeedType, T> Uses for Use<K, M, N, T> {
    const ACCESS: &'static Access = &Access::Use(K::VALUE, M::VALUE, N::VALUE);
    type Against<S: Uses> = S::AgainstOne<K, M, N, T>;
    type AgainstOne<K2: Number, M2: ModeType, N2: NeedType, T2> =
        <Same<K, K2> as Bool>::Judge<M, N, M2, N2, T>;
    type Within = Fine;
    type Optional = Use<K, M, Any, T>;
}

impl<A: Uses, B: Uses> Uses for (A, B) {
    const ACCESS: &'static Access = &Access::Both(A::ACCESS, B::ACCESS);
    type Against<S: Uses> = Join<A::Against<S>, B::Against<S>>;
    type AgainstOne<K: Number, M: ModeType, N: NeedType, T> =
        Join<A::AgainstOne<K, M, N, T>, B::AgainstOne<K, M, N, T>>;
    type Within = Join<Join<A::Within, B::Within>, A::Against<B>>;
    type Optional = (A::Optional, B::Optional);
}

/// The claims of a list of parameters: `()`, a [`Claim`], [`Whole`], or a pair of lists.
pub trait Claims {
    const ACCESS: &'static Access;
    type Against<C: Claims>: Verdict;
    type AgainstOne<U: Uses>: Verdict;
    type AgainstWhole<W>: Verdict;
    /// The verdict on the whole list.
    type Within: Verdict;
}

/// The uses of one parameter. Those in `Filter` do not conflict with its own `Data`.
pub struct Claim<Data, Filter = ()>(PhantomData<(Data, Filter)>);

/// The claim to all of the world `W`.
pub struct Whole<W>(PhantomData<W>);

impl Claims for () {
    const ACCESS: &'static Access = &Access::None;
    type Against<C: Claims> = Fine;
    type AgainstOne<U: Uses> = Fine;
    type AgainstWhole<W> = Fine;
    type Within = Fine;
}

impl<D: Uses, F: Uses> Claims for Claim<D, F> {
    const ACCESS: &'static Access = &Access::Claim(D::ACCESS, F::ACCESS);
    type Against<C: Claims> = C::AgainstOne<(D, F)>;
    type AgainstOne<U: Uses> = <U::Against<(D, F)> as Verdict>::Settled;
    type AgainstWhole<W> = Taken<W>;
    type Within = <D::Within as Verdict>::Settled;
}

impl<W> Claims for Whole<W> {
    const ACCESS: &'static Access = &Access::Whole;
    type Against<C: Claims> = C::AgainstWhole<W>;
    type AgainstOne<U: Uses> = Taken<W>;
    type AgainstWhole<W2> = Taken<W>;
    type Within = Fine;
}

impl<A: Claims, B: Claims> Claims for (A, B) {
    const ACCESS: &'static Access = &Access::Both(A::ACCESS, B::ACCESS);
    type Against<C: Claims> = Join<A::Against<C>, B::Against<C>>;
    type AgainstOne<U: Uses> = Join<A::AgainstOne<U>, B::AgainstOne<U>>;
    type AgainstWhole<W> = Join<A::AgainstWhole<W>, B::AgainstWhole<W>>;
    type Within = Join<Join<A::Within, B::Within>, A::Against<B>>;
}

/// Two lists of claims, of which only one is in use at a time.
pub struct Alternatives<A, B>(PhantomData<(A, B)>);

impl<A: Claims, B: Claims> Claims for Alternatives<A, B> {
    const ACCESS: &'static Access = &Access::Either(A::ACCESS, B::ACCESS);
    type Against<C: Claims> = <(A, B) as Claims>::Against<C>;
    type AgainstOne<U: Uses> = <(A, B) as Claims>::AgainstOne<U>;
    type AgainstWhole<W> = <(A, B) as Claims>::AgainstWhole<W>;
    // Only the whole world conflicts with a parameter that uses nothing.
    type Within = Join<Join<A::Within, B::Within>, Self::AgainstOne<()>>;
}
