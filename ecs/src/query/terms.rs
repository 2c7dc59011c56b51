//! How each term is bound to a world, and what it claims there.
#![allow(unsafe_code)]

use super::fetch::{Id, Optional, Read, Write};
use super::select::{ColumnRef, Either, Having, Never, Newer, Ref, Select};
use crate::access::types::{Absent, Any, Present, Reads, Sees, Use, Uses, Writes};
use crate::storage::{Mutable, Tracked};
use crate::world::{HasComponent, RawState, Schema};
use core::marker::PhantomData;

/// A world, with the ticks of the system that is looking at it.
pub struct Source<'w, W: Schema> {
    pub state: RawState<'w, W>,
    /// The tick for its writes.
    pub now: u64,
    /// The tick of its last run.
    pub since: u64,
}

/// Terms whose components the world `W` declares.
pub trait Terms<W: Schema>: Select {
    type Uses: Uses;

    /// # Safety
    /// The terms are used only while the world is borrowed, and nothing that conflicts with
    /// [`Uses`](Self::Uses) borrows from it meanwhile.
    unsafe fn bind(source: &Source<'_, W>) -> Self;
}

macro_rules! terms {
    ($([$($generics:tt)*] $term:ty: $uses:ty = |$source:pat_param| $bind:expr;)*) => {$(
        impl<$($generics)*> Terms<W> for $term {
            type Uses = $uses;

            #[inline(always)]
            #[allow(unused_unsafe, clippy::unused_unit)]
            unsafe fn bind($source: &Source<'_, W>) -> Self {
                // SAFETY: each term takes a shared reference to what its `Uses` claim, or to the
                // slots. The caller rules out a conflict, and use after the borrow.
                unsafe { $bind }
            }
        }
    )*};
}

terms! {
    [W: Schema] (): () = |_| ();
    [W: Schema] Never: () = |_| Never;
    [W: Schema] Id: () = |s| Id(Ref::new(s.state.slots()));

    [W: HasComponent<T>, T] Read<T>: Use<W::Number, Reads, Present, T> =
        |s| Read(ColumnRef::new(&*s.state.column()));
    [W: HasComponent<T>, T: Mutable] Write<T>: Use<W::Number, Writes, Present, T> =
        |s| Write { of: ColumnRef::new(&*s.state.column()), now: s.now };
    [W: HasComponent<T>, T] Having<T, true>: Use<W::Number, Sees, Present, T> =
        |s| Having(ColumnRef::new(&*s.state.column()));
    [W: HasComponent<T>, T] Having<T, false>: Use<W::Number, Sees, Absent, T> =
        |s| Having(ColumnRef::new(&*s.state.column()));
    [W: HasComponent<T>, T: Tracked, N, const ADDED: bool]
    Newer<T, N, ADDED>: Use<W::Number, Reads, Any, T> =
        |s| Newer { of: ColumnRef::new(&*s.state.column()), since: s.since, name: PhantomData };

    [W: Schema, A: Terms<W>, B: Terms<W>] (A, B): (A::Uses, B::Uses) =
        |s| (A::bind(s), B::bind(s));
    [W: Schema, A: Terms<W>, B: Terms<W>] Either<A, B>: <(A::Uses, B::Uses) as Uses>::Optional =
        |s| Either(A::bind(s), B::bind(s));
    [W: Schema, X: Terms<W>] Optional<X>: <X::Uses as Uses>::Optional =
        |s| Optional(X::bind(s));
}
