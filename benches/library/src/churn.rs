//! Whether a world wears with age.

use ecs::World;
use harness::{Contender, Measure, Row, building, with_reset};
use scenarios::ours::Ours;
use scenarios::{Frames, MEDIUM};

const AGES: [(&str, usize); 2] = [("after 10,000", 10_000), ("after 200", 200)];

pub fn rows() -> Vec<Row> {
    vec![
        Row::new("churn/time", "One `frame`, by the frames before it", AGES.map(timed))
            .at_most(1.2),
        Row::new("churn/memory", "The world's heap per entity", AGES.map(weighed))
            .measuring(Measure::Heap)
            .at_most(1.2),
    ]
}

fn timed((name, age): (&str, usize)) -> Contender {
    let aged = move || Frames::<Ours>::aged(MEDIUM, age);
    // Timing a world ages it, so it is replaced before it is much older than it claims.
    let reset = move |frames: &mut Frames<Ours>| {
        if frames.age > age + age / 2 {
            *frames = aged();
        }
        frames.plan();
    };
    let make = move || with_reset(aged(), reset, Frames::run, |frames| frames.world.len() as f64);
    Contender::new(name, make).expecting(MEDIUM)
}

fn weighed((name, age): (&str, usize)) -> Contender {
    let aged = move || Frames::<Ours>::aged(MEDIUM, age).world;
    let make = move || building(aged, |world| world.len() as f64);
    Contender::new(name, make).per(MEDIUM).expecting(MEDIUM)
}
