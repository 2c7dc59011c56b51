//! The two declaring macros. Each only hands `$crate` to a procedural macro, so that they work
//! under any name for this crate.

use crate::access::entry::MaybeKey;
use crate::access::number::ClockKey;
use crate::change::FixedStep;
use crate::raw::Observer;

/// Declares a world: a struct with a column for each component, which has the methods of
/// [`World`](crate::World).
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component, Clone, PartialEq)] struct Position(f32, f32);
/// #[derive(Component, Clone, PartialEq)] struct Health(u32);
/// #[derive(Clone, PartialEq)] struct Seed(u64);
/// #[derive(Clone, PartialEq)] struct Hit(Entity);
/// #[derive(Default)] struct TextureCache(Vec<u8>);
///
/// world! {
///     /// Attributes and visibility pass through.
///     #[derive(Clone, PartialEq)]
///     pub struct Game {
///         components { Position, hp: Health }
///         resources { Seed, #[transient] TextureCache }
///         events { Hit }
///     }
/// }
///
/// let mut world = Game::with_resources((Seed(7),));
/// world.spawn(Health(3));
/// assert!(world.clone() == world);
/// ```
///
/// # Sections
///
/// Each is optional, and they may come in any order.
///
/// | Section | Lists |
/// |---|---|
/// | `include` | paths of [`library!`](crate::library) declarations, all of whose entries, observers and own includes the world gets |
/// | `components` | types that derive [`Component`](crate::Component) |
/// | `resources` | any types; the world holds one value of each |
/// | `events` | any types |
/// | `locals` | the types that systems take as a [`Local`](crate::Local) |
/// | `observers` | paths of functions that are [observers](crate::On), in the order in which they run |
/// | `exclusive` | sets of components, such as `(Idle, Walking, Dead)`, of which an entity has at most one |
///
/// A world can have 4,095 entries.
///
/// # Entries
///
/// An entry is a type, with an optional `name:` in front. Snapshots and inspection use the name,
/// which by default is the type without its paths, such as `Tree<Scene>`.
///
/// | On an entry | Effect |
/// |---|---|
/// | `#[cfg(..)]` | The entry exists only if the condition holds. |
/// | `#[cfg_attr(.., ..)]` | The attributes in it count only if the condition holds. |
/// | `#[alias = "Old"]` | A save may use this name for it. |
/// | `#[expires]` | On an event: each reader gets [one turn](crate::EventReader#events-that-expire) at it. |
/// | `#[climbs(M)]` | On an event: when it is triggered, it [climbs](crate::On) the `Tree<M>`. |
/// | `#[transient]` | Snapshots leave it out, so it needs none of the world's traits. |
///
/// A transient resource must be `Default`: a clone or a loaded world starts with that, and with no
/// transient component or event. `clone_from` leaves the world its transient resources, and the
/// transient components of the entities that stay alive.
///
/// # Traits
///
/// `#[derive(..)]` takes `Clone`, `PartialEq` and `Debug`, and `#[world(serde)]` gives `Serialize`
/// and `Deserialize`, with the feature `serde`. Each needs the same of every entry.
///
/// # Constructors
///
/// `new()` and `Default` exist when every resource is `Default`. `with_resources((a, b))` takes a
/// tuple of up to 16 resources in any order, which must hold all those that are not.
#[macro_export]
macro_rules! world {
    ($($declaration:tt)*) => {
        $crate::__private::declare! { [$crate] world [] [] $($declaration)* }
    };
}

/// Declares the entries of a library under one name, for worlds to `include`.
///
/// It takes the sections of [`world!`](crate::world). Their `cfg` conditions are decided in the library's crate, and the
/// entries' names get the library's as a prefix, such as `Physics::Mass`. Their types must be as visible as the library is.
///
/// After the struct, `trait Name;` asks for the one bound that the library's generic code needs. It holds for each world that
/// includes the library. [Library crates](crate::docs::libraries) has more.
///
/// ```
/// mod physics {
///     use ecs::prelude::*;
///
///     #[derive(Component)] pub struct Mass(pub f32);
///     #[derive(Component)] pub struct Weight(pub f32);
///
///     library! {
///         /// All that the physics systems use.
///         pub struct Physics { components { Mass, Weight } }
///         pub trait HasPhysics;
///     }
///
///     fn weigh(mut bodies: Query<(&mut Weight, &Mass)>) {
///         bodies.for_each(|(weight, mass)| weight.0 = mass.0 * 10.0);
///     }
///
///     pub fn install<W: HasPhysics>(tick: &mut Schedule<W>) {
///         tick.add(weigh);
///     }
/// }
///
/// use ecs::prelude::*;
///
/// world! { struct Game { include { physics::Physics } } }
///
/// # fn main() -> Result<(), ecs::ScheduleError> {
/// let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
/// physics::install(&mut tick);
/// let body = world.spawn((physics::Mass(2.0), physics::Weight(0.0)));
/// tick.run(&mut world)?;
/// assert_eq!(world.get::<physics::Weight>(body).unwrap().0, 20.0);
/// # Ok(())
/// # }
/// ```
#[macro_export]
macro_rules! library {
    ($($declaration:tt)*) => {
        $crate::__private::declare! { [$crate] library [] [] $($declaration)* }
    };
}

/// The type of a library's entry number `N`. Through this, a world names the type without knowing
/// its path.
///
/// The parameter `W` is there for the compiler's check that implementations do not overlap. That
/// check does not look up an associated type if only other crates' types are involved, since those
/// crates might change it. It would then take all of a library's entries for possibly one type.
/// With the user's world among the parameters, it does look them up.
#[doc(hidden)]
pub trait LibraryEntry<W, const N: usize> {
    type Type;
}

/// The [key](crate::access::entry) of a library's entry number `N`.
#[doc(hidden)]
pub trait LibraryKey<const N: usize> {
    type Key: MaybeKey;
}

/// A library's observer number `N`, in the world `W`.
#[doc(hidden)]
pub trait LibraryObserver<W: 'static, const N: usize> {
    const OBSERVER: Observer<W>;
}

// `FixedStep` is a library of one entry, itself, so that any number of libraries can include it.
impl<W> LibraryEntry<W, 0> for FixedStep {
    type Type = Self;
}

impl LibraryKey<0> for FixedStep {
    type Key = ClockKey;
}

/// What `library!` would write for `FixedStep`, but that the entry's name has no prefix.
#[doc(hidden)]
#[macro_export]
macro_rules! __fixed_step {
    ([$($ecs:tt)*] $name:tt $answers:tt [$($libraries:tt)*] $($declaration:tt)*) => {
        $($ecs)*::__private::declare! {
            [$($ecs)*] $name $answers [$($libraries)* { [] [] resources 0 0 "FixedStep" false false [] [] }] $($declaration)*
        }
    };
}

/// Expands to its input with the feature `serde`, and to an error without it.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ($($item:tt)*) => { $($item)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_serde {
    ($($item:tt)*) => {
        ::core::compile_error! { "`#[world(serde)]` needs the feature `serde` of the crate `ecs`" }
    };
}

/// Gives `Schema::FINGERPRINT` its value. Without the feature, `__with_serde` has the one error for that.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __fingerprint {
    () => {
        const FINGERPRINT: ::core::option::Option<$crate::__private::Fingerprint<Self>> =
            ::core::option::Option::Some($crate::__private::fingerprint);
    };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __fingerprint {
    () => {};
}

/// The macro crate has its feature `reflect` if any copy of this crate in a build has, so each copy also decides for itself.
#[cfg(feature = "reflect")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_reflect {
    ($($item:tt)*) => { $($item)* };
}

#[cfg(not(feature = "reflect"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_reflect {
    ($($item:tt)*) => {};
}
