//! What a system can ask for.
//!
//! A [`SystemParam`] only puts a value together from [`Part`]s. It is those that borrow from the
//! world, so an implementation by hand can do no harm.

use super::events::LogReader;
use super::{Edit, EventReader, EventWriter, Removed, Res, ResMut};
use crate::access::errors::{After, NoCommands, NoReader, NoSingle};
use crate::access::types::Maybe;
use crate::command::Commands;
use crate::query::{Query, QueryData, QueryFilter};
use crate::raw::{
    ColumnMut, Matches, Part, ReadEvents, ReadRemovals, ReadResource, RecordCommands, Schema,
    WriteEvents, WriteResource,
};
use crate::schema::Component;
use core::marker::PhantomData;

/// A parameter of a system.
///
/// | Parameter | Gives |
/// |---|---|
/// | [`Query<D, F>`] | components of the matching entities |
/// | [`Single<D, F>`](crate::Single), or an `Option` of it | those of the one matching entity |
/// | [`Res<T>`], [`ResMut<T>`] | a resource |
/// | [`Local<T>`](crate::Local) | a value that is this system's own |
/// | [`Edit<T>`] | inserts and removals in one column, at once |
/// | [`Commands<W>`] | any structural change, when the system returns |
/// | [`EventWriter<T>`], [`EventReader<T>`] | events |
/// | [`Removed<T>`] | the entities that lost a tracked component |
/// | [`TreeRef<M>`](crate::TreeRef), [`GroupsRef<M>`](crate::GroupsRef) | a tree or a grouping, to read |
/// | [`Watch<T>`](crate::Watch) | a tracked resource, and whether it has changed |
/// | [`ParamSet<(A, B)>`](crate::ParamSet) | parameters that conflict, one at a time |
/// | `&W`, `&mut W` | the whole world, as the only parameter |
/// | `PhantomData<T>` | nothing |
/// | a tuple of up to 16 parameters | each of them |
/// | a struct that derives `SystemParam` | each of its fields |
///
/// A derived struct has one lifetime, and writes `'static` in the terms of its queries. It may be
/// generic over components, terms, filters, the world and other parameters.
/// `#[system_param(crate = path)]` says where to find this crate, if it is not `::ecs`.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)] struct Health(u32);
/// #[derive(Default)] struct Deaths(u32);
/// world! { struct Game { components { Health } resources { Deaths } } }
///
/// #[derive(SystemParam)]
/// struct Combat<'w> {
///     health: Query<'w, &'static mut Health>,
///     deaths: ResMut<'w, Deaths>,
/// }
///
/// fn strike(mut combat: Combat, target: Entity) {
///     if let Some(health) = combat.health.get_mut(target) {
///         health.0 -= 1;
///         combat.deaths.0 += u32::from(health.0 == 0);
///     }
/// }
///
/// let mut world = Game::new();
/// let orc = world.spawn(Health(2));
/// world.run(|mut combat: Combat| {
///     strike(combat.reborrow(), orc);
///     strike(combat.reborrow(), orc);
/// });
/// assert_eq!(world.resource::<Deaths>().0, 1);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system parameter",
    label = "a system cannot take this",
    note = "take a `Query`, `Single`, `Local`, `Res`, `ResMut`, `Edit`, `Commands`, `EventReader`, `EventWriter`, `Removed`, `TreeRef` or `GroupsRef`, or derive `SystemParam`",
    note = "a tuple holds up to 16 parameters, so nest a longer one"
)]
pub trait SystemParam {
    /// The same parameter, borrowing for `'w`.
    type Item<'w>;

    /// Borrows the parameter again, to hand to a helper.
    fn reborrow(&mut self) -> Self::Item<'_>;

    #[doc(hidden)]
    type Parts: Part;
    #[doc(hidden)]
    fn assemble<'w>(parts: <Self::Parts as Part>::Borrowed<'w>) -> Self::Item<'w>;
}

/// Each row is a parameter, the part that it borrows, and the way to make it of that.
macro_rules! params {
    ($($name:ident<$($T:ident: $bound:tt),*>: $part:ty = |$borrowed:pat_param| $make:expr;)*) => {$(
        impl<$($T: $bound),*> SystemParam for $name<'_, $($T),*> {
            type Item<'w> = $name<'w, $($T),*>;
            type Parts = $part;

            #[inline]
            fn reborrow(&mut self) -> Self::Item<'_> {
                $name::reborrow(self)
            }

            #[inline]
            fn assemble<'w>($borrowed: <Self::Parts as Part>::Borrowed<'w>) -> Self::Item<'w> {
                $make
            }
        }
    )*};
}

params! {
    Query<D: QueryData, F: QueryFilter>: Matches<'static, D::Terms, F::Terms> =
        |matches| Query { matches };
    Res<T: 'static>: ReadResource<T> = |value| Res { value };
    ResMut<T: 'static>: WriteResource<T> = |value| ResMut { value };
    Edit<T: Component>: ColumnMut<'static, T> = |column| Edit { column };
    Commands<W: Schema>: RecordCommands<W, Commands<'static, W>> =
        |recorder| Commands { recorder };
    EventWriter<T: 'static>: WriteEvents<T> = |log| EventWriter(log);
    EventReader<T: 'static>: ReadEvents<T, EventReader<'static, T>> =
        |(log, next)| EventReader(LogReader::of_events(log, next));
    Removed<T: 'static>: ReadRemovals<T, Removed<'static, T>> =
        |(log, next)| Removed(LogReader::of_removals(log, next), PhantomData);
}

// `After` keeps a reference to what is no world from giving a second error.
#[diagnostic::do_not_recommend]
impl<W: Schema> SystemParam for &W {
    type Item<'w> = &'w W;
    type Parts = &'static After<W::ExclusiveSets, W>;

    fn reborrow(&mut self) -> &W {
        self
    }

    fn assemble<'w>(world: <Self::Parts as Part>::Borrowed<'w>) -> Self::Item<'w> {
        world
    }
}

#[diagnostic::do_not_recommend]
impl<W: Schema> SystemParam for &mut W {
    type Item<'w> = &'w mut W;
    type Parts = &'static mut After<W::ExclusiveSets, W>;

    fn reborrow(&mut self) -> &mut W {
        self
    }

    fn assemble<'w>(world: <Self::Parts as Part>::Borrowed<'w>) -> Self::Item<'w> {
        world
    }
}

#[diagnostic::do_not_recommend]
impl<T: ?Sized> SystemParam for PhantomData<T> {
    type Item<'w> = Self;
    type Parts = ();

    fn reborrow(&mut self) -> Self {
        PhantomData
    }

    fn assemble<'w>((): <Self::Parts as Part>::Borrowed<'w>) -> Self::Item<'w> {
        PhantomData
    }
}

macro_rules! tuple {
    ($($T:ident $t:ident)*) => {
        impl<$($T: SystemParam),*> SystemParam for ($($T,)*) {
            type Item<'w> = ($($T::Item<'w>,)*);
            type Parts = pairs!($(($T::Parts))*);

            #[inline]
            fn reborrow(&mut self) -> Self::Item<'_> {
                let ($($t,)*) = self;
                ($($t.reborrow(),)*)
            }

            #[inline]
            fn assemble<'w>(parts: <Self::Parts as Part>::Borrowed<'w>) -> Self::Item<'w> {
                let pairs!($($t)*) = parts;
                ($($T::assemble($t),)*)
            }
        }
    };
}

for_each_tuple!(tuple);

/// `SystemParam` again, for the derive, which names the parts in a `where` clause: an associated
/// type of a public struct may not mention the private types of its fields.
#[doc(hidden)]
pub trait LowerParam<P> {
    type Parts: Part;
    fn assemble<'w>(parts: <Self::Parts as Part>::Borrowed<'w>) -> P::Item<'w>
    where
        P: SystemParam;
}

impl<P: SystemParam> LowerParam<P> for () {
    type Parts = P::Parts;

    #[inline]
    fn assemble<'w>(parts: <P::Parts as Part>::Borrowed<'w>) -> P::Item<'w> {
        P::assemble(parts)
    }
}

/// Parameters that have no `Local` and read no changes, removals or events, and so need no cursor.
#[cfg_attr(doc, ecs_macros::shown_as(pub trait Cursorless: SystemParam + Sized))]
pub trait Cursorless: SystemParam<Parts: Part<Reader: NoReader<Self>>> + Sized {}

#[doc(hidden)]
impl<P: SystemParam> Cursorless for P where <P::Parts as Part>::Reader: NoReader<P> {}

/// The first `Single` among the parameters `P`.
pub type GateOf<P> = <<P as SystemParam>::Parts as Part>::Gate;

/// Parameters without [`Commands`] or a [`Single`](crate::Single).
#[cfg_attr(doc, ecs_macros::shown_as(pub trait Immediate: SystemParam + Sized))]
pub trait Immediate:
    SystemParam<Parts: Part<Deferred: NoCommands<Self>, Gate: NoSingle<Self>>> + Sized
{
}

#[doc(hidden)]
impl<P: SystemParam> Immediate for P
where
    <P::Parts as Part>::Deferred: NoCommands<P>,
    GateOf<P>: NoSingle<P>,
{
}

pub const fn needs_cursor<P: SystemParam>() -> bool {
    <P::Parts as Part>::Reader::FOUND
}

pub const fn has_commands<P: SystemParam>() -> bool {
    <P::Parts as Part>::Deferred::FOUND
}
