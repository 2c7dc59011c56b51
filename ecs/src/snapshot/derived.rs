//! What a world's derives say of its entries.
//!
//! For each trait that the world `W` derives, `world!` implements one of these for each entry that
//! is not transient; `N` is the entry's number. If the entry lacks the supertrait, that is one
//! error, on the entry. The implementation exists all the same, so a visitor that asks for it gives
//! no second error, and has the supertrait's methods. That for `#[world(serde)]` is `Saved`.

use core::fmt::Debug;

#[doc(hidden)]
pub trait Cloned<W, const N: usize>: Clone {}

#[doc(hidden)]
pub trait Compared<W, const N: usize>: PartialEq {}

#[doc(hidden)]
pub trait Printed<W, const N: usize>: Debug {}
