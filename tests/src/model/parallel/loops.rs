//! Threads that work side by side on the same blocks.

use super::{pool, pools};
use crate::model::for_all;
use ecs::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

#[derive(Component, Clone, PartialEq)]
struct Position(f32);

#[derive(Component, Clone, PartialEq)]
#[component(sparse)]
struct Drag(f32);

#[derive(Component, Clone, PartialEq)]
#[component(track)]
struct Heat(f32);

#[derive(Component, Clone, PartialEq)]
struct Odd;

#[derive(Component)]
struct Left(Arc<()>);

#[derive(Component)]
#[component(sparse)]
struct Right(Arc<()>);

struct Ping;

world! {
    #[derive(Clone, PartialEq)]
    struct Game {
        components { Position, Drag, Heat, Odd, #[transient] Left, #[transient] Right }
        events { #[transient] Ping }
    }
}

type Terms = (&'static mut Position, Option<&'static mut Drag>, &'static mut Heat);

fn advance((position, drag, mut heat): (&mut Position, Option<&mut Drag>, Mut<Heat>)) {
    position.0 = position.0 * 1.1 + heat.0.sqrt() / 3.0;
    if let Some(drag) = drag {
        drag.0 -= position.0 * 0.7;
        heat.0 += drag.0.abs();
    }
}

fn bits(world: &Game) -> Vec<[Option<u32>; 3]> {
    let all = world.query::<(&Position, Option<&Drag>, Option<&Heat>)>().into_iter();
    let floats = all.map(|(p, drag, heat)| [Some(p.0), drag.map(|d| d.0), heat.map(|h| h.0)]);
    floats.map(|row| row.map(|float| float.map(f32::to_bits))).collect()
}

fn changed(world: &mut Game) -> Vec<Entity> {
    world.run_as("changes", |changed: Query<Entity, Changed<Heat>>| changed.iter().collect())
}

#[test]
fn par_for_each_gives_the_bits_and_the_changes_that_for_each_does() {
    let pools = pools();
    // Each run of entities has holes at its own interval, or none.
    let runs = vec((0..2500usize, prop_oneof![Just(usize::MAX), 1..100usize], 0.0..9.0f32), 0..5);
    for_all(12, "entities", runs, |runs| {
        let mut start = Game::new();
        for (count, interval, x) in runs {
            let bundles = (0..count).map(|i| (Position(x + i as f32), Heat(x)));
            let ids: Vec<_> = start.spawn_batch(bundles).collect();
            ids.iter().step_by(7).for_each(|&e| start.insert(e, Drag(x)).unwrap());
            ids.iter().step_by(interval).for_each(|&e| _ = start.remove::<Heat>(e));
            ids.iter().skip(1).step_by(interval).for_each(|&e| start.insert(e, Odd).unwrap());
        }
        changed(&mut start);
        let mut serial = start.clone();
        serial.query_filtered_mut::<Terms, Without<Odd>>().for_each(advance);
        let changes = changed(&mut serial);
        for pool in &pools {
            let mut world = start.clone();
            pool.install(|| {
                world.query_filtered_mut::<Terms, Without<Odd>>().par_for_each(advance)
            });
            assert_eq!(changed(&mut world), changes);
            assert_eq!(bits(&world), bits(&serial));
            assert_eq!(world.diff(&serial), []);
        }
        start.len() * pools.len()
    });
}

/// Holds two systems back until both have started, and fails where a barrier would hang. Only the first
/// run of a schedule is sure to overlap them.
#[derive(Clone, Default)]
struct Meeting(Arc<(Mutex<usize>, Condvar)>);

impl Meeting {
    fn of_two() -> [Self; 2] {
        let meeting = Self::default();
        [meeting.clone(), meeting]
    }

    fn wait(&self) {
        let (arrivals, signal) = &*self.0;
        let mut arrived = arrivals.lock().unwrap();
        *arrived += 1;
        signal.notify_all();
        let both = arrived.next_multiple_of(2);
        let waited = signal.wait_timeout_while(arrived, Duration::from_secs(120), |n| *n < both);
        assert!(!waited.unwrap().1.timed_out(), "the systems did not overlap");
    }
}

/// A world of more blocks than one word of a summary covers, in which every other entity is `Odd`.
fn crowd() -> Game {
    let mut world = Game::new();
    let ids: Vec<_> = world.spawn_batch((0..5000).map(|_| (Position(0.0), Heat(0.0)))).collect();
    ids.into_iter().skip(1).step_by(2).for_each(|entity| world.insert(entity, Odd).unwrap());
    world
}

#[test]
fn despawning_finds_what_two_edits_have_inserted_at_once() {
    fn fill<T: ecs::bounds::Editable>(all: Query<Entity>, mut edit: Edit<T>, new: impl Fn() -> T) {
        all.iter().for_each(|entity| edit.insert(entity, new()).unwrap());
    }
    let (pool, token) = (pool(2), Arc::new(()));
    for _ in 0..5 {
        let [here, there] = Meeting::of_two();
        let [left, right] = [(); 2].map(|()| Arc::downgrade(&token));
        let mut tick = Schedule::<Game>::new("tick");
        tick.add(move |all: Query<Entity>, edit: Edit<Left>| {
            here.wait();
            fill(all, edit, || Left(left.upgrade().unwrap()));
        });
        tick.add(move |all: Query<Entity>, edit: Edit<Right>| {
            there.wait();
            fill(all, edit, || Right(right.upgrade().unwrap()));
        });
        let mut world = crowd();
        pool.install(|| tick.run_parallel(&mut world)).unwrap();
        assert_eq!(Arc::strong_count(&token), 1 + 2 * world.len());
        world.clear();
        assert_eq!(Arc::strong_count(&token), 1);
    }
}

#[test]
fn a_reader_sees_all_that_two_disjoint_writers_have_changed_at_once() {
    let (pool, mut world) = (pool(2), crowd());
    changed(&mut world);
    for _ in 0..5 {
        let [here, there] = Meeting::of_two();
        let mut tick = Schedule::<Game>::new("tick");
        tick.add(move |mut heat: Query<&mut Heat, With<Odd>>| {
            here.wait();
            heat.for_each(|mut heat| heat.0 += 1.0);
        });
        // A reader between the two gives them different ticks.
        tick.add(|_: EventReader<Ping>| {});
        tick.add(move |mut heat: Query<&mut Heat, Without<Odd>>| {
            there.wait();
            heat.for_each(|mut heat| heat.0 += 2.0);
        });
        pool.install(|| tick.run_parallel(&mut world)).unwrap();
        assert_eq!(changed(&mut world).len(), world.len());
    }
    for (heat, odd) in world.query::<(&Heat, Option<&Odd>)>() {
        assert_eq!(heat.0, if odd.is_some() { 5.0 } else { 10.0 });
    }
}

#[test]
fn commands_reserve_ids_beside_a_live_query_on_another_thread() {
    let ([here, there], mut world) = (Meeting::of_two(), crowd());
    let before = world.len();
    let mut tick = Schedule::<Game>::new("tick");
    tick.add(move |mut query: Query<(Entity, &mut Position)>| {
        let items = query.iter_mut();
        here.wait();
        items.for_each(|(entity, position)| position.0 = entity.index() as f32);
    });
    tick.add(move |mut commands: Commands<Game>| {
        there.wait();
        (0..4 * before).for_each(|_| _ = commands.spawn((Position(-1.0), Heat(0.0))));
    });
    pool(2).install(|| tick.run_parallel(&mut world)).unwrap();
    assert_eq!(world.len(), 5 * before);
    let all = world.query::<(Entity, &Position)>().into_iter();
    assert_eq!(all.filter(|(entity, p)| p.0 == entity.index() as f32).count(), before);
}

#[test]
fn systems_overlap_when_they_become_heavy_and_stop_when_they_are_light_again() {
    let (pause, threads) = (Arc::new(Mutex::new(Duration::ZERO)), Arc::new(Mutex::new(Vec::new())));
    let (mut world, mut tick) = (Game::new(), Schedule::<Game>::new("tick"));
    for _ in 0..2 {
        let (pause, threads) = (pause.clone(), threads.clone());
        tick.add(move || {
            let pause = *pause.lock().unwrap();
            std::thread::sleep(pause);
            threads.lock().unwrap().push(std::thread::current().id());
        });
    }
    // The test's own thread is not in rayon's pool, so it runs no system that overlaps another.
    let here = [std::thread::current().id(); 2];
    for milliseconds in [0, 20, 0] {
        *pause.lock().unwrap() = Duration::from_millis(milliseconds);
        let follows = (0..1000).any(|_| {
            tick.run_parallel(&mut world).unwrap();
            (std::mem::take(&mut *threads.lock().unwrap()) == here) == (milliseconds == 0)
        });
        assert!(follows, "systems of {milliseconds} ms");
    }
}
