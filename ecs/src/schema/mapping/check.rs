//! How a program is refused if it would miss an id, while one that maps no ids is not.
//!
//! The search of a component's fields is generic over an [`IdCheck`], and has a constant assertion for each field. The
//! search that runs is [`Unchecked`]. A call that copies, moves or sends components also names the search with one of the
//! others, which is enough for the compiler to evaluate its assertions.

#[doc(hidden)]
pub trait IdCheck: Copy {
    /// Whether to refuse a field that may hide an id: in a type that is written out, in a generic type such as
    /// `Handle<T>`, and in a type parameter. The derive cannot judge the last two, and `world!` can.
    const REFUSES: [bool; 3];
}

/// Refuses the first `N` of those kinds.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Refuse<const N: usize>;

impl<const N: usize> IdCheck for Refuse<N> {
    const REFUSES: [bool; 3] = [N > 0, N > 1, N > 2];
}

pub type Unchecked = Refuse<0>;

/// A generic component.
#[doc(hidden)]
pub trait HasParameters {
    /// A type that holds a value of each.
    type All;
}
