use crate::world::Schema;

/// The kinds of entry.
#[doc(hidden)]
pub enum AsComponent {}
#[doc(hidden)]
pub enum AsResource {}
#[doc(hidden)]
pub enum AsEvent {}

/// Does its job for the entry of type `T` and kind `Kind`.
pub trait Visitor<Kind, T> {
    fn visit(&mut self);
}

/// A world whose entries `V` can visit.
#[doc(hidden)]
pub trait Walk<V>: Schema {
    /// Visits each entry that is not transient, in the order of their numbers.
    fn walk(visitor: &mut V);
}

/// The call that `walk` makes for each entry. The compiler blames an unmet bound on `T`.
#[inline]
#[doc(hidden)]
pub fn visit<Kind, T, V: Visitor<Kind, T>>(visitor: &mut V) {
    visitor.visit();
}
