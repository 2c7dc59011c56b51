//! The same entities in a world that declares 256 components, and in one that declares 8.

use ecs::prelude::*;
use harness::{Case, Contender, Row, consuming, steady};
use scenarios::ours::{Position, Rotation, Transform, Velocity, body};
use scenarios::{SMALL, Value, Vec3, shuffled};

include!(concat!(env!("OUT_DIR"), "/worlds.rs"));

/// The cases of spawning, despawning and looking up in the given world.
macro_rules! cases {
    ($world:ident) => {{
        fn filled() -> ($world, Vec<Entity>) {
            let mut world = $world::new();
            let ids = shuffled(world.spawn_batch((0..SMALL).map(body)).collect());
            (world, ids)
        }
        let cases: [fn() -> Case; 3] = [
            || {
                consuming(
                    $world::new,
                    |world| (0..SMALL).for_each(|i| _ = world.spawn(body(i))),
                    |world| world.query::<&Position>().iter().map(Position::mark).sum(),
                )
            },
            || {
                consuming(
                    filled,
                    |(world, ids)| ids.iter().for_each(|&id| world.despawn(id).unwrap()),
                    |(world, _)| world.len() as f64,
                )
            },
            || {
                steady(
                    (filled(), Vec3::default()),
                    |((world, ids), out)| {
                        let mut sum = Vec3::default();
                        ids.iter().for_each(|&id| sum += world.get::<Position>(id).unwrap().0);
                        *out = sum;
                    },
                    |(_, sum)| sum.mark(),
                )
            },
        ];
        cases
    }};
}

pub fn rows() -> Vec<Row> {
    let pairs = cases!(Wide).into_iter().zip(cases!(Narrow));
    let row = |((name, about), (wide, narrow))| {
        let contenders =
            [Contender::new("256 declared", wide), Contender::new("8 declared", narrow)];
        Row::new(name, about, contenders.map(|c| c.per(SMALL))).at_most(1.3)
    };
    let titles = [
        ("width/spawn", "Spawn 10,000 bodies one by one; per entity"),
        ("width/despawn", "Despawn them in random order"),
        ("width/get", "Look up their positions in random order"),
    ];
    titles.into_iter().zip(pairs).map(row).collect()
}
