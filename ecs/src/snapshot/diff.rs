use crate::change::Cursor;
use crate::entity::{Entity, Slot};
use crate::layout::{Allocator, Compaction};
use crate::raw::{AnyLog, Schema, ValueRef, WorldState, state};
use crate::schema::EntryKind;
use crate::world::EntryOf;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

/// One place where two worlds differ, from [`World::diff`](crate::World::diff).
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Default, PartialEq)] struct Score(u32);
/// world! { #[derive(PartialEq)] struct Game { resources { Score } } }
///
/// let differences = Game::new().diff(&Game::with_resources((Score(1),)));
/// assert_eq!(differences, [ecs::Difference::Resource("Score")]);
/// assert_eq!(differences[0].to_string(), "resource `Score` differs");
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Difference {
    /// The entity is alive in only one of them.
    Entity(Entity),
    /// The entity is alive in both, and disabled in only one.
    Disabled(Entity),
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
    /// They keep the same entities in different orders, or compaction would
    /// go on differently in them.
    Layout,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Disabled(entity) => write!(f, "entity {entity} is disabled in only one world"),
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
            Self::Layout => f.write_str("the worlds have been compacted differently"),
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
pub trait Comparable: Schema {
    /// One for each entry, or `None` if it is transient.
    #[doc(hidden)]
    const COMPARERS: &'static [Option<Comparer<Self>>];
}

/// Says whether two values of one entry are equal.
#[doc(hidden)]
pub type Comparer<W> = fn(ValueRef<'_, W>, ValueRef<'_, W>) -> bool;

#[doc(hidden)]
pub const fn comparer<W, E: EntryOf<W, Value: PartialEq>>() -> Comparer<W> {
    |a, b| *a.get(E::TYPED) == *b.get(E::TYPED)
}

/// Whether two values have the same checksum, if the world has checksums.
pub fn same_fingerprint<W: Schema>(a: ValueRef<'_, W>, b: ValueRef<'_, W>) -> Option<bool> {
    Some(W::FINGERPRINT?(a)? == W::FINGERPRINT?(b)?)
}

/// `==` on two values, except that one with a NaN equals its clone.
fn are_equal<W: Schema>(equal: Comparer<W>, a: ValueRef<'_, W>, b: ValueRef<'_, W>) -> bool {
    equal(a, b) || (!equal(a, a) && same_fingerprint(a, b) == Some(true))
}

/// The same, and also that a checksum cannot tell them apart, as it does `0.0` and `-0.0`.
fn are_identical<W: Schema>(equal: Comparer<W>, a: ValueRef<'_, W>, b: ValueRef<'_, W>) -> bool {
    are_equal(equal, a, b) && same_fingerprint(a, b) != Some(false)
}

type Same<W> = fn(Comparer<W>, ValueRef<'_, W>, ValueRef<'_, W>) -> bool;

#[doc(hidden)]
pub fn equal<W: Comparable>(a: &W, b: &W) -> bool {
    first_differences(a, b, are_equal, 1).is_empty()
}

pub fn diff<W: Comparable>(a: &W, b: &W) -> Vec<Difference> {
    first_differences(a, b, are_identical, usize::MAX)
}

/// Those of entities and values come before those of bookkeeping.
fn first_differences<W: Comparable>(a: &W, b: &W, same: Same<W>, limit: usize) -> Vec<Difference> {
    let (a, b) = (state(a), state(b));
    let mut differences = Differences { a, b, same, found: Vec::new(), limit };
    let only_in = |a: &'_ WorldState<W>, b: &'_ WorldState<W>| -> Vec<_> {
        a.entities.iter().filter(|&e| !b.entities.contains(e)).take(limit).collect()
    };
    differences.report(only_in(a, b).into_iter().chain(only_in(b, a)).map(Difference::Entity));
    if !a.entities.disabled().is_empty() || !b.entities.disabled().is_empty() {
        let differs = |&slot: &Slot| {
            let other = b.entities.slot(a.entities.id(slot));
            other.is_ok_and(|other| a.entities.is_disabled(slot) != b.entities.is_disabled(other))
        };
        let slots = a.entities.slots().filter(differs);
        differences.report(slots.map(|slot| Difference::Disabled(a.entities.id(slot))));
    }
    for (entry, equal) in W::COMPARERS.iter().enumerate() {
        let Some(equal) = *equal else { continue };
        match W::ENTRIES[entry].kind() {
            EntryKind::Resource => differences.resource(entry, equal),
            EntryKind::Event => differences.events(entry, equal),
            _ => differences.column(entry, equal),
        }
    }
    let same_ids =
        Allocator::issues_alike((&a.allocator, &a.entities), (&b.allocator, &b.entities));
    differences.report((!same_ids).then_some(Difference::FutureIds));
    differences.report((!same_layout(a, b)).then_some(Difference::Layout));
    differences.report((a.clock != b.clock).then_some(Difference::Clock));
    differences.report(differing_cursors(a, b).map(|name| Difference::Cursor(name.into())));
    differences.found
}

fn same_layout<W: Schema>(a: &WorldState<W>, b: &WorldState<W>) -> bool {
    let same_compaction = match (&a.compaction, &b.compaction) {
        (Some(ours), Some(theirs)) => {
            Compaction::is_same((ours, &a.allocator, &a.store), (theirs, &b.allocator, &b.store))
        }
        (ours, theirs) => ours.is_none() && theirs.is_none(),
    };
    let in_place =
        |slot| b.entities.slot(a.entities.id(slot)).ok().is_none_or(|other| other == slot);
    same_compaction && a.entities.waste() == b.entities.waste() && a.entities.slots().all(in_place)
}

/// The names of the cursors that differ or are in only one world, in alphabetical order.
fn differing_cursors<'a, W: Schema>(
    a: &'a WorldState<W>,
    b: &'a WorldState<W>,
) -> impl Iterator<Item = &'a str> {
    let same = |a: &Cursor, b: &Cursor| {
        (a.key(), a.last_run.lasting, a.runs) == (b.key(), b.last_run.lasting, b.runs)
            && a.lasting_bookmarks::<W>().eq(b.lasting_bookmarks::<W>())
    };
    // Worlds with one history have their cursors in one order, and then nothing is left to sort.
    let alike =
        a.cursors.lasting().zip(b.cursors.lasting()).take_while(|(a, b)| same(a, b)).count();
    let mut pairs = BTreeMap::<_, [Option<&Cursor>; 2]>::new();
    for (side, state) in [a, b].into_iter().enumerate() {
        for cursor in state.cursors.lasting().skip(alike) {
            pairs.entry(cursor.name()).or_default()[side] = Some(cursor);
        }
    }
    let differs =
        move |pair: [Option<&Cursor>; 2]| !matches!(pair, [Some(a), Some(b)] if same(a, b));
    pairs.into_iter().filter_map(move |(name, pair)| differs(pair).then_some(name))
}

struct Differences<'a, W: Schema> {
    a: &'a WorldState<W>,
    b: &'a WorldState<W>,
    same: Same<W>,
    found: Vec<Difference>,
    limit: usize,
}

impl<W: Schema> Differences<'_, W> {
    fn report(&mut self, differences: impl IntoIterator<Item = Difference>) {
        self.found.extend(differences.into_iter().take(self.limit - self.found.len()));
    }

    fn resource(&mut self, entry: usize, equal: Comparer<W>) {
        let (a, b) = (&self.a.store, &self.b.store);
        let same = (self.same)(equal, a.resource_value(entry), b.resource_value(entry))
            && a.lent(entry) == b.lent(entry);
        self.report((!same).then_some(Difference::Resource(W::ENTRIES[entry].name)));
    }

    fn events(&mut self, entry: usize, equal: Comparer<W>) {
        let (a, b) = (&self.a.store, &self.b.store);
        let range = |log: &AnyLog| (log.first(), log.end(), log.overdue());
        let same = a.log(entry).map(range) == b.log(entry).map(range)
            && a.events(entry).zip(b.events(entry)).all(|(a, b)| (self.same)(equal, a, b));
        self.report((!same).then_some(Difference::Events(W::ENTRIES[entry].name)));
    }

    fn column(&mut self, column: usize, equal: Comparer<W>) {
        let (a_store, b_store) = (&self.a.store, &self.b.store);
        let name = W::ENTRIES[column].name;
        let (a_table, b_table) = (&self.a.entities, &self.b.entities);
        let (a, b) = (self.a.store.directory(column), self.b.store.directory(column));
        let in_a = a.slots().filter_map(|in_a| {
            let entity = a_table.id(in_a);
            let in_b = b_table.slot(entity).ok()?;
            let values = a_store.value(column, in_a).zip(b_store.value(column, in_b));
            if !values.is_some_and(|(a, b)| (self.same)(equal, a, b)) {
                return Some((in_a, Difference::Component { entity, name }));
            }
            (a.times(in_a) != b.times(in_b)).then_some((in_a, Difference::Ticks { entity, name }))
        });
        let only_in_b = b.slots().filter_map(|in_b| {
            let entity = b_table.id(in_b);
            let in_a = a_table.slot(entity).ok().filter(|&in_a| !a.contains(in_a))?;
            Some((in_a, Difference::Component { entity, name }))
        });
        let mut found: Vec<_> = in_a.chain(only_in_b).take(self.limit - self.found.len()).collect();
        found.sort_by_key(|&(slot, _)| slot);
        // With other entities in it, a column's order differs as a matter of course.
        if found.is_empty() && a.owners().is_some() && a.len() == b.len() {
            let a_order = a.in_order().map(|slot| a_table.id(slot).index());
            let same = a_order.eq(b.in_order().map(|slot| b_table.id(slot).index()));
            self.report((!same).then_some(Difference::Order(name)));
        }
        self.report(found.into_iter().map(|(_, difference)| difference));
        let [ours, theirs] = [a, b]
            .map(|column| column.removals().map(|log| (log.first(), log.items(), log.overdue())));
        self.report((ours != theirs).then_some(Difference::Removals(name)));
    }
}
