use crate::entity::Entity;
use crate::layout::{Shape, Spawner, Ticket};
use crate::raw::{Applied, HasComponent, Recorder, Schema, WorldState};
use crate::schema::Component;
use crate::world::{Accepts, BundleParts, HookContext, Row};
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
}

impl<W: Schema> HookContext<'_, W> {
    /// Queues structural changes. They are made after the operation that ran the hook, and before
    /// the call that began it returns.
    pub fn commands(&mut self) -> Commands<'_, W> {
        let WorldState { entities, allocator, queue, .. } = &mut *self.state;
        Commands { recorder: Recorder { entities, spawner: Spawner::Direct(allocator), queue } }
    }
}

impl<W: Schema> Commands<'_, W> {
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
        self.spawn_parts(W::parts(bundle))
    }

    #[inline]
    fn spawn_parts<P: BundleParts<W>>(&mut self, parts: P) -> Entity {
        if const { P::NEEDS.is_row() } {
            let row = Row::of(parts, self.recorder.queue);
            return self.spawn_row(row);
        }
        let ticket = self.issue(parts.shape(), P::NEEDS.optional);
        self.recorder.queue.commands.push(0, parts, move |state, (), parts| {
            let slot = state.redeem(ticket);
            state.spawn_now(slot, ticket.entity, parts);
            Applied::Done
        });
        ticket.entity
    }

    #[inline]
    pub(super) fn spawn_row(&mut self, row: Row<W>) -> Entity {
        let ticket = self.issue(row.shape(), true);
        row.enqueue(self.recorder.queue, move |state, row| {
            let slot = state.redeem(ticket);
            state.spawn_row_now(slot, ticket.entity, row);
        });
        ticket.entity
    }

    /// Hands out the id for a spawn, whose command must [redeem](WorldState::redeem) it.
    #[inline]
    pub(crate) fn issue(&mut self, shape: Shape, chosen: bool) -> Ticket {
        self.recorder.queue.reserved += 1;
        self.recorder.queue.reorders = true;
        self.recorder.spawner.issue(shape, chosen, self.recorder.entities)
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
        self.insert_parts(entity, W::parts(bundle));
    }

    #[inline]
    fn insert_parts<P: BundleParts<W>>(&mut self, entity: Entity, parts: P) {
        self.recorder.queue.reorders |= P::REORDERS;
        self.recorder.queue.commands.push(0, parts, move |state, (), parts| {
            if let Ok(slot) = state.entities.slot(entity) {
                state.insert_now(slot, parts);
            }
            Applied::Done
        });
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
        self.remove_column(entity, W::INDEX);
    }

    fn remove_column(&mut self, entity: Entity, column: usize) {
        self.recorder.queue.reorders |= !W::ENTRIES[column].transient;
        self.record(move |state| _ = state.remove_column_now(entity, column));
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
        self.remove_parts::<W::Parts>(entity);
    }

    #[inline]
    fn remove_parts<P: BundleParts<W>>(&mut self, entity: Entity) {
        self.recorder.queue.reorders |= P::REORDERS;
        self.record(move |state| {
            if let Ok(slot) = state.entities.slot(entity) {
                state.remove_parts_now::<P>(slot);
            }
        });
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
        self.recorder.queue.reorders = true;
        self.record(move |state| state.despawn_now(entity));
    }

    /// Queues [`World::disable`](crate::World::disable).
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game {} }
    /// # let mut world = Game::new();
    /// let orc = world.spawn(());
    /// world.run(|mut commands: Commands<Game>| commands.disable(orc));
    /// assert!(world.is_disabled(orc));
    /// ```
    pub fn disable(&mut self, entity: Entity) {
        self.record(move |state| _ = state.set_disabled(entity, true));
    }

    /// Queues [`World::enable`](crate::World::enable).
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game {} }
    /// # let mut world = Game::new();
    /// let orc = world.spawn(());
    /// world.disable(orc)?;
    /// world.run(|mut commands: Commands<Game>| commands.enable(orc));
    /// assert!(!world.is_disabled(orc));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn enable(&mut self, entity: Entity) {
        self.record(move |state| _ = state.set_disabled(entity, false));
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
        let Recorder { entities, spawner, queue } = &mut self.recorder;
        Commands { recorder: Recorder { entities, spawner: spawner.reborrow(), queue } }
    }

    /// Queues a command that cannot fail.
    #[inline]
    pub(crate) fn record(&mut self, command: impl FnOnce(&mut WorldState<W>) + Send + 'static) {
        self.try_record(move |state| {
            command(state);
            Applied::Done
        });
    }

    #[inline]
    pub(crate) fn try_record(
        &mut self,
        command: impl FnOnce(&mut WorldState<W>) -> Applied + Send + 'static,
    ) {
        self.recorder.queue.commands.push(0, (), move |state, (), ()| command(state));
    }
}

impl<W: Schema> fmt::Debug for Commands<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Commands").finish_non_exhaustive()
    }
}
