//! From a delta to another world.
//!
//! All that can fail is checked first. Then come the despawns and the removals, each with its hooks;
//! then the new entities, values and links; then the hooks for inserts; and the resources last.

use super::target::Target;
use super::{ColumnChanges, Delta, DeltaError, Summary};
use crate::entity::{Entity, Slot};
use crate::patch::{EntityMap, Lists};
use crate::raw::{List, Schema, WorldState, rival_has_hooks};
use crate::schema::{Cause, DueHook, Hook, LinkEdit};
use crate::world::{Movable, shape_of};
use alloc::vec::Vec;
use core::cell::RefCell;

impl<W: Movable> Delta<W> {
    pub(crate) fn apply_to(
        self,
        state: &mut WorldState<W>,
        ids: &mut EntityMap,
        is_muted: bool,
    ) -> Result<(), DeltaError> {
        let Self { mut summary, mut values } = self;
        // An entity that this world has predicted needs no spawn.
        let is_predicted = |id: &mut Entity| {
            ids.offered(*id).is_some_and(|entity| state.entities.contains(entity))
        };
        let predicted = Vec::from_iter(summary.spawned.extract_if(.., is_predicted));
        let targets = summary.check(state, ids)?;
        predicted.iter().chain(&summary.spawned).for_each(|&id| ids.withdraw(id));
        ids.prepare_for(&summary.spawned, &state.entities);
        state.run_then_flush(|state| {
            state.pending.is_muted = is_muted;
            summary.despawn(state, ids);
            summary.remove(state, ids);
            let columns = || summary.columns.iter().zip(&targets);
            let inserts = Vec::from_iter(
                columns().map(|(changes, targets)| before_inserts(state, changes.column, targets)),
            );

            let (spawned, new_ids) = summary.reserve_slots(state, ids, &targets);
            let ids = &*ids;
            state.spawn_rows(&spawned, &new_ids, |state| {
                for (changes, targets) in columns()
                    .filter(|(changes, _)| !changes.changed.is_empty() && !is_link::<W>(changes))
                {
                    put(state, &mut values.open(changes.column).values, ids, targets, &spawned);
                }
            });
            for (changes, targets) in columns().filter(|(changes, _)| is_link::<W>(changes)) {
                edit_links(state, ids, changes, targets, &spawned);
            }
            // A spawn is enabled unless the delta says otherwise, also where it fills a prediction.
            for (list, on) in
                [(&predicted, false), (&summary.disabled, true), (&summary.enabled, false)]
            {
                list.iter()
                    .filter_map(|&id| ids.get(id))
                    .for_each(|e| _ = state.set_disabled(e, on));
            }

            let due = summary.insert_requirements(state, &inserts, &spawned);
            if !due.is_empty() {
                put_resources(state, &mut values, ids, true);
            }
            state.run_hooks(due, Cause::Delta);
            summary.despawn_orphans(state, ids);
            state.pending.is_muted = false;
        });
        // What hooks do to a resource they have done in the other world too, so it must not count twice.
        put_resources(state, &mut values, ids, false);
        Ok(())
    }
}

impl Summary {
    /// A despawn takes the entity's dependants with it, but for those that the other world has kept. Such a one
    /// has been moved, or only its parent has gone out of view.
    fn despawn<W: Schema>(&self, state: &mut WorldState<W>, ids: &mut EntityMap) {
        let here = |list: &[Entity]| {
            let mut entities = Vec::from_iter(list.iter().filter_map(|&id| ids.get(id)));
            entities.sort_unstable();
            entities
        };
        let (doomed, left) = (here(&self.despawned), here(&self.left));
        // In an identity every entity stands for an id, also one that the delta has never heard of.
        let spared = self.spared.as_deref().filter(|_| ids.is_identity()).map(here);
        self.despawned.iter().for_each(|&id| ids.forget(id));
        let ids = RefCell::new(ids);
        let is_kept = |entity| match &spared {
            Some(spared) => spared.binary_search(&entity).is_ok(),
            None => doomed.binary_search(&entity).is_err() && ids.borrow_mut().has_image(entity),
        };
        let cause = |entity| match doomed.binary_search(&entity) {
            Ok(_) if left.binary_search(&entity).is_ok() => Some(Cause::LeftView),
            Ok(_) => Some(Cause::Delta),
            Err(_) => None,
        };
        let find = |state: &WorldState<W>, slot, found: &mut Vec<Entity>| {
            state.dependants(slot, |_| true, found);
            found.retain(|&entity| !is_kept(entity));
        };
        for &root in &doomed {
            match state.entities.slot(root) {
                Ok(slot) if state.has_hooks(slot) => {
                    // What this world has added by itself goes for the same reason as what it depends on.
                    let cause = |entity| cause(entity).or(cause(root)).unwrap_or(Cause::Delta);
                    state.despawn_walking(root, &cause, find, |_, _, _| {});
                }
                Ok(slot) => state.despawn_without_hooks(slot),
                Err(_) => {}
            }
        }
    }

    /// Despawns what the delta gives to an owner that this world has despawned by itself.
    fn despawn_orphans<W: Schema>(&self, state: &mut WorldState<W>, ids: &EntityMap) {
        for ColumnChanges { column, edits, .. } in &self.columns {
            for edit in edits {
                let owner = match *edit {
                    LinkEdit::Attach { parent, .. } => parent,
                    LinkEdit::Link { target, .. } if W::ENTRIES[*column].rules.despawn_sources => {
                        target
                    }
                    _ => continue,
                };
                if let (Some(owner), Some(orphan)) = (ids.get(owner), ids.get(edit.subject()))
                    && !state.entities.contains(owner)
                {
                    state.despawn_now(orphan);
                }
            }
        }
    }

    /// All the hooks run first, so that each sees its entity whole.
    fn remove<W: Schema>(&self, state: &mut WorldState<W>, ids: &EntityMap) {
        let (mut removals, mut due) = (Vec::new(), state.no_hooks());
        for &ColumnChanges { column, ref removed, .. } in &self.columns {
            for slot in removed.iter().filter_map(|&id| state.entities.slot(ids.get(id)?).ok()) {
                state.list_hook(&mut due, Hook::Remove, slot, column);
                removals.push((slot, column));
            }
        }
        state.run_hooks(due, Cause::Delta);
        removals.into_iter().for_each(|(slot, column)| _ = state.drop_component(slot, column));
    }

    /// Reserves a slot and an id for each new entity, among those that have the components which it is about to get.
    fn reserve_slots<W: Schema>(
        &self,
        state: &mut WorldState<W>,
        ids: &mut EntityMap,
        targets: &[Vec<Target>],
    ) -> (Vec<Slot>, Vec<Entity>) {
        let mut cells = Vec::new();
        for (changes, targets) in self.columns.iter().zip(targets) {
            cells.extend(targets.iter().filter_map(|target| match *target {
                Target::New(place) => Some((place as usize, changes.column)),
                Target::Old(_) => None,
            }));
        }
        cells.sort();
        let mut cells = cells.into_iter().peekable();
        let reserve = |(place, &id): (usize, &Entity)| {
            let mut columns =
                core::iter::from_fn(|| Some(cells.next_if(|cell| cell.0 == place)?.1));
            let slot = state.allocator.take_chosen(shape_of::<W>(&mut columns));
            let entity = state.issue(slot);
            ids.record(id, entity);
            (slot, entity)
        };
        self.spawned.iter().enumerate().map(reserve).collect()
    }

    /// Inserts what the components require and the delta does not speak of. `targets` are those that
    /// [`before_inserts`] gave. Returns the hooks that are due.
    fn insert_requirements<W: Schema>(
        &self,
        state: &mut WorldState<W>,
        targets: &[Vec<Target>],
        spawned: &[Slot],
    ) -> Vec<DueHook> {
        let (mut due, unlisted) = (state.no_hooks(), |column| self.column(column).is_none());
        for (&ColumnChanges { column, .. }, targets) in self.columns.iter().zip(targets) {
            for &target in targets {
                // Another member of its exclusive set may have displaced it.
                if let Some(slot) = target.slot(state, spawned)
                    && state.store.directory(column).contains(slot)
                {
                    state.require(
                        slot,
                        &[column],
                        (target.is_new(), Cause::Delta),
                        &unlisted,
                        &mut due,
                    );
                }
            }
        }
        due
    }
}

fn is_link<W: Schema>(changes: &ColumnChanges) -> bool {
    W::ENTRIES[changes.column].behaviour.is_link()
}

fn translator(ids: &EntityMap) -> impl FnMut(Entity) -> Entity {
    |id| ids.get(id).unwrap_or(Entity::PLACEHOLDER)
}

/// Runs the hooks of what the column's inserts are about to replace or displace. Returns the targets for which there
/// is more to do than to store the value: not those for which it is a write in place.
fn before_inserts<W: Schema>(
    state: &mut WorldState<W>,
    column: usize,
    targets: &[Target],
) -> Vec<Target> {
    let behaviour = &W::ENTRIES[column].behaviour;
    if behaviour.is_link() || !(behaviour.has_lifecycle() || rival_has_hooks::<W>(column, false)) {
        return Vec::new();
    }
    let is_insert = |target: &Target| {
        if target.is_new() {
            return true;
        }
        let slot = target.slot(state, &[]).filter(|&slot| !state.is_written_in_place(slot, column));
        slot.inspect(|&slot| state.before_insert(slot, &[column], Cause::Delta)).is_some()
    };
    targets.iter().copied().filter(is_insert).collect()
}

/// Moves the values of one component into the world, one to each target.
fn put<W: Movable>(
    state: &mut WorldState<W>,
    values: &mut List<W>,
    ids: &EntityMap,
    targets: &[Target],
    spawned: &[Slot],
) {
    WorldState::map_ids(values, &mut translator(ids));
    let mut slots = Vec::new();
    for mut alike in targets.chunk_by(|a, b| a.is_new() == b.is_new()) {
        while let [first, ..] = *alike {
            slots.clear();
            slots.extend(alike.iter().map_while(|target| target.slot(state, spawned)));
            state.store_list(values, &slots, first.is_new());
            alike = &alike[slots.len()..];
            if alike.split_off_first().is_some() {
                values.drop_first();
            }
        }
    }
}

fn edit_links<W: Movable>(
    state: &mut WorldState<W>,
    ids: &EntityMap,
    changes: &ColumnChanges,
    targets: &[Target],
    spawned: &[Slot],
) {
    let table = WorldState::<W>::link_table(changes.column).expect("a component that links");
    for &target in targets {
        if let Some(slot) = target.slot(state, spawned)
            && !state.store.directory(changes.column).contains(slot)
        {
            (table.insert)(state.as_world_mut(), slot, target.is_new());
        }
    }
    let mapped =
        changes.edits.iter().filter_map(|edit| edit.try_map(|id| ids.get(id).ok_or(())).ok());
    (table.apply)(state.as_world_mut(), &Vec::from_iter(mapped));
}

/// Gives the world the delta's resources, or copies of them if the delta is to `keep` its own.
fn put_resources<W: Movable>(
    state: &mut WorldState<W>,
    values: &mut Lists<W>,
    ids: &EntityMap,
    keep: bool,
) {
    for listed in values.iter_mut() {
        state.assign_resource(&mut listed.values, &mut translator(ids), keep);
    }
}
