//! Numbers as types. `world!` gives one to each entry, and equal numbers mean the same entry,
//! however its type was spelt.

use super::entry::{Itself, Kinship, Placed, Rival, Unrelated};
use super::sets::{MaybeSet, NoSet};

use core::marker::PhantomData;

pub trait Bool {
    /// `Self && A == B`. The digits are compared only if need be.
    type AndSame<A: Digit, B: Digit>: Bool;
    /// What two entries that are in these sets are to each other, where `Self` says whether they are one.
    type Kinship<A: MaybeSet, B: MaybeSet>: Kinship;
    type Or<B: Bool>: Bool;
    type Then<S: MaybeSet>: MaybeSet;
    type ThenRival: Kinship;
}

pub enum True {}
pub enum False {}

impl Bool for True {
    type AndSame<A: Digit, B: Digit> = A::Is<B>;
    type Kinship<A: MaybeSet, B: MaybeSet> = Itself;
    type Or<B: Bool> = True;
    type Then<S: MaybeSet> = S;
    type ThenRival = Rival;
}

impl Bool for False {
    type AndSame<A: Digit, B: Digit> = False;
    type Kinship<A: MaybeSet, B: MaybeSet> = A::Beside<B>;
    type Or<B: Bool> = B;
    type Then<S: MaybeSet> = NoSet;
    type ThenRival = Unrelated;
}

macro_rules! digits {
    ($($digit:ident $is:ident $value:literal)*) => {
        /// A digit in base 16. Each is a type of its own, which is quicker to check than a constant parameter.
        pub trait Digit {
            const VALUE: usize;
            type Is<D: Digit>: Bool;
            $(type $is: Bool;)*
            /// The halves of a [`Wide`] digit.
            type Left: Digit;
            type Right: Digit;
        }

        impl<L: Digit, R: Digit> Digit for Wide<L, R> {
            const VALUE: usize = 0;
            type Is<D: Digit> = AndSame<L::Is<D::Left>, R, D::Right>;
            $(type $is = False;)*
            type Left = L;
            type Right = R;
        }

        $(impl DigitOf for Value<$value> { type Digit = $digit; })*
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
            type Left = Self;
            type Right = Self;
        }
        digits!(@each [$($before)* $is] $($next $after $later)*);
    };
}

digits! {
    D0 Is0 0   D1 Is1 1   D2 Is2 2   D3 Is3 3   D4 Is4 4   D5 Is5 5   D6 Is6 6   D7 Is7 7
    D8 Is8 8   D9 Is9 9   DA IsA 10  DB IsB 11  DC IsC 12  DD IsD 13  DE IsE 14  DF IsF 15
}

/// Two digits in the place of one. The key of a library's entry has a hash of the library there.
#[doc(hidden)]
pub struct Wide<L, R>(PhantomData<(L, R)>);

/// A constant below 16, on its way to being a digit.
#[doc(hidden)]
pub struct Value<const N: usize>;

#[doc(hidden)]
pub trait DigitOf {
    type Digit: Digit;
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

/// Every library has the queue, so it has a key.
pub type QueueKey = Placed<QueueNumber>;

/// The key of `FixedStep`, which is a library of one entry.
pub type ClockKey = Placed<Hex<DF, DF, DE>>;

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
