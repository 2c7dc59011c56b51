//! From two worlds to a delta.

use super::pairing::Pairing;
use super::{ColumnChanges, Delta, Summary};
use crate::bits::BitSet;
use crate::entity::{Entity, Slot};
use crate::patch::Lists;
use crate::raw::{Schema, WorldState};
use crate::schema::{LinkTable, View};
use crate::snapshot::same_fingerprint;
use alloc::vec;
use alloc::vec::Vec;

/// One component's values in the two worlds.
pub trait ValuePairs {
    fn differ(&self, now: Slot, earlier: Slot) -> bool;

    /// The same for some lanes of a block, which has values there in both worlds.
    fn differing(&self, block: usize, lanes: u64) -> u64;

    /// Calls `visit` with each id in the slot's value now. Returns whether its type can hold any.
    fn show_ids(&mut self, slot: Slot, visit: &mut dyn FnMut(Entity) -> Entity) -> bool;
}

/// The values of a component that links, which are compared in another way.
struct Unseen;

impl ValuePairs for Unseen {
    fn differ(&self, _: Slot, _: Slot) -> bool {
        false
    }

    fn differing(&self, _: usize, _: u64) -> u64 {
        0
    }

    fn show_ids(&mut self, _: Slot, _: &mut dyn FnMut(Entity) -> Entity) -> bool {
        false
    }
}

/// A delta that is being made.
pub struct Comparison<'a, W: Schema> {
    pub(super) pairing: Pairing<'a, W>,
    pub(super) delta: Delta<W>,
}

impl<W: Schema> Delta<W> {
    /// `shown` gives the mask, in each block of a world, of the entities that count. `compare` goes
    /// through the entries.
    pub(crate) fn between(
        [now, earlier]: [&WorldState<W>; 2],
        shown: &mut dyn FnMut(&WorldState<W>) -> Vec<u64>,
        compare: fn(&mut Comparison<'_, W>),
    ) -> Self {
        let (shown_now, shown_earlier) = (shown(now), shown(earlier));
        let pairing = Pairing::new(
            View { world: now.as_world(), shown: &shown_now },
            View { world: earlier.as_world(), shown: &shown_earlier },
        );
        let delta = Self { summary: entities(&pairing), values: Lists::EMPTY };
        let mut comparison = Comparison { pairing, delta };
        compare(&mut comparison);

        let mut delta = comparison.delta;
        let required = required_by::<W>(&delta.summary.columns);
        delta.summary.columns.retain(|c| !c.is_empty() || required.contains(c.column));
        delta
    }
}

/// What has happened to the entities themselves.
fn entities<W: Schema>(pairing: &Pairing<'_, W>) -> Summary {
    let (now, earlier) = (&pairing.now.state().entities, &pairing.earlier.state().entities);
    let mut summary = Summary::default();
    summary.spawned.extend(pairing.spawned.iter().map(|&slot| now.id(slot)));
    summary.despawned.extend(pairing.despawned.iter().map(|&slot| earlier.id(slot)));
    summary.spawned.sort_unstable();
    summary.despawned.sort_unstable();
    summary.left.extend(summary.despawned.iter().filter(|&&id| now.contains(id)));
    summary.spared = Some(spared(pairing));
    if now.disabled().is_empty() && earlier.disabled().is_empty() {
        return summary;
    }
    let flipped = (0..pairing.now.shown.len()).flat_map(|block| {
        let lanes = now.disabled().mask(block) ^ earlier.disabled().mask(block);
        Slot::each(block, lanes & pairing.same(block))
    });
    let moved =
        pairing.moved.iter().filter(|&&(a, b)| now.is_disabled(a) != earlier.is_disabled(b));
    let spawned = pairing.spawned.iter().copied().filter(|&slot| now.is_disabled(slot));
    for slot in flipped.chain(moved.map(|&(slot, _)| slot)).chain(spawned) {
        let list = if now.is_disabled(slot) { &mut summary.disabled } else { &mut summary.enabled };
        list.push(now.id(slot));
    }
    summary
}

/// The entities that are still shown, although they depended on one that is not.
fn spared<W: Schema>(pairing: &Pairing<'_, W>) -> Vec<Entity> {
    let (earlier, mut found) = (pairing.earlier.state(), Vec::new());
    for &slot in pairing.despawned.iter().filter(|&&slot| earlier.has_hooks(slot)) {
        earlier.dependants(slot, |column| !W::ENTRIES[column].transient, &mut found);
    }
    found.retain(|&id| pairing.now.slot(id).is_some());
    found.sort_unstable();
    found.dedup();
    found
}

/// What the components that have been inserted require, to any depth. If a delta lists one of those,
/// it says who has it, and applying the delta must not insert it for anyone else.
fn required_by<W: Schema>(columns: &[ColumnChanges]) -> BitSet {
    let mut required = BitSet::EMPTY;
    let mut pending =
        Vec::from_iter(columns.iter().filter(|c| !c.changed.is_empty()).map(|c| c.column));
    while let Some(column) = pending.pop() {
        let direct = W::ENTRIES[column].behaviour.requirements.iter().map(|r| r.column);
        pending.extend(direct.filter(|&column| required.insert(column)));
    }
    required
}

impl<W: Schema> Comparison<'_, W> {
    /// Notes the changes to a column, unless it has been listed before. Returns the slots now of the
    /// values that the delta needs. `itself` has the later column on both sides.
    pub(super) fn column(
        &mut self,
        column: usize,
        values: &mut dyn ValuePairs,
        itself: &dyn ValuePairs,
    ) -> Vec<Slot> {
        let columns = &mut self.delta.summary.columns;
        let Err(place) = columns.binary_search_by_key(&column, |changes| changes.column) else {
            return Vec::new();
        };
        let pairing = &self.pairing;
        let (now, earlier) = (pairing.now.state(), pairing.earlier.state());
        let (new, old) = (now.store.directory(column), earlier.store.directory(column));

        // A value with a NaN is not even equal to itself, so only its fingerprint can tell that it is as it was.
        let looks_same = |slot, before| {
            let values = now.store.value(column, slot).zip(earlier.store.value(column, before));
            values.and_then(|(a, b)| same_fingerprint(a, b)) == Some(true)
        };
        let (mut changed, mut removed) = (vec![0; pairing.now.shown.len()], Vec::new());
        for (block, mask) in new.masks() {
            let (lanes, had) = (mask & pairing.same(block), old.mask(block));
            if lanes != 0 {
                let differing = values.differing(block, lanes & had);
                changed[block] = lanes & !had | differing;
                if differing != 0 && W::FINGERPRINT.is_some() {
                    let unsure = Slot::each(block, itself.differing(block, differing));
                    unsure
                        .filter(|&slot| looks_same(slot, slot))
                        .for_each(|slot| changed[block] &= !slot.bit());
                }
            }
        }
        for (block, mask) in old.masks() {
            removed.extend(Slot::each(block, mask & pairing.same(block) & !new.mask(block)));
        }
        let mut mark = |slot: Slot| changed[slot.block()] |= slot.bit();
        for &(slot, before) in &pairing.moved {
            match (new.contains(slot), old.contains(before)) {
                (true, true) if !values.differ(slot, before) => {}
                (true, true) if itself.differ(slot, slot) && looks_same(slot, before) => {}
                (true, _) => mark(slot),
                (false, true) => removed.push(before),
                _ => {}
            }
        }
        pairing.spawned.iter().copied().filter(|&slot| new.contains(slot)).for_each(mark);
        removed.extend(pairing.despawned.iter().filter(|&&slot| old.contains(slot)));
        if !pairing.spawned.is_empty() {
            mark_referrers(pairing, column, values, &mut changed);
        }

        let masks = changed.into_iter().enumerate();
        let slots = Vec::from_iter(masks.flat_map(|(block, mask)| Slot::each(block, mask)));
        let changed = slots.iter().map(|&slot| now.entities.id(slot)).collect();
        let removed = removed.into_iter().map(|slot| earlier.entities.id(slot)).collect();
        columns.insert(place, ColumnChanges { column, changed, removed, edits: Vec::new() });
        slots
    }

    pub(super) fn links(&mut self, column: usize, table: &LinkTable<W>) {
        self.column(column, &mut Unseen, &Unseen);
        let edits = (table.between)(self.pairing.now, self.pairing.earlier);
        let changes = self.delta.summary.columns.iter_mut().find(|c| c.column == column);
        changes.expect("it has just been added").edits = edits;
    }
}

/// Marks the values that refer to a spawned entity. A replica has a dead id there, since it did not
/// know the entity when it got the value. To send the value again spares it any record of such ids.
fn mark_referrers<W: Schema>(
    pairing: &Pairing<'_, W>,
    column: usize,
    values: &mut dyn ValuePairs,
    changed: &mut [u64],
) {
    for (block, mask) in pairing.now.state().store.directory(column).masks() {
        for slot in Slot::each(block, mask & pairing.now.mask(block)) {
            let mut mark = |id| {
                if pairing.is_spawned(id) {
                    changed[block] |= slot.bit();
                }
                id
            };
            if !values.show_ids(slot, &mut mark) {
                return;
            }
        }
    }
}
