//! A world with one of everything that a save holds.

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Position {
    pub x: f32,
    pub y: f32,
}

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Frozen;

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
#[component(sparse)]
pub struct Name(pub String);

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
#[component(track)]
pub struct Health(pub u32);

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Target(pub Entity);

/// It has none of the world's traits.
#[derive(Component)]
pub struct Sprite;

#[derive(Default, Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Score(pub u32);

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Hit(pub Entity);

/// It takes no bytes in a binary save.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Ping;

pub struct Scene;
pub struct Squad;

world! {
    #[derive(Clone, PartialEq, Debug)]
    #[world(serde)]
    pub struct Game {
        components {
            Position, Frozen, Name, hp: Health, Target, Tree<Scene>, Group<Squad>,
            #[transient] Sprite,
        }
        resources { Score }
        events { Hit, Ping }
    }
}

/// The changes to `Health`, its removals and the hits that the cursor has yet to see.
pub fn unread(world: &mut Game, cursor: &str) -> [Vec<Entity>; 3] {
    type Changes<'w> = Query<'w, Entity, Changed<Health>>;
    world.run_as(
        cursor,
        |changed: Changes, mut lost: Removed<Health>, mut hits: EventReader<Hit>| {
            [
                changed.iter().collect(),
                lost.read().collect(),
                hits.read().map(|hit| hit.0).collect(),
            ]
        },
    )
}

/// The world of the golden files of version 1. It has `0v1`, with the children `1v1` and `2v2`, which form a
/// group, and `64v1`. The id `3v1` is dead.
pub fn sample() -> Game {
    let mut world = Game::new();
    let unit = |x, health| (Position { x, y: -0.25 }, Health(health));
    let [ship, gun, old, lost] = [1, 2, 3, 4].map(|n| world.spawn(unit(n as f32, n * 10)));
    world.despawn(old).unwrap();
    world.send(Hit(old));
    unread(&mut world, "watch");

    let new = world.spawn(unit(0.1, 5));
    world.despawn(lost).unwrap();
    world.spawn((Name("Æsir \"I\"".into()), Target(lost), Frozen));
    world.insert(ship, (Name("Ship".into()), Target(new))).unwrap();
    world.get_mut::<Health>(gun).unwrap().0 -= 1;
    world.tree_mut::<Scene>().append(ship, gun).unwrap();
    world.tree_mut::<Scene>().append(ship, new).unwrap();
    world.groups_mut::<Squad>().merge(gun, new).unwrap();
    world.resource_mut::<Score>().0 = 7;
    world.send(Hit(gun));
    world.send(Ping);
    world
}

/// The world of the later golden files: the sample, in which entities have moved, and
/// compaction is in the middle of more work.
pub fn compacted_sample() -> Game {
    let mut world = sample();
    let crowd: Vec<_> = world.spawn_batch((0..6).map(|_| Target(id(0, 1)))).collect();
    world.despawn(crowd[0]).unwrap();
    world.compact();
    world.insert(crowd[1], Frozen).unwrap();
    world.despawn(crowd[2]).unwrap();
    world.compact_at_most(0);
    world
}

pub fn id(index: u32, generation: u32) -> Entity {
    Entity::from_bits(u64::from(generation) << 32 | u64::from(index)).unwrap()
}
