//! From two worlds to a delta.

use super::pairing::Pairing;
use super::referrers::Referrers;
use super::{ColumnChanges, Delta, Summary};
use crate::bits::BitSet;
use crate::entity::{Entity, Slot};
use crate::patch::Lists;
use crate::raw::{Cloner, Comparer, List, Schema, ValueRef};
use crate::schema::View;
use crate::snapshot::{Pair, same_fingerprint};
use crate::world::{ResourceTransfer, Transfer};
use alloc::vec::Vec;

/// A delta that is being made.
pub struct Comparison<'a, W: Schema> {
    pub(super) pairing: Pairing<'a, W>,
    pub(super) delta: Delta<W>,
}

impl<W: Schema> Delta<W> {
    /// `compare` goes through the entries.
    pub(crate) fn between(
        now: View<'_, W>,
        earlier: View<'_, W>,
        compare: fn(&mut Comparison<'_, W>),
    ) -> Self {
        let pairing = Pairing::new(now, earlier);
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
    let flipped = now.disabled().differences(earlier.disabled());
    let flipped = Slot::each_of(flipped.map(|(block, lanes)| (block, lanes & pairing.same(block))));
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

/// Whether a value that is not `==` to an earlier one has changed. One with a NaN is not even equal to itself, so only its
/// fingerprint can tell that it is as it was.
fn has_changed<W: Schema>(
    comparer: Comparer<W>,
    now: ValueRef<'_, W>,
    earlier: ValueRef<'_, W>,
) -> bool {
    comparer(now, now) == 0 || same_fingerprint(now, earlier) != Some(true)
}

impl<W: Schema> Comparison<'_, W> {
    /// Notes the changes to the cloner's entry, unless it has been listed before.
    pub(super) fn entry(
        &mut self,
        cloner: &Cloner<W>,
        comparer: Comparer<W>,
        transfer: &Transfer<W>,
    ) {
        let (a, b) = (self.pairing.now.state(), self.pairing.earlier.state());
        let pair = Pair { a, b, entry: cloner.entry(), comparer };
        if let Transfer::Resource(resource) = transfer {
            return self.resource(pair, cloner, resource);
        }
        let columns = &mut self.delta.summary.columns;
        let Err(place) = columns.binary_search_by_key(&pair.entry, |changes| changes.column) else {
            return;
        };
        let (pairing, blocks) = (&self.pairing, pair.blocks());
        let (mut changed, removed) =
            pairing.changes(&pair, &blocks, matches!(transfer, Transfer::Component(_)));
        let mut edits = Vec::new();
        match *transfer {
            Transfer::Links(table) => {
                edits = (table.between)(
                    pairing.now,
                    pairing.earlier,
                    &pairing.linked(pair.entry, blocks),
                )
            }
            Transfer::Component(map) => Referrers::new(pairing, cloner, map).add_to(&mut changed),
            Transfer::Resource(_) => {}
        }
        changed.sort_by_key(|&(block, _)| block);
        changed.dedup_by(|next, kept| {
            kept.1 |= if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });

        let count = changed.iter().map(|(_, lanes)| lanes.count_ones() as usize).sum();
        let mut ids = Vec::with_capacity(count);
        changed.iter().for_each(|&(block, lanes)| a.entities.ids(block).add_to(&mut ids, lanes));
        if count != 0 && matches!(transfer, Transfer::Component(_)) {
            let values = &mut self.delta.values.open(pair.entry).values;
            values.reserve(count);
            for (block, lanes) in changed {
                a.store.each_run(pair.entry, block, lanes, &mut |_, run| {
                    values.push_clone(run, cloner)
                });
            }
        }
        let removed = removed.into_iter().map(|slot| b.entities.id(slot)).collect();
        columns.insert(place, ColumnChanges { column: pair.entry, changed: ids, removed, edits });
    }

    fn resource(
        &mut self,
        mut pair: Pair<'_, W>,
        cloner: &Cloner<W>,
        transfer: &ResourceTransfer<W>,
    ) {
        pair.comparer = transfer.comparer.unwrap_or(pair.comparer);
        let [now, earlier] = [pair.a, pair.b].map(|state| state.store.resource_value(pair.entry));
        let mut changed = !pair.is_same_resource()
            && (pair.comparer)(now, earlier) != 0
            && has_changed(pair.comparer, now, earlier);
        if let Some(map) = transfer.map.filter(|_| !changed && !self.pairing.spawned.is_empty()) {
            let mut copy = List::new(pair.entry);
            copy.push_clone(now, cloner);
            map(&mut copy, &mut |id| {
                changed |= self.pairing.is_spawned(id);
                id
            });
        }
        if changed && self.delta.values.get(pair.entry).is_none() {
            self.delta.values.open(pair.entry).values.push_clone(now, cloner);
        }
    }
}

impl<W: Schema> Pairing<'_, W> {
    /// The lanes now of the values that are new or have changed, with their blocks and in no order, and the slots earlier of
    /// those that are gone. Only these `blocks` may differ. Links are compared in another way, and not `by_value`.
    fn changes(
        &self,
        pair: &Pair<'_, W>,
        blocks: &[usize],
        by_value: bool,
    ) -> (Vec<(usize, u64)>, Vec<Slot>) {
        let (new, old) = (pair.a.store.directory(pair.entry), pair.b.store.directory(pair.entry));
        let differs = |slot, before| {
            let values =
                pair.a.store.value(pair.entry, slot).zip(pair.b.store.value(pair.entry, before));
            values.is_some_and(|(a, b)| {
                (pair.comparer)(a, b) != 0 && has_changed(pair.comparer, a, b)
            })
        };
        let (mut changed, mut removed) = (Vec::new(), Vec::new());
        for &block in blocks {
            let same = self.same(block);
            let (has, had) = (new.mask(block) & same, old.mask(block) & same);
            let mut differing = if by_value { pair.differing_lanes(block, has & had) } else { 0 };
            if differing != 0 && W::FINGERPRINT.is_some() {
                let unsure = Slot::each(
                    block,
                    Pair { b: pair.a, ..*pair }.differing_lanes(block, differing),
                );
                unsure
                    .filter(|&slot| !differs(slot, slot))
                    .for_each(|slot| differing &= !slot.bit());
            }
            changed.push((block, has & !had | differing));
            removed.extend(Slot::each(block, had & !has));
        }
        let mut mark = |slot: Slot| changed.push((slot.block(), slot.bit()));
        for &(slot, before) in &self.moved {
            match (new.contains(slot), old.contains(before)) {
                (true, true) if !by_value || !differs(slot, before) => {}
                (true, _) => mark(slot),
                (false, true) => removed.push(before),
                _ => {}
            }
        }
        self.spawned.iter().copied().filter(|&slot| new.contains(slot)).for_each(mark);
        removed.extend(self.despawned.iter().filter(|&&slot| old.contains(slot)));
        (changed, removed)
    }

    /// The blocks of a column of links that have to be looked at, of which these `differ`. A link counts only if both its
    /// ends are in view, so if that is narrowed, one can come or go where nothing has been written.
    fn linked(&self, column: usize, differ: Vec<usize>) -> Vec<usize> {
        if self.now.shown.is_none() {
            return differ;
        }
        let [new, old] = [self.now, self.earlier].map(|view| view.state().store.directory(column));
        (0..self.reach()).filter(|&block| new.mask(block) | old.mask(block) != 0).collect()
    }
}
