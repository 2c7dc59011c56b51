//! What a schedule costs, and what a second thread gains.

use ecs::ScheduleError;
use ecs::prelude::*;
use harness::{Contender, Row, steady};
use rayon::ThreadPoolBuilder;
use scenarios::{SMALL, newtypes};

newtypes!(#[derive(Component)] f32: A B C D);

#[derive(Default)]
struct Ticks(usize);

world! {
    struct Work {
        components { A, B, C, D }
        resources { Ticks }
    }
}

const SYSTEMS: usize = 100;
const WARM_UP: u32 = 3;
const SPEED_UP: f64 = 1.7;

pub fn rows() -> Vec<Row> {
    let overhead = |name, about, add| {
        Row::new(name, about, [idle(add)]).at_most(20.0).batch(20).warm_up(WARM_UP)
    };
    let gain = |name, about, parallel, serial| {
        let contenders = [computing("2 threads", parallel), computing("serial", serial)];
        Row::new(name, about, contenders).at_most(1.0 / SPEED_UP)
    };
    vec![
        overhead("systems/empty", "An empty system, in a schedule of 100", |schedule| {
            schedule.add(|| {});
        }),
        overhead(
            "systems/empty_with_params",
            "The same, given a query and a resource",
            |schedule| {
                schedule.add(|query: Query<(&mut A, &B)>, ticks: Res<Ticks>| {
                    std::hint::black_box((query, ticks));
                });
            },
        ),
        gain(
            "parallel/run_parallel",
            "4 compute-bound systems on 10,000 entities",
            Schedule::run_parallel as Run,
            Schedule::run as Run,
        ),
        Row::new(
            "parallel/light",
            "79 light systems on 500 entities, half of them with commands",
            [light("2 threads", Schedule::run_parallel), light("serial", Schedule::run)],
        )
        .at_most(1.1)
        .batch(20),
        gain(
            "parallel/par_for_each",
            "1 compute-bound query on 10,000 entities",
            |_, world| {
                world.query_mut::<&mut A>().par_for_each(|a| grind(&mut a.0));
                Ok(())
            },
            |_, world| {
                world.query_mut::<&mut A>().for_each(|a| grind(&mut a.0));
                Ok(())
            },
        ),
        yielding(
            "parallel/par_fold",
            "The same work, summed",
            |query| query.par_fold(|| 0, |sum, a| sum + ground(a), |a, b| a + b),
            |query| query.iter().fold(0, |sum, a| sum + ground(a)),
        ),
        yielding(
            "parallel/par_filter_map",
            "The same work, of whose results half are collected",
            |query| query.par_filter_map(if_even).into_iter().sum(),
            |query| {
                let mut found = Vec::new();
                query.iter().filter_map(if_even).for_each(|bits| found.push(bits));
                found.into_iter().sum()
            },
        ),
    ]
}

type Yield = fn(Query<&A>) -> u64;

/// A row for a parallel loop that gives a result, which is the checksum.
fn yielding(name: &str, about: &str, parallel: Yield, serial: Yield) -> Row {
    let contenders = [("2 threads", parallel), ("serial", serial)].map(|(name, run)| {
        Contender::new(name, move || {
            let pool = ThreadPoolBuilder::new().num_threads(2).build().unwrap();
            let mut world = Work::new();
            world.spawn_batch((0..SMALL).map(A::of));
            steady(
                (world, 0),
                move |(world, result)| *result = pool.install(|| run(world.query())),
                |&mut (_, result)| result as f64,
            )
        })
    });
    Row::new(name, about, contenders).at_most(1.0 / SPEED_UP)
}

/// The bits of a ground value, since a sum of integers is the same in any order.
fn ground(&A(mut value): &A) -> u64 {
    grind(&mut value);
    value.to_bits().into()
}

fn if_even(a: &A) -> Option<u64> {
    Some(ground(a)).filter(|bits| bits % 2 == 0)
}

fn idle(add: fn(&mut Schedule<Work>)) -> Contender {
    let make = move || {
        let mut schedule = Schedule::new("idle");
        (0..SYSTEMS).for_each(|_| add(&mut schedule));
        // Shows that each run gets to the end.
        schedule.add(|mut ticks: ResMut<Ticks>| ticks.0 += 1);
        steady(
            (schedule, Work::new()),
            |(schedule, world)| schedule.run(world).unwrap(),
            |(_, world)| world.resource::<Ticks>().0 as f64,
        )
    };
    Contender::new("per system", make).per(SYSTEMS).expecting(WARM_UP as usize)
}

type Run = fn(&mut Schedule<Work>, &mut Work) -> Result<(), ScheduleError>;

fn computing(name: &str, run: Run) -> Contender {
    Contender::new(name, move || {
        let pool = ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let mut world = Work::new();
        world.spawn_batch((0..SMALL).map(|i| (A::of(i), B::of(i), C::of(i), D::of(i))));
        let mut schedule = Schedule::new("grind");
        schedule
            .add(|mut query: Query<&mut A>| query.for_each(|a| grind(&mut a.0)))
            .add(|mut query: Query<&mut B>| query.for_each(|b| grind(&mut b.0)))
            .add(|mut query: Query<&mut C>| query.for_each(|c| grind(&mut c.0)))
            .add(|mut query: Query<&mut D>| query.for_each(|d| grind(&mut d.0)));
        steady(
            (schedule, world),
            move |(schedule, world)| pool.install(|| run(schedule, world)).unwrap(),
            |(_, world)| {
                let all = world.query::<(&A, &B, &C, &D)>();
                all.iter().map(|(a, b, c, d)| a.mark() + b.mark() + c.mark() + d.mark()).sum()
            },
        )
    })
}

/// The schedule of a small game, which is called from outside rayon's pool, as a game's is.
fn light(name: &str, run: Run) -> Contender {
    Contender::new(name, move || {
        let mut world = Work::new();
        world.spawn_batch((0..500).map(|i| (A::of(i), B::of(i), C::of(i), D::of(i))));
        let mut schedule = Schedule::new("game");
        for number in 0..79 {
            match number % 4 {
                0 => schedule
                    .add(|mut query: Query<(&mut A, &D)>| query.for_each(|(a, d)| a.0 += d.0)),
                1 => schedule
                    .add(|mut query: Query<(&mut B, &D)>| query.for_each(|(b, d)| b.0 -= d.0)),
                _ => schedule.add(|query: Query<(Entity, &C)>, mut commands: Commands<Work>| {
                    query
                        .iter()
                        .filter(|(_, c)| c.0 < 0.0)
                        .for_each(|(id, _)| commands.despawn(id));
                }),
            };
        }
        steady(
            (schedule, world),
            move |(schedule, world)| run(schedule, world).unwrap(),
            |(_, world)| world.query::<(&A, &B)>().iter().map(|(a, b)| a.mark() + b.mark()).sum(),
        )
    })
}

/// A chain of dependent arithmetic that touches no memory. It has no fixed point, so the checksum
/// shows how often it has run.
#[inline]
fn grind(value: &mut f32) {
    *value = (0..64).fold(*value, |x, _| (x * x + 100.0).sqrt());
}
