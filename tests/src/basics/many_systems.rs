//! Schedules and worlds with a great many readers.

use crate::heap;
use ecs::prelude::*;

#[derive(Clone)]
struct Hit(usize);

#[derive(Clone, Default)]
struct Total<const N: usize>(usize);

world! { #[derive(Clone)] struct Game { resources { Total<0>, Total<1> } events { Hit } } }

fn tally<const N: usize>(mut hits: EventReader<Hit>, mut total: ResMut<Total<N>>) {
    total.0 += hits.read().count();
}

fn schedule(pairs: usize) -> Schedule<Game> {
    let mut tick = Schedule::new("tick");
    (0..pairs).for_each(|_| _ = tick.add(tally::<0>).add(tally::<1>));
    tick
}

#[test]
fn ten_times_the_systems_allocate_about_ten_times_as_often() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let [few, many] = [50, 500].map(|pairs| {
        let mut world = Game::new();
        (0..2000).for_each(|n| world.send(Hit(n)));
        let build_and_run = || schedule(pairs).run_parallel(&mut world).unwrap();
        let ((), usage) = pool.install(|| heap::measure(build_and_run));
        assert_eq!(world.resource::<Total<1>>().0, pairs * 2000);
        usage.calls
    });
    assert!(many < 12 * few, "{few} and {many} allocations");
}

#[test]
fn a_repeated_name_gets_the_lowest_number_that_is_free() {
    let mut tick = Schedule::<Game>::new("tick");
    tick.add(|| {}).named("a").add(|| {}).named("a#3").add(|| {}).named("a").named("b");
    ["a", "a", "a#2"].into_iter().for_each(|name| _ = tick.add(|| {}).named(name));
    let names = r#"["a", "a#3", "b", "a#2", "a#4", "a#2#2"]"#;
    assert_eq!(format!("{tick:?}"), format!(r#"Schedule {{ name: "tick", systems: {names} }}"#));
}

#[test]
fn a_log_is_trimmed_to_its_slowest_reader_as_readers_come_go_and_roll_back() {
    const READERS: usize = 23;
    let (mut world, mut sent) = (Game::new(), 0_usize);
    let (mut places, mut runs, mut first) = ([None; READERS], [0; READERS], 0);
    let mut saved = (world.clone(), sent, places, runs, first);
    for turn in 0..1500_usize {
        let reader = (turn * turn / 7 + turn) % READERS;
        (sent..sent + turn % 90).for_each(|n| world.send(Hit(n)));
        sent += turn % 90;
        let established =
            (0..READERS).filter(|&other| runs[other] >= 16).filter_map(|other| places[other]).max();
        let next = *places[reader].get_or_insert(established.unwrap_or(0));
        runs[reader] += 1;
        first =
            first.max(places.iter().flatten().fold(sent.saturating_sub(1024), |a, &b| a.min(b)));
        let oldest = |mut hits: EventReader<Hit>| hits.read().map(|hit| hit.0).min();
        let expected = Some(next.max(first)).filter(|&n| n < sent);
        assert_eq!(world.run_as(&reader.to_string(), oldest), expected);
        places[reader] = Some(sent);
        assert_eq!(world.entries().last().unwrap().count, sent - first);
        match turn % 101 {
            13 | 60 => {
                world.forget_cursors(&reader.to_string());
                (places[reader], runs[reader]) = (None, 0);
            }
            40 => saved = (world.clone(), sent, places, runs, first),
            70 => {
                world.clone_from(&saved.0);
                (sent, places, runs, first) = (saved.1, saved.2, saved.3, saved.4);
            }
            _ => {}
        }
    }
    assert!(first > 10_000);
}

#[test]
fn systems_that_take_turns_under_one_name_keep_their_places() {
    world! { struct Two { events { Hit, u8 } } }
    let mut world = Two::new();
    for _ in 0..3 {
        (0..5000).for_each(|n| world.send(Hit(n)));
        world.run_as("shared", |_: EventReader<u8>| {});
        assert_eq!(world.run_as("shared", |mut hits: EventReader<Hit>| hits.read().count()), 5000);
    }
}
