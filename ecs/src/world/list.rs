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
    type EntryList;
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
    const LEN: usize = 1;

    fn visit(visitor: &mut V);

    /// Visits only the entry that has `index` others before it.
    #[inline]
    fn visit_nth(_index: usize, visitor: &mut V) {
        Self::visit(visitor);
    }
}

impl<V> Visits<V> for () {
    const LEN: usize = 0;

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
    const LEN: usize = A::LEN + B::LEN;

    #[inline]
    fn visit(visitor: &mut V) {
        A::visit(visitor);
        B::visit(visitor);
    }

    #[inline]
    fn visit_nth(index: usize, visitor: &mut V) {
        if index < A::LEN {
            A::visit_nth(index, visitor);
        } else {
            B::visit_nth(index - A::LEN, visitor);
        }
    }
}

/// Shows `V` the entries of one kind, with or without those that are transient, and passes over the
/// rest. So `V` has to be a visitor only of that kind of [`Entry`].
pub struct Only<Kind, V, const TRANSIENT: bool>(V, PhantomData<Kind>);

pub type AllComponents<V> = Only<AsComponent, V, true>;
pub type LastingComponents<V> = Only<AsComponent, V, false>;

impl<Kind, V, const TRANSIENT: bool> Only<Kind, V, TRANSIENT> {
    pub fn visit_all<W: Declared<EntryList: Visits<Self>>>(visitor: V) {
        W::EntryList::visit(&mut Self(visitor, PhantomData));
    }

    /// Shows the visitor the entry numbered `entry`, unless that is one to pass over.
    #[inline]
    pub fn visit_one<W: Declared<EntryList: Visits<Self>>>(entry: usize, visitor: V) {
        W::EntryList::visit_nth(entry, &mut Self(visitor, PhantomData));
    }
}

macro_rules! only {
    ($kind:ident, not $($other:ident),*) => {
        impl<V, T, const N: usize, const TRANSIENT: bool> Visitor<Entry<$kind, T, N>>
            for Only<$kind, V, TRANSIENT>
        where
            V: Visitor<Entry<$kind, T, N>>,
        {
            #[inline]
            fn visit(&mut self) {
                self.0.visit();
            }
        }

        $(impl<V, T, const N: usize, const TRANSIENT: bool> Visitor<Entry<$other, T, N>>
            for Only<$kind, V, TRANSIENT>
        {
            fn visit(&mut self) {}
        })*
    };
}

only!(AsComponent, not AsResource, AsEvent);
only!(AsResource, not AsComponent, AsEvent);

impl<Kind, V, E> Visitor<Transient<E>> for Only<Kind, V, true>
where
    Self: Visitor<E>,
{
    #[inline]
    fn visit(&mut self) {
        <Self as Visitor<E>>::visit(self);
    }
}

impl<Kind, V, E> Visitor<Transient<E>> for Only<Kind, V, false> {
    fn visit(&mut self) {}
}
