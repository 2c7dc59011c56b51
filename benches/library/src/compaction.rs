//! What `compact` costs in a world of 1,000,000 entities, as a share of one light loop over them.

use ecs::prelude::*;
use harness::{Contender, Row, steady, with_reset};
use scenarios::ours::{Burning, Position, Velocity};
use scenarios::{LARGE, Rng, Value, Vec3};

world! {
    #[derive(Clone)]
    struct Swarm {
        components { Position, Velocity, Burning }
    }
}

/// A call that finds nothing to do is too short for the clock, so this many are timed together.
const IDLE_CALLS: usize = 1_000;

type Change = fn(&mut Swarm, Entity);

pub fn rows() -> Vec<Row> {
    let row = |name: &str, about: &str, compacting| {
        Row::new(format!("compaction/{name}"), about, [compacting, light_loop()])
            .warm_up(1)
            .rounds(5)
    };
    let despawn: Change = |world, id| world.despawn(id).unwrap();
    let insert: Change = |world, id| world.insert(id, Burning::of(0)).unwrap();
    let mut rows = vec![row("idle", "One call, when nothing has changed", idle()).at_most(0.01)];
    for (name, verb, change) in
        [("deaths", "died", despawn), ("inserts", "gained a component", insert)]
    {
        for (percent, count) in [("0.1", LARGE / 1_000), ("1", LARGE / 100), ("10", LARGE / 10)] {
            let about = format!("One call, when {percent}% have {verb}");
            rows.push(row(&format!("{name}_{percent}"), &about, settling(settled, count, change)));
        }
    }
    let about = "The first call in a world's life, when 0.1% have died";
    rows.push(row("first", about, settling(spawned, LARGE / 1_000, despawn)));
    rows
}

fn spawned() -> Swarm {
    let mut world = Swarm::new();
    world.spawn_batch((0..LARGE).map(|i| (Position::of(i), Velocity::of(i))));
    world
}

/// A compact world in which an entity has already moved, since the first move builds a table of ids.
fn settled() -> Swarm {
    let mut world = spawned();
    let first = world.query::<Entity>().iter().next().unwrap();
    world.despawn(first).unwrap();
    world.compact();
    world.spawn((Position::of(0), Velocity::of(0)));
    world.compact();
    world
}

fn light_loop() -> Contender {
    let run = |world: &mut Swarm| {
        world.query_mut::<(&mut Position, &Velocity)>().for_each(|(p, v)| p.0 += v.0);
    };
    let moved = |world: &mut Swarm| {
        world.query::<&Position>().iter().filter(|p| p.0.y != Vec3::of(0).y).count() as f64
    };
    Contender::new("one loop", move || steady(spawned(), run, moved)).expecting(LARGE)
}

fn idle() -> Contender {
    let run = |world: &mut Swarm| {
        (0..IDLE_CALLS).for_each(|_| std::hint::black_box(&mut *world).compact());
    };
    let packed = |world: &mut Swarm| (world.len() - world.memory().scattered) as f64;
    Contender::new("`compact`", move || steady(settled(), run, packed))
        .per(IDLE_CALLS)
        .expecting(LARGE)
}

/// Changes `count` random entities, untimed, and times the call that makes the world compact again.
fn settling(start: fn() -> Swarm, count: usize, change: Change) -> Contender {
    let make = move || {
        let mut rng = Rng(9);
        let reset = move |world: &mut Swarm| {
            *world = start();
            let mut ids = world.query::<Entity>().iter().collect();
            rng.take(&mut ids, count).into_iter().for_each(|id| change(world, id));
            assert!(world.memory().scattered >= count, "the changes left nothing to compact");
        };
        with_reset(Swarm::new(), reset, Swarm::compact, |world| world.memory().scattered as f64)
    };
    Contender::new("`compact`", make).expecting(0)
}
