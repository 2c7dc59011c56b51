//! What `world!` tells this crate about a world.
#![allow(unsafe_code)]

use super::entry::Entry;
use super::{Behaviour, Lifecycle, State, Store};
use crate::Entity;
use crate::access::number::Number;
use crate::storage::{Component, Tracking};
use core::marker::PhantomData;
use core::{fmt, mem};

/// A type that `world!` has declared.
///
/// # Safety
/// `Self` is `repr(transparent)` over `State<Self>`. `ENTRIES[n]` was made for the entry whose
/// number is `n`, and the first `COMPONENTS` of them are the components.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a world",
    label = "not a world",
    note = "worlds are declared with `world!`"
)]
#[doc(hidden)]
pub unsafe trait Schema: Sized + 'static {
    /// A struct with a field for each entry.
    type Entries;
    const EMPTY: Self::Entries;
    const NAME: &'static str;
    const ENTRIES: &'static [EntryInfo<Self>];
    const COMPONENTS: usize;
    /// For each component that is `Debug`, a way to print it. They are apart from `ENTRIES` so
    /// that a program which prints nothing compiles none of them.
    const PRINTERS: &'static [Option<PrintFn<Self>>];

    fn from_state(state: State<Self>) -> Self;
}

macro_rules! declares {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        ///
        /// # Safety
        /// Only [`world!`](crate::world) may implement it. It promises that the entry is at
        /// `OFFSET` in the world's struct of entries, and that no other has the same number.
        pub unsafe trait $name<T>: Schema {
            #[doc(hidden)]
            type Number: Number;
            #[doc(hidden)]
            const OFFSET: usize;
            #[doc(hidden)]
            const INDEX: usize = <Self::Number as Number>::VALUE;
        }
    };
}

declares! {
    /// A world that declares the component `T`. Code that is generic over the world uses it as a
    /// bound.
    #[diagnostic::on_unimplemented(
        message = "`{T}` is not a component of the world `{Self}`",
        label = "not declared",
        note = "list `{T}` under `components` in `world!`; generic code needs the bound `Has<{T}>`"
    )]
    Has
}

declares! {
    /// A world that declares the resource `T`.
    #[diagnostic::on_unimplemented(
        message = "`{T}` is not a resource of the world `{Self}`",
        label = "not declared",
        note = "list `{T}` under `resources` in `world!`; generic code needs the bound `HasResource<{T}>`"
    )]
    HasResource
}

declares! {
    /// A world that declares the event `T`.
    #[diagnostic::on_unimplemented(
        message = "`{T}` is not an event of the world `{Self}`",
        label = "not declared",
        note = "list `{T}` under `events` in `world!`; generic code needs the bound `HasEvent<{T}>`"
    )]
    HasEvent
}

/// What an entry of a world is, and how it is stored.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum EntryKind {
    /// A component stored in pages, by slot.
    Dense,
    /// A component stored packed.
    Sparse,
    /// A component without data.
    Tag,
    /// A resource.
    Resource,
    /// A kind of event.
    Event,
}

#[doc(hidden)]
pub type PrintFn<W> = fn(&Store<W>, Entity, &mut fmt::Formatter<'_>) -> fmt::Result;

/// What is known of an entry without its type.
#[doc(hidden)]
pub struct EntryInfo<W: Schema> {
    pub(crate) name: &'static str,
    pub(crate) aliases: &'static [&'static str],
    pub(crate) kind: EntryKind,
    pub(crate) tracked: bool,
    pub(crate) transient: bool,
    /// Whether the type is `Copy`.
    pub(crate) bitwise: bool,
    pub(super) offset: usize,
    pub(crate) entry: fn(&Store<W>) -> &dyn Entry,
    pub(crate) entry_mut: fn(&mut Store<W>) -> &mut dyn Entry,
    /// Sets up the entry of a new world: prepares a column, or gives a resource its default.
    pub(crate) prepare: Option<fn(&mut Store<W>)>,
    /// Drops an entity's component. `None` if clearing its bit is all that it takes.
    pub(crate) remove: Option<fn(&mut Store<W>, Entity)>,
    pub(crate) behaviour: Behaviour<W>,
}

impl<W: Schema> EntryInfo<W> {
    const fn new(
        name: &'static str,
        kind: EntryKind,
        offset: usize,
        entry: fn(&Store<W>) -> &dyn Entry,
        entry_mut: fn(&mut Store<W>) -> &mut dyn Entry,
    ) -> Self {
        Self {
            name,
            aliases: &[],
            kind,
            tracked: false,
            transient: false,
            bitwise: false,
            offset,
            entry,
            entry_mut,
            prepare: None,
            remove: None,
            behaviour: Behaviour::NONE,
        }
    }

    pub const fn component<T>(name: &'static str, bitwise: bool) -> Self
    where
        W: Has<T>,
        T: Component<Lifecycle: Lifecycle<W>>,
    {
        let kind = match (T::SPARSE, size_of::<T>()) {
            (true, _) => EntryKind::Sparse,
            (false, 0) => EntryKind::Tag,
            (false, _) => EntryKind::Dense,
        };
        let mut info =
            Self::new(name, kind, W::OFFSET, |s| s.component::<T>(), |s| s.component_mut::<T>());
        info.tracked = T::Tracking::ON;
        info.bitwise = bitwise;
        info.behaviour = <T::Lifecycle as Lifecycle<W>>::BEHAVIOUR;
        if T::SPARSE || T::Tracking::ON {
            info.prepare = Some(|store| store.column_mut::<T>().prepare());
        }
        if T::SPARSE || T::Tracking::ON || mem::needs_drop::<T>() {
            info.remove = Some(|store, entity| drop(store.column_mut::<T>().remove(entity)));
        }
        info
    }

    pub const fn resource<T: 'static>(
        name: &'static str,
        default: Option<fn(&mut Store<W>)>,
    ) -> Self
    where
        W: HasResource<T>,
    {
        let kind = EntryKind::Resource;
        let mut info =
            Self::new(name, kind, W::OFFSET, |s| s.resource::<T>(), |s| s.resource_mut::<T>());
        info.prepare = default;
        info
    }

    /// A clone or a loaded world makes its own transient resources, so these must have a default.
    pub const fn transient_resource<T: Default + 'static>(name: &'static str) -> Self
    where
        W: HasResource<T>,
    {
        Self::resource::<T>(name, Probe::<W, T>::DEFAULT).transient()
    }

    pub const fn event<T: 'static>(name: &'static str) -> Self
    where
        W: HasEvent<T>,
    {
        Self::new(name, EntryKind::Event, W::OFFSET, |s| s.event::<T>(), |s| s.event_mut::<T>())
    }

    #[must_use]
    pub const fn transient(mut self) -> Self {
        self.transient = true;
        self
    }

    #[must_use]
    pub const fn aliases(mut self, aliases: &'static [&'static str]) -> Self {
        self.aliases = aliases;
        self
    }
}

/// Finds out which traits a concrete `T` has. An inherent constant is chosen where its bounds hold,
/// and that of [`Fallback`] where they do not.
#[doc(hidden)]
pub struct Probe<W, T>(PhantomData<(W, T)>);

impl<W, T: Copy> Probe<W, T> {
    pub const COPY: bool = true;
}

impl<W: HasResource<T>, T: Default> Probe<W, T> {
    pub const DEFAULT: Option<fn(&mut Store<W>)> =
        Some(|store| store.resource_mut::<T>().set(T::default()));
}

impl<W: Has<T>, T: fmt::Debug> Probe<W, T> {
    pub const PRINTER: Option<PrintFn<W>> = Some(|store, entity, f| {
        store.column::<T>().lookup(entity.slot()).map_or(Ok(()), |value| value.fmt(f))
    });
}

#[doc(hidden)]
pub trait Fallback<W: Schema> {
    const COPY: bool = false;
    const DEFAULT: Option<fn(&mut Store<W>)> = None;
    const PRINTER: Option<PrintFn<W>> = None;
}

impl<W: Schema, T> Fallback<W> for Probe<W, T> {}
