use super::pair::{Pair, are_equal, same_fingerprint};
use crate::bits::BLOCK;
use crate::change::Cursor;
use crate::entity::{Entity, EntityTable, Slot};
use crate::layout::{Allocator, Compaction};
use crate::raw::{AnyLog, Comparer, Directory, Schema, ValueRef, WorldState, state};
use crate::schema::EntryKind;
use crate::stamps::differing;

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

#[doc(hidden)]
pub fn equal<W: Comparable>(a: &W, b: &W) -> bool {
    first_differences(a, b, false, 1, 1).is_empty()
}

pub fn diff<W: Comparable>(a: &W, b: &W, of_each: usize) -> Vec<Difference> {
    first_differences(a, b, true, of_each, usize::MAX)
}

/// Those of entities and values come before those of bookkeeping. There are at most `of_each` for one entry or one
/// other kind, and it looks no further once it has `enough`.
fn first_differences<W: Comparable>(
    a: &W,
    b: &W,
    by_checksum: bool,
    of_each: usize,
    enough: usize,
) -> Vec<Difference> {
    let (a, b) = (state(a), state(b));
    let mut differences = Differences { by_checksum, found: Vec::new(), of_each };
    for (ours, theirs) in [(a, b), (b, a)] {
        let ids = unlike_slots(ours, theirs).map(|slot| ours.entities.id(slot));
        differences.report(ids.filter(|&id| !theirs.entities.contains(id)).map(Difference::Entity));
    }
    differences.report(
        differently_disabled(a, b)
            .into_iter()
            .map(|slot| Difference::Disabled(a.entities.id(slot))),
    );
    for (entry, comparer) in W::COMPARERS.iter().enumerate() {
        let Some(comparer) = *comparer else { continue };
        let pair = Pair { a, b, entry, comparer };
        match W::ENTRIES[entry].kind() {
            _ if differences.found.len() >= enough => return differences.found,
            EntryKind::Resource => differences.resource(&pair),
            EntryKind::Event => differences.events(&pair),
            _ => differences.column(&pair),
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

/// The living slots of `a` in which `b` does not have the same entity, in ascending order.
fn unlike_slots<'a, W: Schema>(
    a: &'a WorldState<W>,
    b: &'a WorldState<W>,
) -> impl Iterator<Item = Slot> {
    let (ours, theirs) = (&a.entities, &b.entities);
    Slot::each_of(
        a.allocator
            .differing_blocks(&b.allocator)
            .map(|block| (block, ours.alive(block) & !ours.same_lanes(theirs, block))),
    )
}

/// The slots in `a` of the entities that are alive in both and disabled in one, in ascending order.
fn differently_disabled<W: Schema>(a: &WorldState<W>, b: &WorldState<W>) -> Vec<Slot> {
    let (ours, theirs) = (&a.entities, &b.entities);
    if ours.disabled().is_empty() && theirs.disabled().is_empty() {
        return Vec::new();
    }
    let flipped = ours
        .disabled()
        .differences(theirs.disabled())
        .map(|(block, lanes)| (block, lanes & ours.alive(block)));
    let mut slots = Vec::from_iter(Slot::each_of(flipped).chain(unlike_slots(a, b)));
    slots.sort_unstable();
    slots.dedup();
    slots.retain(|&slot| {
        theirs
            .slot(ours.id(slot))
            .is_ok_and(|other| ours.is_disabled(slot) != theirs.is_disabled(other))
    });
    slots
}

fn same_layout<W: Schema>(a: &WorldState<W>, b: &WorldState<W>) -> bool {
    let same_compaction = match (&a.compaction, &b.compaction) {
        (Some(ours), Some(theirs)) => {
            Compaction::is_same((ours, &a.allocator, &a.store), (theirs, &b.allocator, &b.store))
        }
        (ours, theirs) => ours.is_none() && theirs.is_none(),
    };
    let has_moved = |slot| b.entities.contains(a.entities.id(slot));
    same_compaction
        && a.entities.waste() == b.entities.waste()
        && !unlike_slots(a, b).any(has_moved)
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

struct Differences {
    /// Whether values also differ if only a checksum tells them apart, as it does `0.0` and `-0.0`.
    by_checksum: bool,
    found: Vec<Difference>,
    of_each: usize,
}

impl Differences {
    fn are_same<W: Schema>(
        &self,
        differ: Comparer<W>,
        a: ValueRef<'_, W>,
        b: ValueRef<'_, W>,
    ) -> bool {
        are_equal(differ, a, b) && !(self.by_checksum && same_fingerprint(a, b) == Some(false))
    }
    fn report(&mut self, differences: impl IntoIterator<Item = Difference>) {
        self.found.extend(differences.into_iter().take(self.of_each));
    }

    fn resource<W: Schema>(&mut self, pair: &Pair<'_, W>) {
        let (a, b, entry) = (&pair.a.store, &pair.b.store, pair.entry);
        let same = (pair.is_same_resource()
            || self.are_same(pair.comparer, a.resource_value(entry), b.resource_value(entry)))
            && a.lent(entry) == b.lent(entry);
        self.report((!same).then_some(Difference::Resource(W::ENTRIES[entry].name)));
    }

    fn events<W: Schema>(&mut self, pair: &Pair<'_, W>) {
        let (a, b, entry) = (&pair.a.store, &pair.b.store, pair.entry);
        let same = a.log(entry).map(extent) == b.log(entry).map(extent)
            && pair.items().all(|number| {
                self.are_same(pair.comparer, a.event(entry, number), b.event(entry, number))
            });
        self.report((!same).then_some(Difference::Events(W::ENTRIES[entry].name)));
    }

    fn column<W: Schema>(&mut self, pair: &Pair<'_, W>) {
        let (a_store, b_store, column) = (&pair.a.store, &pair.b.store, pair.entry);
        let (name, blocks) = (W::ENTRIES[column].name, pair.blocks());
        let (a_table, b_table) = (&pair.a.entities, &pair.b.entities);
        let (a, b) = (a_store.directory(column), b_store.directory(column));
        // Most lanes have the same entity in both, and then runs of them are compared at once.
        let shared = |block| a.mask(block) & b.mask(block) & a_table.same_lanes(b_table, block);
        let settled = |block| {
            let lanes = if W::ENTRIES[column].is_tracked() { 0 } else { shared(block) };
            let equal = lanes & !pair.differing_lanes(block, lanes);
            if self.by_checksum && W::FINGERPRINT.is_some() {
                pair.lanes_of_same_checksum(block, equal)
            } else {
                equal
            }
        };
        let in_a =
            Slot::each_of(blocks.iter().map(|&block| (block, a.mask(block) & !settled(block))))
                .filter_map(|in_a| {
                    let entity = a_table.id(in_a);
                    let in_b = b_table.slot(entity).ok()?;
                    let values = a_store.value(column, in_a).zip(b_store.value(column, in_b));
                    if !values.is_some_and(|(a, b)| self.are_same(pair.comparer, a, b)) {
                        return Some((in_a, Difference::Component { entity, name }));
                    }
                    (a.times(in_a) != b.times(in_b))
                        .then_some((in_a, Difference::Ticks { entity, name }))
                });
        let only_in_b =
            Slot::each_of(blocks.iter().map(|&block| (block, b.mask(block) & !shared(block))))
                .filter_map(|in_b| {
                    let entity = b_table.id(in_b);
                    let in_a = a_table.slot(entity).ok().filter(|&in_a| !a.contains(in_a))?;
                    Some((in_a, Difference::Component { entity, name }))
                });
        let mut found: Vec<_> = in_a.chain(only_in_b).take(self.of_each).collect();
        found.sort_by_key(|&(slot, _)| slot);
        // With other entities in it, a column's order differs as a matter of course.
        if found.is_empty() && is_reordered((a, a_table), (b, b_table), &blocks) {
            self.report([Difference::Order(name)]);
        }
        self.report(found.into_iter().map(|(_, difference)| difference));
        if let (Some(ours), Some(theirs)) = (a.removals(), b.removals()) {
            let unshared = || (pair.items().start - ours.first()) as usize..;
            let same = extent(ours) == extent(theirs)
                && ours.items()[unshared()] == theirs.items()[unshared()];
            self.report((!same).then_some(Difference::Removals(name)));
        }
    }
}

fn extent(log: &AnyLog) -> impl PartialEq + use<> {
    (log.numbers(), log.overdue())
}

/// The slots in these blocks that have a value.
fn slots_in(column: &Directory, blocks: &[usize]) -> impl Iterator<Item = Slot> {
    Slot::each_of(blocks.iter().map(|&block| (block, column.mask(block))))
}

/// Whether two sparse columns are as long, and have their entities' indices in different orders. Beyond `blocks`, a slot
/// has the same entity in both.
fn is_reordered(
    a: (&Directory, &EntityTable),
    b: (&Directory, &EntityTable),
    blocks: &[usize],
) -> bool {
    let (Some(ours), Some(theirs)) = (a.0.order(), b.0.order()) else { return false };
    let index = |(column, table): (&Directory, &EntityTable), place: usize| {
        Some(table.id(Slot::nth(*column.owners()?.get(place)? as usize)).index())
    };
    let rewritten = differing(ours.sealed(), theirs.sealed())
        .flat_map(|chunk| chunk * BLOCK..(chunk + 1) * BLOCK);
    let mut places = rewritten.chain(slots_in(a.0, blocks).filter_map(|slot| a.0.rank(slot)));
    ours.count() == theirs.count() && places.any(|place| index(a, place) != index(b, place))
}
