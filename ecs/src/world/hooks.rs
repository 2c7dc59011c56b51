//! Code that runs when a component comes or goes: hooks, and required components.

use super::Commands;
use crate::entity::Entity;
use crate::queue::Origin;
use crate::raw::{HasComponent, HasEvent, HasResource, Lifecycle, Schema, WorldState};
use crate::schema::{
    Behaviour, Component, ComponentMut, HookTable, Hooked, Layer, Mutable, Requirement,
};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Deref;

/// What a `#[component(hooks)]` component does when it is inserted, replaced or removed in a world
/// `W`. Implement it for one world, or for any that has what the hooks use.
///
/// Hooks run on every path that adds or removes the component, and see the entity intact. They do
/// not run when a world is cloned, rolled back, loaded or dropped.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// #[component(hooks)]
/// struct Enemy;
///
/// #[derive(Default)]
/// struct Kills(u32);
///
/// impl<W: World + HasResource<Kills>> Hooks<W> for Enemy {
///     fn on_remove(world: &mut HookContext<W>, _: Entity) {
///         world.resource_mut::<Kills>().0 += 1;
///     }
/// }
///
/// world! { struct Game { components { Enemy } resources { Kills } } }
///
/// let mut world = Game::new();
/// let enemy = world.spawn(Enemy);
/// world.despawn(enemy)?;
/// assert_eq!(world.resource::<Kills>().0, 1);
/// # Ok::<(), ecs::NoSuchEntity>(())
/// ```
#[allow(unused_variables)]
pub trait Hooks<W: Schema>: Hooked {
    /// Runs after each insert of the component, whether it is new or replaces another, once the
    /// whole bundle and all that it requires are in place.
    fn on_insert(world: &mut HookContext<'_, W>, entity: Entity) {}

    /// Runs before an insert overwrites the component, while the old value can still be read.
    fn on_replace(world: &mut HookContext<'_, W>, entity: Entity) {}

    /// Runs before the component is removed or its entity despawned, while the entity still has
    /// all its components. It does not run when the component is replaced.
    fn on_remove(world: &mut HookContext<'_, W>, entity: Entity) {}

    /// Adds to `dependants` the entities that are to be despawned before this one is. Dead ids,
    /// repeats and cycles are harmless.
    fn dependants(world: &W, entity: Entity, dependants: &mut Vec<Entity>) {}
}

/// The world as a hook has it. It dereferences to the world for reading, can write components and
/// resources, and changes structure through [`commands`](Self::commands).
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)] struct Gold(u32);
/// #[derive(Component)] #[component(hooks)] struct Chest(u32);
/// world! { struct Game { components { Gold, Chest } } }
///
/// impl Hooks<Game> for Chest {
///     fn on_remove(world: &mut HookContext<Game>, chest: Entity) {
///         let coins = world.get::<Chest>(chest).unwrap().0;
///         world.commands().spawn(Gold(coins));
///     }
/// }
///
/// let mut world = Game::new();
/// let chest = world.spawn(Chest(50));
/// world.despawn(chest)?;
/// assert_eq!(world.query::<&Gold>().single()?.0, 50);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct HookContext<'w, W: Schema> {
    pub(crate) state: &'w mut WorldState<W>,
}

impl<W: Schema> HookContext<'_, W> {
    /// As [`World::get_mut`](crate::World::get_mut).
    pub fn get_mut<T: Mutable>(&mut self, entity: Entity) -> Option<ComponentMut<'_, T>>
    where
        W: HasComponent<T>,
    {
        self.state.column_mut::<T>().into_mut(entity)
    }

    /// As [`World::resource_mut`](crate::World::resource_mut).
    pub fn resource_mut<T>(&mut self) -> &mut T
    where
        W: HasResource<T>,
    {
        self.state.store.resource_mut().get_mut()
    }

    /// As [`World::send`](crate::World::send).
    pub fn send<T>(&mut self, event: T)
    where
        W: HasEvent<T>,
    {
        self.state.store.events_mut().push(event);
    }

    /// Queues structural changes. They are made after the operation that ran the hook, and before
    /// the call that began it returns.
    pub fn commands(&mut self) -> Commands<'_, W> {
        let origin = Origin::Hook(self.state.queue.depth());
        Commands::new(self.state, origin)
    }
}

impl<W: Schema> Deref for HookContext<'_, W> {
    type Target = W;

    fn deref(&self) -> &W {
        self.state.as_world()
    }
}

impl<W: Schema> fmt::Debug for HookContext<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HookContext").finish_non_exhaustive()
    }
}

impl<W: Schema> Behaviour<WorldState<W>> {
    #[must_use]
    pub const fn hooks<T: Hooks<W>>(self) -> Self {
        self.hooks_in::<T>(Layer::User)
    }

    /// The behaviour of a component that links entities, which `validate` checks after a load.
    pub(crate) const fn links<T: Hooks<W>>(
        validate: fn(&WorldState<W>) -> Result<(), String>,
    ) -> Self {
        Self { validate: Some(validate), ..Self::NONE.hooks_in::<T>(Layer::Links) }
    }

    const fn hooks_in<T: Hooks<W>>(mut self, layer: Layer) -> Self {
        self.hooks = Some(HookTable {
            layer,
            on_insert: |state, entity| T::on_insert(&mut HookContext { state }, entity),
            on_replace: |state, entity| T::on_replace(&mut HookContext { state }, entity),
            on_remove: |state, entity| T::on_remove(&mut HookContext { state }, entity),
            dependants: |state, entity, found| T::dependants(state.as_world(), entity, found),
        });
        self
    }
}

impl<W: Schema> Requirement<WorldState<W>> {
    pub const fn of<T: Component + Default>() -> Self
    where
        W: HasComponent<T>,
    {
        let insert = |state: &mut WorldState<W>, slot, spawning: bool| {
            state.column_mut().journaled(!spawning).insert(slot, T::default());
        };
        Self { column: W::INDEX, insert }
    }
}

/// The lifecycle of a component without hooks or requirements.
#[doc(hidden)]
pub enum Inert {}

impl<W: Schema> Lifecycle<W> for Inert {
    const BEHAVIOUR: Behaviour<WorldState<W>> = Behaviour::NONE;
}
