//! Compaction: what it moves, what it leaves alone, and what it must not disturb. The model tests mix
//! it with every other operation.

mod costs;
mod moving;
mod policy;
mod runs;
mod shrunk;
mod snapshots;
mod upkeep;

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

/// One frame of a game, whose loops change no value.
fn frame(world: &mut Game) {
    let mut tick = Schedule::new("tick");
    tick.add(|mut all: Query<&mut Number>| all.for_each(|_| {}));
    tick.add(|mut moving: Query<(&mut Number, &Speed)>| moving.for_each(|_| {}));
    tick.add(|burning: Query<&mut Number, With<Burning>>| for _ in burning {});
    tick.run(world).unwrap();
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

/// The slot of each living entity, as a save shows it. An entity keeps its slot unless it moves.
fn slots(world: &Game) -> std::collections::BTreeMap<Entity, u64> {
    let save = serde_json::to_value(world).unwrap();
    let runs: Vec<(u64, String, Entity, u64)> =
        Deserialize::deserialize(&save["entities"]["runs"]).unwrap();
    let each = |(slot, _, first, count): (u64, String, Entity, u64)| {
        (0..count).map(move |i| (Entity::from_bits(first.to_bits() + i).unwrap(), slot + i))
    };
    runs.into_iter().flat_map(each).collect()
}
