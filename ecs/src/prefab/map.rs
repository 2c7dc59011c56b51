use crate::entity::{Entity, IdList};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Index;

/// Which new entity each entity of a [`Prefab`](crate::Prefab) has become.
///
/// `map[id]` is [`get`](Self::get) for an id that must be there, and panics on any other.
///
/// ```
/// use ecs::prelude::*;
///
/// world! { #[derive(Clone)] struct Game {} }
///
/// let mut world = Game::new();
/// let [ship, stranger] = [(); 2].map(|()| world.spawn(()));
/// let new = world.instantiate(&world.extract([ship]));
/// assert!(world.contains(new[ship]) && new[ship] != ship);
/// assert_eq!(new.get(stranger), None);
/// ```
#[derive(Clone, PartialEq)]
pub struct EntityMap {
    pub(super) old: Arc<IdList>,
    /// By the row of the old id.
    pub(super) new: Vec<Entity>,
}

impl EntityMap {
    /// The new id for an old one.
    #[inline]
    #[must_use]
    pub fn get(&self, old: Entity) -> Option<Entity> {
        Some(self.new[self.old.row(old)? as usize])
    }

    /// The new ids, in the order of the [prefab's](crate::Prefab::entities).
    #[must_use]
    pub fn entities(&self) -> &[Entity] {
        &self.new
    }

    /// Each old id with its new one, in that order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Entity, Entity)> + Clone {
        self.old.as_slice().iter().copied().zip(self.new.iter().copied())
    }

    /// The number of entities.
    #[must_use]
    pub fn len(&self) -> usize {
        self.new.len()
    }

    /// Whether there is no entity.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.new.is_empty()
    }
}

impl Eq for EntityMap {}

impl Index<Entity> for EntityMap {
    type Output = Entity;

    #[track_caller]
    fn index(&self, old: Entity) -> &Entity {
        let Some(row) = self.old.row(old) else { panic!("entity {old} is not in the map") };
        &self.new[row as usize]
    }
}

impl fmt::Debug for EntityMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
