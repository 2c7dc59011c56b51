//! `compact`: what it moves, what it leaves alone, and what it must not disturb. The model tests mix
//! it with every other operation.

mod costs;
mod moving;
mod policy;
mod snapshots;

use ecs::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
struct Number(u32);

#[derive(Component, Clone, Copy, Default, PartialEq, Debug, Serialize, Deserialize)]
struct Speed(u32);

#[derive(Component, Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
struct Burning;

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
#[component(sparse)]
struct Name(String);

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
#[component(track)]
struct Health(u32);

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
#[component(require(Speed))]
struct Ship;

#[derive(Component)]
struct Sprite(u32);

world! {
    #[derive(Clone, PartialEq, Debug)]
    #[world(serde)]
    struct Game {
        components { Number, Speed, Burning, Name, Health, Ship, #[transient] Sprite }
    }
}

/// A world of so many numbered entities, and their ids.
fn numbered(count: u32) -> (Game, Vec<Entity>) {
    let mut world = Game::new();
    let ids = world.spawn_batch((0..count).map(Number)).collect();
    (world, ids)
}

/// As many calls as it may take to make a world compact.
fn settle(world: &mut impl World) {
    (0..16).for_each(|_| world.compact());
}

fn order(world: &Game) -> Vec<Entity> {
    world.query::<Entity>().iter().collect()
}

/// A number that looks random, and is the same for the same arguments.
fn noise(seed: usize, n: usize) -> usize {
    (ecs::checksum(&(seed, n)).unwrap() >> 40) as usize
}

/// About one in `every` of the ids, chosen by `seed`.
fn some(ids: &[Entity], seed: usize, every: usize) -> impl Iterator<Item = Entity> + Clone {
    ids.iter().copied().filter(move |e| noise(seed, e.index() as usize).is_multiple_of(every))
}
