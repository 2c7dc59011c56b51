//! The access check as functions on types.
//!
//! Every function here is total. A conflict is a result, which names its entry, and only the
//! bounds in [`errors`](super::errors) can fail. Each rule has a twin in [`Access`].

use super::entry::{Between, Entry, Kinship, Unkeyed};
use super::number::Number;
use super::sets::MaybeSet;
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
    /// What to report, if this is the verdict on the claims `C`.
    type Reported<C>;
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

/// The claims `C` alias `T`, unless they are kept apart by an exclusive set that their keys know nothing of: one that the
/// world has made of libraries' components.
pub struct Doubt<T, C>(PhantomData<(T, C)>);

impl<T, C> Clone for Doubt<T, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, C> Copy for Doubt<T, C> {}

macro_rules! verdict {
    ($name:ident $(<$T:ident>)?, join: $join:ty, $aliased:ty, $apart:ty, settled: $settled:ty, $reported:ty) => {
        impl $(<$T>)? Verdict for $name $(<$T>)? {
            type Join<V: Verdict> = $join;
            type JoinAliased<U> = $aliased;
            type JoinApart = $apart;
            type Settled = $settled;
            type Reported<C> = $reported;
        }
    };
}

verdict!(Fine, join: V, Aliased<U>, Apart, settled: Self, Self);
verdict!(Aliased<T>, join: V::JoinAliased<T>, Aliased<U>, Apart, settled: Self, Doubt<T, C>);
verdict!(Apart, join: V::JoinApart, Self, Self, settled: Fine, Self);
verdict!(Edited<T>, join: Self, Self, Self, settled: Self, Self);
verdict!(Taken<T>, join: Self, Self, Self, settled: Self, Self);

pub type Join<A, B> = <A as Verdict>::Join<B>;

/// A [`Mode`] as a type, with its row of the table of verdicts.
pub trait ModeType {
    const VALUE: Mode;
    type Against<M: ModeType, T>: Verdict;
    type AgainstSees<T>: Verdict;
    type AgainstReads<T>: Verdict;
    type AgainstWrites<T>: Verdict;
    /// The verdict on any use of `T`, which is another member of this entry's exclusive set.
    type AgainstRival<T>: Verdict;
}

macro_rules! mode {
    ($name:ident, $against:ty, [$sees:ty, $reads:ty, $writes:ty], $rival:ty) => {
        pub enum $name {}

        impl ModeType for $name {
            const VALUE: Mode = Mode::$name;
            type Against<M: ModeType, T> = $against;
            type AgainstSees<T> = $sees;
            type AgainstReads<T> = $reads;
            type AgainstWrites<T> = $writes;
            type AgainstRival<T> = $rival;
        }
    };
}

mode!(Sees, M::AgainstSees<T>, [Fine, Fine, Fine], Fine);
mode!(Follows, M::AgainstSees<T>, [Fine, Fine, Fine], Fine);
mode!(Reads, M::AgainstReads<T>, [Fine, Fine, Aliased<T>], Fine);
mode!(Writes, M::AgainstWrites<T>, [Fine, Aliased<T>, Aliased<T>], Fine);
mode!(Edits, Edited<T>, [Edited<T>, Edited<T>, Edited<T>], Edited<T>);
mode!(Owns, Taken<T>, [Taken<T>, Taken<T>, Taken<T>], Fine);

/// A [`Need`] as a type.
pub trait NeedType {
    const VALUE: Need;
    type Against<N: NeedType>: Verdict;
    type AgainstPresent: Verdict;
    type AgainstAbsent: Verdict;
    /// The verdict on this, and the need `N` of another member of the component's exclusive set.
    type AgainstRival<N: NeedType>: Verdict;
}

macro_rules! need {
    ($name:ident, $against:ty, [$present:ty, $absent:ty], $rival:ty) => {
        pub enum $name {}

        impl NeedType for $name {
            const VALUE: Need = Need::$name;
            type Against<N: NeedType> = $against;
            type AgainstPresent = $present;
            type AgainstAbsent = $absent;
            type AgainstRival<N: NeedType> = $rival;
        }
    };
}

need!(Any, Fine, [Fine, Fine], Fine);
// That one member is present means that the others are absent.
need!(Present, N::AgainstPresent, [Fine, Apart], N::AgainstAbsent);
need!(Absent, N::AgainstAbsent, [Apart, Fine], Fine);

/// The verdict on two uses of the entry `T`.
pub type Meet<M1, N1, M2, N2, T> =
    Join<<M1 as ModeType>::Against<M2, T>, <N1 as NeedType>::Against<N2>>;

/// A set of uses: `()`, a [`Use`], or a pair of sets.
pub trait Uses {
    const ACCESS: &'static Access;
    type Against<S: Uses>: Verdict;
    type AgainstOne<K: Entry, M: ModeType, N: NeedType, T>: Verdict;
    /// The verdict on the set's members among themselves.
    type Within: Verdict;
    /// The same uses under an `Option` or an `Or`, where they prove nothing.
    type Optional: Uses;
    /// The same uses, to be judged by the world's numbers and sets alone.
    type Unkeyed: Uses;
    /// [`Edited`] with a component that they insert and remove, or [`Fine`].
    type Reshapes: Verdict;
}

/// One use of the [`Entry`] `K`, whose type is `T`.
pub struct Use<K, M, N, T>(PhantomData<(K, M, N, T)>);

impl Uses for () {
    const ACCESS: &'static Access = &Access::None;
    type Against<S: Uses> = Fine;
    type AgainstOne<K: Entry, M: ModeType, N: NeedType, T> = Fine;
    type Within = Fine;
    type Optional = ();
    type Unkeyed = ();
    type Reshapes = Fine;
}

/// The claim of an `Edit` to all the members of its exclusive set `S`. It adds only to the [`Access`], as the verdict on
/// two uses takes account of sets already.
pub struct Rivals<S>(PhantomData<S>);

impl<X: MaybeSet> Uses for Rivals<X> {
    const ACCESS: &'static Access = X::EDITS;
    type Against<S: Uses> = Fine;
    type AgainstOne<K: Entry, M: ModeType, N: NeedType, T> = Fine;
    type Within = Fine;
    type Optional = Self;
    type Unkeyed = Self;
    type Reshapes = Fine;
}

impl<K: Entry, M: ModeType, N: NeedType, T> Uses for Use<K, M, N, T> {
    const ACCESS: &'static Access = &Access::Use(
        K::Number::VALUE,
        M::VALUE,
        if matches!(N::VALUE, Need::Present) { K::Set::PRESENT } else { N::VALUE },
    );
    type Against<S: Uses> = S::AgainstOne<K, M, N, T>;
    type AgainstOne<K2: Entry, M2: ModeType, N2: NeedType, T2> =
        <Between<K, K2> as Kinship>::Judge<M, N, T, M2, N2, T2>;
    type Within = Fine;
    type Optional = Use<K, M, Any, T>;
    type Unkeyed = Use<Unkeyed<K>, M, N, T>;
    type Reshapes = M::AgainstRival<T>;
}

impl<A: Uses, B: Uses> Uses for (A, B) {
    const ACCESS: &'static Access = &Access::Both(A::ACCESS, B::ACCESS);
    type Against<S: Uses> = Join<A::Against<S>, B::Against<S>>;
    type AgainstOne<K: Entry, M: ModeType, N: NeedType, T> =
        Join<A::AgainstOne<K, M, N, T>, B::AgainstOne<K, M, N, T>>;
    type Within = Join<Join<A::Within, B::Within>, A::Against<B>>;
    type Optional = (A::Optional, B::Optional);
    type Unkeyed = (A::Unkeyed, B::Unkeyed);
    type Reshapes = Join<A::Reshapes, B::Reshapes>;
}

/// The claims of a list of parameters: `()`, a [`Claim`], [`Whole`], or a pair of lists.
pub trait Claims {
    const ACCESS: &'static Access;
    type Against<C: Claims>: Verdict;
    type AgainstOne<U: Uses>: Verdict;
    type AgainstWhole<W>: Verdict;
    /// The verdict on the whole list.
    type Within: Verdict;
    /// As for [`Uses`]. The whole world is [`Taken`].
    type Unkeyed: Claims;
    type Reshapes: Verdict;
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
    type Unkeyed = ();
    type Reshapes = Fine;
}

impl<D: Uses, F: Uses> Claims for Claim<D, F> {
    const ACCESS: &'static Access = &Access::Claim(D::ACCESS, F::ACCESS);
    type Against<C: Claims> = C::AgainstOne<(D, F)>;
    type AgainstOne<U: Uses> = <U::Against<(D, F)> as Verdict>::Settled;
    type AgainstWhole<W> = Taken<W>;
    type Within = <D::Within as Verdict>::Settled;
    type Unkeyed = Claim<D::Unkeyed, F::Unkeyed>;
    type Reshapes = D::Reshapes;
}

impl<W> Claims for Whole<W> {
    const ACCESS: &'static Access = &Access::Whole;
    type Against<C: Claims> = C::AgainstWhole<W>;
    type AgainstOne<U: Uses> = Taken<W>;
    type AgainstWhole<W2> = Taken<W>;
    type Within = Fine;
    type Unkeyed = Self;
    type Reshapes = Taken<W>;
}

impl<A: Claims, B: Claims> Claims for (A, B) {
    const ACCESS: &'static Access = &Access::Both(A::ACCESS, B::ACCESS);
    type Against<C: Claims> = Join<A::Against<C>, B::Against<C>>;
    type AgainstOne<U: Uses> = Join<A::AgainstOne<U>, B::AgainstOne<U>>;
    type AgainstWhole<W> = Join<A::AgainstWhole<W>, B::AgainstWhole<W>>;
    type Within = Join<Join<A::Within, B::Within>, A::Against<B>>;
    type Unkeyed = (A::Unkeyed, B::Unkeyed);
    type Reshapes = Join<A::Reshapes, B::Reshapes>;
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
    type Unkeyed = Alternatives<A::Unkeyed, B::Unkeyed>;
    type Reshapes = Join<A::Reshapes, B::Reshapes>;
}

/// What is reported of a list of claims.
pub type Report<C> = <<C as Claims>::Within as Verdict>::Reported<C>;
