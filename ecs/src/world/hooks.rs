//! Hooks and required components, as users declare them.

use crate::entity::Entity;
use crate::raw::{HasComponent, HasEvent, HasResource, One, Schema, WorldState, state_mut};
use crate::schema::{
    Behaviour, Cause, Component, ComponentMut, HookKind, HookTable, Hooked, LinkKind, Mutable,
    Requirement, Vacancy,
};
use crate::world::BundleParts;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Deref;

/// What a `#[component(hooks)]` component does when it is inserted, replaced or removed in a world
/// `W`. Implement it for one world, or for any that has what the hooks use.
///
/// Hooks see the entity intact. They do not run when a world is cloned, rolled back, loaded or dropped,
/// nor for a write in place. Whether they run for a [copy, a move](crate::Prefabs) or a
/// [delta](crate::Deltas) is the component's choice:
///
/// | `#[component(..)]` | For hooks that | For a copy, a move or a delta |
/// |---|---|---|
/// | `hooks(always)` | keep books, such as a count or an index | They run, and can ask [why](HookContext::cause). |
/// | `hooks(first_hand)` | make things happen, such as a spawn | They do not run, as their effects come along. |
/// | `hooks` | are never copied, moved or sent | `cargo build` fails, and explains the choice. |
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

    /// Adds to `dependants` the entities that this one owns. They are despawned before it is, and are copied
    /// and moved with it. Dead ids, repeats and cycles are harmless.
    ///
    /// A delta also asks this of the earlier world, which is a clone. So it must not rely on a transient entry.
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
    cause: Cause,
}

impl<'w, W: Schema> HookContext<'w, W> {
    #[inline(always)]
    fn new(world: &'w mut W, cause: Cause) -> Self {
        Self { state: state_mut(world), cause }
    }

    /// Why the hook runs, so that it can tell a death from a move or from leaving a view.
    #[must_use]
    pub fn cause(&self) -> Cause {
        self.cause
    }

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
        self.state.resource_mut()
    }

    /// As [`World::send`](crate::World::send).
    pub fn send<T>(&mut self, event: T)
    where
        W: HasEvent<T>,
    {
        self.state.store.events_mut().push(event);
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

impl<W: Schema> Behaviour<W> {
    #[must_use]
    pub const fn hooks<T: Hooks<W>>(mut self, kind: HookKind) -> Self {
        self.hooks = Some(HookTable {
            run: [
                |world, entity, why| T::on_insert(&mut HookContext::new(world, why), entity),
                |world, entity, why| T::on_replace(&mut HookContext::new(world, why), entity),
                |world, entity, why| T::on_remove(&mut HookContext::new(world, why), entity),
            ],
            kind,
            dependants: T::dependants,
        });
        self
    }

    /// The behaviour of a component that links entities, which `validate` checks after a load.
    pub(crate) const fn of_links<T: Hooks<W>>(
        kind: LinkKind,
        validate: fn(&W) -> Result<(), String>,
    ) -> Self {
        Self {
            links: Some(kind),
            validate: Some(validate),
            ..Self::NONE.hooks::<T>(HookKind::Always)
        }
    }
}

impl<W: Schema> Requirement<W> {
    pub const fn of<T: Component + Default>() -> Self
    where
        W: HasComponent<T>,
    {
        Self::with::<T>(|vacancy| vacancy.fill(T::default()))
    }

    pub const fn with<T>(insert: fn(Vacancy<'_, W>)) -> Self
    where
        W: HasComponent<T>,
    {
        Self { column: W::INDEX, insert }
    }
}

impl<W: Schema> Vacancy<'_, W> {
    pub fn fill<T: Component>(self, value: T)
    where
        W: HasComponent<T>,
    {
        One(value).insert(state_mut(self.world), self.slot, self.spawning);
    }
}
