use super::World;
use crate::entity::{Entity, NoSuchEntity};
use crate::patch::{EntityMap, Prefab, fit};
use crate::raw::{state, state_mut};
use crate::snapshot::Cloneable;

/// The methods with which every world copies entities and moves them.
///
/// Those that copy need `#[derive(Clone)]` on the world, and leave out transient components. Each
/// takes time in proportion to the entities concerned, however large the world is.
///
/// New entities get new ids, and the [ids inside their components](crate::MapEntities) are replaced
/// to match. They are all in place, with their links, before the first hook runs. If a
/// `Clone` panics, none of them is left.
///
/// A program that calls them fails `cargo build` if a component may hide an id, or has hooks that do not
/// [say](crate::Hooks) whether they run for a copy.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component, Clone)] struct Rides(Entity);
/// world! { #[derive(Clone)] struct Game { components { Rides } } }
///
/// let mut world = Game::new();
/// let horse = world.spawn(());
/// let knight = world.spawn(Rides(horse));
///
/// let new = world.instantiate(&world.extract([knight, horse]));
/// assert_eq!(world.get::<Rides>(new[knight]).unwrap().0, new[horse]);
/// ```
pub trait Prefabs: World {
    /// Copies these entities, and all that a despawn would take with them. Dead ids and repeats are passed
    /// over. An outside parent, group or target is kept as an outside id is.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # struct Scene;
    /// # world! { #[derive(Clone)] struct Game { components { Tree<Scene> } } }
    /// # let mut world = Game::new();
    /// let [ship, gun] = [(); 2].map(|()| world.spawn(()));
    /// world.tree_mut::<Scene>().append(ship, gun)?;
    /// let prefab = world.extract([ship]);
    /// assert_eq!(prefab.len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    fn extract(&self, entities: impl IntoIterator<Item = Entity>) -> Prefab<Self>
    where
        Self: Cloneable,
    {
        _ = const { &fit::to_leave::<Self>(false) };
        state(self).extract(&mut entities.into_iter())
    }

    /// Spawns a copy of each entity of a prefab, which may come from any world of this type.
    ///
    /// An id that is not one of the prefab's becomes [`Entity::PLACEHOLDER`], since here it might name
    /// a stranger. As the key of a map or a set it becomes a dead id of its own, so that no entry is lost.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, Clone)] struct Health(u32);
    /// # world! { #[derive(Clone)] struct Game { components { Health } } }
    /// let (mut editor, mut level) = (Game::new(), Game::new());
    /// let orc = editor.spawn(Health(10));
    /// let prefab = editor.extract([orc]);
    ///
    /// let [first, second] = [(); 2].map(|()| level.instantiate(&prefab)[orc]);
    /// assert!(first != second && level.has::<Health>(second));
    /// ```
    fn instantiate(&mut self, prefab: &Prefab<Self>) -> EntityMap
    where
        Self: Cloneable,
    {
        self.instantiate_with(prefab, |_| None)
    }

    /// As [`instantiate`](Self::instantiate), but `outside` says what becomes of an id that is not
    /// one of the prefab's. `Some` keeps them all, and `|e| map.get(e)` follows an earlier map. That goes for
    /// links too: a new entity becomes the last child of an outside parent, joins an outside group, and is
    /// linked to outside targets.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// #[derive(Component, Clone)] struct Hunts(Entity);
    /// world! { #[derive(Clone)] struct Game { components { Hunts } } }
    ///
    /// let mut world = Game::new();
    /// let [hero, rival] = [(); 2].map(|()| world.spawn(()));
    /// let wolf = world.spawn(Hunts(hero));
    /// let prefab = world.extract([wolf]);
    ///
    /// let new = world.instantiate_with(&prefab, |e| (e == hero).then_some(rival));
    /// assert_eq!(world.get::<Hunts>(new[wolf]).unwrap().0, rival);
    /// ```
    fn instantiate_with(
        &mut self,
        prefab: &Prefab<Self>,
        mut outside: impl FnMut(Entity) -> Option<Entity>,
    ) -> EntityMap
    where
        Self: Cloneable,
    {
        _ = const { &fit::to_enter::<Self>() };
        state_mut(self).instantiate(prefab, &mut outside)
    }

    /// Copies an entity and all that a despawn would take with it, and returns the id of its twin.
    ///
    /// References to the outside are kept: the twin comes just after the original among the children
    /// of its parent, joins its groups, and is linked to its targets.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// struct Scene;
    /// world! { #[derive(Clone)] struct Game { components { Tree<Scene> } } }
    ///
    /// let mut world = Game::new();
    /// let [fleet, ship, gun] = [(); 3].map(|()| world.spawn(()));
    /// world.tree_mut::<Scene>().append(fleet, ship)?;
    /// world.tree_mut::<Scene>().append(ship, gun)?;
    ///
    /// let twin = world.clone_entity(ship)?;
    /// assert!(world.tree::<Scene>().children(fleet).eq([ship, twin]));
    /// assert_eq!(world.tree::<Scene>().children(twin).count(), 1);
    /// # Ok::<(), ecs::TreeError>(())
    /// ```
    ///
    /// # Errors
    /// If the entity is not alive.
    fn clone_entity(&mut self, entity: Entity) -> Result<Entity, NoSuchEntity>
    where
        Self: Cloneable,
    {
        _ = const { &fit::to_leave::<Self>(false) };
        state_mut(self).clone_entity(entity)
    }

    /// Despawns these entities, and keeps their components in a prefab. Their dependants go with
    /// them, and hooks run, as for [`despawn`](World::despawn). Dead ids and repeats are passed over.
    ///
    /// It needs no `Clone`, and keeps transient components too.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// #[derive(Component)] struct Cargo(Vec<u8>);
    /// world! { struct Chunk { components { Cargo } } }
    ///
    /// let (mut east, mut west) = (Chunk::new(), Chunk::new());
    /// let cart = east.spawn(Cargo(vec![1, 2, 3]));
    /// let new = west.move_in(east.move_out([cart]));
    /// assert!(east.is_empty() && west.has::<Cargo>(new[cart]));
    /// ```
    #[must_use = "the components are dropped with the prefab"]
    fn move_out(&mut self, entities: impl IntoIterator<Item = Entity>) -> Prefab<Self> {
        _ = const { &fit::to_leave::<Self>(true) };
        state_mut(self).move_out(&mut entities.into_iter())
    }

    /// As [`instantiate`](Self::instantiate), but uses the prefab up, and so needs no `Clone`.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component, PartialEq, Debug)] struct Health(u32);
    /// # world! { struct Game { components { Health } } }
    /// let (mut east, mut west) = (Game::new(), Game::new());
    /// let orc = east.spawn(Health(10));
    /// let new = west.move_in(east.move_out([orc]));
    /// assert_eq!(west.get(new[orc]), Some(&Health(10)));
    /// ```
    fn move_in(&mut self, prefab: Prefab<Self>) -> EntityMap {
        self.move_in_with(prefab, |_| None)
    }

    /// As [`instantiate_with`](Self::instantiate_with), but uses the prefab up.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[derive(Component)] struct Hunts(Entity);
    /// # world! { struct Game { components { Hunts } } }
    /// # let mut world = Game::new();
    /// let hero = world.spawn(());
    /// let wolf = world.spawn(Hunts(hero));
    /// let asleep = world.move_out([wolf]);
    ///
    /// let new = world.move_in_with(asleep, Some);
    /// assert_eq!(world.get::<Hunts>(new[wolf]).unwrap().0, hero);
    /// ```
    fn move_in_with(
        &mut self,
        prefab: Prefab<Self>,
        mut outside: impl FnMut(Entity) -> Option<Entity>,
    ) -> EntityMap {
        _ = const { &fit::to_enter::<Self>() };
        state_mut(self).move_in(prefab, &mut outside)
    }
}

impl<W: World> Prefabs for W {}
