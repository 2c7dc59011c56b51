//! Whether the cost of each system stays flat as a schedule grows.

use ecs::prelude::*;
use harness::{Case, Contender, Measure, Row, building, with_reset};
use rayon::ThreadPoolBuilder;

struct Alarm;
#[derive(Default)]
struct Left(usize);
#[derive(Default)]
struct Right(usize);

world! {
    struct Watch {
        resources { Left, Right }
        events { Alarm }
    }
}

/// The events of each frame. They are enough that the world trims its log in every frame.
const ALARMS: usize = 2_000;

pub fn rows() -> Vec<Row> {
    let row = |name: &str, about, case: fn(usize) -> Case| {
        let sizes = [("2,000 systems", 2_000), ("200 systems", 200)].map(|(name, systems)| {
            Contender::new(name, move || case(systems)).per(systems).expecting(systems * ALARMS)
        });
        Row::new(format!("schedules/{name}"), about, sizes).at_most(1.5).rounds(10)
    };
    // Time for these grows with the memory that they allocate, which would hide how the work grows.
    let counted = |row: Row| row.measuring(Measure::Instructions);
    vec![
        counted(row("add", "`add`; instructions", adding)),
        counted(row(
            "first_run",
            "`add`, and the first `run` in a new world; instructions",
            starting,
        )),
        row("run", "`run`", |systems| {
            running(systems, |schedule, world| schedule.run(world).unwrap())
        }),
        row("run_parallel", "`run_parallel` on 2 threads", running_in_parallel),
    ]
}

/// Each system reads the events and writes one of two resources, so two can run at a time.
fn schedule(systems: usize) -> Schedule<Watch> {
    fn skim(alarms: &mut EventReader<Alarm>) -> usize {
        let count = alarms.len();
        alarms.clear();
        count
    }
    let mut schedule = Schedule::new("watch");
    for _ in 0..systems / 2 {
        schedule
            .add(|mut left: ResMut<Left>, mut alarms: EventReader<Alarm>| {
                left.0 += skim(&mut alarms)
            })
            .add(|mut right: ResMut<Right>, mut alarms: EventReader<Alarm>| {
                right.0 += skim(&mut alarms)
            });
    }
    schedule
}

fn begin_frame(world: &mut Watch) {
    world.resource_mut::<Left>().0 = 0;
    world.resource_mut::<Right>().0 = 0;
    (0..ALARMS).for_each(|_| world.send(Alarm));
}

/// How many events the systems have seen in this frame, all told.
fn seen(world: &Watch) -> f64 {
    (world.resource::<Left>().0 + world.resource::<Right>().0) as f64
}

/// What the systems see in one more frame.
fn next_frame(schedule: &mut Schedule<Watch>, world: &mut Watch) -> f64 {
    begin_frame(world);
    schedule.run(world).unwrap();
    seen(world)
}

fn started(mut schedule: Schedule<Watch>) -> (Schedule<Watch>, Watch) {
    let mut world = Watch::new();
    schedule.run(&mut world).unwrap();
    (schedule, world)
}

fn adding(systems: usize) -> Case {
    building(
        move || schedule(systems),
        |schedule| {
            let mut world = Watch::new();
            schedule.run(&mut world).unwrap();
            next_frame(schedule, &mut world)
        },
    )
}

fn starting(systems: usize) -> Case {
    building(move || started(schedule(systems)), |(schedule, world)| next_frame(schedule, world))
}

fn running(
    systems: usize,
    mut run: impl FnMut(&mut Schedule<Watch>, &mut Watch) + 'static,
) -> Case {
    with_reset(
        started(schedule(systems)),
        |(_, world)| begin_frame(world),
        move |(schedule, world)| run(schedule, world),
        |(_, world)| seen(world),
    )
}

fn running_in_parallel(systems: usize) -> Case {
    let pool = ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    running(systems, move |schedule, world| pool.install(|| schedule.run_parallel(world)).unwrap())
}
