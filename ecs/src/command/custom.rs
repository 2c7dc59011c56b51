//! Commands that are closures, and batches of commands.

use super::Commands;
use crate::entity::Entity;
use crate::raw::{HasEvent, Schema};
use crate::world::{Accepts, SpawnedBatch};
use alloc::vec::Vec;

impl<W: Schema> Commands<'_, W> {
    /// Queues a closure, which gets the world as the commands before it have left it. The commands
    /// behind it wait until it has returned, whatever it calls.
    ///
    /// While a spawn waits behind it, [`compact`](crate::World::compact) does nothing, and in a
    /// clone or a save that spawn's id is dead. If the closure replaces the world, by assignment, a
    /// swap or `clone_from`, the commands behind it are dropped. A world that has been swapped out
    /// keeps the slots of their spawns reserved, so keep a clone of that one.
    ///
    /// What the closure calls applies its own commands before it returns. In a chain of closures that each
    /// lead to the next, that holds for the first 15. From there on the commands are applied once their
    /// closure has returned, so a chain of any length fits the stack.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// world! { struct Game { resources { usize } } }
    ///
    /// let mut world = Game::new();
    /// world.run(|mut commands: Commands<Game>| {
    ///     commands.spawn(());
    ///     commands.queue(|world: &mut Game| *world.resource_mut::<usize>() = world.len());
    ///     commands.spawn(());
    /// });
    /// assert_eq!((*world.resource::<usize>(), world.len()), (1, 2));
    /// ```
    pub fn queue(&mut self, command: impl FnOnce(&mut W) + Send + 'static) {
        self.try_record(move |state| {
            let mut command = Some(command);
            state.call_closure(&mut |world| command.take().map_or((), |command| command(world)))
        });
    }

    /// Queues a [`spawn`](Self::spawn) for each bundle, and returns the ids.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Spark(u32);
    /// # world! { struct Game { components { Spark } } }
    /// # let mut world = Game::new();
    /// let ids = world.run(|mut commands: Commands<Game>| commands.spawn_batch((0..3).map(Spark)));
    /// assert!(ids.map(|id| world.get::<Spark>(id).unwrap().0).eq(0..3));
    /// ```
    pub fn spawn_batch<I: IntoIterator>(&mut self, bundles: I) -> SpawnedBatch
    where
        W: Accepts<I::Item>,
    {
        let mut spawned = SpawnedBatch::EMPTY;
        bundles.into_iter().for_each(|bundle| spawned.push(self.spawn(bundle), 1));
        spawned
    }

    /// Queues an [`insert`](Self::insert) for each entity and bundle.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Rank(u32);
    /// # world! { struct Game { components { Rank } } }
    /// # let mut world = Game::new();
    /// let crew = [world.spawn(()), world.spawn(())];
    /// world.run(|mut commands: Commands<Game>| commands.insert_batch(crew.map(|e| (e, Rank(1)))));
    /// assert_eq!(world.query::<&Rank>().count(), 2);
    /// ```
    pub fn insert_batch<B>(&mut self, bundles: impl IntoIterator<Item = (Entity, B)>)
    where
        W: Accepts<B>,
    {
        bundles.into_iter().for_each(|(entity, bundle)| self.insert(entity, bundle));
    }

    /// Queues the sending of some events. An [`EventWriter`](crate::EventWriter) sends at once, and
    /// so before any that the hooks of earlier commands send.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Hit(u32);
    /// # world! { struct Game { events { Hit } } }
    /// # let mut world = Game::new();
    /// world.run(|mut commands: Commands<Game>| commands.send_batch([Hit(1), Hit(2)]));
    /// assert_eq!(world.run_as("count", |hits: EventReader<Hit>| hits.len()), 2);
    /// ```
    pub fn send_batch<T: Send + 'static>(&mut self, events: impl IntoIterator<Item = T>)
    where
        W: HasEvent<T>,
    {
        let events: Vec<T> = events.into_iter().collect();
        self.record(|state| {
            let log = state.store.events_mut();
            events.into_iter().for_each(|event| log.push(event));
        });
    }

    /// Queues the sending of one event, as [`send_batch`](Self::send_batch) does for many.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// struct Opened(u8);
    /// world! { struct Game { events { Opened } } }
    ///
    /// let mut doors = Schedule::new("doors");
    /// doors.add(|mut commands: Commands<Game>| commands.send(Opened(7)));
    /// doors.add(|mut opened: EventReader<Opened>| {
    ///     assert_eq!(opened.read().next().map(|door| door.0), Some(7));
    /// });
    /// doors.run(&mut Game::new());
    /// ```
    pub fn send<T: Send + 'static>(&mut self, event: T)
    where
        W: HasEvent<T>,
    {
        self.record(|state| state.store.events_mut().push(event));
    }

    /// Queues [`World::trigger`](crate::World::trigger).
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
    /// world.run(|mut commands: Commands<Game>| commands.trigger(orc, Hit));
    /// assert!(!world.contains(orc));
    /// ```
    #[inline]
    pub fn trigger<T: Send + 'static>(&mut self, entity: Entity, event: T)
    where
        W: HasEvent<T>,
    {
        self.record(move |state| state.trigger_now(entity, &event));
    }
}
