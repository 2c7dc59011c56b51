//! From a delta to another world.
//!
//! All that can fail is checked first. Then come the despawns and the removals, each with its hooks;
//! then the new entities, values and links; then the hooks for inserts; and the resources last.

use super::{ColumnChanges, Delta, Summary};
use crate::entity::{Entity, Slot};
use crate::patch::{EntityMap, Lists};
use crate::raw::{List, Schema, WorldState};
use crate::schema::{DueHook, Hook, LinkEdit};
use crate::world::{Movable, shape_of};
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::fmt;
use core::num::NonZeroU32;

/// Why a delta was not applied. Nothing has changed, neither in the world nor in the map.
///
/// ```
/// # use ecs::prelude::*;
/// # world! { struct Game {} }
/// let (mut server, mut replica, mut ids) = (Game::new(), Game::new(), EntityMap::new());
/// let orc = server.spawn(());
/// replica.apply(server.delta::<()>(&Game::new()), &mut ids)?;
///
/// let again = replica.apply(server.delta::<()>(&Game::new()), &mut ids);
/// assert_eq!(again, Err(ecs::DeltaError::AlreadySpawned(orc)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum DeltaError {
    /// The delta changes this entity, for which the map has no living one. It starts from another
    /// state than the world is in, or the entity has been despawned here.
    UnknownEntity(Entity),
    /// The delta spawns this entity, for which the map has a living one. It may have been applied before.
    AlreadySpawned(Entity),
    /// The delta would put an entity below itself in a tree.
    Cycle {
        /// The name of the tree, such as `Tree<Scene>`.
        tree: &'static str,
    },
}

impl fmt::Display for DeltaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownEntity(id) => {
                write!(f, "the delta changes entity {id}, which this world lacks")
            }
            Self::AlreadySpawned(id) => {
                write!(f, "the delta spawns entity {id}, which this world has")
            }
            Self::Cycle { tree } => write!(f, "the delta would make a cycle in `{tree}`"),
        }
    }
}

impl core::error::Error for DeltaError {}

/// Where an entity of the delta is: in the world, or at this place among those that it spawns.
#[derive(Clone, Copy)]
enum Target {
    Old(Entity),
    New(u32),
}

impl Target {
    /// An id for checks, which for a new entity is one that no world has.
    fn stand_in(self) -> Entity {
        match self {
            Self::Old(entity) => entity,
            Self::New(place) => Entity::new(u32::MAX, NonZeroU32::MIN.saturating_add(place)),
        }
    }

    fn is_new(self) -> bool {
        matches!(self, Self::New(_))
    }

    /// Its slot, unless a despawn has taken it along. `spawned` has those of the new entities.
    #[inline]
    fn slot<W: Schema>(self, state: &WorldState<W>, spawned: &[Slot]) -> Option<Slot> {
        match self {
            Self::Old(entity) => state.entities.slot(entity).ok(),
            Self::New(place) => Some(spawned[place as usize]),
        }
    }
}

impl<W: Movable> Delta<W> {
    pub(crate) fn apply_to(
        self,
        state: &mut WorldState<W>,
        ids: &mut EntityMap,
    ) -> Result<(), DeltaError> {
        let Self { summary, mut values } = self;
        let targets = summary.check(state, ids)?;
        ids.prepare_for(&summary.spawned, &state.entities);
        state.run_then_flush(|state| {
            summary.despawn(state, ids);
            summary.remove(state, ids);
            let columns = || summary.columns.iter().zip(&targets);
            columns().for_each(|(changes, targets)| before_inserts(state, changes.column, targets));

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
            for (list, on) in [(&summary.disabled, true), (&summary.enabled, false)] {
                list.iter()
                    .filter_map(|&id| ids.get(id))
                    .for_each(|e| _ = state.set_disabled(e, on));
            }

            let due = summary.insert_requirements(state, &targets, &spawned);
            if !due.is_empty() {
                put_resources(state, &mut values, ids, true);
            }
            state.run_hooks(due);
        });
        // What hooks do to a resource they have done in the other world too, so it must not count twice.
        put_resources(state, &mut values, ids, false);
        Ok(())
    }
}

impl Summary {
    /// Returns, for each column, the targets of its `changed`.
    fn check<W: Movable>(
        &self,
        state: &WorldState<W>,
        ids: &EntityMap,
    ) -> Result<Vec<Vec<Target>>, DeltaError> {
        let living = |id| ids.get(id).filter(|&entity| state.entities.contains(entity));
        if let Some(&id) = self.spawned.iter().find(|&&id| living(id).is_some()) {
            return Err(DeltaError::AlreadySpawned(id));
        }
        if let Some(&id) = self.despawned.iter().find(|&&id| ids.get(id).is_none()) {
            return Err(DeltaError::UnknownEntity(id));
        }
        // The lists are mostly in the same order, so the place after the last one is tried first.
        let next_place = Cell::new(0);
        let target = |id: Entity| {
            let place = match self.spawned.get(next_place.get()) {
                Some(&next) if next == id => next_place.get(),
                _ => match living(id) {
                    Some(entity) => return Ok(Target::Old(entity)),
                    None => {
                        self.spawned.binary_search(&id).or(Err(DeltaError::UnknownEntity(id)))?
                    }
                },
            };
            next_place.set(place + 1);
            Ok(Target::New(place as u32))
        };
        self.disabled.iter().chain(&self.enabled).try_for_each(|&id| target(id).map(drop))?;
        let check = |changes: &ColumnChanges| {
            let survivors =
                changes.removed.iter().filter(|id| self.despawned.binary_search(id).is_err());
            survivors.copied().try_for_each(|id| target(id).map(drop))?;
            if let Some(table) = WorldState::<W>::link_table(changes.column) {
                let stand_in =
                    |edit: &LinkEdit| edit.try_map(|id| target(id).map(Target::stand_in));
                let edits: Vec<_> = changes.edits.iter().map(stand_in).collect::<Result<_, _>>()?;
                if !(table.allows)(state.as_world(), &edits) {
                    return Err(DeltaError::Cycle { tree: W::ENTRIES[changes.column].name });
                }
            }
            let mut targets = Vec::with_capacity(changes.changed.len());
            changes.changed.iter().try_for_each(|&id| target(id).map(|t| targets.push(t)))?;
            Ok(targets)
        };
        self.columns.iter().map(check).collect()
    }

    /// A despawn takes the entity's dependants with it, but for those that stand for an entity which the
    /// delta keeps. That one has only gone out of view with its parent, or has been moved.
    fn despawn<W: Schema>(&self, state: &mut WorldState<W>, ids: &mut EntityMap) {
        let mut doomed = Vec::from_iter(self.despawned.iter().filter_map(|&id| ids.get(id)));
        self.despawned.iter().for_each(|&id| ids.forget(id));
        doomed.sort_unstable();
        let ids = RefCell::new(ids);
        let find = |state: &WorldState<W>, slot, found: &mut Vec<Entity>| {
            state.dependants(slot, |_| true, found);
            found.retain(|&e| doomed.binary_search(&e).is_ok() || !ids.borrow_mut().has_image(e));
        };
        for &entity in &doomed {
            match state.entities.slot(entity) {
                Ok(slot) if state.has_hooks(slot) => {
                    state.despawn_walking(entity, find, |_, _, _| {})
                }
                Ok(slot) => state.despawn_without_hooks(slot),
                Err(_) => {}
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
        state.run_hooks(due);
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
            ids.insert(id, entity);
            (slot, entity)
        };
        self.spawned.iter().enumerate().map(reserve).collect()
    }

    /// Inserts what the components require and the delta does not speak of. Returns the hooks that are due.
    fn insert_requirements<W: Schema>(
        &self,
        state: &mut WorldState<W>,
        targets: &[Vec<Target>],
        spawned: &[Slot],
    ) -> Vec<DueHook> {
        let (mut due, unlisted) = (state.no_hooks(), |column| self.column(column).is_none());
        for (changes @ &ColumnChanges { column, .. }, targets) in self.columns.iter().zip(targets) {
            if is_link::<W>(changes) || !W::ENTRIES[column].behaviour.has_lifecycle() {
                continue;
            }
            for &target in targets {
                // Another member of its exclusive set may have displaced it.
                if let Some(slot) = target.slot(state, spawned)
                    && state.store.directory(column).contains(slot)
                {
                    state.require(slot, &[column], target.is_new(), &unlisted, &mut due);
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

/// Runs the hooks of what the column's inserts are about to replace or displace.
fn before_inserts<W: Schema>(state: &mut WorldState<W>, column: usize, targets: &[Target]) {
    let behaviour = &W::ENTRIES[column].behaviour;
    if (behaviour.hooks.is_some() && !behaviour.is_link())
        || crate::raw::rival_has_hooks::<W>(column)
    {
        for target in targets.iter().filter(|target| !target.is_new()) {
            if let Some(slot) = target.slot(state, &[]) {
                state.before_insert(slot, &[column]);
            }
        }
    }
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
