//! A world's entries as one list of types.
//!
//! Whatever needs each entry's type, such as cloning or inspection, is a [`Visitor`] of this list. It
//! states its own bounds on the entries, so a new one needs nothing of `world!`.

use crate::raw::Schema;
use core::marker::PhantomData;

/// The kinds of entry.
#[doc(hidden)]
pub enum AsComponent {}
#[doc(hidden)]
pub enum AsResource {}
#[doc(hidden)]
pub enum AsEvent {}

/// The entry numbered `N`, whose type is `T`.
#[doc(hidden)]
pub struct Entry<Kind, T, const N: usize>(PhantomData<(Kind, T)>);

/// An [`Entry`] that snapshots leave out.
#[doc(hidden)]
pub struct Transient<E>(PhantomData<E>);

/// A world, with its list. Only `world!` implements it.
#[doc(hidden)]
pub trait Declared: Schema {
    /// The entries in the order of their numbers: `()`, one entry, or a pair of lists.
    type List;
}

/// Lets `world!` name its list in a `where` clause. The associated type of a public world could not
/// mention the private types of its entries directly.
#[doc(hidden)]
pub trait Is {
    type Same;
}

impl<T> Is for T {
    type Same = T;
}

/// Does its job for one [`Entry`] or [`Transient`].
pub trait Visitor<E> {
    fn visit(&mut self);
}

/// A list all of whose entries `V` can visit.
pub trait Visits<V> {
    fn visit(visitor: &mut V);
}

impl<V> Visits<V> for () {
    fn visit(_: &mut V) {}
}

impl<V: Visitor<Self>, Kind, T, const N: usize> Visits<V> for Entry<Kind, T, N> {
    #[inline]
    fn visit(visitor: &mut V) {
        visitor.visit();
    }
}

impl<V: Visitor<Self>, E> Visits<V> for Transient<E> {
    #[inline]
    fn visit(visitor: &mut V) {
        visitor.visit();
    }
}

impl<V, A: Visits<V>, B: Visits<V>> Visits<V> for (A, B) {
    #[inline]
    fn visit(visitor: &mut V) {
        A::visit(visitor);
        B::visit(visitor);
    }
}
