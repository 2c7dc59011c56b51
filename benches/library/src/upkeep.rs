//! The worst frame of a world that is keeping itself compact.

use ecs::prelude::*;
use harness::{Contender, Measure, Row, steady};
use scenarios::ours::{Position, Velocity};
use scenarios::{LARGE, MEDIUM, Rng};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

#[derive(Component)]
struct Tag<const N: usize>;
#[derive(Component)]
struct Spark;

world! {
    struct Crowd {
        components {
            Position, Velocity, Spark,
            Tag<0>, Tag<1>, Tag<2>, Tag<3>, Tag<4>, Tag<5>, Tag<6>, Tag<7>, Tag<8>, Tag<9>,
        }
    }
}

const FRAMES: usize = 300;
/// Each frame is given the least of its times in so many plays, which are alike but for the machine's noise.
const PLAYS: usize = 3;

#[derive(Clone, Copy)]
enum History {
    HalfDie,
    TagOnHalf,
    Combinations,
    /// In each frame 0.2% gain a status, which lasts so many frames.
    Statuses(usize),
}

pub fn rows() -> Vec<Row> {
    let histories = [
        ("half_die", "Half have died", History::HalfDie),
        ("tag_on_half", "Half have gained a tag", History::TagOnHalf),
        ("combinations", "Ten tags have made 1,024 combinations", History::Combinations),
        ("status_5", "Statuses last 5 frames", History::Statuses(5)),
        ("status_20", "Statuses last 20 frames", History::Statuses(20)),
        ("status_60", "Statuses last 60 frames", History::Statuses(60)),
    ];
    let mut rows = Vec::new();
    for (size, suffix, entities) in [("100,000", "100k", MEDIUM), ("1,000,000", "1m", LARGE)] {
        for (name, about, history) in histories {
            let worst = std::rc::Rc::new(std::cell::OnceCell::new());
            let contenders = [("upkeep", 0), ("own work", 1)].map(|(name, part)| {
                let worst = worst.clone();
                Contender::new(name, move || {
                    let time: Duration = worst.get_or_init(|| worst_frame(entities, history))[part];
                    steady((), |()| {}, move |()| time.as_nanos() as f64)
                })
            });
            let row =
                Row::new(format!("upkeep/{name}_{suffix}"), format!("{size}: {about}"), contenders);
            rows.push(row.measuring(Measure::OwnTime));
        }
    }
    rows
}

/// The upkeep and the own work of the frame that has the most upkeep.
fn worst_frame(entities: usize, history: History) -> [Duration; 2] {
    let least = |a: Vec<[Duration; 2]>, b: Vec<[Duration; 2]>| {
        a.into_iter().zip(b).map(|(a, b)| [a[0].min(b[0]), a[1].min(b[1])]).collect()
    };
    let frames = (0..PLAYS).map(|_| play(entities, history)).reduce(least).unwrap();
    frames.into_iter().max().unwrap()
}

/// For each frame, the time of the spawn in which upkeep is done, and that of its changes and loops.
fn play(entities: usize, history: History) -> Vec<[Duration; 2]> {
    let (mut world, ids) = start(entities, history);
    let (mut rng, mut bearers) = (Rng(7), VecDeque::new());
    let frame = |_| {
        let start = Instant::now();
        if let History::Statuses(frames) = history {
            let new = Vec::from_iter((0..entities / 500).map(|_| ids[rng.below(entities)]));
            new.iter().for_each(|&id| world.insert(id, Tag::<0>).unwrap());
            bearers.push_back(new);
            let over = if bearers.len() > frames { bearers.pop_front() } else { None };
            over.into_iter().flatten().for_each(|id| _ = world.remove::<Tag<0>>(id));
        }
        world.query_mut::<(&mut Position, &Velocity)>().for_each(|(p, v)| p.0 += v.0);
        world.query_filtered_mut::<&mut Velocity, With<Tag<0>>>().for_each(|v| v.0.x *= 0.99);
        let (own, start) = (start.elapsed(), Instant::now());
        let spark = world.spawn(Spark);
        let upkeep = start.elapsed();
        world.despawn(spark).unwrap();
        [upkeep, own]
    };
    let times = (0..FRAMES).map(frame).collect();
    if matches!(history, History::HalfDie | History::TagOnHalf) {
        assert!(world.memory().scattered < entities / 100, "the world has not settled");
    }
    times
}

fn start(entities: usize, history: History) -> (Crowd, Vec<Entity>) {
    let (mut world, mut rng) = (Crowd::new(), Rng(6));
    let ids = Vec::from_iter(
        world.spawn_batch((0..entities).map(|i| (Position::of(i), Velocity::of(i)))),
    );
    for &id in &ids {
        let bits = rng.below(1024);
        macro_rules! tags {
            ($($n:literal)*) => { ($((bits >> $n & 1 == 1).then_some(Tag::<$n>),)*) };
        }
        match history {
            History::HalfDie if bits & 1 == 1 => world.despawn(id).unwrap(),
            History::TagOnHalf => world.insert(id, tags!(0)).unwrap(),
            History::Combinations => world.insert(id, tags!(0 1 2 3 4 5 6 7 8 9)).unwrap(),
            _ => {}
        }
    }
    (world, ids)
}
