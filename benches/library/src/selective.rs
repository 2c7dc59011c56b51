//! Queries that match few of 1,000,000 entities.

use ecs::prelude::*;
use harness::{Contender, Row, steady, with_reset};
use scenarios::ours::{Position, Velocity};
use scenarios::{LARGE, Rng, Value, Vec3, shuffled};

const FEW: usize = 100;

#[derive(Component)]
struct Selected;
#[derive(Component)]
#[component(sparse)]
struct Boost(Vec3);
#[derive(Component)]
#[component(track)]
struct Goal(Vec3);

world! {
    struct Crowd {
        components { Position, Velocity, Selected, Boost, Goal }
    }
}

pub fn rows() -> Vec<Row> {
    let neighbours = Row::new(
        "selective/neighbours",
        "Move 100 tagged neighbours, against moving all",
        [
            moving("100 neighbours", FEW, tag_neighbours, |world| {
                let mut query =
                    world.query_filtered_mut::<(&mut Position, &Velocity), With<Selected>>();
                query.for_each(|(position, velocity)| position.0 += velocity.0);
            }),
            moving("full pass", LARGE, tag_neighbours, |world| {
                let mut query = world.query_mut::<(&mut Position, &Velocity)>();
                query.for_each(|(position, velocity)| position.0 += velocity.0);
            }),
        ],
    );
    let changed = Row::new(
        "selective/changed",
        "Copy 100 random changes to `Position`, against the same system without `Changed`",
        [following::<Changed<Goal>>("100 changes"), following::<()>("full pass")],
    );
    let sparse = |name: &str, label: &str, count| {
        let about =
            format!("A sparse component on {label} random entities leads a join; per match");
        let contenders = [boosted(label, count), boosted("1,000", 1_000)];
        Row::new(format!("selective/{name}"), about, contenders).at_most(2.0)
    };
    vec![
        neighbours.at_most(0.01),
        changed.at_most(0.02),
        sparse("sparse_100", "100", 100).batch(10),
        sparse("sparse_10k", "10,000", 10_000),
        sparse("sparse_100k", "100,000", 100_000),
    ]
}

fn crowd() -> (Crowd, Vec<Entity>) {
    let mut world = Crowd::new();
    let bundles = (0..LARGE).map(|i| (Position::of(i), Velocity::of(i), Goal(Vec3::of(i))));
    let ids = world.spawn_batch(bundles).collect();
    (world, ids)
}

fn tag_neighbours(world: &mut Crowd, ids: Vec<Entity>) {
    ids[LARGE / 2..][..FEW].iter().for_each(|&id| world.insert(id, Selected).unwrap());
}

/// A contender whose `run` is to move exactly `count` entities.
fn moving(
    name: &str,
    count: usize,
    prepare: impl Fn(&mut Crowd, Vec<Entity>) + 'static,
    run: fn(&mut Crowd),
) -> Contender {
    let make = move || {
        let (mut world, ids) = crowd();
        prepare(&mut world, ids);
        let moved = |position: &&Position| position.0.y != Vec3::of(0).y;
        steady(world, run, move |w| w.query::<&Position>().iter().filter(moved).count() as f64)
    };
    Contender::new(name, make).expecting(count)
}

fn boosted(label: &str, count: usize) -> Contender {
    let prepare = move |world: &mut Crowd, ids| {
        for &id in &shuffled(ids)[..count] {
            world.insert(id, Boost(Vec3::of(0))).unwrap();
        }
    };
    let run = |world: &mut Crowd| {
        world.query_mut::<(&mut Position, &Boost)>().for_each(|(p, boost)| p.0 += boost.0);
    };
    moving(&format!("{label} matches"), count, prepare, run).per(count)
}

/// Before each run, other entities get new goals.
fn following<F: ecs::QueryFilter + 'static>(name: &str) -> Contender
where
    Crowd: Allows<Query<'static, (&'static mut Position, &'static Goal), F>>,
{
    fn follow<F: ecs::QueryFilter>(mut query: Query<(&mut Position, &Goal), F>) {
        query.for_each(|(position, goal)| position.0 = goal.0);
    }
    Contender::new(name, || {
        with_reset(
            (crowd(), Rng(5)),
            |((world, ids), rng)| {
                for _ in 0..FEW {
                    world.get_mut::<Goal>(ids[rng.below(LARGE)]).unwrap().0.y += 1.0;
                }
            },
            |((world, _), _)| world.run_as("follow", follow::<F>),
            |((world, _), _)| world.query::<&Position>().iter().map(Position::mark).sum(),
        )
    })
}
