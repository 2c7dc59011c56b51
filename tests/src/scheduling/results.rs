//! Parallel loops that give results.

use ecs::prelude::*;
use rayon::ThreadPoolBuilder;
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(track)]
struct Mass(f32);

world! { #[derive(Clone)] #[world(serde)] struct Game { components { Mass } } }

fn on<R: Send>(threads: usize, run: impl FnOnce() -> R + Send) -> R {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(run)
}

fn world(len: u32) -> Game {
    let mut world = Game::new();
    let ids: Vec<_> = world.spawn_batch((1..=len).map(|i| Mass(1.0 / i as f32))).collect();
    ids.into_iter().step_by(7).for_each(|id| world.despawn(id).unwrap());
    world
}

#[test]
fn results_have_the_same_bits_and_the_serial_order_on_any_number_of_threads() {
    for len in [0, 2, 100, 40_000] {
        let world = world(len);
        let query = || world.query::<(Entity, &Mass)>();
        let sum = || query().par_fold(|| 0.0, |sum, (_, mass)| sum + mass.0, |a, b| a + b);
        let odd = |(e, _): (Entity, &Mass)| (e.index() % 2 == 1).then_some(e);
        let serial: Vec<_> = query().iter().filter_map(odd).collect();
        let list = |mut list: Vec<_>, item| {
            list.extend(odd(item));
            list
        };
        for threads in [1, 2, 8] {
            assert_eq!(on(threads, sum).to_bits(), on(3, sum).to_bits());
            assert_eq!(on(threads, || query().par_filter_map(odd)), serial);
            let folded = on(threads, || query().par_fold(Vec::new, list, |a, b| [a, b].concat()));
            assert_eq!(folded, serial);
        }
    }
}

#[test]
fn a_fold_over_changes_is_cut_at_the_same_places_after_a_load() {
    let sizes = |changed: Query<(), Changed<Mass>>| {
        changed.par_fold(|| vec![0], |size, ()| vec![size[0] + 1], |a, b| [a, b].concat())
    };
    let mut world = world(40_000);
    world.run_as("sizes", sizes);
    let ids: Vec<_> = world.query::<Entity>().iter().step_by(90).collect();
    ids.iter().for_each(|&id| world.get_mut::<Mass>(id).unwrap().0 += 1.0);
    ids.iter().step_by(3).for_each(|&id| world.despawn(id).unwrap());
    let mut loaded: Game = postcard::from_bytes(&postcard::to_stdvec(&world).unwrap()).unwrap();
    let expected = world.run_as("sizes", sizes);
    assert!(expected.len() > 100);
    assert_eq!(loaded.run_as("sizes", sizes), expected);
}

#[test]
fn a_loop_that_gives_results_can_write_too() {
    let mut world = world(1000);
    let mut query = world.query_mut::<&mut Mass>();
    let heavy =
        query.par_filter_map(|mut mass| (std::mem::replace(&mut mass.0, 1.0) > 0.3).then_some(()));
    let total = query.par_fold(|| 0.0, |sum, mass| sum + mass.0, |a, b| a + b);
    assert_eq!((heavy.len(), total), (2, 857.0));
}

#[test]
fn a_system_with_the_whole_world_stays_on_the_calling_thread() {
    let caller = std::thread::current().id();
    let check = move |_: &mut Game| assert_eq!(std::thread::current().id(), caller);
    let mut nested = Schedule::new("nested");
    nested.add(|| {}).add(check).add(|| {}).add(|| {});
    let mut tick = Schedule::new("tick");
    tick.add(|| {}).add(|| {}).add(check).add_schedule(nested).add(|| {});
    tick.add(move |_: &Game| assert_eq!(std::thread::current().id(), caller)).add(|| {});
    (0..50).for_each(|_| tick.run_parallel(&mut world(10)).unwrap());
}
