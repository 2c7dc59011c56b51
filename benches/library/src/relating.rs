//! What an index saves, what a hub with very many links costs, and what disabling costs a loop.

use ecs::AlsoDisabled;
use ecs::prelude::*;
use harness::{Contender, Row, steady};
use scenarios::{LARGE, MEDIUM, Rng, SMALL, newtypes, shuffled};

newtypes!(#[derive(Component)] f32: A B);

#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[component(index)]
struct Tile(u32);

struct Knows;

world! { struct Map { components { A, B, Tile, Relation<Knows> } } }

const PER_TILE: usize = 10;

pub fn rows() -> Vec<Row> {
    let by_index = finding("index", |world, tile| world.index::<Tile>().get(&tile).count());
    let by_scan = finding("scan", |world, tile| {
        world.query::<&Tile>().iter().fold(0, |count, &other| count + usize::from(other == tile))
    });
    let skipping = |world: &mut Map| world.query_mut::<(&mut A, &B)>().for_each(add);
    let not_skipping =
        |world: &mut Map| world.query_filtered_mut::<(&mut A, &B), AlsoDisabled>().for_each(add);
    vec![
        Row::new(
            "relating/index",
            "Find 10 entities among 1,000,000, by another key each time",
            [by_index, by_scan],
        )
        .at_most(0.01),
        Row::new(
            "relating/hub",
            "Unlink 1,000 random sources of one target, and link them again; per source",
            [hub("1,000,000 sources", LARGE), hub("10,000 sources", SMALL)],
        ),
        Row::new(
            "relating/none_disabled",
            "A light loop over 100,000 entities, none of them disabled",
            [looping("plain query", 0, skipping), looping("`AlsoDisabled`", 0, not_skipping)],
        )
        .at_most(1.05),
        Row::new(
            "relating/half_disabled",
            "The same loop, after as many again were disabled at random and compacted",
            [looping("half disabled", MEDIUM, skipping), looping("none", 0, skipping)],
        ),
    ]
}

fn finding(name: &str, find: fn(&Map, Tile) -> usize) -> Contender {
    let make = move || {
        let mut world = Map::new();
        world.spawn_batch(shuffled((0..LARGE).map(|i| Tile((i / PER_TILE) as u32)).collect()));
        steady(
            (world, Rng(3), 0),
            move |(world, rng, found)| {
                *found = find(world, Tile(rng.below(LARGE / PER_TILE) as u32))
            },
            |&mut (.., found)| found as f64,
        )
    };
    Contender::new(name, make).expecting(PER_TILE)
}

fn hub(name: &str, count: usize) -> Contender {
    const CHANGED: usize = 1_000;
    let make = move || {
        let mut world = Map::new();
        let hub = world.spawn(());
        let sources = Vec::from_iter(world.spawn_batch((0..count).map(A::of)));
        sources.iter().for_each(|&source| world.relation_mut::<Knows>().link(source, hub).unwrap());
        let mut rng = Rng(4);
        let relink = move |world: &mut Map| {
            let mut links = world.relation_mut::<Knows>();
            for source in (0..CHANGED).map(|_| sources[rng.below(count)]) {
                assert!(links.unlink(source, hub));
                links.link(source, hub).unwrap();
            }
        };
        steady(world, relink, move |world| world.relation::<Knows>().sources(hub).len() as f64)
    };
    Contender::new(name, make).per(CHANGED).expecting(count)
}

fn add((a, b): (&mut A, &B)) {
    a.0 += b.0;
}

fn looping(name: &str, disabled: usize, run: fn(&mut Map)) -> Contender {
    Contender::new(name, move || {
        let mut world = Map::new();
        let all = world.spawn_batch((0..MEDIUM + disabled).map(|_| (A(0.0), B(1.0))));
        shuffled(all.collect())[..disabled].iter().for_each(|&e| world.disable(e).unwrap());
        world.compact();
        steady(world, run, |world| {
            world.query_filtered::<&A, AlsoDisabled>().iter().map(|a| f64::from(a.0)).sum()
        })
    })
}
