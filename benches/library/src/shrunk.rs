//! Whether a world that was once far larger costs more than a fresh one with as many entities.

use ecs::prelude::*;
use harness::{Case, Contender, Measure, Row, building, consuming, steady, with_reset};
use scenarios::{LARGE, Rng, SMALL};
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Cargo([u32; 4]);
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(track)]
struct Watched(u32);

// It has no hooks, so `clear` need not visit each entity.
world! {
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    struct Fleet {
        components { Cargo, Watched }
    }
}

/// The greatest ratio to a fresh world that counts as following what is alive.
const LIMIT: f64 = 2.0;
const BATCH: usize = 10;
const UNREAD: usize = 100_000;

/// Makes the case for a world of `SMALL` entities. Its checksum is `SMALL` if the work was done.
type Operation = fn(Fleet) -> Case;

pub fn rows() -> Vec<Row> {
    let operations: [(&str, &str, Operation); 7] = [
        ("entities", "`Query<Entity>`", entities),
        ("clear", "`clear`, with no hooks", clear),
        ("clone", "`clone`", clone),
        ("clone_from", "`clone_from`", clone_from),
        ("checksum", "`checksum`", checksum),
        ("save", "Save with postcard", save),
        ("batch", "`spawn_batch` of 10 into holes", batch),
    ];
    let histories: [(&str, fn() -> Fleet); 2] = [("refilled", refilled), ("survivors", survivors)];
    let mut rows = Vec::new();
    for (history, shrunk) in histories {
        for (name, about, operation) in operations {
            let contenders =
                [("shrunk", shrunk), ("fresh", || fresh(SMALL))].map(|(name, world)| {
                    Contender::new(name, move || operation(world())).expecting(SMALL)
                });
            let row = Row::new(format!("shrunk/{history}_{name}"), about, contenders);
            rows.push(row.at_most(LIMIT).rounds(10));
        }
    }
    rows.extend([batch_memory().at_most(1.05), unread_removals().at_most(LIMIT)]);
    rows
}

fn load(world: &mut Fleet, count: usize) {
    world.spawn_batch((0..count).map(|i| Cargo([i as u32; 4])));
}

fn despawn_at_random(world: &mut Fleet, count: usize, rng: &mut Rng) {
    let mut ids = world.query::<Entity>().iter().collect();
    rng.take(&mut ids, count).into_iter().for_each(|id| world.despawn(id).unwrap());
}

fn fresh(count: usize) -> Fleet {
    let mut world = Fleet::new();
    load(&mut world, count);
    world
}

/// A large world that was cleared and given `SMALL` new entities. It has never been compacted.
fn refilled() -> Fleet {
    let mut world = fresh(LARGE);
    world.clear();
    load(&mut world, SMALL);
    world
}

/// A large world in which all but `SMALL` entities died, and which was then compacted.
fn survivors() -> Fleet {
    let mut world = fresh(LARGE);
    despawn_at_random(&mut world, LARGE - SMALL, &mut Rng(10));
    world.compact();
    world
}

/// The number of entities in `copy`, or 0 if it is not equal to `world`.
fn faithful(copy: &Fleet, world: &Fleet) -> f64 {
    if copy == world { copy.len() as f64 } else { 0.0 }
}

/// Times `run`, which makes something from the world, and keeps the result for `check`.
fn deriving<T: 'static>(world: Fleet, run: fn(&Fleet) -> T, check: fn(&T, &Fleet) -> f64) -> Case {
    with_reset(
        (world, None),
        |(_, result)| *result = None,
        move |(world, result)| *result = Some(run(world)),
        move |(world, result)| check(result.as_ref().unwrap(), world),
    )
}

fn entities(world: Fleet) -> Case {
    let list = |world: &Fleet| {
        let mut ids = Vec::with_capacity(SMALL);
        world.query::<Entity>().for_each(|id| ids.push(id));
        ids
    };
    deriving(world, list, |ids, world| {
        ids.iter().filter(|&&id| world.has::<Cargo>(id)).count() as f64
    })
}

/// Each run but the first clears a world that has been filled up again.
fn clear(world: Fleet) -> Case {
    let refill = |world: &mut Fleet| load(world, SMALL - world.len());
    with_reset(world, refill, Fleet::clear, |world| (SMALL - world.len()) as f64)
}

fn clone(world: Fleet) -> Case {
    deriving(world, Fleet::clone, faithful)
}

/// The target is emptied first, or nothing would have to be copied.
fn clone_from(world: Fleet) -> Case {
    with_reset(
        (Fleet::new(), world),
        |(copy, _)| copy.clone_from(&Fleet::new()),
        |(copy, world)| copy.clone_from(world),
        |(copy, world)| faithful(world, copy),
    )
}

/// It is the first checksum of a clone, which has no hashes to use again.
fn checksum(world: Fleet) -> Case {
    let expected = world.checksum().unwrap();
    consuming(
        move || (world.clone(), 0),
        |(copy, found)| *found = copy.checksum().unwrap(),
        move |(copy, found)| if *found == expected { copy.len() as f64 } else { 0.0 },
    )
}

fn save(world: Fleet) -> Case {
    deriving(
        world,
        |world| postcard::to_allocvec(world).unwrap(),
        |bytes, world| faithful(&postcard::from_bytes(bytes).unwrap(), world),
    )
}

fn batch(world: Fleet) -> Case {
    let mut rng = Rng(12);
    let make_holes = move |world: &mut Fleet| despawn_at_random(world, BATCH, &mut rng);
    with_reset(world, make_holes, |world| load(world, BATCH), |world| world.len() as f64)
}

/// A batch that reserved room for itself in spite of the holes would show here, and not in time,
/// since only the first such batch has to allocate.
fn batch_memory() -> Row {
    let patched = || {
        let mut world = fresh(LARGE);
        despawn_at_random(&mut world, BATCH, &mut Rng(13));
        load(&mut world, BATCH);
        world
    };
    let worlds: [(&str, fn() -> Fleet); 2] = [("shrunk", patched), ("fresh", || fresh(LARGE))];
    let contenders = worlds.map(|(name, world)| {
        let make = move || building(world, |world| world.len() as f64);
        Contender::new(name, make).per(LARGE).expecting(LARGE)
    });
    let about = "Heap per entity of 1,000,000, after a `spawn_batch` of 10 into holes";
    Row::new("shrunk/batch_memory", about, contenders).measuring(Measure::Heap)
}

fn unread_removals() -> Row {
    fn unread(world: &mut Fleet) -> usize {
        world.run_as("reader", |mut removed: Removed<Watched>| removed.read().count())
    }
    let contender = |name, removals: usize| {
        let make = move || {
            let mut world = fresh(SMALL / 10);
            // The removals are kept for this reader, which does not run again.
            unread(&mut world);
            for _ in 0..removals {
                let id = world.spawn(Watched(0));
                world.despawn(id).unwrap();
            }
            steady(
                (Fleet::new(), world),
                |(copy, world)| copy.clone_from(world),
                |(copy, world)| faithful(copy, world) + unread(copy) as f64,
            )
        };
        Contender::new(name, make).expecting(SMALL / 10 + removals)
    };
    let about =
        "`clone_from` of 1,000 entities, with 100,000 removals that a reader has yet to read";
    Row::new("shrunk/unread_removals", about, [contender("shrunk", UNREAD), contender("fresh", 1)])
        .batch(10)
        .rounds(10)
}
