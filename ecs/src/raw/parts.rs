//! The things that can be borrowed from a world, each with its claim.

use super::borrow::{Bind, Context, Part};
use super::column::{AnyColumn, ColumnMut, Writer};
use super::exclusive::{Declared, Rivals, SetOf, rival_has_hooks};
use super::field::column_field;
use super::log::Log;
use super::query::{Fetch, Matches, Select, Terms};
use super::resource::Resource;
use super::schema::{HasComponent, HasEvent, HasResource, Schema};
use super::sealed::Sealed;
use super::state::{Outbox, Queue};
use crate::access::entry::Placed;
use crate::access::errors::LeavesItsThread;
use crate::access::number::{QueueKey, QueueNumber};
use crate::access::sets::NoSet;
use crate::access::types::{
    self, Any, Claim, Claims, Edits, Follows, Found, Maybe, Nothing, Owns, Sees, Taken, Use, Whole,
};
use crate::access::{Access, Mode, Need};
use crate::change::Bookmark;
use crate::entity::{Entity, EntityTable};
use crate::layout::Spawner;
use crate::schema::{Component, Editable, Locals, Tracked};
use core::marker::PhantomData;

/// The claim to one entry.
type Only<Number, Key, Mode, T> = Claim<Use<Placed<Number, NoSet, Key>, Mode, Any, T>>;

/// Implements `Part`, which holds no unsafe code.
macro_rules! part {
    ([$($generics:tt)*] $part:ty => $borrowed:ty, $reader:ty, $deferred:ty) => {
        impl<$($generics)*> Sealed for $part {}

        impl<$($generics)*> Part for $part {
            type Borrowed<'w> = $borrowed;
            type Reader = $reader;
            type Deferred = $deferred;
            type Gate = Nothing;
        }
    };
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

/// The query `Q`, whose system runs only if that has exactly one match.
pub struct Sole<Q, Name>(PhantomData<(Q, Name)>);

impl<Q, N> Sealed for Sole<Q, N> {}

impl<D: Fetch, F: Select, N> Part for Sole<Matches<'static, D, F>, N> {
    type Borrowed<'w> = Matches<'w, D, F>;
    type Reader = F::Reader;
    type Deferred = Nothing;
    type Gate = Found<N>;

    #[inline]
    fn is_ready(matches: &Matches<'_, D, F>) -> bool {
        matches.slots().take(2).count() == 1
    }
}

impl<W: Schema, D: Fetch + Terms<W>, F: Terms<W>, N> Bind<W> for Sole<Matches<'static, D, F>, N> {
    type Claims = Claim<D::Uses, F::Uses>;
    const WATCHED: &'static Access = F::WATCHED;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        // SAFETY: the claim is the query's.
        unsafe { <Matches<'static, D, F> as Bind<W>>::bind(context) }
    }
}

part!([T: Component] ColumnMut<'static, T> => ColumnMut<'w, T>, Nothing, Nothing);

impl<W: HasComponent<T>, T: Editable> Bind<W> for ColumnMut<'static, T> {
    /// An insert removes the other members of an exclusive set.
    type Claims = Claim<Use<Declared<W, T>, Edits, Any, T>, types::Rivals<SetOf<W, T>>>;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        const {
            assert!(
                !rival_has_hooks::<W>(W::INDEX, false),
                "`Edit` cannot run the hooks of the other members of an exclusive set; use `Commands`"
            );
        }
        let (source, field) = (context.source, column_field::<W>(W::INDEX));
        // SAFETY: `Edits` clashes with the whole world, and with any other use of the column or of
        // its rivals.
        let (column, entities) =
            unsafe { (AnyColumn::new(source.field(0), field), source.entities()) };
        let (now, rivals) = (source.now(W::INDEX), Rivals::of::<W>(source.field(0), field));
        ColumnMut {
            writer: Writer { column, entities, now, journaled: true, alone: false, rivals },
            of: PhantomData,
        }
    }
}

pub struct ReadResource<T>(PhantomData<T>);

part!([T: 'static] ReadResource<T> => &'w T, Nothing, Nothing);

impl<W: HasResource<T>, T: 'static> Bind<W> for ReadResource<T> {
    type Claims = Only<W::Number, W::Key, Sees, T>;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        // SAFETY: `HasResource` promises the field, and `Sees` clashes with its one writer, `Owns`.
        unsafe { &*(context.source.field(W::OFFSET) as *const Resource<T>) }.get()
    }
}

pub struct WriteResource<T>(PhantomData<T>);

part!([T: 'static] WriteResource<T> => &'w mut T, Nothing, Nothing);

impl<W: HasResource<T>, T: 'static> Bind<W> for WriteResource<T> {
    type Claims = Only<W::Number, W::Key, Owns, T>;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        // SAFETY: `HasResource` promises the field, and `Owns` clashes with any other use of it.
        let resource = unsafe { &mut *(context.source.field(W::OFFSET) as *mut Resource<T>) };
        resource.get_mut(context.source.now(W::INDEX), W::FUNCTIONS.tick)
    }
}

/// A resource, with the ticks of its last mutable borrow, of the system's last run, and of this run.
pub struct WatchResource<T, Name>(PhantomData<(T, Name)>);

part!([T: 'static, N] WatchResource<T, N> => (&'w T, [u64; 3]), Found<N>, Nothing);

impl<W: HasResource<T>, T: 'static, N> Bind<W> for WatchResource<T, N> {
    type Claims = Only<W::Number, W::Key, Sees, T>;
    const WATCHED: &'static Access = &Access::Use(W::INDEX, Mode::Reads, Need::Any);

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        // SAFETY: `HasResource` promises the field, and `Sees` clashes with its one writer, `Owns`.
        let resource = unsafe { &*(context.source.field(W::OFFSET) as *const Resource<T>) };
        (
            resource.get(),
            [resource.lent(), context.source.since(W::INDEX), context.source.now(W::INDEX)],
        )
    }
}

/// The resource that has each system's own `T`, and the name of this system's cursor, which says which that is.
pub struct WriteLocal<T, Name>(PhantomData<(T, Name)>);

part!([T: 'static, N] WriteLocal<T, N> => (&'w mut Locals<T>, &'w str), Found<N>, Nothing);

impl<W: HasResource<Locals<T>>, T: 'static, N> Bind<W> for WriteLocal<T, N> {
    type Claims = Only<W::Number, W::Key, Owns, N>;
    // With this the cursor is saved, and is followed when its system is renamed.
    const WATCHED: &'static Access = &Access::Use(W::INDEX, Mode::Reads, Need::Any);

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        // SAFETY: the claim is to the same entry, in the same mode.
        (unsafe { <WriteResource<Locals<T>> as Bind<W>>::bind(context) }, context.reader)
    }
}

pub struct WriteEvents<T>(PhantomData<T>);

part!([T: 'static] WriteEvents<T> => &'w mut Log<T>, Nothing, Nothing);

impl<W: HasEvent<T>, T: 'static> Bind<W> for WriteEvents<T> {
    type Claims = Only<W::Number, W::Key, Owns, T>;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        // SAFETY: `HasEvent` promises the field, and `Owns` clashes with any other use of it.
        unsafe { &mut *(context.source.field(W::OFFSET) as *mut Log<T>) }
    }
}

pub struct ReadEvents<T, Name>(PhantomData<(T, Name)>);

part!([T: 'static, N] ReadEvents<T, N> => (&'w Log<T>, &'w mut Bookmark), Found<N>, Nothing);

impl<W: HasEvent<T>, T: 'static, N> Bind<W> for ReadEvents<T, N> {
    type Claims = Only<W::Number, W::Key, Follows, T>;
    const WATCHED: &'static Access = Self::Claims::ACCESS;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        // SAFETY: `HasEvent` promises the field, and `Follows` clashes with its one writer, `Owns`.
        (unsafe { &*(context.source.field(W::OFFSET) as *const Log<T>) }, context.next_bookmark())
    }
}

pub struct ReadRemovals<T, Name>(PhantomData<(T, Name)>);

part!([T, N] ReadRemovals<T, N> => (&'w Log<Entity>, &'w mut Bookmark), Found<N>, Nothing);

impl<W: HasComponent<T>, T: Tracked, N> Bind<W> for ReadRemovals<T, N> {
    type Claims = Claim<Use<Declared<W, T>, Follows, Any, T>>;
    const WATCHED: &'static Access = Self::Claims::ACCESS;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        // SAFETY: `Follows` clashes with `Edits`, the one mutable borrow of a column. Queries may be
        // writing values and ticks, but only the log is kept.
        let directory = unsafe { &*context.source.directory(W::INDEX) };
        (directory.removals().expect("a tracked column"), context.next_bookmark())
    }
}

/// All that recording commands takes. Either one part has the world's allocator and queue, or several read the allocator
/// and each has an [`Outbox`].
pub struct Recorder<'w, W: Schema> {
    pub entities: &'w EntityTable,
    pub spawner: Spawner<'w>,
    pub queue: &'w mut Queue<W>,
}

// Commands stay on the thread of their system, where the order in which they are recorded is known.
// SAFETY: the bound never holds, since it needs `Copy`. It only words the compiler's error.
unsafe impl<W: Schema> Send for Recorder<'_, W> where Taken<W>: LeavesItsThread<W> {}
// SAFETY: as for `Send`.
unsafe impl<W: Schema> Sync for Recorder<'_, W> where Taken<W>: LeavesItsThread<W> {}

/// The [`Recorder`] of the world `Owner`.
pub struct RecordCommands<Owner, Name>(PhantomData<(Owner, Name)>);

part!([O: Schema, N] RecordCommands<O, N> => Recorder<'w, O>, Nothing, Found<N>);

impl<W: Schema, O: Schema, N> Bind<W> for RecordCommands<O, N>
where
    PhantomData<O>: SameWorld<W, N, World = O>,
{
    type Claims = Only<QueueNumber, QueueKey, Owns, N>;

    #[inline(always)]
    unsafe fn bind<'w>(context: &mut Context<'w, W>) -> Self::Borrowed<'w> {
        let state = context.source.state;
        // SAFETY: `Owns` clashes with a second recorder and with the whole world. `Overlap` lets recorders run at once only
        // if each has an outbox, which is its loan's alone. No other part uses the allocator or the queue, and none writes the table.
        PhantomData::<O>::same(unsafe {
            let (spawner, queue) = match context.outbox {
                None => (Spawner::Direct(&mut (*state).allocator), &mut (*state).queue),
                Some(outbox) => {
                    let Outbox { ids, queue } = &mut *outbox;
                    (Spawner::Outbox(&(*state).allocator, ids), queue)
                }
            };
            Recorder { entities: &(*state).entities, spawner, queue }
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
