//! A world and one of its entities, together.

use crate::World;
use crate::entity::{Entity, NoSuchEntity};
use crate::storage::{Component, ComponentMut, Mutable};
use crate::world::{Accepts, HasComponent};

/// An entity of a shared world, from [`World::entity`].
///
/// It prints as its id and its components, with `..` for the value of any that is not `Debug`.
pub struct EntityRef<'w, W> {
    pub(crate) world: &'w W,
    pub(crate) id: Entity,
}

impl<'w, W: World> EntityRef<'w, W> {
    /// The entity's id.
    #[must_use]
    pub fn id(&self) -> Entity {
        self.id
    }

    /// The entity's world.
    #[must_use]
    pub fn world(&self) -> &'w W {
        self.world
    }

    /// As [`World::get`].
    #[inline]
    #[must_use]
    pub fn get<T: Component>(&self) -> Option<&'w T>
    where
        W: HasComponent<T>,
    {
        self.world.get(self.id)
    }

    /// As [`World::has`].
    #[inline]
    #[must_use]
    pub fn has<T: Component>(&self) -> bool
    where
        W: HasComponent<T>,
    {
        self.world.has::<T>(self.id)
    }
}

impl<W> Clone for EntityRef<'_, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for EntityRef<'_, W> {}

/// An entity of a mutable world, from [`World::entity_mut`].
///
/// A hook may despawn the entity while the handle lives, so its methods can fail as the world's do.
pub struct EntityMut<'w, W> {
    pub(crate) world: &'w mut W,
    pub(crate) id: Entity,
}

impl<'w, W: World> EntityMut<'w, W> {
    /// The entity's id.
    #[must_use]
    pub fn id(&self) -> Entity {
        self.id
    }

    /// The entity's world.
    #[must_use]
    pub fn world(&self) -> &W {
        self.world
    }

    /// The entity's world, mutably.
    pub fn world_mut(&mut self) -> &mut W {
        self.world
    }

    /// Gives up the handle for its borrow of the world.
    #[must_use]
    pub fn into_world(self) -> &'w mut W {
        self.world
    }

    /// A shared handle to the same entity.
    #[must_use]
    pub fn as_read_only(&self) -> EntityRef<'_, W> {
        EntityRef { world: self.world, id: self.id }
    }

    /// As [`World::get`].
    #[inline]
    #[must_use]
    pub fn get<T: Component>(&self) -> Option<&T>
    where
        W: HasComponent<T>,
    {
        self.as_read_only().get()
    }

    /// As [`World::get_mut`].
    #[inline]
    #[must_use]
    pub fn get_mut<T: Mutable>(&mut self) -> Option<ComponentMut<'_, T>>
    where
        W: HasComponent<T>,
    {
        self.world.get_mut::<T>(self.id)
    }

    /// As [`World::has`].
    #[inline]
    #[must_use]
    pub fn has<T: Component>(&self) -> bool
    where
        W: HasComponent<T>,
    {
        self.as_read_only().has::<T>()
    }

    /// As [`World::get_or_insert_with`].
    ///
    /// # Errors
    /// If the entity is no longer alive.
    #[inline]
    pub fn get_or_insert_with<T: Mutable>(
        &mut self,
        make: impl FnOnce() -> T,
    ) -> Result<ComponentMut<'_, T>, NoSuchEntity>
    where
        W: HasComponent<T>,
    {
        self.world.get_or_insert_with(self.id, make)
    }

    /// As [`World::insert`].
    ///
    /// # Errors
    /// If the entity is no longer alive.
    #[inline]
    pub fn insert<B>(&mut self, bundle: B) -> Result<(), NoSuchEntity>
    where
        W: Accepts<B>,
    {
        self.world.insert(self.id, bundle)
    }

    /// As [`World::remove`].
    #[inline]
    pub fn remove<T: Component>(&mut self) -> Option<T>
    where
        W: HasComponent<T>,
    {
        self.world.remove(self.id)
    }

    /// As [`World::despawn`].
    ///
    /// # Errors
    /// If the entity is no longer alive.
    pub fn despawn(self) -> Result<(), NoSuchEntity> {
        self.world.despawn(self.id)
    }
}
