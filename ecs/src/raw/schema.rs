//! What `world!` tells this crate about a world.

use super::column::{Column, ColumnMut, Directory};
use super::entry::{AnyEntry, ComponentEntry, EventEntry, ResourceEntry};
use super::store::{Store, WorldState};
use crate::access::errors::After;
use crate::access::number::Number;
use crate::access::sets::Sets;
use crate::entity::{Entity, EntityTable, Shape, Slot};
use crate::schema::{Behaviour, Component, Indexing, LinkRules, LinkTable, Storage, Tracking};
use core::marker::PhantomData;
use core::{fmt, mem};

/// A type that [`world!`](crate::world) has declared.
///
/// Signatures have this bound where they need nothing more of a world. In your own code write
/// [`W: World`](crate::World), which implies it and brings the methods.
///
/// # Safety
/// Only `world!` may implement it.
//
// What `world!` has to keep true:
// - `WorldState<Self>` is the only field of `Self`.
// - `ENTRIES[n]` was made for the entry whose number is `n`, and there is one for each entry.
// - An entry is said to be `bitwise` only if its type is `Copy`.
// - `Entries` has a field for each entry, of the type that its `EntryInfo` was made for.
// - The first `COMPONENTS` entries are the components.
// - `EXCLUSIVE_SETS` has the numbers of the members of `ExclusiveSets`, set by set.
//   `Store::new` checks that none comes twice.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a world",
    label = "not a world",
    note = "use `world!` to declare a world"
)]
pub unsafe trait Schema: Sized + 'static {
    /// A struct with a field for each entry.
    #[doc(hidden)]
    type Entries;
    #[doc(hidden)]
    const EMPTY: Self::Entries;
    #[doc(hidden)]
    const NAME: &'static str;
    #[doc(hidden)]
    const ENTRIES: &'static [EntryInfo<Self>];
    #[doc(hidden)]
    const COMPONENTS: usize;
    /// The exclusive sets, as types and as numbers.
    #[doc(hidden)]
    type ExclusiveSets: Sets;
    #[doc(hidden)]
    const EXCLUSIVE_SETS: &'static [&'static [usize]];
    /// For each component that is `Debug`, a way to print it. They are apart from `ENTRIES` so
    /// that a program which prints nothing compiles none of them.
    #[doc(hidden)]
    const PRINTERS: &'static [Option<PrintFn<Self>>];

    #[doc(hidden)]
    fn from_state(state: WorldState<Self>) -> Self;
}

/// Declares two traits for one kind of entry. `world!` implements `$listed` for each entry's type,
/// and `$bound`, which users write, is the same fact seen from the world. There are two because the
/// compiler prints the message of a bound that fails only if the type at fault is its `Self`.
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
            const ASSIGN_RESOURCE: Option<AssignFn<T>> = None;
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
            /// `Found<Self>` if the entry is transient, and otherwise `Nothing`.
            type Transient;
            /// Only a resource has any.
            const FUNCTIONS: ResourceFunctions<Self> =
                ResourceFunctions { map: None, clone: None, same: None, assign: None };
        }

        #[doc(hidden)]
        // SAFETY: the offset and the number are those that `$listed` promises.
        unsafe impl<W: Schema, T: $($first)*> $bound<T> for W
        where
            $then: $listed<W>,
        {
            type Number = <$then as $listed<W>>::Number;
            const OFFSET: usize = <$then as $listed<W>>::OFFSET;
            const ASSIGN_RESOURCE: Option<AssignFn<T>> = <$then as $listed<W>>::FUNCTIONS.assign;
        }
    };
}

declares! {
    /// A world that declares the component `T`. Code that is generic over the world uses it as a
    /// bound.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// fn is_dead<W: World + HasComponent<Health>>(world: &W, entity: Entity) -> bool {
    ///     world.get::<Health>(entity).is_some_and(|health| health.0 == 0)
    /// }
    ///
    /// let orc = world.spawn(Health(0));
    /// assert!(is_dead(&world, orc));
    /// ```
    HasComponent, ComponentOf: [Component<Lifecycle: Lifecycle<W>>], [Component] After<T::Tracking, T>,
    message = "`{Self}` is not a component of the world `{W}`",
    note = "list `{Self}` under `components` in `world!`",
    note = "if the world is generic, a system needs one bound for all its parameters together: `{W}: Allows<(P1, P2)>`",
    note = "outside a system, a generic world needs the bound `{W}: HasComponent<{Self}>`, or `{W}: Accepts<(A, B)>` for a bundle"
}

declares! {
    /// A world that declares the resource `T`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Default)] struct Score(u32);
    /// # world! { struct Game { resources { Score } } }
    /// # let mut world = Game::new();
    /// fn reward<W: World + HasResource<Score>>(world: &mut W) {
    ///     world.resource_mut::<Score>().0 += 10;
    /// }
    ///
    /// reward(&mut world);
    /// assert_eq!(world.resource::<Score>().0, 10);
    /// ```
    HasResource, ResourceOf: [Sized], [] T,
    message = "`{Self}` is not a resource of the world `{W}`",
    note = "list `{Self}` under `resources` in `world!`",
    note = "if the world is generic, a system needs one bound for all its parameters together: `{W}: Allows<(P1, P2)>`",
    note = "outside a system, a generic world needs the bound `{W}: HasResource<{Self}>`"
}

declares! {
    /// A world that declares the event `T`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Hit(u32);
    /// # world! { struct Game { events { Hit } } }
    /// # let mut world = Game::new();
    /// fn strike<W: World + HasEvent<Hit>>(world: &mut W) {
    ///     world.send(Hit(3));
    /// }
    ///
    /// strike(&mut world);
    /// assert_eq!(world.run_as("count", |hits: EventReader<Hit>| hits.len()), 1);
    /// ```
    HasEvent, EventOf: [Sized], [] T,
    message = "`{Self}` is not an event of the world `{W}`",
    note = "list `{Self}` under `events` in `world!`",
    note = "if the world is generic, a system needs one bound for all its parameters together: `{W}: Allows<(P1, P2)>`",
    note = "outside a system, a generic world needs the bound `{W}: HasEvent<{Self}>`"
}

/// Gives a component's [`Behaviour`]. Its bounds are checked once, where a world lists it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is declared with `hooks`, but has none for the world `{W}`",
    label = "needs `Hooks<{W}>`",
    note = "write `impl Hooks<{W}> for {Self}`, or take `hooks` out of its `#[component(..)]`"
)]
#[doc(hidden)]
pub trait Lifecycle<W: Schema> {
    const BEHAVIOUR: Behaviour<WorldState<W>>;
    /// How a component that links entities is copied.
    const LINKS: Option<&'static LinkTable<WorldState<W>>> = None;
}

/// What an entry of a world is, and how it is stored.
///
/// ```
/// use ecs::{EntryKind, prelude::*};
///
/// #[derive(Component)] struct Health(u32);
/// #[derive(Component)] struct Player;
/// world! { struct Game { components { Health, Player } resources { String } } }
///
/// let kinds: Vec<_> = Game::new().entries().map(|entry| entry.kind).collect();
/// assert_eq!(kinds, [EntryKind::Dense, EntryKind::Tag, EntryKind::Resource]);
/// ```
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

/// What can be done with a resource, as far as its type has the traits for it.
#[doc(hidden)]
pub struct ResourceFunctions<T> {
    /// The method of `MapEntities`.
    pub map: Option<MapFn<T>>,
    pub clone: Option<fn(&T) -> T>,
    /// These stand in for `==` and `=` between two worlds, where a resource also has records that
    /// are of its own world alone.
    pub same: Option<SameFn<T>>,
    pub assign: Option<AssignFn<T>>,
}

pub type MapFn<T> = fn(&mut T, &mut dyn FnMut(Entity) -> Entity);
pub type SameFn<T> = fn(&T, &T) -> bool;
pub type AssignFn<T> = fn(&mut T, T);

#[doc(hidden)]
pub type PrintFn<W> = fn(&WorldState<W>, Entity, &mut fmt::Formatter<'_>) -> fmt::Result;

/// Tells `world!` which optional traits an entry's type has. An inherent constant of this is chosen
/// where its bounds hold for `T`, and that of the trait `Fallback` where they do not.
#[doc(hidden)]
pub struct Probe<W, T>(PhantomData<(W, T)>);

impl<W, T: Copy> Probe<W, T> {
    pub const COPY: bool = true;
}

/// What is known of an entry without its type.
#[doc(hidden)]
pub struct EntryInfo<W: Schema> {
    pub(crate) name: &'static str,
    #[cfg_attr(not(feature = "serde"), allow(dead_code))]
    pub(crate) aliases: &'static [&'static str],
    pub(crate) transient: bool,
    /// Whether a reader of these events gets only one turn at each.
    pub(crate) expires: bool,
    /// What a component adds to a [`Shape`].
    pub(crate) shape_part: u32,
    pub(crate) behaviour: Behaviour<WorldState<W>>,
    pub(crate) rules: LinkRules,
    /// Gives a resource its default, if it has one.
    pub(crate) default: Option<fn(&mut Store<W>)>,

    // Unsafe code relies on the rest.
    pub(super) kind: EntryKind,
    pub(super) tracked: bool,
    /// Whether the type is `Copy`.
    pub(super) bitwise: bool,
    pub(super) offset: usize,
    /// Turns the address of the entry's field into a pointer to it.
    pub(super) erase: fn(*mut u8) -> *mut dyn AnyEntry,
    /// Drops a slot's component. `None` if the column is dense, and clearing a bit is all it takes.
    pub(super) remove: Option<unsafe fn(*mut u8, &EntityTable, Slot)>,
}

fn erase<Field: AnyEntry + 'static>(field: *mut u8) -> *mut dyn AnyEntry {
    field as *mut Field
}

/// # Safety
/// `column` points to a `Column<T>`, which is the caller's alone.
unsafe fn remove<T: Component>(column: *mut u8, entities: &EntityTable, slot: Slot) {
    // SAFETY: that is what the caller says.
    let column = unsafe { &mut *column.cast::<Column<T>>() };
    // A removal stamps no tick, and has no rival to evict.
    ColumnMut { column, entities, now: 0, journaled: false, alone: false, rivals: None }
        .remove(slot);
}

impl<W: Schema> EntryInfo<W> {
    const fn new<F: AnyEntry + 'static>(
        name: &'static str,
        kind: EntryKind,
        offset: usize,
    ) -> Self {
        Self {
            name,
            aliases: &[],
            transient: false,
            expires: false,
            shape_part: 0,
            behaviour: Behaviour::NONE,
            rules: LinkRules::NONE,
            default: None,
            kind,
            tracked: false,
            bitwise: false,
            offset,
            erase: erase::<F>,
            remove: None,
        }
    }

    pub const fn component<T: ComponentOf<W>>(
        name: &'static str,
        bitwise: bool,
        rules: LinkRules,
    ) -> Self {
        let kind = match (T::ColumnStorage::SPARSE, size_of::<T>()) {
            (true, _) => EntryKind::Sparse,
            (false, 0) => EntryKind::Tag,
            (false, _) => EntryKind::Dense,
        };
        let mut info = Self::new::<ComponentEntry<T>>(name, kind, T::OFFSET);
        info.tracked = T::Tracking::ON;
        info.bitwise = bitwise;
        info.rules = rules;
        info.shape_part = Shape::part(name);
        info.behaviour = <T::Lifecycle as Lifecycle<W>>::BEHAVIOUR;
        if T::ColumnStorage::SPARSE
            || T::Tracking::ON
            || T::ColumnIndex::ON
            || mem::needs_drop::<T>()
        {
            info.remove = Some(remove::<T>);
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
        Self { default, ..Self::new::<ResourceEntry<T>>(name, EntryKind::Resource, W::OFFSET) }
    }

    pub const fn event<T: 'static>(name: &'static str, bitwise: bool) -> Self
    where
        W: HasEvent<T>,
    {
        Self { bitwise, ..Self::new::<EventEntry<T>>(name, EntryKind::Event, W::OFFSET) }
    }

    #[must_use]
    pub const fn transient(self) -> Self {
        // Which entities share a block decides their ids, and what is transient must not.
        Self { transient: true, shape_part: 0, ..self }
    }

    #[must_use]
    pub const fn expires(self) -> Self {
        Self { expires: true, ..self }
    }

    #[must_use]
    pub const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(crate) const fn kind(&self) -> EntryKind {
        self.kind
    }

    /// Whether compaction groups entities by this entry.
    pub(crate) const fn groups_entities(&self) -> bool {
        matches!(self.kind, EntryKind::Dense | EntryKind::Tag) && !self.transient
    }

    /// Whether a component is removed by clearing its bit, and nothing more.
    #[inline(always)]
    pub(crate) const fn is_trivial_to_remove(&self) -> bool {
        self.remove.is_none()
    }

    /// Drops a slot's component, if it has one.
    ///
    /// # Safety
    /// This is a component, `column` points to its column, and that is the caller's alone.
    #[inline]
    pub(super) unsafe fn drop_component(&self, column: *mut u8, table: &EntityTable, slot: Slot) {
        // SAFETY: `remove` was made for this column. One without it is dense, and starts with its
        // directory.
        unsafe {
            match self.remove {
                Some(remove) => remove(column, table, slot),
                None => (*column.cast::<Directory>()).forget(slot.block(), slot.bit()),
            }
        }
    }

    pub(crate) const fn is_copy(&self) -> bool {
        self.bitwise
    }

    pub(crate) const fn is_tracked(&self) -> bool {
        self.tracked
    }
}
