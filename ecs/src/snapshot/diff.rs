use super::{AsComponent, AsEvent, AsResource, Visitor, Walk};
use crate::Entity;
use crate::bits::{BLOCK, Ones};
use crate::world::{
    ComponentOf, HasComponent, HasEvent, HasResource, Reader, Schema, State, state,
};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// One place where two worlds differ, from [`World::diff`](crate::World::diff).
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Difference {
    /// The entity is alive in only one of them.
    Entity(Entity),
    /// The entity has the component in only one of them, or the values differ.
    Component {
        /// The entity, which is alive in both.
        entity: Entity,
        /// The component's entry.
        name: &'static str,
    },
    /// The component was added or last changed at different times.
    Ticks {
        /// The entity, which has equal components in both.
        entity: Entity,
        /// The component's entry.
        name: &'static str,
    },
    /// The named sparse column has the same entities in another order.
    Order(&'static str),
    /// The logs of the named component's removals differ.
    Removals(&'static str),
    /// The named resource differs.
    Resource(&'static str),
    /// The logs of the named event differ.
    Events(&'static str),
    /// They would give different ids to new entities.
    FutureIds,
    /// Readers of changes and events have run a different number of times.
    Clock,
    /// The named cursor is in only one of them, or has read to different places.
    Cursor(String),
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entity(entity) => write!(f, "entity {entity} is alive in only one world"),
            Self::Component { entity, name } => write!(f, "`{name}` of entity {entity} differs"),
            Self::Ticks { entity, name } => {
                write!(f, "`{name}` of entity {entity} changed at different times")
            }
            Self::Order(name) => write!(f, "the order of `{name}` differs"),
            Self::Removals(name) => write!(f, "the removals of `{name}` differ"),
            Self::Resource(name) => write!(f, "resource `{name}` differs"),
            Self::Events(name) => write!(f, "the `{name}` events differ"),
            Self::FutureIds => f.write_str("new entities would get different ids"),
            Self::Clock => f.write_str("the change clocks differ"),
            Self::Cursor(name) => write!(f, "cursor `{name}` differs"),
        }
    }
}

/// A world that derives `PartialEq`, which [`World::diff`](crate::World::diff) needs.
#[diagnostic::on_unimplemented(
    message = "the world `{Self}` cannot be compared",
    note = "add `#[derive(PartialEq)]` to it, inside `world!`"
)]
pub trait Comparable: for<'a> Walk<Comparer<'a, Self>> {}

#[diagnostic::do_not_recommend]
impl<W: for<'a> Walk<Comparer<'a, W>>> Comparable for W {}

/// The first `limit` differences, those of entities and values before those of bookkeeping.
#[doc(hidden)]
pub fn diff<W: Comparable>(a: &W, b: &W, limit: usize) -> Vec<Difference> {
    let (a, b) = (state(a), state(b));
    let mut comparer = Comparer { a, b, found: Vec::new(), limit };
    let only_in = |a: &'_ State<W>, b: &'_ State<W>| -> Vec<_> {
        a.slots.iter().filter(|&e| !b.slots.contains(e)).take(limit).collect()
    };
    comparer.report(only_in(a, b).into_iter().chain(only_in(b, a)).map(Difference::Entity));
    W::walk(&mut comparer);
    let same_ids = a.allocator == b.allocator && a.slots.same_generations(&b.slots);
    comparer.report((!same_ids).then_some(Difference::FutureIds));
    comparer.report((a.clock != b.clock).then_some(Difference::Clock));
    let changed = a.readers.iter().filter(|r| !find(b, r).is_some_and(|o| same_cursor::<W>(r, o)));
    let new = b.readers.iter().filter(|reader| find(a, reader).is_none());
    comparer.report(changed.chain(new).map(|reader| Difference::Cursor(reader.name.clone())));
    comparer.found
}

fn find<'a, W: Schema>(state: &'a State<W>, like: &Reader) -> Option<&'a Reader> {
    state.readers.iter().find(|reader| reader.name == like.name)
}

fn same_cursor<W: Schema>(a: &Reader, b: &Reader) -> bool {
    a.tick == b.tick && a.lasting_positions::<W>().eq(b.lasting_positions::<W>())
}

#[doc(hidden)]
pub struct Comparer<'a, W: Schema> {
    a: &'a State<W>,
    b: &'a State<W>,
    found: Vec<Difference>,
    limit: usize,
}

impl<W: Schema> Comparer<'_, W> {
    fn report(&mut self, differences: impl IntoIterator<Item = Difference>) {
        self.found.extend(differences.into_iter().take(self.limit - self.found.len()));
    }
}

impl<W: Schema, T: ComponentOf<W> + PartialEq> Visitor<AsComponent, T> for Comparer<'_, W> {
    fn visit(&mut self) {
        let name = W::ENTRIES[<W as HasComponent<T>>::INDEX].name;
        let (slots, other_slots) = (&self.a.slots, &self.b.slots);
        let (a, b) = (self.a.store.column::<T>(), self.b.store.column::<T>());
        let in_either = (0..slots.blocks()).flat_map(|block| {
            let mask = a.presence().row(block).mask | b.presence().row(block).mask;
            Ones(mask).map(move |lane| slots.id(block * BLOCK + lane))
        });
        let in_both = in_either.filter(|&e| slots.contains(e) && other_slots.contains(e));
        let before = self.found.len();
        self.report(in_both.filter_map(|entity| {
            if a.lookup(entity.slot()) != b.lookup(entity.slot()) {
                return Some(Difference::Component { entity, name });
            }
            let same_times = a.times(entity.slot()) == b.times(entity.slot());
            (!same_times).then_some(Difference::Ticks { entity, name })
        }));
        // With other entities in it, a column's order differs as a matter of course.
        if self.found.len() == before && a.presence().len() == b.presence().len() {
            self.report((a.owners() != b.owners()).then_some(Difference::Order(name)));
        }
        let same_removals = a.changes().map(|c| &c.removed) == b.changes().map(|c| &c.removed);
        self.report((!same_removals).then_some(Difference::Removals(name)));
    }
}

impl<W: HasResource<T>, T: PartialEq> Visitor<AsResource, T> for Comparer<'_, W> {
    fn visit(&mut self) {
        let same = self.a.store.resource::<T>().get() == self.b.store.resource::<T>().get();
        self.report((!same).then_some(Difference::Resource(W::ENTRIES[W::INDEX].name)));
    }
}

impl<W: HasEvent<T>, T: PartialEq> Visitor<AsEvent, T> for Comparer<'_, W> {
    fn visit(&mut self) {
        let same = self.a.store.event::<T>().log == self.b.store.event::<T>().log;
        self.report((!same).then_some(Difference::Events(W::ENTRIES[W::INDEX].name)));
    }
}
