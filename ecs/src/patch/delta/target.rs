//! Finding the entities of a delta in the world that it is to be applied to, or why it does not fit.

use super::{ColumnChanges, DeltaError, Summary};
use crate::entity::{Entity, Slot};
use crate::patch::EntityMap;
use crate::raw::{Schema, WorldState};
use crate::schema::LinkEdit;
use crate::world::Movable;
use alloc::vec::Vec;
use core::cell::Cell;
use core::num::NonZeroU32;

/// Where an entity of the delta is: in the world, or at this place among those that it spawns.
#[derive(Clone, Copy)]
pub enum Target {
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

    pub fn is_new(self) -> bool {
        matches!(self, Self::New(_))
    }

    /// Its slot, unless it has been despawned here. `spawned` has those of the new entities.
    #[inline]
    pub fn slot<W: Schema>(self, state: &WorldState<W>, spawned: &[Slot]) -> Option<Slot> {
        match self {
            Self::Old(entity) => state.entities.slot(entity).ok(),
            Self::New(place) => Some(spawned[place as usize]),
        }
    }
}

impl Summary {
    /// Returns, for each column, the targets of its `changed`.
    pub(super) fn check<W: Movable>(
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
                    None => match self.spawned.binary_search(&id) {
                        Ok(place) => place,
                        // This world has despawned it by itself, and what the delta says of it is passed over.
                        Err(_) => {
                            let dead =
                                ids.get(id).filter(|&entity| state.entities.has_issued(entity));
                            return dead.map(Target::Old).ok_or(DeltaError::UnknownEntity(id));
                        }
                    },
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
}
