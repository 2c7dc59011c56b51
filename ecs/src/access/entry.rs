//! Entries as types, and what two of them are to each other.
//!
//! Code that is generic over the world does not know the numbers of its entries. But two entries of libraries that differ
//! in one world differ in all. So `library!` gives each entry a *key*, a number that is the same in every world, and the
//! trait that it writes says which. Two entries that have keys are compared by those, and any others by their numbers.
//!
//! Keys serve only the check with traits. The [`Access`](super::Access) that guards memory is made of the world's numbers.

use super::number::{Bool, Number, Same};
use super::sets::{MaybeSet, NoSet};
use super::types::{Fine, Join, Meet, ModeType, NeedType, Nothing, Verdict};
use core::marker::PhantomData;

pub trait Entry {
    type Number: Number;
    /// Its exclusive set.
    type Set: MaybeSet;
    type Key: MaybeKey;
}

/// The entry numbered `N`, which is in the exclusive set `S` and has the key `K`.
/// A key is one of these too, by the numbers and sets of its library.
#[doc(hidden)]
pub struct Placed<N, S = NoSet, K = Nothing>(PhantomData<(N, S, K)>);

impl<N: Number, S: MaybeSet, K: MaybeKey> Entry for Placed<N, S, K> {
    type Number = N;
    type Set = S;
    type Key = K;
}

/// The same entry, to be compared by the world's numbers and sets alone.
pub type Unkeyed<E> = Placed<<E as Entry>::Number, <E as Entry>::Set>;

/// A key, or [`Nothing`].
#[doc(hidden)]
pub trait MaybeKey {
    /// What `A`, whose key this is, and `B` are to each other.
    type OfFirst<A: Entry, B: Entry>: Kinship;
    /// The same, where this is the key of `B`, and `A` has the key `K`.
    type OfSecond<K: Entry, A: Entry, B: Entry>: Kinship;
}

type Compared<A, B> = <Same<<A as Entry>::Number, <B as Entry>::Number> as Bool>::Kinship<
    <A as Entry>::Set,
    <B as Entry>::Set,
>;

impl MaybeKey for Nothing {
    type OfFirst<A: Entry, B: Entry> = Compared<A, B>;
    type OfSecond<K: Entry, A: Entry, B: Entry> = Compared<A, B>;
}

impl<N: Number, S: MaybeSet> MaybeKey for Placed<N, S> {
    type OfFirst<A: Entry, B: Entry> = <B::Key as MaybeKey>::OfSecond<Self, A, B>;
    type OfSecond<K: Entry, A: Entry, B: Entry> = Compared<K, Self>;
}

/// What two entries are to each other.
pub type Between<A, B> = <<A as Entry>::Key as MaybeKey>::OfFirst<A, B>;

pub trait Kinship {
    /// The verdict on a use of the first entry, which is `T1`, and one of the second.
    type Judge<M1: ModeType, N1: NeedType, T1, M2: ModeType, N2: NeedType, T2>: Verdict;
}

/// They are one entry.
pub enum Itself {}
/// They are two members of one exclusive set.
pub enum Rival {}
pub enum Unrelated {}

impl Kinship for Itself {
    type Judge<M1: ModeType, N1: NeedType, T1, M2: ModeType, N2: NeedType, T2> =
        Meet<M1, N1, M2, N2, T1>;
}

impl Kinship for Rival {
    type Judge<M1: ModeType, N1: NeedType, T1, M2: ModeType, N2: NeedType, T2> =
        Join<Join<M1::AgainstRival<T2>, M2::AgainstRival<T1>>, N1::AgainstRival<N2>>;
}

impl Kinship for Unrelated {
    type Judge<M1: ModeType, N1: NeedType, T1, M2: ModeType, N2: NeedType, T2> = Fine;
}
