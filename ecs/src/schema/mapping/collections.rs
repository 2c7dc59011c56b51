//! The standard types that hold other values.

use super::{Map, MapEntities, NoIds};
use crate::entity::Entity;
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, BinaryHeap, LinkedList, VecDeque};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::mem;
#[cfg(feature = "std")]
use {
    core::hash::{BuildHasher, Hash},
    std::collections::{HashMap, HashSet},
};

/// A type that holds values of its type parameter number `I`, or a tuple with a member of that number.
pub trait Holds<const I: usize> {
    type Item: ?Sized;

    /// Calls `visit` with each of those values, and with the map for its ids.
    fn each(&mut self, map: Map<'_>, visit: impl FnMut(&mut Self::Item, Map<'_>));
}

/// A type whose every value is in one of the parts that it [holds](Holds).
pub trait Parts {
    const COUNT: usize;
}

/// Implements `Holds` for each parameter in braces, `Parts`, and the other two traits where all of those
/// have them. The bounds in brackets are the collection's own.
macro_rules! holds {
    ($generics:tt $ty:ty { $($i:literal $T:ident => |$this:ident, $map:ident, $visit:ident| $each:expr),* }) => {
        $(holds!(@one $generics $ty, $i $T, $this $map $visit $each);)*
        holds!(@all $generics $ty, $($i $T)*);
    };
    (@one [$($generics:tt)*] $ty:ty, $i:literal $T:ident, $this:ident $map:ident $visit:ident $each:expr) => {
        impl<$($generics)*> Holds<$i> for $ty {
            type Item = $T;

            #[allow(unused_mut)]
            fn each(&mut self, $map: Map<'_>, mut $visit: impl FnMut(&mut $T, Map<'_>)) {
                let $this = self;
                $each
            }
        }
    };
    (@all [$($generics:tt)*] $ty:ty, $($i:literal $T:ident)*) => {
        impl<$($generics)*> NoIds for $ty where $($T: NoIds),* {}

        impl<$($generics)*> Parts for $ty {
            const COUNT: usize = [$($i),*].len();
        }

        impl<$($generics)*> MapEntities for $ty where $($T: MapEntities),* {
            fn map_entities(&mut self, map: Map<'_>) {
                $(Holds::<$i>::each(self, map, $T::map_entities);)*
            }
        }
    };
}

fn in_place<'a, T: 'a>(
    items: impl IntoIterator<Item = &'a mut T>,
    map: Map<'_>,
    mut visit: impl FnMut(&mut T, Map<'_>),
) {
    items.into_iter().for_each(|item| visit(item, map));
}

/// Keys that all became [`Entity::PLACEHOLDER`] would be one key, and entries would be lost. So each
/// gets a dead id of its own.
fn distinct(map: Map<'_>) -> impl FnMut(Entity) -> Entity {
    let mut dead = Entity::PLACEHOLDER;
    move |old| match map(old) {
        Entity::PLACEHOLDER if old != Entity::PLACEHOLDER => {
            dead = Entity::new(dead.index(), dead.generation().saturating_add(1));
            dead
        }
        new => new,
    }
}

/// The entries of a map, with new keys.
fn rekeyed<K, V>(
    entries: impl IntoIterator<Item = (K, V)>,
    map: Map<'_>,
    mut visit: impl FnMut(&mut K, Map<'_>),
) -> Vec<(K, V)> {
    let (mut entries, mut map) = (Vec::from_iter(entries), distinct(map));
    entries.iter_mut().for_each(|(key, _)| visit(key, &mut map));
    entries
}

/// The members of a set, changed.
fn changed<T>(
    members: impl IntoIterator<Item = T>,
    map: Map<'_>,
    visit: impl FnMut(&mut T, Map<'_>),
) -> Vec<T> {
    let mut members = Vec::from_iter(members);
    in_place(&mut members, &mut distinct(map), visit);
    members
}

holds!([T: ?Sized] Box<T> { 0 T => |this, map, visit| visit(this, map) });
holds!([T] Reverse<T> { 0 T => |this, map, visit| visit(&mut this.0, map) });
holds!([T] Option<T> { 0 T => |this, map, visit| in_place(this, map, visit) });
holds!([T] [T] { 0 T => |this, map, visit| in_place(this, map, visit) });
holds!([T, const N: usize] [T; N] { 0 T => |this, map, visit| in_place(this, map, visit) });
holds!([T] Vec<T> { 0 T => |this, map, visit| in_place(this, map, visit) });
holds!([T] VecDeque<T> { 0 T => |this, map, visit| in_place(this, map, visit) });
holds!([T] LinkedList<T> { 0 T => |this, map, visit| in_place(this, map, visit) });
holds!([T, E] Result<T, E> {
    0 T => |this, map, visit| in_place(this, map, visit),
    1 E => |this, map, visit| in_place(this.as_mut().err(), map, visit)
});
holds!([T: Ord] BinaryHeap<T> {
    0 T => |this, map, visit| *this = changed(mem::take(this), map, visit).into()
});
holds!([T: Ord] BTreeSet<T> {
    0 T => |this, map, visit| *this = BTreeSet::from_iter(changed(mem::take(this), map, visit))
});
// A map's values can be reached without the bounds of its keys, which a generic struct may not state.
holds!(@all [K: Ord, V] BTreeMap<K, V>, 0 K 1 V);
holds!(@one [K: Ord, V] BTreeMap<K, V>, 0 K, this map visit {
    *this = BTreeMap::from_iter(rekeyed(mem::take(this), map, visit));
});
holds!(@one [K, V] BTreeMap<K, V>, 1 V, this map visit in_place(this.values_mut(), map, visit));
#[cfg(feature = "std")]
holds!([T: Eq + Hash, S: BuildHasher] HashSet<T, S> {
    0 T => |this, map, visit| {
        let members = changed(this.drain(), map, visit);
        this.extend(members);
    }
});
#[cfg(feature = "std")]
holds!(@all [K: Eq + Hash, V, S: BuildHasher] HashMap<K, V, S>, 0 K 1 V);
#[cfg(feature = "std")]
holds!(@one [K: Eq + Hash, V, S: BuildHasher] HashMap<K, V, S>, 0 K, this map visit {
    let entries = rekeyed(this.drain(), map, visit);
    this.extend(entries);
});
#[cfg(feature = "std")]
holds!(@one [K, V, S] HashMap<K, V, S>, 1 V, this map visit in_place(this.values_mut(), map, visit));

macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($i:tt $T:ident)*] $next:tt $Next:ident $($rest:tt)*) => {
        holds!([$($T,)* $Next] ($($T,)* $Next,) {
            $($i $T => |this, map, visit| visit(&mut this.$i, map),)*
            $next $Next => |this, map, visit| visit(&mut this.$next, map)
        });
        tuples!([$($i $T)* $next $Next] $($rest)*);
    };
}

tuples!([] 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K 11 L);
