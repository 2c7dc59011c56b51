//! Code that runs when a component comes or goes: hooks, and required components.

use super::queue::Origin;
use super::{Commands, HasComponent, HasEvent, HasResource, Schema, State};
use crate::Entity;
use crate::storage::{Component, ComponentMut, Hooked, Insertion, Mutable};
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
pub struct HookContext<'w, W: Schema> {
    pub(crate) state: &'w mut State<W>,
}

impl<'w, W: Schema> HookContext<'w, W> {
    pub(super) fn new(state: &'w mut State<W>) -> Self {
        Self { state }
    }

    /// As [`World::get_mut`](crate::World::get_mut).
    pub fn get_mut<T: Mutable>(&mut self, entity: Entity) -> Option<ComponentMut<'_, T>>
    where
        W: HasComponent<T>,
    {
        self.state.get_mut::<T>(entity)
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
        self.state.store.event_mut().log.push(event);
    }

    /// Queues structural changes. They are made after the operation that ran the hook, and before
    /// the call that began it returns.
    pub fn commands(&mut self) -> Commands<'_, W> {
        Commands::new(self.state, Origin::Hook)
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

/// When a component's hooks run, among those of its entity.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    /// First after an insert and last before a removal, so that other hooks find links intact.
    Links,
    User,
}

pub struct HookTable<W: Schema> {
    pub layer: Layer,
    pub on_insert: fn(&mut HookContext<'_, W>, Entity),
    pub on_replace: fn(&mut HookContext<'_, W>, Entity),
    pub on_remove: fn(&mut HookContext<'_, W>, Entity),
    pub dependants: fn(&W, Entity, &mut Vec<Entity>),
}

/// All that a component does in the world `W`, beyond being stored.
#[doc(hidden)]
pub struct Behaviour<W: Schema> {
    pub(super) hooks: Option<HookTable<W>>,
    require: Option<fn(&mut Requiring<'_, W>)>,
    /// Checks the component's invariants in a world that has just been loaded.
    #[cfg_attr(not(feature = "serde"), allow(dead_code))]
    pub(crate) validate: Option<fn(&State<W>) -> Result<(), String>>,
}

impl<W: Schema> Behaviour<W> {
    pub const NONE: Self = Self { hooks: None, require: None, validate: None };

    #[must_use]
    pub const fn hooks<T: Hooks<W>>(self) -> Self {
        self.hooks_in::<T>(Layer::User)
    }

    /// The behaviour of a component that links entities, which `validate` checks after a load.
    pub(crate) const fn links<T: Hooks<W>>(validate: fn(&State<W>) -> Result<(), String>) -> Self {
        Self { validate: Some(validate), ..Self::NONE.hooks_in::<T>(Layer::Links) }
    }

    const fn hooks_in<T: Hooks<W>>(mut self, layer: Layer) -> Self {
        self.hooks = Some(HookTable {
            layer,
            on_insert: T::on_insert,
            on_replace: T::on_replace,
            on_remove: T::on_remove,
            dependants: T::dependants,
        });
        self
    }

    #[must_use]
    pub const fn require(mut self, require: fn(&mut Requiring<'_, W>)) -> Self {
        self.require = Some(require);
        self
    }

    pub(super) const fn is_active(&self) -> bool {
        self.hooks.is_some() || self.require.is_some()
    }
}

impl<W: Schema> HookTable<W> {
    /// The hooks of the component numbered `column`, if it has any in this layer.
    #[inline]
    pub fn of(column: usize, layer: Layer) -> Option<&'static Self> {
        W::ENTRIES[column].behaviour.hooks.as_ref().filter(|hooks| hooks.layer == layer)
    }
}

/// Gives a component's [`Behaviour`]. Its bounds are checked once, where a world lists it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is declared with `hooks`, but has none for the world `{W}`",
    label = "needs `Hooks<{W}>`",
    note = "write `impl Hooks<{W}> for {Self}`, or take `hooks` out of its `#[component(..)]`"
)]
#[doc(hidden)]
pub trait Lifecycle<W: Schema> {
    const BEHAVIOUR: Behaviour<W>;
}

/// The lifecycle of a component without hooks or requirements.
#[doc(hidden)]
pub enum Inert {}

impl<W: Schema> Lifecycle<W> for Inert {
    const BEHAVIOUR: Behaviour<W> = Behaviour::NONE;
}

/// Inserts the components that others require of one entity.
pub struct Requiring<'w, W: Schema> {
    state: &'w mut State<W>,
    entity: Entity,
    /// Those inserted so far that have hooks, each after what it requires.
    hooked: Vec<usize>,
}

impl<'w, W: Schema> Requiring<'w, W> {
    pub(super) fn new(state: &'w mut State<W>, entity: Entity) -> Self {
        Self { state, entity, hooked: Vec::new() }
    }

    /// Inserts `T` if it is absent, and then what it requires. A cycle ends at the first component
    /// that is present.
    pub fn require<T: Component + Default>(&mut self)
    where
        W: HasComponent<T>,
    {
        let (state, slot) = (&mut *self.state, self.entity.slot());
        if !state.store.column::<T>().presence().contains(slot) {
            let at = Insertion { slots: &state.slots, column: W::INDEX, now: state.clock };
            state.store.column_mut().insert_new(slot, T::default(), at);
            self.requirements_of(W::INDEX);
            if W::ENTRIES[W::INDEX].behaviour.hooks.is_some() {
                self.hooked.push(W::INDEX);
            }
        }
    }

    pub(super) fn requirements_of(&mut self, column: usize) {
        if let Some(require) = W::ENTRIES[column].behaviour.require {
            require(self);
        }
    }

    pub(super) fn into_hooked(self) -> Vec<usize> {
        self.hooked
    }
}
