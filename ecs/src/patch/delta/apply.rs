//! From a delta to another world.
//!
//! All that can fail is checked first. Then come the despawns and the removals, each with its hooks;
//! then the new entities, values and links; then the hooks for inserts; and the resources last.

use super::{Changes, Delta, Outline};
use crate::entity::{Entity, Slot};
use crate::patch::prefab::EntityMap;
use crate::raw::{ComponentOf, Lists, ResourceOf, Schema, WorldState};
use crate::schema::LinkEdit;
use crate::world::{
    AsComponent, AsResource, Entry, HasLinks, LastingComponents, Only, Tally, Visitor, Visits,
    link_table,
};
use alloc::vec;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::num::NonZeroU32;
use core::{fmt, mem};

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

type Resources<'a, W> = Only<AsResource, PutResource<'a, W>, false>;

/// Holds for every world that `world!` declares.
pub trait Applies:
    HasLinks<
    EntryList: for<'a> Visits<LastingComponents<Put<'a, Self>>>
                   + for<'a> Visits<Resources<'a, Self>>,
>
{
}

#[diagnostic::do_not_recommend]
impl<W: HasLinks> Applies for W where
    W::EntryList: for<'a> Visits<LastingComponents<Put<'a, W>>> + for<'a> Visits<Resources<'a, W>>
{
}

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

    fn entity(self, spawned: &[Entity]) -> Entity {
        match self {
            Self::Old(entity) => entity,
            Self::New(place) => spawned[place as usize],
        }
    }
}

impl<W: Applies> Delta<W> {
    pub(crate) fn apply_to(
        self,
        state: &mut WorldState<W>,
        ids: &mut EntityMap,
    ) -> Result<(), DeltaError> {
        let Self { outline, mut values } = self;
        let targets = outline.check(state, ids)?;
        ids.prepare_for(&outline.spawned, &state.entities);
        state.run_then_flush(|state| {
            outline.despawn(state, ids);
            outline.remove(state, ids);
            let columns = || outline.columns.iter().zip(&targets);
            columns().for_each(|(changes, targets)| before_inserts(state, changes.column, targets));
            let spawned = outline.spawn(state, ids, &targets);
            for (changes, targets) in columns() {
                if W::ENTRIES[changes.column].behaviour.is_link() {
                    relink(state, ids, changes, targets, &spawned);
                } else if !targets.is_empty() {
                    let put = Put { state, values: &mut values, ids, targets, spawned: &spawned };
                    LastingComponents::visit_one::<W>(changes.column, put);
                }
            }
            for (list, on) in [(&outline.disabled, true), (&outline.enabled, false)] {
                list.iter()
                    .filter_map(|&id| ids.get(id))
                    .for_each(|e| _ = state.set_disabled(e, on));
            }
            let hooked = outline.insert_requirements(state, &targets, &spawned);
            if !hooked.is_empty() {
                put_resources(state, &mut values, ids, true);
            }
            hooked.into_iter().for_each(|(entity, column)| state.run_insert_hook(entity, column));
        });
        // What hooks do to a resource they have done in the other world too, so it must not count twice.
        put_resources(state, &mut values, ids, false);
        Ok(())
    }
}

impl Outline {
    /// Returns, for each column, the targets of its `changed`.
    fn check<W: HasLinks>(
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
        let check = |changes: &Changes| {
            let survivors =
                changes.removed.iter().filter(|id| self.despawned.binary_search(id).is_err());
            survivors.copied().try_for_each(|id| target(id).map(drop))?;
            if let Some(table) = link_table::<W>(changes.column) {
                let stand_in =
                    |relink: &LinkEdit| relink.try_map(|id| target(id).map(Target::stand_in));
                let relinks: Vec<_> =
                    changes.relinks.iter().map(stand_in).collect::<Result<_, _>>()?;
                if !(table.allows)(state, &relinks) {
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
                Ok(_) => state.despawn_without_hooks(entity),
                Err(_) => {}
            }
        }
    }

    /// All the hooks run first, so that each sees its entity whole.
    fn remove<W: Schema>(&self, state: &mut WorldState<W>, ids: &EntityMap) {
        let mut removals = Vec::new();
        for &Changes { column, ref removed, .. } in &self.columns {
            for entity in removed.iter().filter_map(|&id| ids.get(id)) {
                removals.extend(state.entities.slot(entity).map(|slot| (entity, slot, column)));
            }
        }
        // Those of links come last, as they take the links apart.
        removals.sort_by_key(|&(.., column)| W::ENTRIES[column].behaviour.is_link());
        removals
            .iter()
            .for_each(|&(entity, slot, column)| state.before_remove(entity, slot, &column));
        for (_, slot, column) in removals {
            if state.store.directory(column).contains(slot) {
                state.note_change(column, slot, false);
                state.store.drop_component(column, &state.entities, slot);
            }
        }
    }

    /// Spawns the new entities, each among those that have the components which it is about to get.
    fn spawn<W: Schema>(
        &self,
        state: &mut WorldState<W>,
        ids: &mut EntityMap,
        targets: &[Vec<Target>],
    ) -> Vec<Entity> {
        let mut cells = Vec::new();
        for (changes, targets) in self.columns.iter().zip(targets) {
            cells.extend(targets.iter().filter_map(|target| match *target {
                Target::New(place) => Some((place as usize, changes.column)),
                Target::Old(_) => None,
            }));
        }
        cells.sort();
        let (mut cells, mut columns) = (cells.into_iter().peekable(), vec![]);
        let spawn = |(place, &id): (usize, &Entity)| {
            columns.clear();
            while let Some((_, column)) = cells.next_if(|cell| cell.0 == place) {
                columns.push(column);
            }
            let slot = state.allocator.take_chosen(Tally::of::<W>(&columns).shapes::<W>(&columns));
            state.entities.activate(slot);
            ids.insert(id, state.entities.id(slot));
            state.entities.id(slot)
        };
        self.spawned.iter().enumerate().map(spawn).collect()
    }

    /// Inserts what the components require and the delta does not speak of. Returns each entity
    /// and column whose `on_insert` is due.
    fn insert_requirements<W: Schema>(
        &self,
        state: &mut WorldState<W>,
        targets: &[Vec<Target>],
        spawned: &[Entity],
    ) -> Vec<(Entity, usize)> {
        let (mut hooked, mut required) = (Vec::new(), Vec::new());
        let unlisted = |column| self.column(column).is_none();
        for (&Changes { column, .. }, targets) in self.columns.iter().zip(targets) {
            let behaviour = &W::ENTRIES[column].behaviour;
            for &target in
                targets.iter().take_while(|_| behaviour.has_lifecycle() && !behaviour.is_link())
            {
                let (entity, is_new) = (target.entity(spawned), matches!(target, Target::New(_)));
                // Another member of its exclusive set may have displaced it.
                let slot = state.entities.slot(entity).ok();
                let Some(slot) = slot.filter(|&slot| state.store.directory(column).contains(slot))
                else {
                    continue;
                };
                state.insert_requirements(column, slot, is_new, &unlisted, &mut required);
                hooked.extend(required.drain(..).chain([column]).map(|column| (entity, column)));
            }
        }
        hooked
    }
}

/// Gives the world the delta's resources, or copies of them if the delta is to `keep` its own.
fn put_resources<W: Applies>(
    state: &mut WorldState<W>,
    values: &mut Lists<W>,
    ids: &EntityMap,
    keep: bool,
) {
    let entries = values.columns().map(|(entry, _)| entry).filter(|&entry| entry >= W::COMPONENTS);
    for entry in Vec::from_iter(entries) {
        Resources::visit_one::<W>(entry, PutResource { state, values, ids, keep });
    }
}

/// Runs the hooks of what the column's inserts are about to replace or displace.
fn before_inserts<W: Schema>(state: &mut WorldState<W>, column: usize, targets: &[Target]) {
    let behaviour = &W::ENTRIES[column].behaviour;
    if (behaviour.hooks.is_none() || behaviour.is_link())
        && !crate::raw::rival_has_hooks::<W>(column)
    {
        return;
    }
    for target in targets {
        if let Target::Old(entity) = *target
            && let Ok(slot) = state.entities.slot(entity)
        {
            state.before_insert(entity, slot, &column);
        }
    }
}

fn relink<W: HasLinks>(
    state: &mut WorldState<W>,
    ids: &EntityMap,
    changes: &Changes,
    targets: &[Target],
    spawned: &[Entity],
) {
    let table = link_table::<W>(changes.column).expect("a component that links");
    for &target in targets {
        if let Ok(slot) = state.entities.slot(target.entity(spawned))
            && !state.store.directory(changes.column).contains(slot)
        {
            (table.insert)(state, slot);
            if let Target::Old(_) = target {
                state.note_change(changes.column, slot, true);
            }
        }
    }
    let mapped = changes.relinks.iter().filter_map(|r| r.try_map(|id| ids.get(id).ok_or(())).ok());
    (table.relink)(state, &Vec::from_iter(mapped));
}

/// Moves the values of one component from a delta into a world.
pub struct Put<'a, W: Schema> {
    state: &'a mut WorldState<W>,
    values: &'a mut Lists<W>,
    ids: &'a EntityMap,
    targets: &'a [Target],
    spawned: &'a [Entity],
}

impl<W: Schema> Put<'_, W> {
    /// The slot for the value at `place`, and whether its entity was there before.
    #[inline]
    fn slot(&self, place: usize) -> Option<(Slot, bool)> {
        let target = self.targets[place];
        let slot = self.state.entities.slot(target.entity(self.spawned)).ok()?;
        Some((slot, matches!(target, Target::Old(_))))
    }
}

/// It is not a closure in a visitor, which would be compiled again for each entry.
fn translator(ids: &EntityMap) -> impl FnMut(Entity) -> Entity {
    |id| ids.get(id).unwrap_or(Entity::PLACEHOLDER)
}

impl<W: Schema, T, const N: usize> Visitor<Entry<AsComponent, T, N>> for Put<'_, W>
where
    T: ComponentOf<W>,
{
    fn visit(&mut self) {
        let values = mem::take(self.values.open::<T>().1);
        for (place, mut value) in values.into_iter().enumerate() {
            value.__map_entities(&mut translator(self.ids));
            if let Some((slot, is_old)) = self.slot(place) {
                self.state.column_mut().journaled(is_old).insert(slot, value);
            }
        }
    }
}

/// Moves or copies one resource from a delta into a world.
pub struct PutResource<'a, W: Schema> {
    state: &'a mut WorldState<W>,
    values: &'a mut Lists<W>,
    ids: &'a EntityMap,
    keep: bool,
}

impl<W: Schema, T, const N: usize> Visitor<Entry<AsResource, T, N>> for PutResource<'_, W>
where
    T: ResourceOf<W> + 'static,
{
    fn visit(&mut self) {
        let value = match (self.keep, T::FUNCTIONS.clone) {
            (true, Some(clone)) => self.values.resource::<T>().map(clone),
            _ => self.values.open_resource::<T>().pop(),
        };
        if let Some(mut value) = value {
            if let Some(map) = T::FUNCTIONS.map {
                map(&mut value, &mut translator(self.ids));
            }
            self.state.assign_resource(value);
        }
    }
}
