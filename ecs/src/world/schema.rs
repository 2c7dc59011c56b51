//! What `world!` tells this crate about a world.
#![allow(unsafe_code)]

use super::entry::Entry;
use super::{Behaviour, Lifecycle, State, Store};
use crate::Entity;
use crate::access::errors::After;
use crate::access::number::Number;
use crate::storage::{Component, Tracking};
use core::marker::PhantomData;
use core::{fmt, mem};

/// A type that `world!` has declared.
///
/// # Safety
/// `State<Self>` is the only field of `Self`. `ENTRIES[n]` was made for the entry whose number is
/// `n`, and is `bitwise` only if its type is `Copy`. The first `COMPONENTS` are the components.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a world",
    label = "not a world",
    note = "use `world!` to declare a world"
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

/// `world!` implements `$listed` for each entry, and `$bound` is the same fact seen from the world.
/// The entry is `Self` in the bound that fails, so that the compiler prints its message.
macro_rules! declares {
    ($(#[$doc:meta])* $bound:ident, $listed:ident: [$($needs:tt)*],
        [$($first:tt)*] $then:ty, $($message:tt)*) => {
        $(#[$doc])*
        ///
        /// # Safety
        /// It is implemented wherever it holds, and must not be implemented by hand.
        pub unsafe trait $bound<T>: Schema {
            #[doc(hidden)]
            type Number: Number;
            #[doc(hidden)]
            const OFFSET: usize;
            #[doc(hidden)]
            const INDEX: usize = <Self::Number as Number>::VALUE;
        }

        /// # Safety
        /// The entry is at `OFFSET` in the world's struct of entries, and no other has its number.
        #[diagnostic::on_unimplemented(label = "not declared", $($message)*)]
        #[doc(hidden)]
        pub unsafe trait $listed<W: Schema>: $($needs)* {
            type Number: Number;
            const OFFSET: usize;
        }

        // SAFETY: it passes on what the entry's own implementation promises.
        unsafe impl<W: Schema, T: $($first)*> $bound<T> for W
        where
            $then: $listed<W>,
        {
            type Number = <$then as $listed<W>>::Number;
            const OFFSET: usize = <$then as $listed<W>>::OFFSET;
        }
    };
}

declares! {
    /// A world that declares the component `T`. Code that is generic over the world uses it as a
    /// bound.
    HasComponent, ComponentOf: [Component<Lifecycle: Lifecycle<W>>], [Component] After<T::Tracking, T>,
    message = "`{Self}` is not a component of the world `{W}`",
    note = "list `{Self}` under `components` in `world!`",
    note = "if the world is generic, add the bound `{W}: HasComponent<{Self}>`"
}

declares! {
    /// A world that declares the resource `T`.
    HasResource, ResourceOf: [], [] T,
    message = "`{Self}` is not a resource of the world `{W}`",
    note = "list `{Self}` under `resources` in `world!`",
    note = "if the world is generic, add the bound `{W}: HasResource<{Self}>`"
}

declares! {
    /// A world that declares the event `T`.
    HasEvent, EventOf: [], [] T,
    message = "`{Self}` is not an event of the world `{W}`",
    note = "list `{Self}` under `events` in `world!`",
    note = "if the world is generic, add the bound `{W}: HasEvent<{Self}>`"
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

    pub const fn component<T: ComponentOf<W>>(name: &'static str, bitwise: bool) -> Self {
        let kind = match (T::SPARSE, size_of::<T>()) {
            (true, _) => EntryKind::Sparse,
            (false, 0) => EntryKind::Tag,
            (false, _) => EntryKind::Dense,
        };
        let mut info =
            Self::new(name, kind, T::OFFSET, |s| s.component::<T>(), |s| s.component_mut::<T>());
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

impl<W: HasComponent<T>, T: fmt::Debug> Probe<W, T> {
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
