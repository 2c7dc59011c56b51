//! The methods of every world. Each hands on to the layer that does the work.

use super::handle::{EntityMut, EntityRef};
use crate::command::EntityBuilder;
use crate::entity::{Entity, NoSuchEntity};
use crate::inspect::{self, EntryReport, MemoryReport, VisitColumns, VisitResources};
use crate::links::{
    Group, GroupsMut, GroupsRef, Relation, RelationMut, RelationRef, Tree, TreeMut, TreeRef,
};
use crate::query::{Query, QueryData, QueryFilter, ReadOnly};
use crate::raw::{HasComponent, HasEvent, HasResource, Schema, state, state_mut};
use crate::schema::{Component, ComponentMut, Indexed, Mutable, Sparse};
use crate::snapshot::{self, Comparable, Difference};
use crate::system::{Allows, Cursorless, Immediate, IndexRef, SystemOnce, SystemParam};
use crate::world::{Accepts, Movable, SpawnedBatch};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::error::Error;

/// The methods of every type that [`world!`](crate::world) declares.
///
/// A stale or foreign id never makes one panic. Whatever a call removes is dropped before it
/// returns, and a destructor's panic reaches the caller and leaves the world usable.
///
/// Code that is generic over the world asks for `W: World`. That implies
/// [`Schema`], the bound that many signatures show.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)] struct Health(u32);
/// world! { struct Game { components { Health } } }
///
/// fn spawn_orc<W: World + Accepts<Health>>(world: &mut W) -> Entity {
///     world.spawn(Health(10))
/// }
///
/// let mut world = Game::new();
/// let orc = spawn_orc(&mut world);
/// assert!(world.has::<Health>(orc));
/// ```
// `world!` implements this. With a blanket implementation, a missing `len` or `get` on any type at
// all would be reported as that type's not being a world.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a world",
    label = "not a world",
    note = "use `world!` to declare a world"
)]
#[cfg_attr(doc, ecs_macros::shown_as(pub trait World: Schema))]
pub trait World: Movable + InferenceGuard {
    /// Adds an entity with the components of `bundle`. `spawn(())` makes one with none.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Player;
    /// # world! { struct Game { components { Health, Player } } }
    /// # let mut world = Game::new();
    /// let hero = world.spawn((Health(10), Player));
    /// assert!(world.has::<Health>(hero) && world.has::<Player>(hero));
    /// ```
    ///
    /// # Panics
    /// If the world has run out of ids, of which it has about 2³².
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn spawn<B>(&mut self, bundle: B) -> Entity
    where
        Self: Accepts<B>,
    {
        let entity = state_mut(self).spawn(Self::parts(bundle)).1;
        state_mut(self).keep_compact();
        entity
    }

    /// Spawns an entity for each bundle, at once, and returns an iterator over their ids. They get
    /// the ids that [`spawn`](Self::spawn) would give them, in less time.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// let orcs: Vec<Entity> = world.spawn_batch([5, 6, 7].map(Health)).collect();
    /// assert_eq!(world.get(orcs[2]), Some(&Health(7)));
    /// ```
    #[inline]
    fn spawn_batch<I: IntoIterator>(&mut self, bundles: I) -> SpawnedBatch
    where
        Self: Accepts<I::Item>,
    {
        let spawned = state_mut(self).spawn_batch(bundles.into_iter());
        if spawned.len() != 0 {
            state_mut(self).keep_compact();
        }
        spawned
    }

    /// Starts an entity whose components are chosen at run time, such as from a file.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Flying;
    /// # world! { struct Game { components { Health, Flying } } }
    /// # let mut world = Game::new();
    /// let abilities = ["bite", "fly"];
    /// let mut bat = world.build().with(Health(2));
    /// if abilities.contains(&"fly") {
    ///     bat = bat.with(Flying);
    /// }
    /// let bat = bat.spawn();
    /// assert!(world.has::<Flying>(bat));
    /// ```
    #[inline(always)]
    fn build(&mut self) -> EntityBuilder<'_, Self> {
        state_mut(self).build()
    }

    /// Removes an entity and drops its components. Its dependants go first, such as all that is
    /// below it in a [`Tree`].
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// let orc = world.spawn(Health(10));
    /// world.despawn(orc)?;
    /// assert_eq!(world.despawn(orc), Err(NoSuchEntity(orc)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the entity is not alive.
    #[inline]
    fn despawn(&mut self, entity: Entity) -> Result<(), NoSuchEntity> {
        state_mut(self).despawn(entity)
    }

    /// Despawns every entity that is alive now, and then drops every event, so that none of one level reaches the
    /// next. Resources stay, and so does the memory.
    ///
    /// Dependants go first, as in `despawn`, but for those of a transient component: the order is the same
    /// in a world that lacks it.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Player;
    /// # #[derive(Default)] struct Score(u32);
    /// # world! { struct Game { components { Player } resources { Score } } }
    /// # let mut world = Game::new();
    /// world.spawn(Player);
    /// world.resource_mut::<Score>().0 = 3;
    /// world.clear();
    /// assert_eq!((world.len(), world.resource::<Score>().0), (0, 3));
    /// ```
    fn clear(&mut self) {
        state_mut(self).clear();
    }

    /// Whether the entity is alive.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game {} }
    /// # let mut world = Game::new();
    /// let orc = world.spawn(());
    /// assert!(world.contains(orc));
    /// world.despawn(orc)?;
    /// assert!(!world.contains(orc));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    #[must_use]
    fn contains(&self, entity: Entity) -> bool {
        state(self).entities.contains(entity)
    }

    /// Hides an entity from queries, until it is enabled. It keeps its id, components and links, and
    /// calls that are given its id still reach them. No hook runs, and no component counts as changed.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// let orc = world.spawn(Health(10));
    /// world.disable(orc)?;
    /// assert!(world.query::<&Health>().is_empty());
    /// assert_eq!(world.get(orc), Some(&Health(10)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the entity is not alive.
    fn disable(&mut self, entity: Entity) -> Result<(), NoSuchEntity> {
        state_mut(self).set_disabled(entity, true)
    }

    /// Undoes [`disable`](Self::disable), if the entity is disabled.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// let orc = world.spawn(Health(10));
    /// world.disable(orc)?;
    /// world.enable(orc)?;
    /// assert!(world.query::<&Health>().contains(orc));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the entity is not alive.
    fn enable(&mut self, entity: Entity) -> Result<(), NoSuchEntity> {
        state_mut(self).set_disabled(entity, false)
    }

    /// Whether the entity is alive and disabled.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game {} }
    /// # let mut world = Game::new();
    /// let [asleep, awake] = [(); 2].map(|()| world.spawn(()));
    /// world.disable(asleep)?;
    /// assert!(world.is_disabled(asleep) && !world.is_disabled(awake));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    fn is_disabled(&self, entity: Entity) -> bool {
        state(self).entities.has_disabled(entity)
    }

    /// The number of entities, disabled ones included.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game {} }
    /// # let mut world = Game::new();
    /// let [asleep, _] = [(); 2].map(|()| world.spawn(()));
    /// world.disable(asleep)?;
    /// assert_eq!(world.len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    #[must_use]
    fn len(&self) -> usize {
        state(self).entities.len()
    }

    /// Whether there is no entity.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # world! { struct Game {} }
    /// # let mut world = Game::new();
    /// assert!(world.is_empty());
    /// world.spawn(());
    /// assert!(!world.is_empty());
    /// ```
    #[inline]
    #[must_use]
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Makes room for `additional` more entities spawned with the bundle `B`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Position(f32);
    /// # #[derive(Component)] struct Velocity(f32);
    /// # world! { struct Game { components { Position, Velocity } } }
    /// # let mut world = Game::new();
    /// world.reserve::<(Position, Velocity)>(1000);
    /// assert!(world.is_empty());
    /// assert!(world.memory().total() >= 1000 * size_of::<(Position, Velocity)>());
    /// ```
    ///
    /// # Panics
    /// If there are not that many ids, or not that much memory. The world is then unchanged.
    #[track_caller]
    fn reserve<B>(&mut self, additional: usize)
    where
        Self: Accepts<B>,
    {
        let reserved = state_mut(self).try_reserve::<<Self as Accepts<B>>::Parts>(additional);
        assert!(reserved, "capacity overflow: no room for {additional} more entities");
    }

    /// Gives back the memory that is not in use. It changes no id and no order. Each slot that has
    /// been used keeps about 5 bytes, so that dead ids stay dead, or 13 once
    /// [`compact`](Self::compact) has moved an entity.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// world.spawn_batch((0..1000).map(Health));
    /// world.clear();
    /// let before = world.memory().total();
    /// world.shrink_to_fit();
    /// assert!(world.memory().total() < before);
    /// ```
    fn shrink_to_fit(&mut self) {
        state_mut(self).shrink_to_fit();
    }

    /// Moves entities, at once, so that those with the same dense components and tags fill whole blocks. A
    /// world that is being played does that by itself, a little in each frame, so this is for the end of a
    /// loading screen.
    ///
    /// It changes no id or value, runs no hook and marks no change. It does change the order of
    /// iteration and the ids to come, so peers that must stay in sync call it at the same points.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// #[derive(Component)] struct Health(u32);
    /// world! { struct Game { components { Health } } }
    ///
    /// let mut world = Game::new();
    /// for e in world.spawn_batch((0..1000).map(Health)).step_by(2) {
    ///     world.despawn(e)?;
    /// }
    /// assert_eq!(world.memory().scattered, 500);
    /// world.compact();
    /// assert_eq!(world.memory().scattered, 0);
    /// # Ok::<(), NoSuchEntity>(())
    /// ```
    fn compact(&mut self) {
        self.compact_at_most(usize::MAX);
    }

    /// As [`compact`](Self::compact), but makes at most `moves` moves, and leaves the rest to later
    /// calls. A move is of one entity, or of one page of 64 values.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// # for e in world.spawn_batch((0..1000).map(Health)).step_by(2) { world.despawn(e)?; }
    /// assert_eq!(world.memory().scattered, 500);
    /// for _ in 0..40 {
    ///     world.compact_at_most(50);
    /// }
    /// assert_eq!(world.memory().scattered, 0);
    /// # Ok::<(), NoSuchEntity>(())
    /// ```
    fn compact_at_most(&mut self, moves: usize) {
        state_mut(self).compact(moves);
    }

    /// Gives an entity the components of `bundle`, replacing any that it has.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # #[derive(Component)] struct Frozen;
    /// # world! { struct Game { components { Health, Frozen } } }
    /// # let mut world = Game::new();
    /// let orc = world.spawn(Health(10));
    /// world.insert(orc, (Health(20), Frozen))?;
    /// assert_eq!(world.get(orc), Some(&Health(20)));
    /// assert!(world.has::<Frozen>(orc));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the entity is not alive. The bundle is dropped.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn insert<B>(&mut self, entity: Entity, bundle: B) -> Result<(), NoSuchEntity>
    where
        Self: Accepts<B>,
    {
        state_mut(self).insert(entity, Self::parts(bundle))
    }

    /// Takes a component from an entity. That is allowed even if another component requires it.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Armour(u32);
    /// # world! { struct Game { components { Armour } } }
    /// # let mut world = Game::new();
    /// let knight = world.spawn(Armour(3));
    /// assert_eq!(world.remove::<Armour>(knight), Some(Armour(3)));
    /// assert_eq!(world.remove::<Armour>(knight), None);
    /// ```
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn remove<T: Component>(&mut self, entity: Entity) -> Option<T>
    where
        Self: HasComponent<T>,
    {
        state_mut(self).remove(entity)
    }

    /// Takes all the components of the bundle `B` from an entity. If it is dead or lacks one, nothing
    /// changes. An `Option` in the bundle is taken if it is all there.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[derive(Component)] struct Sword;
    /// #[derive(Component)] struct Shield;
    /// world! { struct Game { components { Sword, Shield } } }
    ///
    /// let mut world = Game::new();
    /// let knight = world.spawn(Sword);
    /// assert!(world.take::<(Sword, Shield)>(knight).is_none());
    /// assert!(matches!(world.take(knight), Some((Sword, None::<Shield>))));
    /// ```
    #[inline]
    fn take<B>(&mut self, entity: Entity) -> Option<B>
    where
        Self: Accepts<B>,
    {
        state_mut(self).take(entity).map(<Self as Accepts<B>>::bundle_from_parts)
    }

    /// Removes and drops whichever components of the bundle `B` an entity has.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Frozen;
    /// # #[derive(Component)] struct Flying;
    /// # world! { struct Game { components { Health, Frozen, Flying } } }
    /// # let mut world = Game::new();
    /// let bat = world.spawn((Health(2), Flying));
    /// world.remove_bundle::<(Flying, Frozen)>(bat)?;
    /// assert!(world.has::<Health>(bat) && !world.has::<Flying>(bat));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the entity is not alive.
    #[inline]
    fn remove_bundle<B>(&mut self, entity: Entity) -> Result<(), NoSuchEntity>
    where
        Self: Accepts<B>,
    {
        state_mut(self).remove_parts::<<Self as Accepts<B>>::Parts>(entity)
    }

    /// An entity's component, or `None` if it is dead or has none.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # #[derive(Component)] struct Armour(u32);
    /// # world! { struct Game { components { Health, Armour } } }
    /// # let mut world = Game::new();
    /// let orc = world.spawn(Health(10));
    /// assert_eq!(world.get::<Health>(orc), Some(&Health(10)));
    /// assert!(world.get::<Armour>(orc).is_none());
    /// ```
    #[inline]
    #[must_use]
    fn get<T: Component>(&self, entity: Entity) -> Option<&T>
    where
        Self: HasComponent<T>,
    {
        state(self).column().get(entity)
    }

    /// An entity's component, mutably: a `&mut T`, or a [`Mut<T>`](crate::Mut) if `T` is tracked.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// let orc = world.spawn(Health(10));
    /// if let Some(health) = world.get_mut::<Health>(orc) {
    ///     health.0 -= 3;
    /// }
    /// assert_eq!(world.get(orc), Some(&Health(7)));
    /// ```
    #[inline]
    #[must_use]
    fn get_mut<T: Mutable>(&mut self, entity: Entity) -> Option<ComponentMut<'_, T>>
    where
        Self: HasComponent<T>,
    {
        state_mut(self).column_mut::<T>().into_mut(entity)
    }

    /// An entity's component, which `make` gives if it has none.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Armour(u32);
    /// # world! { struct Game { components { Armour } } }
    /// # let mut world = Game::new();
    /// let knight = world.spawn(());
    /// for _ in 0..2 {
    ///     world.get_or_insert_with(knight, || Armour(0))?.0 += 1;
    /// }
    /// assert_eq!(world.get(knight), Some(&Armour(2)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the entity is not alive, or if a hook has despawned it or removed the new component.
    #[inline]
    fn get_or_insert_with<T: Mutable>(
        &mut self,
        entity: Entity,
        make: impl FnOnce() -> T,
    ) -> Result<ComponentMut<'_, T>, NoSuchEntity>
    where
        Self: HasComponent<T>,
    {
        state_mut(self).get_or_insert_with(entity, make)
    }

    /// Whether an entity is alive and has the component.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Frozen;
    /// # #[derive(Component)] struct Flying;
    /// # world! { struct Game { components { Frozen, Flying } } }
    /// # let mut world = Game::new();
    /// let bat = world.spawn(Flying);
    /// assert!(world.has::<Flying>(bat) && !world.has::<Frozen>(bat));
    /// ```
    #[inline]
    #[must_use]
    fn has<T: Component>(&self, entity: Entity) -> bool
    where
        Self: HasComponent<T>,
    {
        self.get::<T>(entity).is_some()
    }

    /// A handle to an entity.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # #[derive(Component)] struct Flying;
    /// # world! { struct Game { components { Health, Flying } } }
    /// # let mut world = Game::new();
    /// let id = world.spawn((Health(2), Flying));
    /// let bat = world.entity(id)?;
    /// assert!(bat.has::<Flying>() && bat.get() == Some(&Health(2)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the entity is not alive.
    #[inline]
    fn entity(&self, id: Entity) -> Result<EntityRef<'_, Self>, NoSuchEntity> {
        state(self).entities.slot(id)?;
        Ok(EntityRef { world: self, id })
    }

    /// A handle that can change an entity.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Frozen;
    /// # #[derive(Component)] struct Flying;
    /// # world! { struct Game { components { Frozen, Flying } } }
    /// # let mut world = Game::new();
    /// let id = world.spawn(Flying);
    /// let mut bat = world.entity_mut(id)?;
    /// bat.remove::<Flying>();
    /// bat.insert(Frozen)?;
    /// assert!(world.has::<Frozen>(id) && !world.has::<Flying>(id));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the entity is not alive.
    #[inline]
    fn entity_mut(&mut self, id: Entity) -> Result<EntityMut<'_, Self>, NoSuchEntity> {
        state(self).entities.slot(id)?;
        Ok(EntityMut { world: self, id })
    }

    /// Sorts the column of a sparse component in place, keeping equal values in order. That is no
    /// change to any component. [`in_column_order`](crate::QueryIter::in_column_order) iterates in
    /// the column's order.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[derive(Component)]
    /// #[component(sparse)]
    /// struct Layer(u32);
    /// # world! { struct Game { components { Layer } } }
    /// # let mut world = Game::new();
    ///
    /// world.spawn_batch([3, 1, 2].map(Layer));
    /// world.sort_by::<Layer>(|a, b| a.0.cmp(&b.0));
    /// let layers = world.query::<&Layer>().iter().in_column_order();
    /// assert!(layers.map(|layer| layer.0).eq([1, 2, 3]));
    /// ```
    fn sort_by<T: Sparse>(&mut self, compare: impl FnMut(&T, &T) -> Ordering)
    where
        Self: HasComponent<T>,
    {
        state_mut(self).column_mut().sort_by(compare);
    }

    /// A resource.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Default)] struct Score(u32);
    /// # world! { struct Game { resources { Score } } }
    /// let world = Game::with_resources((Score(7),));
    /// assert_eq!(world.resource::<Score>().0, 7);
    /// ```
    #[inline]
    #[must_use]
    fn resource<T>(&self) -> &T
    where
        Self: HasResource<T>,
    {
        state(self).store.resource()
    }

    /// A resource, mutably.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Default)] struct Score(u32);
    /// # world! { struct Game { resources { Score } } }
    /// # let mut world = Game::new();
    /// world.resource_mut::<Score>().0 += 5;
    /// assert_eq!(world.resource::<Score>().0, 5);
    /// ```
    #[inline]
    #[must_use]
    fn resource_mut<T>(&mut self) -> &mut T
    where
        Self: HasResource<T>,
    {
        state_mut(self).resource_mut()
    }

    /// Sends an event, as [`EventWriter::send`](crate::EventWriter::send) does.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Hit(u32);
    /// # world! { struct Game { events { Hit } } }
    /// # let mut world = Game::new();
    /// world.send(Hit(3));
    /// let damage = |mut hits: EventReader<Hit>| hits.read().map(|hit| hit.0).sum::<u32>();
    /// assert_eq!(world.run_as("damage", damage), 3);
    /// ```
    #[inline]
    fn send<T>(&mut self, event: T)
    where
        Self: HasEvent<T>,
    {
        state_mut(self).store.events_mut().push(event);
    }

    /// Runs the [observers](crate::On) of an event on an entity, and applies their commands. Nothing happens if the entity
    /// is dead. No [`EventReader`](crate::EventReader) sees the event.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[derive(Component)] struct Health(u32);
    /// struct Hit { damage: u32 }
    /// world! { struct Game { components { Health } events { Hit } observers { hurt } } }
    ///
    /// fn hurt(hit: ecs::On<Hit>, mut healths: Query<&mut Health>) {
    ///     if let Some(health) = healths.get_mut(hit.entity()) { health.0 -= hit.damage }
    /// }
    ///
    /// let mut world = Game::new();
    /// let orc = world.spawn(Health(10));
    /// world.trigger(orc, Hit { damage: 3 });
    /// assert_eq!(world.get::<Health>(orc).unwrap().0, 7);
    /// ```
    #[inline]
    fn trigger<T>(&mut self, entity: Entity, event: T)
    where
        Self: HasEvent<T>,
    {
        state_mut(self).run_then_flush(|state| state.trigger_now(entity, &event));
    }

    /// A query with read-only terms.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// # let mut world = Game::new();
    /// world.spawn_batch([5, 7].map(Health));
    /// let total: u32 = world.query::<&Health>().iter().map(|health| health.0).sum();
    /// assert_eq!(total, 12);
    /// ```
    #[inline]
    #[must_use]
    fn query<D: ReadOnly>(&self) -> Query<'_, D>
    where
        Self: Allows<Query<'static, D>>,
    {
        state(self).query()
    }

    /// A query with any terms.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Position(f32);
    /// # #[derive(Component)] struct Velocity(f32);
    /// # world! { struct Game { components { Position, Velocity } } }
    /// # let mut world = Game::new();
    /// let ship = world.spawn((Position(1.0), Velocity(2.0)));
    /// for (position, velocity) in world.query_mut::<(&mut Position, &Velocity)>() {
    ///     position.0 += velocity.0;
    /// }
    /// assert_eq!(world.get(ship), Some(&Position(3.0)));
    /// ```
    #[inline]
    #[must_use]
    fn query_mut<D: QueryData>(&mut self) -> Query<'_, D>
    where
        Self: Allows<Query<'static, D>>,
    {
        state_mut(self).split::<Query<'static, D>>()
    }

    /// A query with read-only terms and a filter. `Added` and `Changed` need a cursor: see
    /// [`run_as`](Self::run_as).
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Player;
    /// # world! { struct Game { components { Health, Player } } }
    /// # let mut world = Game::new();
    /// let hero = world.spawn((Health(10), Player));
    /// world.spawn(Health(5));
    /// assert!(world.query_filtered::<Entity, With<Player>>().iter().eq([hero]));
    /// ```
    #[inline]
    #[must_use]
    fn query_filtered<D: ReadOnly, F: QueryFilter>(&self) -> Query<'_, D, F>
    where
        Self: Allows<Query<'static, D, F>>,
        Query<'static, (), F>: Cursorless,
    {
        state(self).query()
    }

    /// A query with any terms and a filter.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Player;
    /// # world! { struct Game { components { Health, Player } } }
    /// # let mut world = Game::new();
    /// let (hero, orc) = (world.spawn((Health(10), Player)), world.spawn(Health(10)));
    /// world.query_filtered_mut::<&mut Health, Without<Player>>().for_each(|health| health.0 = 0);
    /// assert_eq!([hero, orc].map(|e| world.get::<Health>(e).unwrap().0), [10, 0]);
    /// ```
    #[inline]
    #[must_use]
    fn query_filtered_mut<D: QueryData, F: QueryFilter>(&mut self) -> Query<'_, D, F>
    where
        Self: Allows<Query<'static, D, F>>,
        Query<'static, (), F>: Cursorless,
    {
        state_mut(self).split::<Query<'static, D, F>>()
    }

    /// Borrows several parts of the world at once: any [`SystemParam`] that needs neither a cursor
    /// nor `Commands`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Default)] struct Score(u32);
    /// # world! { struct Game { components { Health } resources { Score } } }
    /// # let mut world = Game::new();
    /// world.spawn_batch([5, 7].map(Health));
    /// let (query, mut score) = world.split::<(Query<&Health>, ResMut<Score>)>();
    /// query.for_each(|health| score.0 += health.0);
    /// assert_eq!(world.resource::<Score>().0, 12);
    /// ```
    #[inline]
    #[must_use]
    fn split<P: SystemParam + Cursorless + Immediate>(&mut self) -> P::Item<'_>
    where
        Self: Allows<P>,
    {
        state_mut(self).split::<P>()
    }

    /// Runs a system, applies its commands, and returns what it returns.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Frozen;
    /// # world! { struct Game { components { Frozen } } }
    /// # let mut world = Game::new();
    /// fn thaw(frozen: Query<Entity, With<Frozen>>, mut commands: Commands<Game>) -> usize {
    ///     frozen.for_each(|entity| commands.remove::<Frozen>(entity));
    ///     frozen.count()
    /// }
    ///
    /// world.spawn(Frozen);
    /// assert_eq!(world.run(thaw), 1);
    /// assert_eq!(world.run(thaw), 0);
    /// ```
    #[inline]
    fn run<M, S: SystemOnce<M, Param: Cursorless>>(&mut self, system: S) -> S::Output
    where
        Self: Allows<S::Param>,
    {
        self.run_as("", system)
    }

    /// As [`run`](Self::run), for a system that reads changes, removals or events. The world
    /// remembers under the name `cursor` how far it has read, so give each system its own.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Hit(u32);
    /// # world! { struct Game { events { Hit } } }
    /// # let mut world = Game::new();
    /// fn count(mut hits: EventReader<Hit>) -> usize { hits.read().count() }
    ///
    /// world.send(Hit(3));
    /// assert_eq!(world.run_as("count", count), 1);
    /// assert_eq!(world.run_as("count", count), 0);
    /// ```
    #[inline]
    fn run_as<M, S: SystemOnce<M>>(&mut self, cursor: &str, system: S) -> S::Output
    where
        Self: Allows<S::Param>,
    {
        state_mut(self).run_as(cursor, system)
    }

    /// The names of the world's cursors, from the one that ran longest ago. One in a schedule is
    /// called `schedule/system`. Those that have read only transient entries are left out.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Hit(u32);
    /// # world! { struct Game { events { Hit } } }
    /// # let mut world = Game::new();
    /// world.run_as("sound", |_: EventReader<Hit>| {});
    /// Schedule::new("tick").add(|_: EventReader<Hit>| {}).named("damage").run(&mut world)?;
    /// assert!(world.cursors().eq(["sound", "tick/damage"]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn cursors(&self) -> impl ExactSizeIterator<Item = &str> {
        state(self).cursor_names()
    }

    /// Forgets the cursor called `name` with those of its run conditions, or all those of the
    /// schedule called `name`, so that events no longer wait for them.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Hit(u32);
    /// # world! { struct Game { events { Hit } } }
    /// # let mut world = Game::new();
    /// world.run_as("tutorial", |_: EventReader<Hit>| {});
    /// assert_eq!(world.cursors().len(), 1);
    /// world.forget_cursors("tutorial");
    /// assert_eq!(world.cursors().len(), 0);
    /// ```
    fn forget_cursors(&mut self, name: &str) {
        state_mut(self).forget_cursors(name);
    }

    /// Takes the first error that a command has given since the last call, where there was no
    /// caller to return it to: in [`run`](Self::run), or in a hook. Only a command that a tree
    /// refuses fails. A schedule returns such an error itself, unless the system that caused it
    /// has the whole world and takes it first.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Scene;
    /// # world! { struct Game { components { Tree<Scene> } } }
    /// # let mut world = Game::new();
    /// let ship = world.spawn(());
    /// world.run(|mut commands: Commands<Game>| commands.append::<Scene>(ship, ship));
    /// assert!(world.take_command_error().is_some_and(|error| error.is::<ecs::TreeError>()));
    /// assert!(world.take_command_error().is_none());
    /// ```
    fn take_command_error(&mut self) -> Option<Box<dyn Error + Send + Sync>> {
        state_mut(self).take_refusal()
    }

    /// The tree marked `M`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Scene;
    /// # world! { struct Game { components { Tree<Scene> } } }
    /// # let mut world = Game::new();
    /// let [ship, gun] = [(); 2].map(|()| world.spawn(()));
    /// world.tree_mut::<Scene>().append(ship, gun)?;
    /// assert_eq!(world.tree::<Scene>().parent(gun), Some(ship));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    #[must_use]
    fn tree<M: 'static>(&self) -> TreeRef<'_, M>
    where
        Self: HasComponent<Tree<M>>,
    {
        TreeRef::new(state(self))
    }

    /// The tree marked `M`, to change it.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Scene;
    /// # world! { struct Game { components { Tree<Scene> } } }
    /// # let mut world = Game::new();
    /// let [ship, gun] = [(); 2].map(|()| world.spawn(()));
    /// let mut scene = world.tree_mut::<Scene>();
    /// scene.append(ship, gun)?;
    /// assert_eq!(scene.detach(gun), Some(ship));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    #[must_use]
    fn tree_mut<M: 'static>(&mut self) -> TreeMut<'_, M>
    where
        Self: HasComponent<Tree<M>>,
    {
        TreeMut::new(state_mut(self))
    }

    /// Sorts the children of `parent` in the tree marked `M`, keeping equal ones in order. If
    /// `compare` panics nothing moves.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # struct Scene;
    /// # world! { struct Game { components { Health, Tree<Scene> } } }
    /// # let mut world = Game::new();
    /// let [army, strong, weak] = [0, 9, 1].map(|health| world.spawn(Health(health)));
    /// world.tree_mut::<Scene>().append(army, strong)?;
    /// world.tree_mut::<Scene>().append(army, weak)?;
    ///
    /// let health = |entity: EntityRef<Game>| entity.get::<Health>().map(|health| health.0);
    /// world.sort_children_by::<Scene>(army, |a, b| health(a).cmp(&health(b)))?;
    /// assert!(world.tree::<Scene>().children(army).eq([weak, strong]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `parent` is not alive.
    fn sort_children_by<M: 'static>(
        &mut self,
        parent: Entity,
        mut compare: impl FnMut(EntityRef<'_, Self>, EntityRef<'_, Self>) -> Ordering,
    ) -> Result<(), NoSuchEntity>
    where
        Self: HasComponent<Tree<M>>,
    {
        state(self).entities.slot(parent)?;
        let mut children: Vec<Entity> = self.tree::<M>().children(parent).collect();
        let handle = |id| EntityRef { world: &*self, id };
        children.sort_by(|&a, &b| compare(handle(a), handle(b)));
        self.tree_mut::<M>().reorder(parent, &children);
        Ok(())
    }

    /// The groups marked `M`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Squad;
    /// # world! { struct Game { components { Group<Squad> } } }
    /// # let mut world = Game::new();
    /// let [ada, bob] = [(); 2].map(|()| world.spawn(()));
    /// world.groups_mut::<Squad>().merge(ada, bob)?;
    /// assert!(world.groups::<Squad>().members(bob).eq([bob, ada]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    #[must_use]
    fn groups<M: 'static>(&self) -> GroupsRef<'_, M>
    where
        Self: HasComponent<Group<M>>,
    {
        GroupsRef::new(state(self))
    }

    /// The groups marked `M`, to change them.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Squad;
    /// # world! { struct Game { components { Group<Squad> } } }
    /// # let mut world = Game::new();
    /// let [ada, bob, eve] = [(); 3].map(|()| world.spawn(()));
    /// let mut squads = world.groups_mut::<Squad>();
    /// squads.merge(ada, bob)?;
    /// squads.merge(bob, eve)?;
    /// assert!(world.groups::<Squad>().together(ada, eve));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    #[must_use]
    fn groups_mut<M: 'static>(&mut self) -> GroupsMut<'_, M>
    where
        Self: HasComponent<Group<M>>,
    {
        GroupsMut::new(state_mut(self))
    }

    /// The relation marked `M`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Owns;
    /// # world! { struct Game { components { Relation<Owns> } } }
    /// # let mut world = Game::new();
    /// let [hero, axe] = [(); 2].map(|()| world.spawn(()));
    /// world.relation_mut::<Owns>().link(hero, axe)?;
    /// assert!(world.relation::<Owns>().sources(axe).eq([hero]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    #[must_use]
    fn relation<M: 'static>(&self) -> RelationRef<'_, M>
    where
        Self: HasComponent<Relation<M>>,
    {
        RelationRef::new(state(self))
    }

    /// The relation marked `M`, to change it.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Owns;
    /// # world! { struct Game { components { Relation<Owns> } } }
    /// # let mut world = Game::new();
    /// let [hero, axe] = [(); 2].map(|()| world.spawn(()));
    /// let mut owns = world.relation_mut::<Owns>();
    /// owns.link(hero, axe)?;
    /// assert!(owns.unlink(hero, axe));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    #[must_use]
    fn relation_mut<M: 'static>(&mut self) -> RelationMut<'_, M>
    where
        Self: HasComponent<Relation<M>>,
    {
        RelationMut::new(state_mut(self))
    }

    /// The index of a `#[component(index)]` component.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[derive(Component)]
    /// #[component(index = floor)]
    /// struct Place { floor: u32 }
    /// # world! { struct Game { components { Place } } }
    /// # let mut world = Game::new();
    ///
    /// let [_, troll] = [1, 9].map(|floor| world.spawn(Place { floor }));
    /// assert!(world.index::<Place>().get(&9).eq([troll]));
    /// ```
    #[inline]
    #[must_use]
    fn index<T: Indexed>(&self) -> IndexRef<'_, T>
    where
        Self: HasComponent<T>,
    {
        IndexRef { column: state(self).column() }
    }

    /// Where this world differs from another, by `==` or by their checksums. It needs
    /// `#[derive(PartialEq)]` on the world.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Clone, PartialEq)] struct Health(u32);
    /// world! { #[derive(Clone, PartialEq)] struct Game { components { Health } } }
    ///
    /// let mut world = Game::new();
    /// let entity = world.spawn(Health(10));
    /// let earlier = world.clone();
    /// world.insert(entity, Health(7))?;
    /// assert_eq!(world.diff(&earlier), [ecs::Difference::Component { entity, name: "Health" }]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    fn diff(&self, other: &Self) -> Vec<Difference>
    where
        Self: Comparable,
    {
        snapshot::diff(self, other, usize::MAX)
    }

    /// As [`diff`](Self::diff), but it leaves an entry once it has found so many entities that differ in it. Those that are
    /// alive in only one world have the same limit, for each world.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Clone, PartialEq)] struct Health(u32);
    /// # world! { #[derive(Clone, PartialEq)] struct Game { components { Health } } }
    /// let mut world = Game::new();
    /// world.spawn_batch((0..1000).map(Health));
    /// let earlier = world.clone();
    /// world.query_mut::<&mut Health>().for_each(|health| health.0 += 1);
    /// assert_eq!(world.diff_at_most(&earlier, 3).len(), 3);
    /// ```
    #[must_use]
    fn diff_at_most(&self, other: &Self, of_each: usize) -> Vec<Difference>
    where
        Self: Comparable,
    {
        snapshot::diff(self, other, of_each)
    }

    /// A hash of all that a save would hold, which is the same on every platform. Compare those of two worlds to find
    /// that they have drifted apart, and then ask [`diff`](Self::diff) where. It needs `#[world(serde)]`.
    ///
    /// The world keeps the hash of each block, so all but the first call take time only for what has been written.
    /// Values count as they do in [`ecs::checksum`](crate::checksum).
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Clone, serde::Serialize, serde::Deserialize)] struct Health(u32);
    /// world! { #[derive(Clone)] #[world(serde)] struct Game { components { Health } } }
    ///
    /// let mut world = Game::new();
    /// let orc = world.spawn(Health(10));
    /// let peer = world.clone();
    /// assert_eq!(world.checksum()?, peer.checksum()?);
    /// world.insert(orc, Health(7))?;
    /// assert_ne!(world.checksum()?, peer.checksum()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Only if a `Serialize` implementation gives one.
    #[cfg(feature = "serde")]
    fn checksum(&self) -> Result<u64, snapshot::ChecksumError>
    where
        Self: crate::format::Persistent,
    {
        crate::format::checksum(self)
    }

    /// The world's components, resources and events, each in the order declared.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Default)] struct Score(u32);
    /// # world! { struct Game { components { Health } resources { Score } } }
    /// # let mut world = Game::new();
    /// world.spawn_batch([5, 7].map(Health));
    /// let counts = world.entries().map(|entry| (entry.name, entry.count));
    /// assert!(counts.eq([("Health", 2), ("Score", 1)]));
    /// ```
    fn entries(&self) -> impl ExactSizeIterator<Item = EntryReport> {
        inspect::entries(state(self))
    }

    /// How much memory the world holds. The report prints as a table.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Frozen;
    /// # world! { struct Game { components { Health, Frozen } } }
    /// # let mut world = Game::new();
    /// world.spawn_batch((0..1000).map(|health| (Health(health), Frozen)));
    /// let report = world.memory();
    /// println!("{report}");
    /// assert_eq!(report.entries[0].name, "Health"); // the largest
    /// ```
    #[must_use]
    fn memory(&self) -> MemoryReport {
        inspect::memory(state(self))
    }

    /// Shows each column to a [`ColumnVisitor`](crate::ColumnVisitor), in the order declared.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// # #[derive(Component)] struct Flying;
    /// # world! { struct Game { components { Health, Flying } } }
    /// # let mut world = Game::new();
    /// use ecs::{ColumnVisitor, EntryReport};
    ///
    /// struct Count(usize);
    ///
    /// impl<T: Component> ColumnVisitor<T> for Count {
    ///     fn visit(&mut self, _: EntryReport, column: Query<(Entity, &T)>) {
    ///         self.0 += column.count();
    ///     }
    /// }
    ///
    /// world.spawn((Health(2), Flying));
    /// let mut count = Count(0);
    /// world.visit_columns(&mut count);
    /// assert_eq!(count.0, 2);
    /// ```
    fn visit_columns<V>(&self, visitor: &mut V)
    where
        Self: VisitColumns<V>,
    {
        self.visit_columns_of(visitor);
    }

    /// The same, but passes over the transient columns, which then need not suit the visitor.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # use ecs::{ColumnVisitor, EntryReport};
    /// # #[derive(Component, Debug)] struct Health(u32);
    /// # #[derive(Component)] struct Sprite;
    /// world! { struct Game { components { Health, #[transient] Sprite } } }
    ///
    /// struct Lines(Vec<String>);
    ///
    /// impl<T: Component + std::fmt::Debug> ColumnVisitor<T> for Lines {
    ///     fn visit(&mut self, _: EntryReport, column: Query<(Entity, &T)>) {
    ///         column.for_each(|(_, value)| self.0.push(format!("{value:?}")));
    ///     }
    /// }
    ///
    /// let (mut world, mut lines) = (Game::new(), Lines(Vec::new()));
    /// world.spawn((Health(3), Sprite));
    /// world.visit_lasting_columns(&mut lines); // `Sprite` is not `Debug`
    /// assert_eq!(lines.0, ["Health(3)"]);
    /// ```
    fn visit_lasting_columns<V>(&self, visitor: &mut V)
    where
        Self: VisitColumns<V, false>,
    {
        self.visit_columns_of(visitor);
    }

    /// Shows each resource to a [`ResourceVisitor`](crate::ResourceVisitor), in the order declared.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Default)] struct Score(u32);
    /// # world! { struct Game { resources { Score } } }
    /// # use ecs::{EntryReport, ResourceVisitor};
    /// struct Sizes(Vec<(&'static str, usize)>);
    ///
    /// impl<T> ResourceVisitor<T> for Sizes {
    ///     fn visit(&mut self, entry: EntryReport, resource: &T) {
    ///         self.0.push((entry.name, size_of_val(resource)));
    ///     }
    /// }
    ///
    /// let mut sizes = Sizes(Vec::new());
    /// Game::new().visit_resources(&mut sizes);
    /// assert_eq!(sizes.0, [("Score", 4)]);
    /// ```
    fn visit_resources<V>(&self, visitor: &mut V)
    where
        Self: VisitResources<V>,
    {
        self.visit_resources_of(visitor);
    }

    /// The same, but passes over the transient resources, which then need not suit the visitor.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # use ecs::{EntryReport, ResourceVisitor};
    /// # #[derive(Default, Debug)] struct Score(u32);
    /// # #[derive(Default)] struct Gpu;
    /// world! { struct Game { resources { Score, #[transient] Gpu } } }
    ///
    /// struct Lines(Vec<String>);
    ///
    /// impl<T: std::fmt::Debug> ResourceVisitor<T> for Lines {
    ///     fn visit(&mut self, _: EntryReport, resource: &T) {
    ///         self.0.push(format!("{resource:?}"));
    ///     }
    /// }
    ///
    /// let mut lines = Lines(Vec::new());
    /// Game::new().visit_lasting_resources(&mut lines); // `Gpu` is not `Debug`
    /// assert_eq!(lines.0, ["Score(0)"]);
    /// ```
    fn visit_lasting_resources<V>(&self, visitor: &mut V)
    where
        Self: VisitResources<V, false>,
    {
        self.visit_resources_of(visitor);
    }
}

/// Keeps type inference honest in generic code. A function with the one bound `W: Accepts<A>` would
/// make the compiler assume that every bundle spawned in it is an `A`, before it looks at the
/// argument. These supertraits give it several bounds to choose from, so it has to look.
pub trait InferenceGuard: Accepts<()> + Accepts<((),)> + Allows<()> + Allows<((),)> {}

impl<W: Schema> InferenceGuard for W {}
