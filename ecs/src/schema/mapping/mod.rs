//! Finding the ids inside a value, to replace them when its entity is copied or moved.

mod check;
mod collections;
mod search;

pub use check::{HasParameters, IdCheck, Refuse};
pub use search::{Insist, Plan, Search, Unreachable};

use crate::entity::Entity;
use alloc::string::String;
use core::marker::PhantomData;

/// What gives the new id for each old one.
type Map<'a> = &'a mut dyn FnMut(Entity) -> Entity;

/// A type that holds ids, which are replaced when its entity is [copied or moved](crate::Prefabs).
///
/// A component needs no derive for this: `#[derive(Component)]` finds the ids in its fields. Derive
/// `MapEntities` for a type that is a part of a component, or for a resource that a delta lists.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(MapEntities, Clone)]
/// struct Stop { port: Entity, wait: f32 }
///
/// #[derive(Component, Clone)]
/// struct Route {
///     stops: Vec<Stop>,
///     #[map_entities(skip)]
///     designed_for: Entity,
/// }
///
/// world! { #[derive(Clone)] struct Game { components { Route } } }
///
/// let mut world = Game::new();
/// let port = world.spawn(());
/// let ship = world.spawn(Route { stops: vec![Stop { port, wait: 2.0 }], designed_for: port });
///
/// let new = world.instantiate(&world.extract([ship, port]));
/// let route = world.get::<Route>(new[ship]).unwrap();
/// assert_eq!((route.stops[0].port, route.designed_for), (new[port], port));
/// ```
///
/// Both derives find, in structs and enums and to any depth:
///
/// - `Entity`, components, and types that implement this trait;
/// - in an `Option`, a `Result`, a `Box`, a `Reverse`, an array, a slice or a tuple of up to 12;
/// - in a `Vec`, `VecDeque`, `LinkedList`, `BinaryHeap`, `BTreeSet` or `HashSet`, and among the keys
///   and values of a `BTreeMap` or `HashMap`.
///
/// Any other field that may hold an id fails `cargo build`, in a program that copies or moves entities or lists
/// that entry in a delta. A trait object may hold one, and so may a shared cell such as `Rc<RefCell<_>>`.
///
/// | Refused | What to do |
/// |---|---|
/// | a type of your own that is no component and lacks this trait | Derive it. |
/// | a type parameter; the keys of a map or a set that is generic | Give the parameter the bound `MapEntities`, or those that the collection needs. |
/// | another crate's collection; a `Cell`, `RefCell`, `Mutex`, `Rc` or `Arc` | Implement this trait by hand, for the component or for a type around the field. |
/// | an alias or a macro that hides a collection or a tuple with both ids and a type that lacks this trait | Write the type out. |
/// | a field of a union or of a `#[repr(packed)]` struct | Implement this trait by hand. |
///
/// The compiler cannot see an id that is kept as a number, behind a lock inside a type without this trait, or in a
/// parameter without the bound of a type that derives this trait.
///
/// | Attribute | Effect |
/// |---|---|
/// | `#[map_entities]` on a field | It is a compile error if no id can be found in the field. A component within it counts as found. |
/// | `#[map_entities(skip)]` on a field | Its ids, if it has any, stay as they are. |
/// | `#[map_entities(crate = path)]` on the type | Where to find this crate, if it is not `::ecs`. |
///
/// If a component implements this trait, that is used in place of a search of its fields.
pub trait MapEntities {
    /// Replaces each id `e` with `map(e)`.
    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity);
}

impl MapEntities for Entity {
    #[inline]
    fn map_entities(&mut self, map: Map<'_>) {
        *self = map(*self);
    }
}

/// A type that is known to hold no id. It implements [`MapEntities`] only so that a tuple or a map of
/// it and of ids does.
pub trait NoIds {}

macro_rules! no_ids {
    ($([$($generics:tt)*] $ty:ty),*) => {$(
        impl<$($generics)*> NoIds for $ty {}

        impl<$($generics)*> MapEntities for $ty {
            #[inline]
            fn map_entities(&mut self, _: Map<'_>) {}
        }
    )*};
}

no_ids!(
    [] bool, [] char, [] f32, [] f64, [] str, [] &str, [] String, [] core::time::Duration,
    [] u8, [] u16, [] u32, [] u64, [] u128, [] usize,
    [] i8, [] i16, [] i32, [] i64, [] i128, [] isize,
    [] (), [T: ?Sized] PhantomData<T>
);
