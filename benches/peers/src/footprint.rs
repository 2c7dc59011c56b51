//! What compaction adds to a world's memory, and what it lets `shrink_to_fit` give back.

use crate::hecs::Hecs;
use harness::{Contender, Measure, Row, building};
use scenarios::ours::Ours;
use scenarios::{Age, Ecs, LARGE, Rng, Scenario, populate};

const REPLACED: usize = LARGE / 100 * 3;
const SURVIVORS: usize = LARGE / 100 * 2;

pub fn rows() -> [Row; 3] {
    let never = [
        weighed("ecs", LARGE, || replaced::<Ours>(Age::AtFirst)),
        weighed("hecs", LARGE, || replaced::<Hecs>(Age::AtFirst)).aside(),
    ];
    let compacted = [
        weighed("ecs", LARGE, || replaced::<Ours>(Age::Settled)),
        weighed("hecs", LARGE, || replaced::<Hecs>(Age::AtFirst)),
    ];
    let mass_death = [
        weighed("ecs", SURVIVORS, || shrunk(Age::Settled)),
        weighed("hecs", SURVIVORS, || thinned::<Hecs>(LARGE - SURVIVORS, Age::AtFirst)),
        weighed("`shrink_to_fit` alone", SURVIVORS, || shrunk(Age::AtFirst)).aside(),
    ];
    [
        Row::new("footprint/never_compacted", "3% die and are replaced at once", never)
            .at_most(31.0),
        Row::new(
            "footprint/compacted",
            "3% die, the world settles, and they are replaced",
            compacted,
        )
        .at_most(1.0),
        Row::new("footprint/mass_death", "98% die, the world settles, `shrink_to_fit`", mass_death),
    ]
    .map(|row| row.measuring(Measure::Heap))
}

fn weighed<E: Ecs>(name: &str, alive: usize, build: fn() -> E) -> Contender {
    Contender::new(name, move || building(build, E::marks)).per(alive)
}

/// Spawns `LARGE` entities with Position and Velocity, and despawns some at random.
fn thinned<E: Ecs>(deaths: usize, age: Age) -> E {
    let mut world = E::empty(Scenario::Memory);
    let mut ids = populate(&mut world, std::iter::repeat_n(1, LARGE));
    world.despawn_each(Rng(8).take(&mut ids, deaths).into_iter());
    age.reach(&mut world);
    world
}

fn replaced<E: Ecs>(age: Age) -> E {
    let mut world = thinned(REPLACED, age);
    populate(&mut world, std::iter::repeat_n(1, REPLACED));
    age.reach(&mut world);
    world
}

fn shrunk(age: Age) -> Ours {
    let mut world = thinned(LARGE - SURVIVORS, age);
    ecs::World::shrink_to_fit(&mut world);
    world
}
