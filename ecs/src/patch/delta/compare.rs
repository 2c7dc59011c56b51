//! From two worlds to a delta.

use super::findings::{Findings, differs};
use super::pairing::Pairing;
use super::referrers::Referrers;
use super::{ColumnChanges, Delta, Summary};
use crate::bits::BitSet;
use crate::entity::{Entity, Slot};
use crate::patch::Lists;
use crate::raw::{Cloner, Comparer, List, Schema, state};
use crate::schema::View;
use crate::snapshot::{Pair, are_equal};
use crate::world::{ResourceTransfer, Transfer};
use alloc::vec::Vec;

/// A delta that is being made.
pub struct Comparison<'a, W: Schema> {
    pub(super) pairing: Pairing<'a, W>,
    findings: &'a mut Findings,
    /// Whether every listed resource counts as changed.
    all_resources: bool,
    pub(super) delta: Delta<W>,
}

impl<W: Schema> Delta<W> {
    /// `compare` goes through the entries.
    pub(crate) fn between(
        now: View<'_, W>,
        earlier: View<'_, W>,
        compare: fn(&mut Comparison<'_, W>),
    ) -> Self {
        Self::from_findings([now, earlier], &mut Findings::default(), false, compare)
    }

    /// A delta for each of several views of two worlds. Each is the masks of what it shows now, and of what it showed
    /// earlier, unless it is new.
    pub(crate) fn for_each_view(
        [now, earlier]: [&W; 2],
        views: &[(Vec<u64>, Option<Vec<u64>>)],
        compare: fn(&mut Comparison<'_, W>),
    ) -> Vec<Self> {
        let mut findings = Findings::default();
        let all = findings.shown.insert(alloc::vec![0; state(now).entities.reach()]);
        views
            .iter()
            .for_each(|(shown, _)| all.iter_mut().zip(shown).for_each(|(all, mask)| *all |= mask));
        let delta = |(shown, before): &(Vec<u64>, Option<Vec<u64>>)| {
            let earlier =
                View { world: earlier, shown: Some(before.as_deref().unwrap_or_default()) };
            Self::from_findings(
                [View { world: now, shown: Some(shown) }, earlier],
                &mut findings,
                before.is_none(),
                compare,
            )
        };
        views.iter().map(delta).collect()
    }

    fn from_findings<'a>(
        [now, earlier]: [View<'a, W>; 2],
        findings: &'a mut Findings,
        all_resources: bool,
        compare: fn(&mut Comparison<'_, W>),
    ) -> Self {
        let pairing = Pairing::new(now, earlier);
        let delta = Self { summary: entities(&pairing), values: Lists::EMPTY };
        let mut comparison = Comparison { pairing, findings, all_resources, delta };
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
        let (pairing, by_value) = (&self.pairing, matches!(transfer, Transfer::Component(_)));
        let blocks = self.findings.of(&pair, by_value, &|block| pairing.same(block));
        let (mut changed, gained, removed) = pairing.changes(&pair, blocks, by_value);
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
        columns.insert(
            place,
            ColumnChanges {
                column: pair.entry,
                changed: ids,
                gained: Some(gained),
                removed,
                edits,
            },
        );
    }

    fn resource(
        &mut self,
        mut pair: Pair<'_, W>,
        cloner: &Cloner<W>,
        transfer: &ResourceTransfer<W>,
    ) {
        pair.comparer = transfer.comparer.unwrap_or(pair.comparer);
        let [now, earlier] = [pair.a, pair.b].map(|state| state.store.resource_value(pair.entry));
        let mut changed = self.all_resources
            || !pair.is_same_resource() && !are_equal(pair.comparer, now, earlier);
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
    /// The lanes now of the values that are new or have changed, with their blocks and in no order; the entities that have
    /// gained one, in ascending order; and the slots earlier of those that are gone.
    /// Only these `blocks` may differ. Links are compared in another way, and not `by_value`.
    fn changes(
        &self,
        pair: &Pair<'_, W>,
        blocks: &[(usize, u64)],
        by_value: bool,
    ) -> (Vec<(usize, u64)>, Vec<Entity>, Vec<Slot>) {
        let (new, old) = (pair.a.store.directory(pair.entry), pair.b.store.directory(pair.entry));
        let (mut changed, mut gained, mut removed) = (Vec::new(), Vec::new(), Vec::new());
        for &(block, differing) in blocks {
            let (has, had) = (new.mask(block), old.mask(block));
            if (differing | has ^ had) & self.now.mask(block) == 0 {
                continue;
            }
            let same = self.same(block);
            changed.push((block, same & (has & !had | differing)));
            gained
                .extend(Slot::each(block, same & has & !had).map(|slot| pair.a.entities.id(slot)));
            removed.extend(Slot::each(block, same & had & !has));
        }
        let mut mark = |slot: Slot| changed.push((slot.block(), slot.bit()));
        for &(slot, before) in &self.moved {
            match (new.contains(slot), old.contains(before)) {
                (true, true) if !by_value || !differs(pair, slot, before) => {}
                (true, had) => {
                    mark(slot);
                    gained.extend((!had).then(|| pair.a.entities.id(slot)));
                }
                (false, true) => removed.push(before),
                _ => {}
            }
        }
        self.spawned.iter().copied().filter(|&slot| new.contains(slot)).for_each(mark);
        removed.extend(self.despawned.iter().filter(|&&slot| old.contains(slot)));
        gained.sort_unstable();
        (changed, gained, removed)
    }

    /// The blocks of a column of links that have to be looked at, of which these `differ`. A link counts only if both its
    /// ends are in view, so if that is narrowed, one can come or go where nothing has been written.
    fn linked(&self, column: usize, differ: &[(usize, u64)]) -> Vec<usize> {
        if self.now.shown.is_none() {
            return differ.iter().map(|&(block, _)| block).collect();
        }
        let [new, old] = [self.now, self.earlier].map(|view| view.state().store.directory(column));
        (0..self.reach()).filter(|&block| new.mask(block) | old.mask(block) != 0).collect()
    }
}
