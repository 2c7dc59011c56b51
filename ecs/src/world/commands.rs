use super::Accepts;
use super::parts::BundleParts;
use crate::entity::{Entity, Slot};
use crate::queue::{Apply, BoxError, Operands, Origin};
use crate::raw::{HasComponent, PendingValues, Recorder, Schema, WorldState};
use crate::schema::Component;
use core::fmt;

/// Records structural changes to the world `W`, which are made in order when the system returns.
///
/// A command whose target is dead by then is skipped, and what it would have inserted is dropped.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)] struct Gun;
/// #[derive(Component)] struct Bullet { from: Entity }
/// world! { struct Game { components { Gun, Bullet } } }
///
/// fn fire(guns: Query<Entity, With<Gun>>, mut commands: Commands<Game>) {
///     for gun in &guns {
///         commands.spawn(Bullet { from: gun });
///     }
/// }
///
/// let mut world = Game::new();
/// world.spawn(Gun);
/// world.run(fire);
/// assert_eq!(world.query::<&Bullet>().count(), 1);
/// ```
pub struct Commands<'w, W: Schema> {
    pub(crate) recorder: Recorder<'w, W>,
    pub(crate) origin: Origin,
}

impl<'w, W: Schema> Commands<'w, W> {
    pub(super) fn new(state: &'w mut WorldState<W>, origin: Origin) -> Self {
        let WorldState { entities, allocator, queue, closures, store, .. } = state;
        let recorder =
            Recorder { entities, allocator, queue, closures, pending: PendingValues::new(store) };
        Self { recorder, origin }
    }

    /// Queues a new entity and returns its id, which can be stored and used in later commands at
    /// once. It is not alive until the commands are applied.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// let orc = world.run(|mut commands: Commands<Game>, all: Query<Entity>| {
    ///     let orc = commands.spawn(Health(10));
    ///     assert!(!all.contains(orc));
    ///     orc
    /// });
    /// assert!(world.has::<Health>(orc));
    /// ```
    #[inline]
    pub fn spawn<B>(&mut self, bundle: B) -> Entity
    where
        W: Accepts<B>,
    {
        let parts = W::parts(bundle);
        let slot = parts.reserve_slot(self.recorder.allocator);
        let entity = self.push_spawn(spawn::<W, W::Parts>, slot);
        parts.enqueue(&mut self.recorder, self.origin);
        entity
    }

    /// Queues [`World::insert`](crate::World::insert).
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Frozen;
    /// # world! { struct Game { components { Health, Frozen } } }
    /// # let mut world = Game::new();
    /// let orc = world.spawn(Health(10));
    /// world.run(|mut commands: Commands<Game>| commands.insert(orc, Frozen));
    /// assert!(world.has::<Frozen>(orc));
    /// ```
    #[inline]
    pub fn insert<B>(&mut self, entity: Entity, bundle: B)
    where
        W: Accepts<B>,
    {
        W::parts(bundle).enqueue(&mut self.recorder, self.origin);
        self.push(insert::<W, W::Parts>, entity, entity);
    }

    /// Queues [`World::remove`](crate::World::remove), and drops the component.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Frozen;
    /// # world! { struct Game { components { Frozen } } }
    /// # let mut world = Game::new();
    /// let orc = world.spawn(Frozen);
    /// world.run(|mut commands: Commands<Game>| commands.remove::<Frozen>(orc));
    /// assert!(!world.has::<Frozen>(orc));
    /// ```
    #[inline]
    pub fn remove<T: Component>(&mut self, entity: Entity)
    where
        W: HasComponent<T>,
    {
        let remove: Apply<WorldState<W>> = |state, operands| {
            state.remove_now::<T>(operands.target);
            Ok(())
        };
        self.push(remove, entity, entity);
    }

    /// Queues [`World::remove_bundle`](crate::World::remove_bundle).
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Frozen;
    /// # #[derive(Component)] struct Flying;
    /// # world! { struct Game { components { Health, Frozen, Flying } } }
    /// # let mut world = Game::new();
    /// let bat = world.spawn((Health(2), Flying));
    /// world.run(|mut commands: Commands<Game>| commands.remove_bundle::<(Flying, Frozen)>(bat));
    /// assert!(world.has::<Health>(bat) && !world.has::<Flying>(bat));
    /// ```
    #[inline]
    pub fn remove_bundle<B>(&mut self, entity: Entity)
    where
        W: Accepts<B>,
    {
        let remove: Apply<WorldState<W>> = |state, operands| {
            if let Ok(slot) = state.entities.slot(operands.target) {
                state.remove_parts_now::<W::Parts>(operands.target, slot);
            }
            Ok(())
        };
        self.push(remove, entity, entity);
    }

    /// Queues [`World::despawn`](crate::World::despawn).
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// fn bury(query: Query<(Entity, &Health)>, mut commands: Commands<Game>) {
    ///     for (entity, _) in query.iter().filter(|(_, health)| health.0 == 0) {
    ///         commands.despawn(entity);
    ///     }
    /// }
    ///
    /// let [dead, living] = [0, 5].map(|health| world.spawn(Health(health)));
    /// world.run(bury);
    /// assert!(!world.contains(dead) && world.contains(living));
    /// ```
    #[inline]
    pub fn despawn(&mut self, entity: Entity) {
        let despawn: Apply<WorldState<W>> = |state, operands| {
            state.despawn_now(operands.target);
            Ok(())
        };
        self.push(despawn, entity, entity);
    }

    /// Borrows these commands again, to hand to a helper.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// fn spawn_orc(mut commands: Commands<Game>) { commands.spawn(Health(10)); }
    ///
    /// world.run(|mut commands: Commands<Game>| {
    ///     spawn_orc(commands.reborrow());
    ///     spawn_orc(commands.reborrow());
    /// });
    /// assert_eq!(world.len(), 2);
    /// ```
    #[inline]
    pub fn reborrow(&mut self) -> Commands<'_, W> {
        let Recorder { entities, allocator, queue, closures, pending } = &mut self.recorder;
        let recorder =
            Recorder { entities, allocator, queue, closures, pending: pending.reborrow() };
        Commands { recorder, origin: self.origin }
    }

    #[inline]
    pub(crate) fn push(&mut self, apply: Apply<WorldState<W>>, target: Entity, other: Entity) {
        let operands = Operands { target, other, origin: self.origin, reserved: None };
        self.recorder.queue.push(apply, operands);
    }

    /// Queues the command that brings a reserved slot to life, and returns its id.
    #[inline]
    fn push_spawn(&mut self, apply: Apply<WorldState<W>>, slot: Slot) -> Entity {
        let (target, reserved) = (self.recorder.entities.id(slot), Some(slot.number() as u32));
        let operands = Operands { target, other: target, origin: self.origin, reserved };
        self.recorder.queue.push(apply, operands);
        target
    }
}

fn spawn<W: Schema, P: BundleParts<W>>(
    state: &mut WorldState<W>,
    operands: Operands,
) -> Result<(), BoxError> {
    let parts = P::dequeue(state, operands.origin);
    state.spawn_now(operands.reserved_slot().expect("a spawn has a slot"), parts);
    Ok(())
}

fn insert<W: Schema, P: BundleParts<W>>(
    state: &mut WorldState<W>,
    operands: Operands,
) -> Result<(), BoxError> {
    let parts = P::dequeue(state, operands.origin);
    if let Ok(slot) = state.entities.slot(operands.target) {
        state.insert_now(operands.target, slot, parts);
    }
    Ok(())
}

impl<W: Schema> fmt::Debug for Commands<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Commands").finish_non_exhaustive()
    }
}
