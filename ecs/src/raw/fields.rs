//! The fields of a world, and the proof that a number leads to one.
//!
//! `world!` declares a world's fields as tuples of up to 16, nested three deep, so that the digits of
//! an entry's number are the way to its field. The compiler checks that way, and works out the offset
//! here. So nothing that `world!` says about an entry has to be believed.

use super::column::Column;
use super::log::Log;
use super::resource::Resource;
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
/// its type of value, and none has a cell outside the heap.
#[doc(hidden)]
pub struct Room<const C: usize, const R: usize, const E: usize>(
    [Column<()>; C],
    [Resource<()>; R],
    [Log<()>; E],
);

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
