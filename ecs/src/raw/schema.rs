//! What `world!` tells this crate about a world.

use super::column::Column;
use super::exclusive::SetsOf;
use super::field::{Field, ValueRef};
use super::fields::{HasFields, LeadsTo, Words};
use super::log::Log;
use super::observer::Observer;
use super::resource::Resource;
use super::state::WorldState;
use crate::access::entry::MaybeKey;
use crate::access::errors::After;
use crate::access::number::Number;
use crate::entity::Entity;
use crate::schema::{Behaviour, Component, Lifecycle, LinkRules, Proof, ResourceFunctions, Role};

/// A type that [`world!`](crate::world) has declared.
///
/// Signatures have this bound where they need nothing more of a world. In your own code write
/// [`W: World`](crate::World), which implies it and brings the methods.
///
/// # Safety
/// Only `world!` may implement it.
//
// The one thing that `world!` has to keep true is that `WorldState<Self>` is the only field of `Self`.
// Its `from_state` is a struct expression, which shows that whatever any name in it means. All else
// here is checked, by bounds or in `field::field`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a world",
    label = "not a world",
    note = "use `world!` to declare a world"
)]
#[cfg_attr(doc, ecs_macros::shown_as(pub unsafe trait Schema: Sized + 'static))]
pub unsafe trait Schema: HasFields + Sized + 'static {
    /// A type that is as large as the world's fields.
    #[doc(hidden)]
    type Room: Words;
    #[doc(hidden)]
    const NAME: &'static str;
    /// Each entry, in the order of their numbers.
    #[doc(hidden)]
    const ENTRIES: &'static [EntryInfo<Self>];
    /// How many of the entries are components, which come first.
    #[doc(hidden)]
    const COMPONENTS: usize;
    /// The exclusive sets, as types and as numbers.
    #[doc(hidden)]
    type ExclusiveSets: SetsOf<Self>;
    #[doc(hidden)]
    const EXCLUSIVE_SETS: &'static [&'static [usize]];
    /// For each component that is `Debug`, a way to print it. They are apart from `ENTRIES` so
    /// that a program which prints nothing compiles none of them.
    #[doc(hidden)]
    const PRINTERS: &'static [Option<PrintFn<Self>>];
    /// For each component, a function that does not build if an id may hide in it. None is ever called.
    #[doc(hidden)]
    const ID_CHECKS: &'static [fn()];
    /// For each entry, what shows that its values have no interior mutability.
    #[doc(hidden)]
    const PROOFS: &'static [Proof];
    /// With `#[world(serde)]`, gives the checksum of a value.
    #[doc(hidden)]
    const FINGERPRINT: Option<Fingerprint<Self>> = None;

    /// In the order in which they run.
    #[doc(hidden)]
    const OBSERVERS: &'static [Observer<Self>] = &[];

    #[doc(hidden)]
    fn from_state(state: WorldState<Self>) -> Self;
}

/// Whether an entry's values are known to change only through a mutable borrow, and so to be as their stamps say.
pub fn is_trusted<W: Schema>(entry: usize) -> bool {
    W::PROOFS[entry].holds()
}

/// A world whose systems can run on several threads: one that is `Send` and `Sync`, or would be but for its transient
/// resources. `Marker` is inferred. Generic code can ask for `W: Send + Sync` in its place.
///
/// # Safety
/// Only `world!` may implement it. Each entry but the transient resources is `Send` and `Sync`.
#[diagnostic::on_unimplemented(
    message = "the world `{Self}` cannot be run in parallel",
    note = "use `run`, or make each entry `Send` and `Sync` unless it is a transient resource; look for a `Cell`, a `RefCell` or an `Rc`"
)]
pub unsafe trait Parallel<Marker>: Schema {}

// SAFETY: then all its entries are.
unsafe impl<W: Schema + Send + Sync> Parallel<()> for W {}

/// The marker for a world whose transient resources are not `THREAD_SAFE`. It is `Copy` only then, which keeps the other
/// worlds from having two implementations to choose from.
#[doc(hidden)]
#[derive(Clone)]
pub struct Pinning<const THREAD_SAFE: bool>;

impl Copy for Pinning<false> {}

#[doc(hidden)]
pub type Fingerprint<W> = fn(ValueRef<'_, W>) -> Option<u64>;

#[doc(hidden)]
pub type PrintFn<W> = fn(ValueRef<'_, W>, &mut core::fmt::Formatter<'_>) -> core::fmt::Result;

/// What is known of an entry without its type. Unsafe code relies only on `field`.
#[doc(hidden)]
pub struct EntryInfo<W: 'static> {
    pub(crate) field: Field<W>,
    pub(crate) name: &'static str,
    #[cfg_attr(not(feature = "serde"), allow(dead_code))]
    pub(crate) aliases: &'static [&'static str],
    pub(crate) transient: bool,
    /// Whether a reader of these events gets only one turn at each.
    pub(crate) expires: bool,
    /// Whether this is a resource whose changes are tracked.
    #[cfg_attr(not(feature = "serde"), allow(dead_code))]
    pub(crate) watched: bool,
    pub(crate) role: Role<W>,
    /// What a component adds to a shape, if entities are grouped by it.
    pub(crate) shape_part: Option<u32>,
    pub(crate) behaviour: Behaviour<W>,
    pub(crate) rules: LinkRules,
    /// Gives a resource its default, if it has one.
    pub(crate) default: Option<fn(&mut W)>,
    /// For a `State`, despawns the entities that end with the value that is being left.
    pub(crate) on_exit: Option<Through<fn(&mut W)>>,
    /// For an event that climbs a tree, gives an entity's parent there.
    pub(crate) parent: Option<Through<fn(&W, Entity) -> Option<Entity>>>,
    /// The part of `Schema::OBSERVERS` that has all of this entry's.
    pub(crate) observers: (u16, u16),
}

/// A function of one entry that goes by another, which is a component.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Through<F> {
    pub(crate) column: usize,
    pub(crate) call: F,
}

/// Declares two traits for one kind of entry, whose field is a `$field`. `world!` implements `$listed`
/// for each entry's type, and `$bound`, which users write, is the same fact seen from the world. There
/// are two because the compiler prints the message of a bound that fails only if the type at fault is
/// its `Self`.
macro_rules! declares {
    ($(#[$doc:meta])* $bound:ident, $listed:ident, $field:ident: [$($needs:tt)*],
        [$($first:tt)*] $then:ty, $($message:tt)*) => {
        $(#[$doc])*
        ///
        /// # Safety
        /// It is implemented wherever it holds, and must not be implemented by hand.
        pub unsafe trait $bound<T>: Schema {
            #[doc(hidden)]
            type Number: Number;
            #[doc(hidden)]
            type Key: MaybeKey;
            #[doc(hidden)]
            type Transient;
            #[doc(hidden)]
            const OFFSET: usize;
            #[doc(hidden)]
            const FUNCTIONS: ResourceFunctions<T>;
            #[doc(hidden)]
            const INDEX: usize = <Self::Number as Number>::VALUE;
        }

        #[diagnostic::on_unimplemented(label = "not declared", $($message)*)]
        #[doc(hidden)]
        pub trait $listed<W: Schema>: $($needs)* {
            type Number: LeadsTo<W, $field<Self>>;
            /// `Nothing`, unless the entry is a library's.
            type Key: MaybeKey;
            /// `Found<Self>` if the entry is transient, and otherwise `Nothing`.
            type Transient;
            /// Only a resource has any.
            const FUNCTIONS: ResourceFunctions<Self> = ResourceFunctions::NONE;
        }

        #[doc(hidden)]
        // SAFETY: `LeadsTo` proves that the number and the offset are those of a field for `T`.
        unsafe impl<W: Schema, T: $($first)*> $bound<T> for W
        where
            $then: $listed<W>,
        {
            type Number = <$then as $listed<W>>::Number;
            type Key = <$then as $listed<W>>::Key;
            type Transient = <$then as $listed<W>>::Transient;
            const OFFSET: usize = <<$then as $listed<W>>::Number as LeadsTo<W, $field<T>>>::OFFSET;
            const FUNCTIONS: ResourceFunctions<T> = <$then as $listed<W>>::FUNCTIONS;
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
    HasComponent, ComponentOf, Column: [Component<Lifecycle: Lifecycle<W>>], [Component] After<T::Tracking, T>,
    message = "`{Self}` is not a component of the world `{W}`",
    note = "list `{Self}` under `components` in `world!`",
    note = "in a library, list `{Self}` in `library!`, or include the library that has it, and use the trait that `library!` writes as the bound",
    note = "in other generic code, a system needs one bound for all its parameters together: `{W}: Allows<(P1, P2)>`",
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
    HasResource, ResourceOf, Resource: [Sized + 'static], [] T,
    message = "`{Self}` is not a resource of the world `{W}`",
    note = "list `{Self}` under `resources` in `world!`, or for a `Local<T>` list `T` under `locals`",
    note = "in a library, list `{Self}` in `library!`, or include the library that has it, and use the trait that `library!` writes as the bound",
    note = "in other generic code, a system needs one bound for all its parameters together: `{W}: Allows<(P1, P2)>`",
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
    HasEvent, EventOf, Log: [Sized + 'static], [] T,
    message = "`{Self}` is not an event of the world `{W}`",
    note = "list `{Self}` under `events` in `world!`",
    note = "in a library, list `{Self}` in `library!`, or include the library that has it, and use the trait that `library!` writes as the bound",
    note = "in other generic code, a system needs one bound for all its parameters together: `{W}: Allows<(P1, P2)>`",
    note = "outside a system, a generic world needs the bound `{W}: HasEvent<{Self}>`"
}
