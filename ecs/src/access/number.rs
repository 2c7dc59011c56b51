//! Numbers as types. `world!` gives one to each entry, and equal numbers mean the same entry,
//! however its type was spelt.

use super::sets::{MaybeSet, NoSet};
use super::types::{Apart, Fine, Meet, ModeType, NeedType, Verdict};
use core::marker::PhantomData;

pub trait Bool {
    /// `Self && A == B`. The digits are compared only if need be.
    type AndSame<A: Digit, B: Digit>: Bool;
    /// The verdict on two uses, where `Self` says whether they are of the same entry `T`.
    type Judge<M1: ModeType, N1: NeedType, M2: ModeType, N2: NeedType, T>: Verdict;
    type Or<B: Bool>: Bool;
    type Then<S: MaybeSet>: MaybeSet;
    type ThenApart: Verdict;
}

pub enum True {}
pub enum False {}

impl Bool for True {
    type AndSame<A: Digit, B: Digit> = A::Is<B>;
    type Judge<M1: ModeType, N1: NeedType, M2: ModeType, N2: NeedType, T> = Meet<M1, N1, M2, N2, T>;
    type Or<B: Bool> = True;
    type Then<S: MaybeSet> = S;
    type ThenApart = Apart;
}

impl Bool for False {
    type AndSame<A: Digit, B: Digit> = False;
    type Judge<M1: ModeType, N1: NeedType, M2: ModeType, N2: NeedType, T> = N1::Beside<N2>;
    type Or<B: Bool> = B;
    type Then<S: MaybeSet> = NoSet;
    type ThenApart = Fine;
}

#[doc(hidden)]
pub enum D<const VALUE: u8> {}

macro_rules! digits {
    ($($is:ident $value:literal)*) => {
        /// A digit in base 16.
        pub trait Digit {
            const VALUE: usize;
            type Is<Other: Digit>: Bool;
            $(type $is: Bool;)*
        }
        digits!(@each [] $($is $value)*);
    };
    (@each [$($before:ident)*]) => {};
    (@each [$($before:ident)*] $is:ident $value:literal $($after:ident $later:literal)*) => {
        impl Digit for D<$value> {
            const VALUE: usize = $value;
            type Is<Other: Digit> = Other::$is;
            type $is = True;
            $(type $before = False;)*
            $(type $after = False;)*
        }
        digits!(@each [$($before)* $is] $($after $later)*);
    };
}

digits! {
    Is0 0   Is1 1   Is2 2   Is3 3   Is4 4   Is5 5   Is6 6   Is7 7
    Is8 8   Is9 9   IsA 10  IsB 11  IsC 12  IsD 13  IsE 14  IsF 15
}

pub trait Number {
    const VALUE: usize;
    type High: Digit;
    type Middle: Digit;
    type Low: Digit;
}

#[doc(hidden)]
pub struct Hex<High, Middle, Low>(PhantomData<(High, Middle, Low)>);

impl<H: Digit, M: Digit, L: Digit> Number for Hex<H, M, L> {
    const VALUE: usize = H::VALUE << 8 | M::VALUE << 4 | L::VALUE;
    type High = H;
    type Middle = M;
    type Low = L;
}

/// The number of the command queue, which `world!` gives to no entry.
pub type QueueNumber = Hex<D<15>, D<15>, D<15>>;

type AndSame<P, A, B> = <P as Bool>::AndSame<A, B>;

/// Whether two numbers are equal. The low digits go first, as they differ most often.
pub type Same<A, B> = AndSame<
    AndSame<
        <<A as Number>::Low as Digit>::Is<<B as Number>::Low>,
        <A as Number>::Middle,
        <B as Number>::Middle,
    >,
    <A as Number>::High,
    <B as Number>::High,
>;
