//! How each term is bound to a world, and what it claims there.

use super::fetch::{Id, Optional, Read, Write};
use super::select::{ColumnPtr, Either, Having, Never, Newer, Ref, Select, Showing};
use crate::access::Access;
use crate::access::types::{Absent, Any, Present, Reads, Sees, Use, Uses, Writes};
use crate::raw::borrow::Source;
use crate::raw::exclusive::Declared;
use crate::raw::schema::{HasComponent, Schema};
use crate::schema::{Mutable, Tracked};
use core::marker::PhantomData;

/// Terms whose components the world `W` declares.
pub trait Terms<W: Schema>: Select {
    /// Names every column that the terms hold, and says what they do with it.
    type Uses: Uses;
    /// The columns whose ticks a filter compares with its cursor's.
    const WATCHED: &'static Access = &Access::None;

    /// # Safety
    /// - The terms are used only while the world is borrowed.
    /// - Nothing that clashes with [`Uses`](Self::Uses) borrows from the world meanwhile.
    unsafe fn bind(source: Source<'_, W>) -> Self;
}

/// # Safety
/// As for [`Terms::bind`], with any use of the component that has this number.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn column<W: Schema>(source: Source<'_, W>, number: usize) -> ColumnPtr {
    // SAFETY: only an `Edit` or the whole world borrows a column mutably, and those clash with any
    // use of it. The pointer is used only while the world is borrowed.
    unsafe { ColumnPtr::new(&*source.directory(number)) }
}

impl<W: Schema> Terms<W> for () {
    type Uses = ();

    #[inline(always)]
    unsafe fn bind(_: Source<'_, W>) {}
}

impl<W: Schema> Terms<W> for Never {
    type Uses = ();

    #[inline(always)]
    unsafe fn bind(_: Source<'_, W>) -> Self {
        Never
    }
}

impl<W: Schema> Terms<W> for Id {
    type Uses = ();

    #[inline(always)]
    unsafe fn bind(source: Source<'_, W>) -> Self {
        // SAFETY: the whole world clashes with any query, and the term ends with the borrow.
        Id(unsafe { Ref::new(source.entities()) })
    }
}

impl<W: Schema, const ONLY: bool> Terms<W> for Showing<ONLY> {
    type Uses = ();

    #[inline(always)]
    unsafe fn bind(source: Source<'_, W>) -> Self {
        // SAFETY: the whole world clashes with any query, and the term ends with the borrow.
        Showing(unsafe { Ref::new(source.entities().disabled()) })
    }
}

impl<W: HasComponent<T>, T> Terms<W> for Read<T> {
    type Uses = Use<Declared<W, T>, Reads, Present, T>;

    #[inline(always)]
    unsafe fn bind(source: Source<'_, W>) -> Self {
        // SAFETY: `Uses` names `T`.
        Read(unsafe { column(source, W::INDEX) }, PhantomData)
    }
}

impl<W: HasComponent<T>, T: Mutable> Terms<W> for Write<T> {
    type Uses = Use<Declared<W, T>, Writes, Present, T>;

    #[inline(always)]
    unsafe fn bind(source: Source<'_, W>) -> Self {
        // SAFETY: `Uses` names `T`, as written.
        let of = unsafe { column(source, W::INDEX) };
        Write { of, component: PhantomData, now: source.now(W::INDEX) }
    }
}

impl<W: HasComponent<T>, T> Terms<W> for Having<T, true> {
    type Uses = Use<Declared<W, T>, Sees, Present, T>;

    #[inline(always)]
    unsafe fn bind(source: Source<'_, W>) -> Self {
        // SAFETY: `Uses` names `T`, and the term reads only its masks.
        Having(unsafe { column(source, W::INDEX) }, PhantomData)
    }
}

impl<W: HasComponent<T>, T> Terms<W> for Having<T, false> {
    type Uses = Use<Declared<W, T>, Sees, Absent, T>;

    #[inline(always)]
    unsafe fn bind(source: Source<'_, W>) -> Self {
        // SAFETY: `Uses` names `T`, and the term reads only its masks.
        Having(unsafe { column(source, W::INDEX) }, PhantomData)
    }
}

impl<W: HasComponent<T>, T: Tracked, N, const ADDED: bool> Terms<W> for Newer<T, N, ADDED> {
    type Uses = Use<Declared<W, T>, Reads, Any, T>;
    const WATCHED: &'static Access = <Self::Uses as Uses>::ACCESS;

    #[inline(always)]
    unsafe fn bind(source: Source<'_, W>) -> Self {
        // SAFETY: `Uses` names `T`, as read, which covers its ticks.
        let of = unsafe { column(source, W::INDEX) };
        Newer { of, since: source.since(W::INDEX), name: PhantomData }
    }
}

impl<W: Schema, A: Terms<W>, B: Terms<W>> Terms<W> for (A, B) {
    type Uses = (A::Uses, B::Uses);
    const WATCHED: &'static Access = &Access::Both(A::WATCHED, B::WATCHED);

    #[inline(always)]
    unsafe fn bind(source: Source<'_, W>) -> Self {
        // SAFETY: `Uses` has those of both halves.
        unsafe { (A::bind(source), B::bind(source)) }
    }
}

impl<W: Schema, A: Terms<W>, B: Terms<W>> Terms<W> for Either<A, B> {
    type Uses = <(A::Uses, B::Uses) as Uses>::Optional;
    const WATCHED: &'static Access = <(A, B) as Terms<W>>::WATCHED;

    #[inline(always)]
    unsafe fn bind(source: Source<'_, W>) -> Self {
        // SAFETY: `Uses` has those of both halves, and being optional they clash with no less.
        unsafe { Either(A::bind(source), B::bind(source)) }
    }
}

impl<W: Schema, X: Terms<W>> Terms<W> for Optional<X> {
    type Uses = <X::Uses as Uses>::Optional;

    #[inline(always)]
    unsafe fn bind(source: Source<'_, W>) -> Self {
        // SAFETY: `Uses` has those of `X`, and being optional they clash with no less.
        Optional(unsafe { X::bind(source) })
    }
}
