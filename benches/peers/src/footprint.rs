//! What `compact` adds to a world's memory, and what it lets `shrink_to_fit` give back.

use crate::hecs::Hecs;
use harness::{Contender, Measure, Row, building};
use scenarios::ours::Ours;
use scenarios::{Ecs, LARGE, Rng, Scenario, Upkeep, populate};

const REPLACED: usize = LARGE / 100 * 3;
const SURVIVORS: usize = LARGE / 100 * 2;

pub fn rows() -> [Row; 3] {
    let never = [
        weighed("ecs", LARGE, || replaced::<Ours>(Upkeep::None)),
        weighed("hecs", LARGE, || replaced::<Hecs>(Upkeep::None)).aside(),
    ];
    let compacted = [
        weighed("ecs", LARGE, || replaced::<Ours>(Upkeep::Compact)),
        weighed("hecs", LARGE, || replaced::<Hecs>(Upkeep::None)),
    ];
    let mass_death = [
        weighed("ecs", SURVIVORS, || shrunk(Upkeep::Compact)),
        weighed("hecs", SURVIVORS, || thinned::<Hecs>(LARGE - SURVIVORS, Upkeep::None)),
        weighed("`shrink_to_fit` alone", SURVIVORS, || shrunk(Upkeep::None)).aside(),
    ];
    [
        Row::new("footprint/never_compacted", "3% die and are replaced", never).at_most(31.0),
        Row::new("footprint/compacted", "3% die, `compact`, and they are replaced", compacted)
            .at_most(1.0),
        Row::new("footprint/mass_death", "98% die, `compact`, `shrink_to_fit`", mass_death),
    ]
    .map(|row| row.measuring(Measure::Heap))
}

fn weighed<E: Ecs>(name: &str, alive: usize, build: fn() -> E) -> Contender {
    Contender::new(name, move || building(build, E::marks)).per(alive)
}

/// Spawns `LARGE` entities with Position and Velocity, and despawns some at random.
fn thinned<E: Ecs>(deaths: usize, upkeep: Upkeep) -> E {
    let mut world = E::empty(Scenario::Memory);
    let mut ids = populate(&mut world, std::iter::repeat_n(1, LARGE));
    world.despawn_each(Rng(8).take(&mut ids, deaths).into_iter());
    upkeep.settle(&mut world);
    world
}

fn replaced<E: Ecs>(upkeep: Upkeep) -> E {
    let mut world = thinned(REPLACED, upkeep);
    populate(&mut world, std::iter::repeat_n(1, REPLACED));
    upkeep.settle(&mut world);
    world
}

fn shrunk(upkeep: Upkeep) -> Ours {
    let mut world = thinned(LARGE - SURVIVORS, upkeep);
    ecs::World::shrink_to_fit(&mut world);
    world
}
