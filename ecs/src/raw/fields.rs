//! The fields of a world, and the proof that a number leads to one.
//!
//! `world!` declares a world's fields as tuples of up to 16, nested three deep, so that the digits of
//! an entry's number are the way to its field. The compiler checks that way, and works out the offset
//! here. So nothing that `world!` says about an entry has to be believed.

use super::column::Column;
use super::log::Log;
use super::resource::Resource;
use super::sealed::Sealed;
use crate::access::number::{D, Digit, Hex, Number};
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

/// A tuple that has a member with this number.
pub trait Member<Number> {
    type Type;
    const OFFSET: usize;
}

macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($T:ident $i:tt)*] $Next:ident $next:tt $($rest:tt)*) => {
        impl<$($T: Fields,)* $Next: Fields> Fields for ($($T,)* $Next,) {
            const EMPTY: Self = ($($T::EMPTY,)* $Next::EMPTY,);
        }

        tuples!(@members ($($T,)* $Next,) $($T $i)* $Next $next);
        tuples!([$($T $i)* $Next $next] $($rest)*);
    };
    (@members $all:tt $($T:ident $i:tt)*) => { $(tuples!(@member $all $T $i);)* };
    (@member ($($All:ident,)*) $T:ident $i:tt) => {
        impl<$($All),*> Member<D<$i>> for ($($All,)*) {
            type Type = $T;
            const OFFSET: usize = offset_of!(Self, $i);
        }
    };
}

tuples! {
    [] T0 0  T1 1  T2 2  T3 3  T4 4  T5 5  T6 6  T7 7
    T8 8  T9 9  TA 10  TB 11  TC 12  TD 13  TE 14  TF 15
}

impl Fields for () {
    const EMPTY: Self = ();
}

/// A number that leads, among the fields `All`, to one of type `F`. No other number leads to that field.
pub trait LeadsTo<All, F>: Number {
    const OFFSET: usize;
}

impl<H: Digit, M: Digit, L: Digit, All, F> LeadsTo<All, F> for Hex<H, M, L>
where
    All: Member<H, Type: Member<M, Type: Member<L, Type = F>>>,
{
    const OFFSET: usize = <All as Member<H>>::OFFSET
        + <All::Type as Member<M>>::OFFSET
        + <<All::Type as Member<M>>::Type as Member<L>>::OFFSET;
}
