//! An entity component system whose world is generated, and checked, at compile time.
//!
//! Derive [`Component`], list the components in [`world!`], and use the methods of [`World`]. There
//! is no run-time typing and no run-time borrow check: misuse is a compile error.
//!
//! ```
//! use ecs::prelude::*;
//!
//! #[derive(Component)] struct Position(f32);
//! #[derive(Component)] struct Velocity(f32);
//!
//! world! { struct Game { components { Position, Velocity } } }
//!
//! fn fly(mut movers: Query<(&mut Position, &Velocity)>) {
//!     movers.for_each(|(position, velocity)| position.0 += velocity.0);
//! }
//!
//! let mut world = Game::new();
//! let ship = world.spawn((Position(0.0), Velocity(2.0)));
//! world.run(fly);
//! assert_eq!(world.get::<Position>(ship).unwrap().0, 2.0);
//! ```
//!
//! | To | See |
//! |---|---|
//! | declare | [`Component`], [`Bundle`], [`world!`], [`library!`] |
//! | query | [`Query`], [`QueryData`], [`QueryFilter`] |
//! | write systems | [`SystemParam`], [`Schedule`], [`conditions`], [`State`], [`Hooks`] |
//! | react at once | [`On`], [`OnAdd`], [`OnRemove`] |
//! | relate entities | [`Tree`], [`Group`], [`Relation`], [`IndexRef`] |
//! | copy and move entities | [`EntityBuilder`], [`Prefabs`], [`MapEntities`] |
//! | roll back, undo and replay | [`Timeline`] |
//! | replicate and mirror | [`Deltas`] |
//! | be generic over the world | [`library!`], [`HasComponent`], [`HasResource`], [`HasEvent`], [`Accepts`], [`Allows`], [`bounds`] |
//!
//! New users start with the [tutorial](docs::tutorial), and go on to the [pages on topics](docs).
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | the AVX2 loop, chosen at run time; without it the crate needs only `alloc` and atomic compare-and-swap |
//! | `parallel` | `Schedule::run_parallel`, `Query::par_for_each` and its kin, on rayon |
//! | `reflect` | the module `reflect`, with which a tool such as `ecs-explorer` looks into any world; it implies `serde` |
//! | `save` | `save` and `load`, in a format of which nothing need be known; it implies `serde` and `std` |
//! | `serde` | `#[world(serde)]`, `Loader`, `checksum`, prefab files and `ByName` |
//! | `tracing` | a span for each schedule and system |
//!
//! The AVX2 loop is left out when this crate is built with debug assertions. To keep it in a dev
//! profile whose `opt-level` is 2 or 3, set `debug-assertions = false` under
//! `[profile.dev.package.ecs]`.

#![no_std]
#![warn(missing_docs)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

#[macro_use]
mod tuples;

// From the bottom up. Each module uses only those before it, which a test checks.
mod bits;

mod scratch;

mod stamps;

mod entity;

mod change;

mod layout;

mod access;

mod schema;

mod raw;

mod world;

mod command;

mod query;

mod system;

mod schedule;

mod links;

mod observer;

mod snapshot;

mod inspect;

mod patch;

#[cfg(feature = "serde")]
mod format;

#[cfg(feature = "serde")]
mod reflection;

mod api;

#[cfg(feature = "serde")]
pub use api::{ByName, NamedValue};
pub use api::{Deltas, EntityMut, EntityRef, Prefabs, World};
pub use change::FixedStep;
#[cfg(feature = "serde")]
pub use reflection::ByNameError;
// A library is a type and a macro of one name.
#[doc(hidden)]
pub use __fixed_step as FixedStep;
pub use command::{Commands, EntityBuilder};
/// Lets snapshots skip the values of a type that have not been written.
///
/// They do that only for a type that is known to have no interior mutability, as a `Cell` can change with no sign of it.
/// What is `Copy` or derives [`Component`] needs nothing more. This is for the other resources and events, and for the
/// types inside components. [`World::memory`] says which entries are always copied.
///
/// The derive follows the fields, through tuples, arrays and the standard containers. If it meets a cell, or a type of
/// which it knows nothing, it has no effect. `#[no_cells]` on a field vouches for such a type, here and in a component.
/// `#[ecs_data(crate = path)]` says where to find this crate, if it is not `::ecs`.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Clone, Copy)] enum Tile { Floor, Wall }
/// #[derive(ecs::Data, Clone, Default)] struct Map { name: String, tiles: Vec<Tile> }
/// #[derive(Clone, Default)] struct Script(Vec<String>);
/// world! { #[derive(Clone)] struct Game { resources { Map, Script } } }
///
/// let copied = Game::new().entries().map(|entry| entry.always_copied).collect::<Vec<_>>();
/// assert_eq!(copied, [false, true]);
/// ```
///
pub use ecs_macros::Data;
/// Derives the trait of the same name.
///
/// This example uses all five derives.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(MapEntities, Clone)] struct Stop { port: Entity }
/// #[derive(Component, Clone)] struct Route(Vec<Stop>);
/// #[derive(Component, Clone)] struct Fuel(u32);
/// #[derive(Bundle)] struct Ship { route: Route, fuel: Fuel }
/// #[derive(QueryData)] struct Voyage<'a> { route: &'a Route, fuel: &'a mut Fuel }
/// #[derive(SystemParam)] struct Fleet<'w> { voyages: Query<'w, Voyage<'static>> }
///
/// world! { #[derive(Clone)] struct Game { components { Route, Fuel } } }
///
/// fn sail(mut fleet: Fleet) {
///     fleet.voyages.for_each(|voyage| voyage.fuel.0 -= voyage.route.0.len() as u32);
/// }
///
/// let mut world = Game::new();
/// let port = world.spawn(());
/// let ship = world.spawn(Ship { route: Route(vec![Stop { port }]), fuel: Fuel(10) });
/// world.run(sail);
/// assert_eq!(world.get::<Fuel>(ship).unwrap().0, 9);
///
/// let new = world.instantiate(&world.extract([ship, port]));
/// assert_eq!(world.get::<Route>(new[ship]).unwrap().0[0].port, new[port]);
/// ```
///
pub use ecs_macros::{Bundle, Component, MapEntities, QueryData, SystemParam};
pub use entity::{Entity, NoSuchEntity, ParseEntityError};
#[cfg(feature = "serde")]
pub use format::{LoadError, Loader, save_without};
#[cfg(feature = "save")]
pub use format::{load, save};
pub use inspect::{ColumnVisitor, EntryReport, MemoryReport, ResourceVisitor};
pub use links::{
    Children, Group, GroupsMut, GroupsRef, Link, Relation, RelationMut, RelationRef, RelationRules,
    Tree, TreeError, TreeMut, TreeRef,
};
pub use observer::{On, OnAdd, OnRemove};
pub use patch::{AllEntries, Delta, DeltaError};
pub use patch::{EntityMap, Prefab};
pub use query::{
    Added, AlsoDisabled, Changed, Has, LookupError, OnlyDisabled, Or, Others, Query, QueryData,
    QueryFilter, QueryIter, ReadOnlyQuery, SingleError, With, Without,
};
pub use raw::{EntityRun, HasComponent, HasEvent, HasResource};
pub use schedule::{
    AddedSystem, DespawnOnExit, Phase, Schedule, ScheduleError, Section, State, SystemSet,
    conditions,
};
pub use schedule::{AddedViewerSystem, Viewer, ViewerSection};
pub use schema::MapEntities;
pub use schema::{Cause, Component, ComponentMut, EntryKind, Mut};
#[cfg(feature = "serde")]
pub use snapshot::{ChecksumError, checksum};
pub use snapshot::{Difference, Moment, NoSuchMoment, Timeline};
pub use system::IndexRef;
pub use system::{
    Allows, Edit, EventReader, EventWriter, Local, ParamSet, Removed, Res, ResMut, Single, System,
    SystemOnce, SystemParam, Watch, Watched,
};
pub use world::{Accepts, BoxedBundle, Bundle, BundleFor, HookContext, Hooks, SpawnedBatch};

/// The manual: a [tutorial](docs::tutorial), a page for each topic, and the exact rules.
///
/// They are the files of the repository's `docs` folder. These modules exist only in the documentation.
// The crate `ecs-doc-tests` runs the pages' examples, with every feature.
#[cfg(all(doc, not(doctest)))]
pub mod docs {
    ecs_macros::pages!();
}

/// The names that most programs use: `use ecs::prelude::*`.
pub mod prelude {
    pub use crate::{
        Accepts, Added, Allows, Bundle, BundleFor, Changed, Commands, Component, Delta, Edit,
        Entity, EntityMap, EntityMut, EntityRef, EventReader, EventWriter, Group, GroupsRef, Has,
        HasComponent, HasEvent, HasResource, HookContext, Hooks, MapEntities, Mut, NoSuchEntity,
        Or, ParamSet, Phase, Prefab, Query, QueryData, Relation, RelationRef, Removed, Res, ResMut,
        Schedule, SystemParam, Tree, TreeRef, With, Without, World, library, world,
    };
    // These keep the methods in scope for a user who has a `World` of their own.
    #[cfg(feature = "serde")]
    pub use crate::ByName as _;
    pub use crate::conditions::Combine as _;
    pub use crate::{Deltas as _, Prefabs as _, ReadOnlyQuery as _, World as _};
}

/// What a tool needs to work on any world: its entries by name, their values field by field, and its schedules as data.
///
/// It needs the feature `reflect`, with which every world is [`Reflect`](reflect::Reflect). What can be done with an entry follows from the
/// traits that its type has, so there is nothing to register.
///
/// ```
/// use ecs::prelude::*;
/// use ecs::reflect::{Entry, Matches, Value};
/// use serde::{Deserialize, Serialize};
///
/// #[derive(Component, Serialize, Deserialize)]
/// struct Guard { watches: Entity, alert: bool, #[serde(skip)] path: Vec<u32> }
/// world! { struct Game { components { Guard } } }
///
/// let mut world = Game::new();
/// let gate = world.spawn(());
/// world.spawn(Guard { watches: gate, alert: false, path: vec![4, 2] });
///
/// let guards = Entry::component("Guard")?;
/// let guard = Matches::new(&world, &[guards], &[]).next();
/// let value = guards.get(&world, guard)?;
/// assert_eq!(value.at(&[0]), Some(&Value::Entity(gate)));
///
/// guards.set(&mut world, guard, &[1], Value::Bool(true))?;
/// let Guard { alert, path, .. } = world.get(guard.unwrap()).unwrap();
/// assert!(*alert && *path == [4, 2]);
/// # Ok::<(), ecs::ByNameError>(())
/// ```
#[cfg(feature = "reflect")]
pub mod reflect {
    pub use crate::reflection::{Entry, Links, Matches, Reflect, Value, clone_entity};
    pub use crate::schedule::{Stepper, SystemReport};
}

/// Bounds that signatures show, and that only generic code has to name.
///
/// Each follows from a declaration and holds wherever its page says, so none is implemented by hand.
pub mod bounds {
    #[cfg(feature = "serde")]
    pub use crate::format::Persistent;
    pub use crate::inspect::{VisitColumns, VisitResources};
    pub use crate::patch::DeltaList;
    pub use crate::query::{Ordered, ReadOnly, Sliced};
    pub use crate::raw::{Parallel, Schema};
    pub use crate::schedule::{
        Condition, ConditionIn, ConditionOutput, Shows, SystemOutput, Systems,
    };
    pub use crate::schema::{
        Editable, Hooked, Indexed, Indexing, Key, Mutable, Sparse, Tracked, Tracking,
    };
    pub use crate::snapshot::Cloneable;
    pub use crate::snapshot::Comparable;
    pub use crate::system::{Cursorless, Immediate, ParamTuple};
    pub use crate::world::Movable;
}

/// What the macros' output uses. It is not part of the API, and may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::access::entry::{MaybeKey, Placed};
    pub use crate::access::number::{
        D0, D1, D2, D3, D4, D5, D6, D7, D8, D9, DA, DB, DC, DD, DE, DF, DigitOf, Hex, Value, Wide,
    };
    pub use crate::access::sets::{DeclaresSets, InSet, Set, Sets};
    pub use crate::access::types::{Found, Nothing};
    pub use crate::api::{LibraryEntry, LibraryKey, LibraryObserver};
    #[cfg(feature = "serde")]
    pub use crate::format::{WithType, deserialize, fingerprint, serialize};
    pub use crate::inspect::{debug, printer};
    pub use crate::observer::Observing;
    pub use crate::query::{Choose, Unguarded};
    pub use crate::raw::{
        Cloner, Column, Comparer, ComponentOf, EntryInfo, EventOf, Fetch, Fields, Fingerprint,
        HasBranch, HasFields, HasMarker, Log, Observer, Part, Pinning, PrintFn, Resource,
        ResourceOf, Room, Schema, WorldState,
    };
    pub use crate::schema::{
        Behaviour, ByKey, Cells, HasKey, HasParameters, HookKind, IdCheck, Inert, Insist, Judge,
        Lifecycle, Locals, NoIndex, Options, Packed, Paged, Plan, Proof, Refuse, Requirement,
        ResourceFunctions, Search, Track, Unproved, Unreachable, Untracked,
    };
    pub use crate::snapshot::{clone, clone_from, cloner, comparer, equal};
    pub use crate::system::LowerParam;
    pub use crate::world::{
        Covers, Fallback, Is, ListedIn, LowerBundle, Probe, Resources, SetRules, Transfer,
        new_world,
    };
    pub use crate::{
        __fingerprint as fingerprint, __with_reflect as with_reflect, __with_serde as with_serde,
    };
    #[cfg(feature = "reflect")]
    pub use crate::{
        __traits as traits,
        reflection::{Ask, Divisible, FieldVisitor, Mirror, Reflection, Traits, Unasked},
    };
    pub use core::marker::{Send, Sync};
    pub use ecs_macros::declare;
    #[cfg(feature = "serde")]
    pub use serde;
}
