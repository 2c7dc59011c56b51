//! The fields of a world, and the proof that a number leads to one.
//!
//! `world!` declares a world's fields as tuples of up to 16, nested three deep, so that the digits of
//! an entry's number are the way to its field. The compiler checks that way, and works out the offset
//! here. So nothing that `world!` says about an entry has to be believed.

use super::column::Column;
use super::log::Log;
use super::resource::Resource;
use super::sealed::Sealed;

use crate::access::number::{D0, D1, D2, D3, D4, D5, D6, D7, D8, D9, DA, DB, DC, DD, DE, DF};
use crate::access::number::{Digit, Hex, Number};
use core::mem::offset_of;

/// The field of one entry, or a tuple of fields. Any other implementation is harmless, as no number
/// leads into it.
#[doc(hidden)]
pub trait Fields: Sized {
    const EMPTY: Self;
}

impl<T> Fields for Column<T> {
    const EMPTY: Self = Self::NEW;
}

impl<T> Fields for Resource<T> {
    const EMPTY: Self = Self::NEW;
}

impl<T> Fields for Log<T> {
    const EMPTY: Self = Self::NEW;
}

/// As large as the fields of so many components, resources and events. The size of a field does not depend on
/// its type of value, and none has a cell outside the heap. The room is made of words, since padding would
/// not survive a move.
#[doc(hidden)]
pub struct Room<const C: usize, const R: usize, const E: usize>(
    [[u64; words::<Column<()>>()]; C],
    [[u64; words::<Resource<()>>()]; R],
    [[u64; words::<Log<()>>()]; E],
);

const fn words<T>() -> usize {
    size_of::<T>().div_ceil(size_of::<u64>())
}

/// Only [`Room`] has this, so no `world!` can name a type with padding in its place.
pub trait Words: Sealed {}

impl<const C: usize, const R: usize, const E: usize> Sealed for Room<C, R, E> {}
impl<const C: usize, const R: usize, const E: usize> Words for Room<C, R, E> {}

/// A tuple that has a member numbered `D`.
pub trait Member<D> {
    type Type;
    const OFFSET: usize;
}

macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($T:ident $D:ident $i:tt)*] $Next:ident $Digit:ident $next:tt $($rest:tt)*) => {
        impl<$($T: Fields,)* $Next: Fields> Fields for ($($T,)* $Next,) {
            const EMPTY: Self = ($($T::EMPTY,)* $Next::EMPTY,);
        }

        tuples!(@members ($($T,)* $Next,) $($T $D $i)* $Next $Digit $next);
        tuples!([$($T $D $i)* $Next $Digit $next] $($rest)*);
    };
    (@members $all:tt $($T:ident $D:ident $i:tt)*) => { $(tuples!(@member $all $T $D $i);)* };
    (@member ($($All:ident,)*) $T:ident $D:ident $i:tt) => {
        impl<$($All),*> Member<$D> for ($($All,)*) {
            type Type = $T;
            const OFFSET: usize = offset_of!(Self, $i);
        }
    };
}

tuples! {
    [] T0 D0 0  T1 D1 1  T2 D2 2  T3 D3 3  T4 D4 4  T5 D5 5  T6 D6 6  T7 D7 7
    T8 D8 8  T9 D9 9  TA DA 10  TB DB 11  TC DC 12  TD DD 13  TE DE 14  TF DF 15
}

impl Fields for () {
    const EMPTY: Self = ();
}

/// A world's fields. The trait is apart from `Schema`, as the compiler goes through this large type whenever it
/// looks at the implementation that names it.
#[doc(hidden)]
pub trait HasFields {
    type Entries: Fields;
}

/// The tuple of the fields whose numbers start with the digits `H` and `M`. With this, the compiler goes through
/// all of a world's fields once for every 16 entries, and not once for each.
#[doc(hidden)]
pub trait HasBranch<H, M, Marker>: HasFields {
    type Branch: BranchOf<Self::Entries, H, M>;
}

/// A private type beside the world. An implementation that is for it may name the private types of entries.
#[doc(hidden)]
pub trait HasMarker {
    type Marker;
}

pub trait BranchOf<All, H, M> {
    const OFFSET: usize;
}

impl<All: Member<H, Type: Member<M, Type = B>>, H, M, B> BranchOf<All, H, M> for B {
    const OFFSET: usize = All::OFFSET + <All::Type as Member<M>>::OFFSET;
}

/// A number that leads, among the fields of `W`, to one of type `F`. No other number leads to that field.
pub trait LeadsTo<W, F>: Number {
    const OFFSET: usize;
}

impl<H: Digit, M: Digit, L: Digit, W: HasMarker, F> LeadsTo<W, F> for Hex<H, M, L>
where
    W: HasBranch<H, M, <W as HasMarker>::Marker, Branch: Member<L, Type = F>>,
{
    const OFFSET: usize =
        <W::Branch as BranchOf<W::Entries, H, M>>::OFFSET + <W::Branch as Member<L>>::OFFSET;
}
