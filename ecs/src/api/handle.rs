//! A world and one of its entities, together.

use crate::entity::{Entity, NoSuchEntity};
use crate::inspect::Described;
use crate::raw::{HasComponent, HasEvent, Schema, state, state_mut};
use crate::schema::{Component, ComponentMut, Mutable};
use crate::world::Accepts;
use core::fmt;

/// An entity of a shared world, from [`World::entity`](crate::World::entity).
///
/// It prints as its id and its components, with `..` for the value of any that is not `Debug`.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// # world! { struct Game { components { Health } } }
/// # let mut world = Game::new();
/// fn is_hurt(entity: EntityRef<Game>) -> bool {
///     entity.get::<Health>().is_some_and(|health| health.0 < 5)
/// }
///
/// let bat = world.spawn(Health(2));
/// assert!(is_hurt(world.entity(bat)?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct EntityRef<'w, W> {
    pub(crate) world: &'w W,
    pub(crate) id: Entity,
}

impl<'w, W: Schema> EntityRef<'w, W> {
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

    /// As [`World::get`](crate::World::get).
    #[inline]
    #[must_use]
    pub fn get<T: Component>(&self) -> Option<&'w T>
    where
        W: HasComponent<T>,
    {
        state(self.world).column().get(self.id)
    }

    /// As [`World::has`](crate::World::has).
    #[inline]
    #[must_use]
    pub fn has<T: Component>(&self) -> bool
    where
        W: HasComponent<T>,
    {
        self.get::<T>().is_some()
    }

    /// As [`World::is_disabled`](crate::World::is_disabled).
    #[must_use]
    pub fn is_disabled(&self) -> bool {
        state(self.world).entities.has_disabled(self.id)
    }

    /// The entity's components in the order declared, each as its entry's name and something that
    /// prints its value, or `..` if the type is not `Debug`.
    pub fn components(
        &self,
    ) -> impl Iterator<Item = (&'static str, impl fmt::Debug + use<'w, W>)> + use<'w, W> {
        Described(state(self.world), self.id).components()
    }
}

impl<W> Clone for EntityRef<'_, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for EntityRef<'_, W> {}

/// An entity of a mutable world, from [`World::entity_mut`](crate::World::entity_mut).
///
/// A hook may despawn the entity while the handle lives, so its methods can fail as the world's do.
///
/// ```
/// # use ecs::prelude::*;
/// # #[derive(Component)] struct Frozen;
/// # #[derive(Component)] struct Flying;
/// # world! { struct Game { components { Frozen, Flying } } }
/// # let mut world = Game::new();
/// fn freeze(mut entity: EntityMut<Game>) -> Result<(), NoSuchEntity> {
///     entity.remove::<Flying>();
///     entity.insert(Frozen)
/// }
///
/// let bat = world.spawn(Flying);
/// freeze(world.entity_mut(bat)?)?;
/// assert!(world.has::<Frozen>(bat) && !world.has::<Flying>(bat));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct EntityMut<'w, W> {
    pub(crate) world: &'w mut W,
    pub(crate) id: Entity,
}

impl<'w, W: Schema> EntityMut<'w, W> {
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

    /// As [`World::get`](crate::World::get).
    #[inline]
    #[must_use]
    pub fn get<T: Component>(&self) -> Option<&T>
    where
        W: HasComponent<T>,
    {
        self.as_read_only().get()
    }

    /// As [`World::get_mut`](crate::World::get_mut).
    #[inline]
    #[must_use]
    pub fn get_mut<T: Mutable>(&mut self) -> Option<ComponentMut<'_, T>>
    where
        W: HasComponent<T>,
    {
        state_mut(self.world).column_mut::<T>().into_mut(self.id)
    }

    /// As [`World::has`](crate::World::has).
    #[inline]
    #[must_use]
    pub fn has<T: Component>(&self) -> bool
    where
        W: HasComponent<T>,
    {
        self.as_read_only().has::<T>()
    }

    /// As [`World::is_disabled`](crate::World::is_disabled).
    #[must_use]
    pub fn is_disabled(&self) -> bool {
        self.as_read_only().is_disabled()
    }

    /// As [`World::get_or_insert_with`](crate::World::get_or_insert_with).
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
        state_mut(self.world).get_or_insert_with(self.id, make)
    }

    /// As [`World::insert`](crate::World::insert).
    ///
    /// # Errors
    /// If the entity is no longer alive.
    #[inline]
    pub fn insert<B>(&mut self, bundle: B) -> Result<(), NoSuchEntity>
    where
        W: Accepts<B>,
    {
        state_mut(self.world).insert(self.id, W::parts(bundle))
    }

    /// As [`World::remove`](crate::World::remove).
    #[inline]
    pub fn remove<T: Component>(&mut self) -> Option<T>
    where
        W: HasComponent<T>,
    {
        state_mut(self.world).remove(self.id)
    }

    /// As [`World::take`](crate::World::take).
    #[inline]
    pub fn take<B>(&mut self) -> Option<B>
    where
        W: Accepts<B>,
    {
        state_mut(self.world).take(self.id).map(W::bundle_from_parts)
    }

    /// As [`World::remove_bundle`](crate::World::remove_bundle).
    ///
    /// # Errors
    /// If the entity is no longer alive.
    #[inline]
    pub fn remove_bundle<B>(&mut self) -> Result<(), NoSuchEntity>
    where
        W: Accepts<B>,
    {
        state_mut(self.world).remove_parts::<W::Parts>(self.id)
    }

    /// As [`World::disable`](crate::World::disable).
    ///
    /// # Errors
    /// If the entity is no longer alive.
    pub fn disable(&mut self) -> Result<(), NoSuchEntity> {
        state_mut(self.world).set_disabled(self.id, true)
    }

    /// As [`World::enable`](crate::World::enable).
    ///
    /// # Errors
    /// If the entity is no longer alive.
    pub fn enable(&mut self) -> Result<(), NoSuchEntity> {
        state_mut(self.world).set_disabled(self.id, false)
    }

    /// As [`World::trigger`](crate::World::trigger).
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// struct Hit;
    /// world! { struct Game { events { Hit } observers { die } } }
    ///
    /// fn die(hit: ecs::On<Hit>, mut commands: Commands<Game>) { commands.despawn(hit.entity()) }
    ///
    /// let mut world = Game::new();
    /// let orc = world.spawn(());
    /// world.entity_mut(orc)?.trigger(Hit);
    /// assert!(!world.contains(orc));
    /// # Ok::<(), NoSuchEntity>(())
    /// ```
    #[inline]
    pub fn trigger<T>(&mut self, event: T)
    where
        W: HasEvent<T>,
    {
        state_mut(self.world).run_then_flush(|state| state.trigger_now(self.id, &event));
    }

    /// As [`World::despawn`](crate::World::despawn).
    ///
    /// # Errors
    /// If the entity is no longer alive.
    pub fn despawn(self) -> Result<(), NoSuchEntity> {
        state_mut(self.world).despawn(self.id)
    }
}

impl<W: Schema> fmt::Debug for EntityRef<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Described(state(self.world), self.id).fmt(f)
    }
}

impl<W: Schema> fmt::Debug for EntityMut<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_read_only().fmt(f)
    }
}
