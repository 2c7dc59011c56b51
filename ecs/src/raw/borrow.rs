//! Splitting one borrow of a world among the parameters of a system.
//!
//! Each parameter is made of [`Part`]s, and each part has a claim that says what it borrows. A
//! constant assertion in [`Context::bind`] refuses a list of parts whose claims clash. The trait
//! bounds that give users their error messages come to the same verdict, but nothing here relies
//! on them.

use super::column::Directory;
use super::field::column_field;
use super::schema::Schema;
use super::sealed::Sealed;
use super::state::{Outbox, WorldState};
use crate::access::Access;
use crate::access::errors::Gate;
use crate::access::types::{Claims, First, Maybe, Nothing};
use crate::change::{Bookmark, Clocks, Cursor};
use crate::entity::EntityTable;
use core::marker::PhantomData;
use core::{mem, slice};

/// Borrows the parts `P` of a world, at the ticks `now`. `cursor` is the index of the cursor that
/// they read with, which is moved on to `now`. It gives `None` only if a `Single` among them has no one match.
#[inline(always)]
pub fn borrow<W: Schema, P: Bind<W>>(
    state: &mut WorldState<W>,
    now: Clocks,
    cursor: Option<usize>,
) -> Option<P::Borrowed<'_>> {
    // SAFETY: the world is borrowed mutably, which rules out any other borrow.
    unsafe { Loan::exclusive(state, now, cursor, None).lend::<P>() }
}

/// Borrows parts that only read.
#[inline(always)]
pub fn borrow_shared<W: Schema, P: Bind<W>>(state: &WorldState<W>) -> P::Borrowed<'_> {
    const { assert!(P::ONLY_READS, "a shared world cannot be written") };
    let context = Context::new(state as *const WorldState<W> as *mut WorldState<W>, state.now());
    // SAFETY: the parts only read, and while the world is shared so does any other borrow.
    unsafe { context.bind::<P>() }
}

/// Whether any entry that `access` names is not transient.
pub const fn any_lasting<W: Schema>(access: &Access) -> bool {
    uses_any::<W>(access, false)
}

/// Whether `access` names an entry that is `transient`, or else one that is not.
pub const fn uses_any<W: Schema>(access: &Access, transient: bool) -> bool {
    match *access {
        Access::Both(a, b) | Access::Either(a, b) | Access::Claim(a, b) => {
            uses_any::<W>(a, transient) || uses_any::<W>(b, transient)
        }
        Access::Use(entry, ..) => W::ENTRIES[entry].transient == transient,
        Access::None | Access::Whole => false,
    }
}

/// A world that is borrowed for `'w`, with the ticks of the system that is looking at it.
///
/// It gives pointers to fields, and never makes a reference to more than one.
pub struct Source<'w, W: Schema> {
    pub(super) state: *mut WorldState<W>,
    pub(super) now: Clocks,
    pub(super) since: Clocks,
    pub(super) world: PhantomData<&'w ()>,
}

impl<W: Schema> Clone for Source<'_, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W: Schema> Copy for Source<'_, W> {}

impl<'w, W: Schema> Source<'w, W> {
    /// # Safety
    /// No part has borrowed the whole world mutably. No other writes the table.
    #[inline(always)]
    pub(super) unsafe fn entities(self) -> &'w EntityTable {
        // SAFETY: the world is borrowed for `'w`, and nothing writes this field.
        unsafe { &(*self.state).entities }
    }

    /// The tick for the system's writes to an entry.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn now(self, entry: usize) -> u64 {
        self.now.tick(W::ENTRIES[entry].transient)
    }

    /// The tick of the system's last run, on the clock of an entry.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn since(self, entry: usize) -> u64 {
        self.since.tick(W::ENTRIES[entry].transient)
    }

    /// The address of the field at this offset among the world's entries.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn field(self, offset: usize) -> *mut u8 {
        (self.state as *mut u8).wrapping_add(mem::offset_of!(WorldState<W>, store) + offset)
    }

    /// A column starts with its directory.
    #[inline(always)]
    pub(super) fn directory(self, column: usize) -> *const Directory {
        self.field(column_field::<W>(column).offset).cast()
    }
}

/// A world, with the ticks and the cursor for one run of a system whose parts are not yet known.
pub(super) struct Loan<'w, W: Schema> {
    pub state: *mut WorldState<W>,
    pub now: Clocks,
    /// A cursor, which no other loan has, and which may be in that world. It is no reference yet, because the parts
    /// may turn out to be the whole world.
    pub cursor: Option<*mut Cursor>,
    /// Where its commands go, if not to the world's own queue. It is this loan's alone too.
    pub outbox: Option<*mut Outbox<W>>,
    pub world: PhantomData<&'w ()>,
}

impl<'w, W: Schema> Loan<'w, W> {
    #[inline(always)]
    pub fn exclusive(
        state: &'w mut WorldState<W>,
        now: Clocks,
        cursor: Option<usize>,
        outbox: Option<usize>,
    ) -> Self {
        let cursor = cursor.map(|index| &raw mut state.cursors.as_mut_slice()[index]);
        let outbox = outbox.map(|index| &raw mut state.outboxes[index]);
        Self { state, now, cursor, outbox, world: PhantomData }
    }

    /// Borrows the parts `P`, and moves the cursor, if they read with one, on to `now`. If they are not
    /// [ready](Part::is_ready) it leaves the cursor where it was.
    ///
    /// # Safety
    /// As for [`Context::bind`].
    #[inline(always)]
    pub unsafe fn lend<P: Bind<W>>(self) -> Option<P::Borrowed<'w>> {
        let mut context = Context::new(self.state, self.now);
        context.outbox = self.outbox;
        let cursor = if const { P::Reader::FOUND } { self.cursor } else { None };
        if let Some(cursor) = cursor {
            // SAFETY: the cursor is this loan's alone. The only part that could reach it otherwise
            // is the whole world, which clashes with each part that reads with a cursor.
            let cursor = unsafe { &mut *cursor };
            let (since, bookmarks, name) =
                cursor.begin(self.now, const { any_lasting::<W>(P::WATCHED) });
            (context.source.since, context.bookmarks, context.reader) =
                (since, bookmarks.iter_mut(), name);
        }
        let since = context.source.since;
        // SAFETY: the caller promises it.
        let parts = unsafe { context.bind::<P>() };
        if const { !P::Gate::EXISTS } || P::is_ready(&parts) {
            return Some(parts);
        }
        drop(parts);
        if let Some(cursor) = cursor {
            // SAFETY: as above, and the parts that borrowed from the cursor are gone.
            unsafe { (*cursor).last_run = since };
        }
        None
    }
}

/// A [`Source`], and what belongs to the system that is about to borrow from it.
pub struct Context<'w, W: Schema> {
    pub(super) source: Source<'w, W>,
    pub(super) bookmarks: slice::IterMut<'w, Bookmark>,
    /// The name of its cursor.
    pub(super) reader: &'w str,
    pub(super) outbox: Option<*mut Outbox<W>>,
}

impl<'w, W: Schema> Context<'w, W> {
    /// That of a system without a cursor.
    #[inline(always)]
    fn new(state: *mut WorldState<W>, now: Clocks) -> Self {
        let source = Source { state, now, since: Clocks::default(), world: PhantomData };
        Self { source, bookmarks: slice::IterMut::default(), reader: "", outbox: None }
    }

    /// # Safety
    /// - The pointer is to a world that is borrowed for `'w`, mutably unless `P::ONLY_READS`.
    /// - For `'w`, nothing that clashes with the claims of `P` borrows from it.
    #[inline(always)]
    unsafe fn bind<P: Bind<W>>(mut self) -> P::Borrowed<'w> {
        const { assert!(P::Claims::ACCESS.is_sound(), "these parameters conflict") };
        // SAFETY: the parts clash neither with each other, as asserted, nor with any other borrow.
        unsafe { P::bind(&mut self) }
    }

    pub(super) fn next_bookmark(&mut self) -> &'w mut Bookmark {
        self.bookmarks.next().expect("a bookmark for each reader")
    }
}

/// Nothing, one thing that can be borrowed from a world, or a pair of parts. Where a part has a
/// lifetime it is `'static`, and stands for any. `Name` is the parameter as users know it.
#[doc(hidden)]
pub trait Part: Sealed {
    type Borrowed<'w>;
    /// The first parameter or filter that needs a cursor.
    type Reader: Maybe;
    /// The first `Commands`.
    type Deferred: Maybe;
    /// The first `Single`.
    type Gate: Gate;

    /// Whether each `Single` has exactly one match.
    #[inline(always)]
    fn is_ready(_: &Self::Borrowed<'_>) -> bool {
        true
    }
}

/// Parts whose entries the world `W` declares.
#[diagnostic::on_unimplemented(
    message = "`{Self}` belongs to a world other than `{W}`",
    label = "this is a `{W}`",
    note = "name `{W}` in the parameter's type"
)]
pub trait Bind<W: Schema>: Part {
    /// Names all that the parts borrow.
    type Claims: Claims;
    const ONLY_READS: bool = false;
    /// The entries whose changes, removals or events the parts read with a cursor.
    const WATCHED: &'static Access = &Access::None;
    /// Whether a part is the whole world, mutably.
    const OWNS_WORLD: bool = false;

    /// # Safety
    /// As for [`Context::bind`], and the claims do not clash with each other.
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w>;
}

impl Part for () {
    type Borrowed<'w> = ();
    type Reader = Nothing;
    type Deferred = Nothing;
    type Gate = Nothing;
}

impl<W: Schema> Bind<W> for () {
    type Claims = ();

    #[inline(always)]
    unsafe fn bind<'w>(_: &mut Context<'w, W>) -> Self::Borrowed<'w> {}
}

impl<A: Part, B: Part> Part for (A, B) {
    type Borrowed<'w> = (A::Borrowed<'w>, B::Borrowed<'w>);
    type Reader = First<A::Reader, B::Reader>;
    type Deferred = First<A::Deferred, B::Deferred>;
    type Gate = <A::Gate as Gate>::Or<B::Gate>;

    #[inline(always)]
    fn is_ready((a, b): &Self::Borrowed<'_>) -> bool {
        A::is_ready(a) && B::is_ready(b)
    }
}

impl<W: Schema, A: Bind<W>, B: Bind<W>> Bind<W> for (A, B) {
    type Claims = (A::Claims, B::Claims);
    const WATCHED: &'static Access = &Access::Both(A::WATCHED, B::WATCHED);
    const OWNS_WORLD: bool = A::OWNS_WORLD || B::OWNS_WORLD;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        // SAFETY: the pair's claims are those of both halves.
        unsafe { (A::bind(context), B::bind(context)) }
    }
}
