//! Splitting one borrow of a world among the parameters of a system.
//!
//! Each parameter is made of [`Part`]s, and each part has a claim that says what it borrows. A
//! constant assertion in [`Context::bind`] refuses a list of parts whose claims clash. The trait
//! bounds that give users their error messages come to the same verdict, but nothing here relies
//! on them.

use super::closures::Closures;
use super::column::{Column, ColumnMut};
use super::entry::{ComponentEntry, EventEntry, ResourceEntry};
use super::exclusive::{Rivals, SetOf, rival_has_hooks};
use super::query::{Fetch, Matches, Select, Terms};
use super::schema::{HasComponent, HasEvent, HasResource, Schema};
use super::sealed::Sealed;
use super::store::{Store, WorldState};
use crate::access::errors::LeavesItsThread;
use crate::access::number::QueueNumber;
use crate::access::sets::MaybeSet;
use crate::access::types::{
    Any, Claim, Claims, Edits, First, Follows, Found, Maybe, Nothing, Owns, Sees, Taken, Use, Whole,
};
use crate::access::{Access, Mode, Need};
use crate::change::{Bookmark, Clocks, Cursor, Log};
use crate::entity::{Allocator, Entity, EntityTable};
use crate::queue::{Pending, Queue};
use crate::schema::{Component, Editable, Tracked};
use core::marker::PhantomData;
use core::{mem, slice};

/// Borrows the parts `P` of a world, at the ticks `now`. `cursor` is the index of the cursor that
/// they read with, which is moved on to `now`.
#[inline(always)]
pub fn borrow<W: Schema, P: Bind<W>>(
    state: &mut WorldState<W>,
    now: Clocks,
    cursor: Option<usize>,
) -> P::Borrowed<'_> {
    // SAFETY: the world is borrowed mutably, which rules out any other borrow.
    unsafe { Loan::exclusive(state, now, cursor).context::<P>().bind::<P>() }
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

    /// The tick for the system's writes to `T`.
    #[inline(always)]
    pub(super) fn now<T>(self) -> u64
    where
        W: HasComponent<T>,
    {
        self.now.tick(const { W::ENTRIES[W::INDEX].transient })
    }

    /// The tick of the system's last run, on the clock of `T`.
    #[inline(always)]
    pub(super) fn since<T>(self) -> u64
    where
        W: HasComponent<T>,
    {
        self.since.tick(const { W::ENTRIES[W::INDEX].transient })
    }

    #[inline(always)]
    fn field<F>(self, offset: usize) -> *mut F {
        (self.state as *mut u8).wrapping_add(mem::offset_of!(WorldState<W>, store) + offset)
            as *mut F
    }

    /// A column is the first field of its entry.
    #[inline(always)]
    pub(super) fn column<T>(self) -> *mut Column<T>
    where
        W: HasComponent<T>,
    {
        self.field(W::OFFSET)
    }
}

/// A world, with the ticks and the cursor for one run of a system whose parts are not yet known.
pub(super) struct Loan<'w, W: Schema> {
    pub state: *mut WorldState<W>,
    pub now: Clocks,
    /// A cursor of that world, which no other loan has. It is no reference yet, because the parts
    /// may turn out to be the whole world.
    pub cursor: Option<*mut Cursor>,
    pub world: PhantomData<&'w ()>,
}

impl<'w, W: Schema> Loan<'w, W> {
    #[inline(always)]
    pub fn exclusive(state: &'w mut WorldState<W>, now: Clocks, cursor: Option<usize>) -> Self {
        let cursor = cursor.map(|index| &raw mut state.cursors.as_mut_slice()[index]);
        Self { state, now, cursor, world: PhantomData }
    }

    /// Moves the cursor, if the parts `P` read with one, on to `now`.
    #[inline(always)]
    pub fn context<P: Bind<W>>(self) -> Context<'w, W> {
        let mut context = Context::new(self.state, self.now);
        if const { P::Reader::FOUND }
            && let Some(cursor) = self.cursor
        {
            // SAFETY: the cursor is this loan's alone. The only part that could reach it otherwise
            // is the whole world, which clashes with each part that reads with a cursor.
            let cursor = unsafe { &mut *cursor };
            let (since, bookmarks) = cursor.begin(self.now, const { any_lasting::<W>(P::WATCHED) });
            (context.source.since, context.bookmarks) = (since, bookmarks.iter_mut());
        }
        context
    }
}

/// A [`Source`], and the bookmarks of the system that is about to borrow from it.
pub struct Context<'w, W: Schema> {
    pub(super) source: Source<'w, W>,
    pub(super) bookmarks: slice::IterMut<'w, Bookmark>,
}

impl<'w, W: Schema> Context<'w, W> {
    /// That of a system without a cursor.
    #[inline(always)]
    fn new(state: *mut WorldState<W>, now: Clocks) -> Self {
        let source = Source { state, now, since: Clocks::default(), world: PhantomData };
        Self { source, bookmarks: slice::IterMut::default() }
    }

    /// # Safety
    /// - The pointer is to a world that is borrowed for `'w`, mutably unless `P::ONLY_READS`.
    /// - For `'w`, nothing that clashes with the claims of `P` borrows from it.
    #[inline(always)]
    pub(super) unsafe fn bind<P: Bind<W>>(mut self) -> P::Borrowed<'w> {
        const { assert!(P::Claims::ACCESS.is_sound(), "these parameters conflict") };
        // SAFETY: the parts clash neither with each other, as asserted, nor with any other borrow.
        unsafe { P::bind(&mut self) }
    }

    fn next_bookmark(&mut self) -> &'w mut u64 {
        &mut self.bookmarks.next().expect("a bookmark for each reader").next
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

/// The claim to one entry.
type Only<Number, Mode, T> = Claim<Use<Number, Mode, Any, T>>;

/// Implements `Part`, which holds no unsafe code.
macro_rules! part {
    ([$($generics:tt)*] $part:ty => $borrowed:ty, $reader:ty, $deferred:ty) => {
        impl<$($generics)*> Sealed for $part {}

        impl<$($generics)*> Part for $part {
            type Borrowed<'w> = $borrowed;
            type Reader = $reader;
            type Deferred = $deferred;
        }
    };
}

impl Part for () {
    type Borrowed<'w> = ();
    type Reader = Nothing;
    type Deferred = Nothing;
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

part!([D: Fetch, F: Select] Matches<'static, D, F> => Matches<'w, D, F>, F::Reader, Nothing);

impl<W: Schema, D: Fetch + Terms<W>, F: Terms<W>> Bind<W> for Matches<'static, D, F> {
    type Claims = Claim<D::Uses, F::Uses>;
    const ONLY_READS: bool = !D::Writes::FOUND;
    const WATCHED: &'static Access = F::WATCHED;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        // SAFETY: the claim has the uses of all the terms. Only `D` gives items, so only it writes.
        unsafe { Matches::bind(context.source) }
    }
}

part!([T: Component] ColumnMut<'static, T> => ColumnMut<'w, T>, Nothing, Nothing);

impl<W: HasComponent<T>, T: Editable> Bind<W> for ColumnMut<'static, T> {
    /// An insert removes the other members of an exclusive set.
    type Claims = Claim<Use<W::Number, Edits, Any, T>, <SetOf<W, T> as MaybeSet>::Edits>;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        const {
            assert!(
                !rival_has_hooks::<W>(W::INDEX),
                "`Edit` cannot run the hooks of the other members of an exclusive set; use `Commands`"
            );
        }
        let source = context.source;
        let rivals = Rivals::of::<W, T>(source.field(0));
        // SAFETY: `Edits` clashes with the whole world, and with any other use of the column or of
        // its rivals.
        let (column, entities) = unsafe { (&mut *source.column(), source.entities()) };
        ColumnMut {
            column,
            entities,
            now: source.now::<T>(),
            journaled: true,
            alone: false,
            rivals,
        }
    }
}

pub struct ReadResource<T>(PhantomData<T>);

part!([T: 'static] ReadResource<T> => &'w T, Nothing, Nothing);

impl<W: HasResource<T>, T: 'static> Bind<W> for ReadResource<T> {
    type Claims = Only<W::Number, Sees, T>;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        // SAFETY: `HasResource` promises the field, and `Sees` clashes with its one writer, `Owns`.
        unsafe { &*context.source.field::<ResourceEntry<T>>(W::OFFSET) }.get()
    }
}

pub struct WriteResource<T>(PhantomData<T>);

part!([T: 'static] WriteResource<T> => &'w mut T, Nothing, Nothing);

impl<W: HasResource<T>, T: 'static> Bind<W> for WriteResource<T> {
    type Claims = Only<W::Number, Owns, T>;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        // SAFETY: `HasResource` promises the field, and `Owns` clashes with any other use of it.
        unsafe { &mut *context.source.field::<ResourceEntry<T>>(W::OFFSET) }.get_mut()
    }
}

/// A resource, with the ticks of the system's last run and of this one, on that resource's clock.
pub struct WatchResource<T, Name>(PhantomData<(T, Name)>);

part!([T: 'static, N] WatchResource<T, N> => (&'w mut T, u64, u64), Found<N>, Nothing);

impl<W: HasResource<T>, T: 'static, N> Bind<W> for WatchResource<T, N> {
    type Claims = <WriteResource<T> as Bind<W>>::Claims;
    const WATCHED: &'static Access = &Access::Use(W::INDEX, Mode::Reads, Need::Any);

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        let Source { since, now, .. } = context.source;
        let transient = const { W::ENTRIES[W::INDEX].transient };
        // SAFETY: the claims are those of `WriteResource`.
        (unsafe { WriteResource::<T>::bind(context) }, since.tick(transient), now.tick(transient))
    }
}

pub struct WriteEvents<T>(PhantomData<T>);

part!([T: 'static] WriteEvents<T> => &'w mut Log<T>, Nothing, Nothing);

impl<W: HasEvent<T>, T: 'static> Bind<W> for WriteEvents<T> {
    type Claims = Only<W::Number, Owns, T>;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        // SAFETY: `HasEvent` promises the field, and `Owns` clashes with any other use of it.
        unsafe { &mut (*context.source.field::<EventEntry<T>>(W::OFFSET)).0 }
    }
}

pub struct ReadEvents<T, Name>(PhantomData<(T, Name)>);

part!([T: 'static, N] ReadEvents<T, N> => (&'w Log<T>, &'w mut u64), Found<N>, Nothing);

impl<W: HasEvent<T>, T: 'static, N> Bind<W> for ReadEvents<T, N> {
    type Claims = Only<W::Number, Follows, T>;
    const WATCHED: &'static Access = Self::Claims::ACCESS;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        // SAFETY: `HasEvent` promises the field, and `Follows` clashes with its one writer, `Owns`.
        let entry = unsafe { &*context.source.field::<EventEntry<T>>(W::OFFSET) };
        (&entry.0, context.next_bookmark())
    }
}

pub struct ReadRemovals<T, Name>(PhantomData<(T, Name)>);

part!([T, N] ReadRemovals<T, N> => (&'w Log<Entity>, &'w mut u64), Found<N>, Nothing);

impl<W: HasComponent<T>, T: Tracked, N> Bind<W> for ReadRemovals<T, N> {
    type Claims = Only<W::Number, Follows, T>;
    const WATCHED: &'static Access = Self::Claims::ACCESS;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        // SAFETY: `Follows` clashes with `Edits`, the one mutable borrow of a column. Queries may be
        // writing values and ticks, but only the log is kept.
        let column = unsafe { &*context.source.column::<T>() };
        (column.directory().removals().expect("a tracked column"), context.next_bookmark())
    }
}

/// All that recording commands takes. Only one part of a world can have it, and no other reads it.
pub struct Recorder<'w, W: Schema> {
    pub entities: &'w EntityTable,
    pub allocator: &'w mut Allocator,
    pub queue: &'w mut Queue<WorldState<W>>,
    pub closures: &'w mut Closures<W>,
    pub pending: PendingValues<'w, W>,
}

/// The sole access, for `'w`, to the [`Pending`] of each component, and to nothing else in the store.
pub struct PendingValues<'w, W: Schema>(*mut Store<W>, PhantomData<&'w ()>);

// SAFETY: the bound never holds, since it needs `Copy`. It only words the compiler's error.
unsafe impl<W: Schema> Send for PendingValues<'_, W> where Taken<W>: LeavesItsThread<W> {}
// SAFETY: as for `Send`.
unsafe impl<W: Schema> Sync for PendingValues<'_, W> where Taken<W>: LeavesItsThread<W> {}

impl<'w, W: Schema> PendingValues<'w, W> {
    pub fn new(store: &'w mut Store<W>) -> Self {
        Self(store, PhantomData)
    }

    #[inline]
    pub fn reborrow(&mut self) -> PendingValues<'_, W> {
        PendingValues(self.0, PhantomData)
    }

    #[inline]
    pub fn of<T>(&mut self) -> &mut Pending<T>
    where
        W: HasComponent<T>,
    {
        // SAFETY: `HasComponent` promises the entry. Only this field of it is borrowed.
        unsafe { &mut (*(self.0.byte_add(W::OFFSET) as *mut ComponentEntry<T>)).pending }
    }
}

/// The [`Recorder`] of the world `Owner`.
pub struct Record<Owner, Name>(PhantomData<(Owner, Name)>);

part!([O: Schema, N] Record<O, N> => Recorder<'w, O>, Nothing, Found<N>);

impl<W: Schema, O: Schema, N> Bind<W> for Record<O, N>
where
    PhantomData<O>: SameWorld<W, N, World = O>,
{
    type Claims = Only<QueueNumber, Owns, N>;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        let state = context.source.state;
        // SAFETY: `Owns` clashes with a second recorder and with the whole world. No other part
        // uses the allocator, the queue or what waits for it, and none writes the table.
        PhantomData::<O>::same(unsafe {
            Recorder {
                entities: &(*state).entities,
                allocator: &mut (*state).allocator,
                queue: &mut (*state).queue,
                closures: &mut (*state).closures,
                pending: PendingValues(&raw mut (*state).store, PhantomData),
            }
        })
    }
}

/// Holds for `PhantomData<W>` alone. It is a bound of its own so that its message can show `Name`.
#[diagnostic::on_unimplemented(
    message = "`{Name}` belongs to a world other than `{W}`",
    label = "this is a `{W}`",
    note = "name `{W}` in the parameter's type"
)]
pub trait SameWorld<W: Schema, Name> {
    type World: Schema;
    fn same(recorder: Recorder<'_, W>) -> Recorder<'_, Self::World>;
}

#[diagnostic::do_not_recommend]
impl<W: Schema, Name> SameWorld<W, Name> for PhantomData<W> {
    type World = W;

    #[inline(always)]
    fn same(recorder: Recorder<'_, W>) -> Recorder<'_, W> {
        recorder
    }
}

part!([W: Schema] &'static W => &'w W, Nothing, Nothing);

impl<W: Schema> Bind<W> for &'static W {
    type Claims = Whole<W>;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        // SAFETY: `Whole` clashes with every other claim.
        unsafe { &*context.source.state }.as_world()
    }
}

part!([W: Schema] &'static mut W => &'w mut W, Nothing, Nothing);

impl<W: Schema> Bind<W> for &'static mut W {
    type Claims = Whole<W>;
    const OWNS_WORLD: bool = true;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        // SAFETY: `Whole` clashes with every other claim, and a world has its state's layout.
        unsafe { &mut *(context.source.state as *mut W) }
    }
}
