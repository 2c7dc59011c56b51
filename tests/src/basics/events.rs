//! Events and removals: each reader sees each once, and memory stays bounded.

use ecs::prelude::*;

#[derive(Component, Clone)]
#[component(track)]
struct Health;

#[derive(Clone)]
struct Ping(u32);

/// The numbers that each of three readers has seen.
#[derive(Clone, Default)]
struct Seen([Vec<u32>; 3]);

#[derive(Clone, Default)]
struct Frame(u32);

world! {
    #[derive(Clone)]
    struct Game { components { Health } resources { Seen, Frame } events { Ping } }
}

fn send(mut frame: ResMut<Frame>, mut pings: EventWriter<Ping>) {
    pings.send(Ping(frame.0));
    frame.0 += 1;
}

fn listen<const READER: usize>(mut pings: EventReader<Ping>, mut seen: ResMut<Seen>) {
    assert_eq!(pings.missed(), 0);
    seen.0[READER].extend(pings.read().map(|ping| ping.0));
}

fn run(tick: &mut Schedule<Game>, world: &mut Game, ticks: u32) -> [Vec<u32>; 3] {
    (0..ticks).for_each(|_| tick.run(world).unwrap());
    world.resource::<Seen>().0.clone()
}

#[test]
fn cursors_are_listed_until_they_are_forgotten() {
    let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    tick.add(send).add(listen::<0>).named("first");
    run(&mut tick, &mut world, 1);
    world.run_as("second", listen::<1>);
    assert!(world.cursors().eq(["tick/first", "second"]));
    world.forget_cursors("tick");
    assert!(world.cursors().eq(["second"]));
}

#[test]
fn adding_a_closure_leaves_another_its_cursor() {
    fn schedule(extended: bool) -> Schedule<Game> {
        let mut tick = Schedule::new("tick");
        if extended {
            tick.add(|mut gone: Removed<Health>| gone.clear());
        }
        tick.add(send).add(|pings: EventReader<Ping>, seen: ResMut<Seen>| listen::<0>(pings, seen));
        tick
    }

    let mut world = Game::new();
    run(&mut schedule(false), &mut world, 3);
    assert_eq!(run(&mut schedule(true), &mut world, 2)[0], up_to(5));
}

fn up_to(end: u32) -> Vec<u32> {
    (0..end).collect()
}

#[test]
fn each_reader_sees_each_event_once_wherever_it_stands_and_however_seldom_it_runs() {
    for period in [5, 20_000] {
        let mut tick = Schedule::new("tick");
        tick.add(listen::<0>).add(send).add(listen::<1>);
        tick.add(listen::<2>).run_if(move |frame: Res<Frame>| frame.0.is_multiple_of(period));
        let seen = run(&mut tick, &mut Game::new(), period + 2);
        assert_eq!(seen, [up_to(period + 1), up_to(period + 2), up_to(period)]);
    }
}

#[test]
fn what_a_reader_does_not_reach_stays_unread() {
    let mut world = Game::new();
    (0..5).for_each(|n| world.send(Ping(n)));
    let take_two = |mut pings: EventReader<Ping>| {
        (pings.len(), Vec::from_iter(pings.read().take(2).map(|ping| ping.0)))
    };
    assert_eq!(world.run_as("reader", take_two), (5, vec![0, 1]));
    assert_eq!(world.run_as("another", take_two), (5, vec![0, 1]));
    assert_eq!(world.run_as("reader", take_two), (3, vec![2, 3]));
    world.run_as("reader", |mut pings: EventReader<Ping>| pings.clear());
    assert_eq!(world.run_as("reader", take_two), (0, vec![]));
    assert_eq!(world.run_as("another", take_two), (3, vec![2, 3]));
}

#[test]
fn two_readers_in_one_system_have_a_position_each() {
    let mut world = Game::new();
    (0..3).for_each(|n| world.send(Ping(n)));
    let both = |mut slow: EventReader<Ping>, mut fast: EventReader<Ping>| {
        (slow.read().next().map(|ping| ping.0), fast.read().count())
    };
    assert_eq!(
        [world.run_as("both", both), world.run_as("both", both)],
        [(Some(0), 3), (Some(1), 0)]
    );
}

#[test]
fn adding_a_system_shifts_no_other_reader() {
    let (mut world, mut before, mut after) = (Game::new(), Schedule::new("t"), Schedule::new("t"));
    before.add(send).add(listen::<0>);
    after.add(listen::<1>).add(send).add(listen::<0>);
    run(&mut before, &mut world, 3);
    assert_eq!(run(&mut after, &mut world, 1), [up_to(4), vec![], vec![]]);
}

#[test]
fn a_position_belongs_to_the_names_of_the_schedule_and_the_system() {
    let mut world = Game::new();
    world.send(Ping(0));
    run(&mut Schedule::new("a").add(listen::<0>).named("reader"), &mut world, 1);
    run(&mut Schedule::new("b").add(listen::<2>).named("reader"), &mut world, 1);
    let seen = run(&mut Schedule::new("a").add(listen::<1>).named("reader"), &mut world, 1);
    assert_eq!(seen, [vec![0], vec![], vec![0]]);
}

#[test]
fn positions_live_in_the_world_and_roll_back_with_it() {
    let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    tick.add(listen::<0>).add(send);
    run(&mut tick, &mut world, 3);
    let saved = world.clone();
    assert_eq!(run(&mut tick, &mut Game::new(), 2)[0], up_to(1));
    assert_eq!(run(&mut tick, &mut world, 5)[0], up_to(7));
    world.clone_from(&saved);
    assert_eq!(run(&mut tick, &mut world, 1)[0], up_to(3));
}

/// Runs a schedule for as long as events without a reader are kept.
fn pass_frames(world: &mut Game) {
    let mut idle = Schedule::new("idle");
    idle.add(|_: Query<&mut Health>| {});
    (0..17).for_each(|_| idle.run(world).unwrap());
}

/// The same bounds hold for events and for removals.
macro_rules! bounds {
    ($module:ident, $reader:ty, $add:expr) => {
        mod $module {
            use super::*;

            fn add(world: &mut Game, count: usize) {
                let add: fn(&mut Game, usize) = $add;
                add(world, count);
            }

            /// Reads all, and returns how many there were and how many had been dropped.
            fn read(world: &mut Game, cursor: &str) -> (usize, u64) {
                world.run_as(cursor, |mut reader: $reader| (reader.read().count(), reader.missed()))
            }

            #[test]
            fn without_a_reader_the_newest_16_384_stay() {
                let mut world = Game::new();
                add(&mut world, 16_384 + 10);
                pass_frames(&mut world);
                assert_eq!(read(&mut world, "late"), (16_384, 10));
                assert_eq!(read(&mut world, "late"), (0, 0));
            }

            #[test]
            fn a_reader_more_than_1_048_576_behind_can_tell() {
                let mut world = Game::new();
                read(&mut world, "slow");
                add(&mut world, (1 << 20) + 10);
                assert_eq!(read(&mut world, "slow"), (1 << 20, 10));
                add(&mut world, 1);
                assert_eq!(read(&mut world, "slow"), (1, 0));
            }

            #[test]
            fn a_new_reader_gets_the_newest_1_024_until_another_is_established() {
                let mut world = Game::new();
                add(&mut world, 5000);
                assert_eq!(
                    [read(&mut world, "first"), read(&mut world, "first")],
                    [(5000, 0), (0, 0)]
                );
                assert_eq!(read(&mut world, "early"), (1024, 5000 - 1024));
                (0..14).for_each(|_| _ = read(&mut world, "first"));
                assert_eq!(read(&mut world, "late"), (0, 0));
            }

            #[test]
            fn nothing_waits_for_a_forgotten_cursor() {
                let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
                tick.add(|_: $reader| {}).run(&mut world).unwrap();
                read(&mut world, "ticker");
                add(&mut world, 20_000);
                world.forget_cursors("tick");
                assert_eq!(read(&mut world, "ticker"), (20_000, 0));
                world.forget_cursors("ticker");
                pass_frames(&mut world);
                assert_eq!(read(&mut world, "ticker"), (16_384, 20_000 - 16_384));
            }
        }
    };
}

bounds!(event_bounds, EventReader<Ping>, |world, count| {
    (0..count).for_each(|_| world.send(Ping(0)));
});

bounds!(removal_bounds, Removed<Health>, |world, count| {
    let [e, _keeps_the_page] = [Health, Health].map(|health| world.spawn(health));
    let mut health = world.split::<Edit<Health>>();
    for _ in 0..count {
        health.remove(e);
        health.insert(e, Health).unwrap();
    }
});

#[test]
fn it_is_the_oldest_events_that_are_dropped() {
    let mut world = Game::new();
    (0..16_390).for_each(|n| world.send(Ping(n)));
    pass_frames(&mut world);
    let read = |mut pings: EventReader<Ping>| Vec::from_iter(pings.read().map(|ping| ping.0));
    assert_eq!(world.run_as("late", read), Vec::from_iter(6..16_390));
}
