//! The world of these tests, which the fuzzer uses too.

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

pub struct Scene;
pub struct Cargo;
pub struct Squad;

#[derive(Component, Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
#[component(track)]
pub struct Hull(pub u32);

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
#[component(sparse)]
pub struct Name(pub String);

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Docked;

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Aim {
    pub at: Option<Entity>,
    pub range: f32,
}

/// Its hooks note what they see of its entity.
#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
#[component(hooks(always), require(Hull))]
pub struct Beacon;

/// The entity that it names is despawned with its own.
#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
#[component(hooks(always))]
pub struct Tows(pub Entity);

#[derive(Component, PartialEq, Debug)]
pub struct Sprite(pub u32);

#[derive(Default)]
pub struct Notes(pub Vec<String>);

#[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
pub struct Score(pub u32);

world! {
    #[derive(Clone, PartialEq, Debug)]
    #[world(serde)]
    pub struct Game {
        components {
            #[alias = "Armour"] Hull, Name, Docked, Aim, Beacon, Tows, #[transient] Sprite,
            Tree<Scene>, Tree<Cargo>, Group<Squad>,
        }
        resources { Score, #[transient] Notes }
    }
}

fn note(world: &mut HookContext<Game>, verb: &str, entity: Entity) {
    let names = Vec::from_iter(world.entity(entity).unwrap().components().map(|(name, _)| name));
    let tree = world.tree::<Scene>();
    let (above, below) = (tree.ancestors(entity).take(9).count(), tree.children(entity).count());
    let note = format!("{verb} {} ({above} above, {below} below)", names.join(" "));
    world.resource_mut::<Notes>().0.push(note);
}

impl Hooks<Game> for Beacon {
    fn on_insert(world: &mut HookContext<Game>, entity: Entity) {
        note(world, "insert", entity);
    }

    fn on_replace(world: &mut HookContext<Game>, entity: Entity) {
        note(world, "replace", entity);
    }

    fn on_remove(world: &mut HookContext<Game>, entity: Entity) {
        note(world, "remove", entity);
    }
}

impl Hooks<Game> for Tows {
    fn dependants(world: &Game, entity: Entity, dependants: &mut Vec<Entity>) {
        dependants.extend(world.get::<Tows>(entity).map(|tows| tows.0));
    }
}

/// A ship with two guns below it, of which the second comes first, in a fleet with an enemy.
pub struct Fleet {
    pub world: Game,
    pub flagship: Entity,
    pub ship: Entity,
    pub guns: [Entity; 2],
    pub enemy: Entity,
}

pub fn fleet() -> Fleet {
    let mut world = Game::new();
    let [flagship, enemy] = [9, 1].map(|hull| world.spawn(Hull(hull)));
    let ship = world.spawn((Hull(5), Name("Æsir \"I\"".into()), Docked, Beacon, Sprite(1)));
    let guns = [enemy, ship].map(|at| world.spawn(Aim { at: Some(at), range: 1.5 }));
    for (parent, child) in [(flagship, ship), (ship, guns[1]), (ship, guns[0])] {
        world.tree_mut::<Scene>().append(parent, child).unwrap();
    }
    for member in [guns[0], flagship, guns[1]] {
        world.groups_mut::<Squad>().merge(ship, member).unwrap();
    }
    world.resource_mut::<Notes>().0.clear();
    Fleet { world, flagship, ship, guns, enemy }
}

/// Uses a prefab in every way. It panics if the prefab is not consistent.
pub fn work_out(prefab: Prefab<Game>) {
    let bytes = postcard::to_stdvec(&prefab).unwrap();
    let again: Prefab<Game> = postcard::from_bytes(&bytes).unwrap();
    // The bytes are compared, since a float may be NaN.
    assert_eq!(postcard::to_stdvec(&again).unwrap(), bytes);

    let mut world = fleet().world;
    let before = world.len();
    let first = world.instantiate(&prefab);
    world.compact();
    let second = world.move_in(prefab);
    assert_eq!(world.len(), before + first.len() + second.len());
    // Loading checks every link.
    let mut loaded: Game = postcard::from_bytes(&postcard::to_stdvec(&world).unwrap()).unwrap();
    assert_eq!(loaded.move_out(first.entities().iter().copied()).len(), first.len());
    assert_eq!(loaded.len(), before + second.len());
}
