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

macro_rules! digits {
    ($($digit:ident $is:ident $value:literal)*) => {
        /// A digit in base 16. Each is a type of its own, which is quicker to check than a constant parameter.
        pub trait Digit {
            const VALUE: usize;
            type Is<D: Digit>: Bool;
            $(type $is: Bool;)*
        }
        digits!(@each [] $($digit $is $value)*);
    };
    (@each [$($before:ident)*]) => {};
    (@each [$($before:ident)*] $digit:ident $is:ident $value:literal
        $($next:ident $after:ident $later:literal)*) => {
        #[doc(hidden)]
        pub enum $digit {}

        impl Digit for $digit {
            const VALUE: usize = $value;
            type Is<D: Digit> = D::$is;
            type $is = True;
            $(type $before = False;)*
            $(type $after = False;)*
        }
        digits!(@each [$($before)* $is] $($next $after $later)*);
    };
}

digits! {
    D0 Is0 0   D1 Is1 1   D2 Is2 2   D3 Is3 3   D4 Is4 4   D5 Is5 5   D6 Is6 6   D7 Is7 7
    D8 Is8 8   D9 Is9 9   DA IsA 10  DB IsB 11  DC IsC 12  DD IsD 13  DE IsE 14  DF IsF 15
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
pub type QueueNumber = Hex<DF, DF, DF>;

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
