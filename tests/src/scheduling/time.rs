//! The same inputs give the same game, at any frame rate and across pauses.

use ecs::conditions::{fixed_step, in_state};
use ecs::prelude::*;
use ecs::{FixedStep, State};
use std::time::Duration;

#[derive(Clone, Copy, Default, PartialEq, Debug)]
enum Round {
    #[default]
    Fight,
    Rest,
}

struct Jump;

#[derive(Default)]
struct Paused(bool);

world! {
    struct Game {
        resources { FixedStep, State<Round>, Paused, String }
        events { #[expires] Jump }
    }
}

fn game() -> Game {
    Game::with_resources((FixedStep::new(Duration::from_millis(10)),))
}

/// Plays a frame, and returns what it has noted.
fn play(frame: &mut Schedule<Game>, world: &mut Game, millis: u64) -> String {
    world.resource_mut::<FixedStep>().advance(Duration::from_millis(millis));
    frame.run(world).unwrap();
    std::mem::take(world.resource_mut::<String>())
}

/// Each step notes a dot, or a `j` if there has been a jump.
fn steps() -> Schedule<Game> {
    let mut steps = Schedule::new("steps");
    steps.repeat_while(fixed_step).add(
        |mut jumps: EventReader<Jump>, mut notes: ResMut<String>| {
            notes.push(if jumps.read().count() == 0 { '.' } else { 'j' });
        },
    );
    steps
}

#[test]
fn a_pause_keeps_neither_its_steps_nor_its_input() {
    let (mut world, mut frame) = (game(), Schedule::new("frame"));
    frame.add_schedule(steps()).run_if(|paused: Res<Paused>| !paused.0);
    assert_eq!(play(&mut frame, &mut world, 25), "..");
    world.resource_mut::<Paused>().0 = true;
    for _ in 0..50 {
        world.send(Jump);
        assert_eq!(play(&mut frame, &mut world, 20), "");
    }
    world.resource_mut::<Paused>().0 = false;
    assert_eq!(play(&mut frame, &mut world, 5), ".");
}

#[test]
fn input_waits_for_the_next_step_but_not_for_a_stopped_clock() {
    let (mut world, mut frame) = (game(), Schedule::new("frame"));
    frame.add_schedule(steps());
    world.send(Jump);
    assert_eq!([3; 4].map(|millis| play(&mut frame, &mut world, millis)).concat(), "j");
    world.send(Jump);
    assert_eq!([0, 0, 0, 10].map(|millis| play(&mut frame, &mut world, millis)).concat(), ".");
}

#[test]
fn a_state_changes_at_the_same_step_at_any_frame_rate() {
    fn fight(mut notes: ResMut<String>, mut round: ResMut<State<Round>>) {
        notes.push('f');
        if notes.len() == 3 {
            round.set(Round::Rest);
        }
    }
    assert_at_any_rate("fff+rrrrr", || {
        let (mut frame, mut steps) = (Schedule::new("frame"), Schedule::new("steps"));
        steps.repeat_while(fixed_step).add(fight).run_if(in_state(Round::Fight));
        steps.add(|mut notes: ResMut<String>| notes.push('r')).run_if(in_state(Round::Rest));
        frame.on_enter(Round::Rest).add(|mut notes: ResMut<String>| notes.push('+'));
        frame.add_schedule(steps);
        frame
    });
}

#[test]
fn two_schedules_cannot_both_change_one_state() {
    let mut world = game();
    let [mut logic, mut sound] = ["logic", "sound"].map(Schedule::<Game>::new);
    logic.on_enter(Round::Rest).add(|| {});
    sound.on_enter(Round::Rest).add(|| {});
    logic.run(&mut world).unwrap();
    let error = sound.run(&mut world).unwrap_err().to_string();
    assert!(error.contains("the schedule `logic` changes `State<Round>` too"), "{error}");
}

#[test]
fn the_order_of_a_nested_schedule_governs_its_systems_for_a_change() {
    let (mut world, mut frame) = (game(), Schedule::new("frame"));
    for (name, before) in [("a", None), ("b", Some("a"))] {
        let mut nested = Schedule::new(name);
        nested.on_enter(Round::Fight).add(move |mut notes: ResMut<String>| notes.push_str(name));
        let added = frame.add_schedule(nested);
        if let Some(other) = before {
            added.before(other);
        }
    }
    assert_eq!(play(&mut frame, &mut world, 0), "ba");
}

/// Plays 80 ms in frames of each length, and asserts what they have noted together.
#[track_caller]
fn assert_at_any_rate(expected: &str, build: fn() -> Schedule<Game>) {
    for millis in [4, 10, 40, 80] {
        let (mut world, mut frame) = (game(), build());
        for _ in 0..80 / millis {
            world.resource_mut::<FixedStep>().advance(Duration::from_millis(millis));
            frame.run(&mut world).unwrap();
        }
        assert_eq!(world.resource::<String>(), expected, "{millis} ms");
    }
}

#[test]
fn a_step_can_pause_the_game() {
    assert_at_any_rate("...", || {
        let (mut frame, mut steps) = (Schedule::new("frame"), steps());
        steps.add(|notes: Res<String>, mut paused: ResMut<Paused>| paused.0 = notes.len() == 3);
        frame.add_schedule(steps).run_if(|paused: Res<Paused>| !paused.0);
        frame
    });
}

#[test]
fn a_frame_ends_in_its_state_before_the_steps_go_on_in_the_next() {
    assert_at_any_rate("...!-.....", || {
        let [mut frame, mut fight] = ["frame", "fight"].map(Schedule::new);
        let mut rest = Schedule::new("rest");
        let mut steps = steps();
        steps.add(|notes: Res<String>, mut round: ResMut<State<Round>>| {
            if notes.len() == 3 {
                round.set(Round::Rest)
            }
        });
        fight.add_schedule(steps);
        fight.add(|mut notes: ResMut<String>| {
            if notes.len() >= 3 {
                notes.push('!')
            }
        });
        rest.repeat_while(fixed_step).add(|mut notes: ResMut<String>| notes.push('.'));
        frame.on_exit(Round::Fight).add(|mut notes: ResMut<String>| notes.push('-'));
        frame.add_schedule(fight).run_if(in_state(Round::Fight));
        frame.add_schedule(rest).run_if(in_state(Round::Rest));
        frame
    });
}
