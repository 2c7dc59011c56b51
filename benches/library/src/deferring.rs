//! Systems that all have commands, in a set that defers those.

use ecs::prelude::*;
use harness::{Contender, Row, with_reset};
use rayon::ThreadPoolBuilder;
use scenarios::SMALL;

#[derive(Component)]
struct Seed(u64);
#[derive(Component)]
struct Spark(u64);

world! { struct Forge { components { Seed, Spark } } }

struct Deferring;

/// It spawns from within its loop, for one entity in 64.
fn grinding(salt: u64) -> impl Fn(Query<&Seed>, Commands<Forge>) {
    move |seeds, mut commands| {
        for seed in seeds {
            let mix = |bits: u64, _| (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let ground = (0..200).fold(seed.0 ^ salt, mix);
            if ground >> 58 == 0 {
                commands.spawn(Spark(ground));
            }
        }
    }
}

pub fn rows() -> Vec<Row> {
    type Run = fn(&mut Schedule<Forge>, &mut Forge) -> Result<(), ecs::ScheduleError>;
    let runs: [(_, Run); 2] = [("2 threads", Schedule::run_parallel), ("serial", Schedule::run)];
    let contenders = runs.map(|(name, run)| {
        Contender::new(name, move || {
            let pool = ThreadPoolBuilder::new().num_threads(2).build().unwrap();
            let (mut world, mut tick) = (Forge::new(), Schedule::new("tick"));
            world.spawn_batch((0..SMALL as u64).map(Seed));
            (0..8).for_each(|system| _ = tick.add(grinding(system << 32)).in_set(Deferring));
            tick.set(Deferring).defer_commands();
            with_reset(
                world,
                |world| {
                    let sparks = Vec::from_iter(world.query_filtered::<Entity, With<Spark>>());
                    sparks.into_iter().for_each(|spark| world.despawn(spark).unwrap());
                },
                move |world| pool.install(|| run(&mut tick, world)).unwrap(),
                |world| world.query::<&Spark>().iter().map(|spark| (spark.0 >> 40) as f64).sum(),
            )
        })
    });
    let about = "8 compute-bound systems that spawn in their loops, and defer their commands";
    vec![Row::new("parallel/defer_commands", about, contenders).at_most(0.59)]
}
