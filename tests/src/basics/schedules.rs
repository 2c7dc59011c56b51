//! Order, errors, conditions, names and descriptions.

use crate::ledger;
use ecs::prelude::*;
use std::error::Error;
use std::num::ParseIntError;

#[derive(Component)]
struct Position(u32);

#[derive(Component)]
struct Hunter;

#[derive(Default)]
struct Trace(String);

#[derive(Default)]
struct Frame(u32);

struct Ping;

world! {
    struct Game { components { Position, Hunter } resources { Trace, Frame } events { Ping } }
}

fn say<const LETTER: char>(mut trace: ResMut<Trace>) {
    trace.0.push(LETTER);
}

fn count(mut frame: ResMut<Frame>) {
    frame.0 += 1;
}

/// What the systems have said after `ticks` runs on a new world.
fn trace(tick: &mut Schedule<Game>, ticks: usize) -> String {
    let mut world = Game::new();
    (0..ticks).for_each(|_| tick.run(&mut world).unwrap());
    world.resource::<Trace>().0.clone()
}

fn tick() -> Schedule<Game> {
    Schedule::new("tick")
}

#[test]
fn systems_run_in_the_order_added() {
    assert_eq!(trace(&mut tick(), 1), "");
    assert_eq!(trace(&mut tick().add(say::<'b'>).add(say::<'a'>).add(say::<'b'>), 2), "babbab");
}

#[test]
fn a_system_sees_the_commands_of_those_before_it() {
    fn census(hunters: Query<&Hunter>, mut trace: ResMut<Trace>) {
        trace.0 += &hunters.count().to_string();
    }

    let spawn = |mut commands: Commands<Game>| _ = commands.spawn(Hunter);
    assert_eq!(trace(&mut tick().add(census).add(spawn).add(census), 2), "0112");
}

#[test]
fn a_closure_keeps_its_state_between_runs() {
    let mut letters = 'a'..='z';
    let next = move |mut trace: ResMut<Trace>| trace.0.extend(letters.next());
    assert_eq!(trace(&mut tick().add(next), 3), "abc");
}

#[test]
fn an_error_stops_the_schedule_and_names_its_system() {
    fn parse(mut commands: Commands<Game>) -> Result<(), ParseIntError> {
        commands.spawn(Hunter);
        "x".parse::<u32>().map(drop)
    }

    let (mut world, mut tick) = (Game::new(), tick());
    tick.add(say::<'a'>).add(parse).add(say::<'b'>);
    let error = tick.run(&mut world).unwrap_err();
    assert_eq!((error.schedule(), error.system()), ("tick", std::any::type_name_of_val(&parse)));
    assert!(error.source().unwrap().is::<ParseIntError>());
    assert!(error.into_source().is::<ParseIntError>());
    assert_eq!(world.len(), 1, "its commands are applied");
    tick.run(&mut world).unwrap_err();
    assert_eq!(world.resource::<Trace>().0, "aa", "the next run starts from the top");
}

#[test]
fn any_error_type_will_do() {
    let message = |tick: &mut Schedule<Game>| tick.run(&mut Game::new()).unwrap_err().to_string();
    let expected = "system `it` of schedule `tick` failed: no";
    assert_eq!(message(&mut tick().add(|| Err("no")).named("it")), expected);
    assert_eq!(message(&mut tick().add(|| Err("no".to_owned())).named("it")), expected);
    let local = || Err::<(), Box<dyn Error>>("no".into());
    assert_eq!(message(&mut tick().add(local).named("it")), expected);
    let sendable = || Err::<(), Box<dyn Error + Send + Sync>>("no".into());
    assert_eq!(message(&mut tick().add(sendable).named("it")), expected);
    assert_eq!(trace(&mut tick().add(|| Ok::<(), String>(())).add(say::<'a'>), 1), "a");
}

#[test]
fn a_schedule_runs_again_after_a_panic() {
    let (mut world, mut tick) = (Game::new(), tick());
    tick.add(|mut commands: Commands<Game>| {
        commands.spawn(Hunter);
        ledger::fuse();
    });
    ledger::panicking_after(0, || tick.run(&mut world));
    tick.run(&mut world).unwrap();
    assert_eq!(world.len(), 1);
}

#[test]
fn a_condition_governs_only_its_own_system() {
    let mut tick = tick();
    tick.add(count)
        .add(say::<'a'>)
        .run_if(|frame: Res<Frame>| frame.0.is_multiple_of(3))
        .add(say::<'.'>);
    assert_eq!(trace(&mut tick, 6), "..a...a.");
}

#[test]
fn conditions_are_asked_in_order_until_one_says_no() {
    fn ask<const LETTER: char, const ANSWER: bool>(trace: ResMut<Trace>) -> bool {
        say::<LETTER>(trace);
        ANSWER
    }

    let mut tick = tick();
    tick.add(say::<'A'>).run_if(ask::<'a', true>).run_if(ask::<'b', true>);
    tick.add(say::<'B'>).run_if(ask::<'c', false>).run_if(ask::<'d', true>);
    assert_eq!(trace(&mut tick, 1), "abAc");
}

#[test]
fn a_condition_has_a_cursor_of_its_own() {
    let mut tick = tick();
    tick.add(count);
    tick.add(|frame: Res<Frame>, mut pings: EventWriter<Ping>| {
        pings.extend((0..frame.0 % 3).map(|_| Ping));
    });
    tick.add(|mut pings: EventReader<Ping>, mut trace: ResMut<Trace>| {
        trace.0 += &pings.read().count().to_string();
    })
    .run_if(|mut pings: EventReader<Ping>| pings.read().count() > 0);
    assert_eq!(trace(&mut tick, 6), "1212");
}

#[test]
fn a_whole_world_system_can_run_another_schedule() {
    let mut inner = Schedule::new("inner");
    inner.add(say::<'i'>);
    let twice = move |world: &mut Game| (0..2).try_for_each(|_| inner.run(world));
    let mut tick = tick();
    tick.add(say::<'('>).add(twice).run_if(|world: &Game| world.is_empty()).add(say::<')'>);
    assert_eq!(trace(&mut tick, 1), "(ii)");
}

#[test]
fn repeated_names_are_numbered() {
    let mut tick = tick();
    (0..3).for_each(|_| _ = tick.add(count).named("count"));
    let expected = r#"Schedule { name: "tick", systems: ["count", "count#2", "count#3"] }"#;
    assert_eq!((tick.name(), format!("{tick:?}").as_str()), ("tick", expected));
}

#[test]
fn describe_says_what_overlaps_and_what_keeps_the_rest_apart() {
    let mut tick = tick();
    tick.add(|mut q: Query<&mut Position, With<Hunter>>| q.for_each(|p| p.0 += 1)).named("hunt");
    tick.add(|_: Query<&mut Position, Without<Hunter>>| {}).named("flee");
    tick.add(count).named("count");
    tick.add(|_: Query<&Position>| {}).named("draw");
    tick.add(say::<'a'>).named("log").run_if(|_: Res<Frame>| true);
    tick.add(|_: Commands<Game>| {}).named("spawn");
    tick.add(|| Ok::<(), String>(())).named("check");
    tick.add(|| {}).named("idle");
    tick.add(|_: &mut Game| {}).named("save");
    let expected = "\
schedule `tick`
stage 1
  hunt
  flee
  count
stage 2
  draw: after hunt, over `Position`
  log: after count, over `Frame`
  spawn: not before draw, as it has commands or can fail
stage 3
  check: after spawn, which has commands
stage 4
  idle: after check, which can fail
stage 5
  save: after idle, over the whole world
";
    assert_eq!(tick.describe(), expected);
}
