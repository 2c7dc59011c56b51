use ecs::prelude::*;
use ecs::{OnAdd, Timeline};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Barrier, Mutex};
use std::time::Duration;

struct Scene;

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
struct Made(u64);
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Knows(Entity);
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Egg;

world! {
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    struct Game {
        components { Made, Knows, Egg, Tree<Scene> }
        resources { u64, String }
        observers { hatch }
    }
}

fn hatch(egg: OnAdd<Egg>, mut commands: Commands<Game>) {
    commands.spawn(Knows(egg.entity()));
}

struct Together;

fn deferring() -> Schedule<Game> {
    let mut tick = Schedule::new("tick");
    tick.set(Together).defer_commands();
    tick
}

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

/// A system that uses every kind of command, by dice that follow from its number and the frame.
fn busy(number: u64) -> impl Fn(Query<Entity>, Query<&Made>, Res<u64>, Commands<Game>) {
    move |all, made, frame, mut commands| {
        // It is slow enough for the stage to be worth overlapping.
        std::thread::sleep(Duration::from_micros(150));
        let mut dice = *frame * 8 + number + 1;
        let mut roll = |sides: u64| {
            dice = dice.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23) + 1;
            dice % sides
        };
        made.iter().for_each(|made| _ = std::hint::black_box(made));
        let mut known =
            Vec::from_iter(all.iter().filter(|_| roll(if *frame % 40 > 30 { 3 } else { 60 }) == 0));
        known.drain(..known.len().saturating_sub(2)).for_each(|entity| commands.despawn(entity));
        for _ in 0..roll(if number == 1 && *frame % 40 == 5 { 2000 } else { 12 }) {
            let other = known.get(roll(4) as usize).copied().unwrap_or(Entity::PLACEHOLDER);
            known.insert(
                0,
                match roll(5) {
                    0 => commands.spawn((Made(roll(100)), Knows(other))),
                    1 => commands.spawn((Made(number), Egg)),
                    2 => commands.build().with(Tree::<Scene>::child(Made(0))).spawn(),
                    3 => commands.clone_entity(other),
                    _ => {
                        commands.insert(other, Made(number));
                        commands.spawn(())
                    }
                },
            );
        }
    }
}

#[test]
fn serial_and_parallel_runs_give_the_same_world_also_after_a_rollback_or_a_load() {
    let schedule = || {
        let mut tick = deferring();
        tick.add((busy(0), busy(1), busy(2))).in_set(Together);
        tick.add((busy(3), busy(4)))
            .in_set(Together)
            .run_if(|frame: Res<u64>| !frame.is_multiple_of(3));
        tick.add(|mut made: Query<&mut Made>, mut frame: ResMut<u64>| {
            made.for_each(|made| made.0 += 1);
            *frame += 1;
        });
        tick
    };
    let (mut serial, mut parallel, pool) = (schedule(), schedule(), pool(3));
    let (mut world, mut twin, mut past) = (Game::new(), Game::new(), Timeline::new());
    let (mut alive, mut dead) = (BTreeSet::new(), BTreeSet::new());
    for frame in 0..90 {
        if frame % 7 == 3 {
            let moment = past.record(&twin);
            serial.run(&mut twin).unwrap();
            past.restore(moment, &mut twin).unwrap();
        } else if frame % 4 == 2 {
            let mut file = Vec::new();
            ecs::save(&twin, &mut file).unwrap();
            twin = ecs::load(&mut &file[..]).unwrap();
        }
        serial.run(&mut world).unwrap();
        pool.install(|| parallel.run_parallel(&mut twin)).unwrap();
        assert!(world == twin, "frame {frame}: {:?}", world.diff(&twin).first());
        assert_eq!(world.checksum().unwrap(), twin.checksum().unwrap(), "frame {frame}");
        assert!(world.query::<Entity>().iter().eq(twin.query::<Entity>().iter()));

        let now = BTreeSet::from_iter(world.query::<Entity>());
        assert!(now.len() == world.len() && now.is_disjoint(&dead));
        dead.extend(alive.difference(&now));
        alive = now;
    }
    assert!(dead.len() > 3000 && !alive.is_empty());
}

#[test]
fn members_with_commands_run_at_once() {
    let (mut world, mut tick, barrier) = (Game::new(), deferring(), Arc::new(Barrier::new(2)));
    for number in 0..2 {
        let barrier = barrier.clone();
        let meet = move |mut commands: Commands<Game>| {
            commands.spawn(Made(number));
            barrier.wait();
        };
        tick.add(meet).in_set(Together);
    }
    assert!(!tick.describe().contains("stage 2"), "{}", tick.describe());
    pool(2).install(|| tick.run_parallel(&mut world)).unwrap();
    assert!(world.query::<&Made>().iter().eq(&[Made(0), Made(1)]));
}

fn count_and_spawn(all: Query<Entity>, mut log: ResMut<String>, mut commands: Commands<Game>) {
    *log += &all.count().to_string();
    commands.spawn(());
}

#[test]
fn an_outsider_and_a_member_with_the_whole_world_see_all_commands_before_them() {
    for parallel in [false, true] {
        let (mut world, mut tick) = (Game::new(), deferring());
        tick.add((count_and_spawn, count_and_spawn)).in_set(Together).add(count_and_spawn);
        let whole = |world: &mut Game| {
            let len = world.len();
            *world.resource_mut::<String>() += &format!("[{len}]");
        };
        tick.add((count_and_spawn, count_and_spawn, whole, count_and_spawn, count_and_spawn))
            .in_set(Together);
        if parallel { tick.run_parallel(&mut world) } else { tick.run(&mut world) }.unwrap();
        assert_eq!((world.resource::<String>().as_str(), world.len()), ("00233[5]55", 7));
    }
}

#[test]
fn a_failure_applies_the_commands_so_far_and_a_refusal_names_its_system() {
    for parallel in [false, true] {
        let run = |tick: &mut Schedule<Game>, world: &mut Game| {
            if parallel { tick.run_parallel(world) } else { tick.run(world) }.unwrap_err()
        };
        let (mut world, mut tick) = (Game::new(), deferring());
        let fail = |mut commands: Commands<Game>| Err::<(), _>(commands.spawn(()).to_string());
        tick.add((count_and_spawn, fail, count_and_spawn)).in_set(Together);
        run(&mut tick, &mut world);
        assert_eq!(world.len(), 2);

        let (mut tick, knot) = (deferring(), world.spawn(()));
        tick.add(move |mut commands: Commands<Game>| commands.append::<Scene>(knot, knot))
            .named("tangle")
            .in_set(Together);
        tick.add(count_and_spawn).in_set(Together);
        assert_eq!((run(&mut tick, &mut world).system(), world.len()), ("tangle", 4));
    }
}

#[test]
fn a_panic_drops_the_commands_and_kills_their_ids() {
    let (mut world, mut tick, ids) = (Game::new(), deferring(), Arc::new(Mutex::new(Vec::new())));
    for panics in [false, true] {
        let ids = ids.clone();
        let system = move |mut commands: Commands<Game>| {
            ids.lock().unwrap().push(commands.spawn(Made(1)));
            assert!(!panics);
        };
        tick.add(system).in_set(Together);
    }
    assert!(catch_unwind(AssertUnwindSafe(|| tick.run(&mut world))).is_err());
    assert!(world.is_empty());
    world.spawn_batch((0..500).map(Made));
    assert!(ids.lock().unwrap().iter().all(|&id| !world.contains(id)));
    assert_eq!(Arc::strong_count(&ids), 3);
}

#[test]
fn a_closure_that_replaces_the_world_drops_the_later_members_commands() {
    let (mut world, mut tick) = (Game::new(), deferring());
    let reset =
        |mut commands: Commands<Game>| commands.queue(|world| world.clone_from(&Game::new()));
    tick.add((count_and_spawn, reset, count_and_spawn)).in_set(Together);
    tick.run(&mut world).unwrap();
    assert!(world == Game::new());
}

#[test]
fn they_can_run_in_a_closure_behind_which_a_spawn_waits() {
    let mut world = Game::new();
    let last = world.run(|mut commands: Commands<Game>| {
        commands.queue(|world| {
            let mut tick = deferring();
            tick.add((count_and_spawn, count_and_spawn, count_and_spawn)).in_set(Together);
            tick.run(world).unwrap();
        });
        commands.spawn(Made(7))
    });
    assert_eq!(BTreeSet::from_iter(world.query::<Entity>().iter().map(Entity::index)).len(), 4);
    assert_eq!(world.get(last), Some(&Made(7)));
}

#[test]
fn steady_churn_by_one_of_many_members_keeps_the_ids_in_a_small_range() {
    let (mut world, mut tick) = (Game::new(), deferring());
    let idle = |_: Commands<Game>| {};
    let churn = |old: Query<Entity>, mut commands: Commands<Game>| {
        old.iter()
            .take(if old.count() < 1000 { 0 } else { 10 })
            .for_each(|entity| commands.despawn(entity));
        commands.spawn_batch((0..10).map(Made));
    };
    tick.add((idle, idle, idle, idle, idle, churn, idle, idle)).in_set(Together);
    (0..1000).for_each(|_| tick.run(&mut world).unwrap());
    let highest = world.query::<Entity>().iter().map(Entity::index).max().unwrap();
    assert!(world.len() == 1000 && highest <= 1000 + 8 * 10, "{highest}");
}

#[test]
fn deferred_builders_use_their_memory_again() {
    let (mut world, mut tick) = (Game::new(), deferring());
    let churn = |mut commands: Commands<Game>| {
        let entity = commands.build().with(Made(1)).spawn();
        commands.despawn(entity);
    };
    tick.add((churn, churn)).in_set(Together);
    let [early, late] = [100, 1000].map(|frames| {
        (0..frames).for_each(|_| tick.run(&mut world).unwrap());
        world.memory().total()
    });
    assert_eq!(early, late);
}
