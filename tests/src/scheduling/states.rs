//! States, and the stock conditions.

use super::{said, say};
use ecs::conditions::{in_state, not, on_event, resource_changed};
use ecs::prelude::*;
use ecs::{State, Watched, checksum};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex};

#[derive(Clone, Copy, Default, PartialEq, Debug, Serialize, Deserialize)]
enum Mode {
    #[default]
    Menu,
    Play,
    Over,
}

world! {
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    struct Game {
        resources { String, State<Mode>, Watched<u32>, #[transient] Watched<u8> }
        events { u8 }
    }
}

fn set(world: &mut Game, mode: Mode) {
    world.resource_mut::<State<Mode>>().set(mode);
}

fn reload(world: &Game) -> Game {
    postcard::from_bytes(&postcard::to_stdvec(world).unwrap()).unwrap()
}

/// Says a state's letter after `+` on entering, after `-` on leaving, and alone while it lasts.
fn tick() -> Schedule<Game> {
    let mut tick = Schedule::new("tick");
    for (mode, letter) in [(Mode::Menu, "m"), (Mode::Play, "p"), (Mode::Over, "o")] {
        tick.phase(Phase::First).add(say(letter)).run_if(in_state(mode));
        tick.on_enter(mode).add(say("+")).add(say(letter));
        tick.on_exit(mode).add(say("-")).add(say(letter));
    }
    tick
}

#[test]
fn each_row_of_the_documented_table_holds() {
    let (mut tick, mut world) = (tick(), Game::new());
    let mut run = |modes: &[Mode]| {
        modes.iter().for_each(|&mode| set(&mut world, mode));
        said(&mut tick, &mut world)
    };
    assert_eq!(run(&[Mode::Play]), "+mm", "the first state is entered first");
    assert_eq!(run(&[]), "-m+pp");
    assert_eq!(run(&[]), "p");
    assert_eq!(run(&[Mode::Play]), "p");
    assert_eq!(run(&[Mode::Menu, Mode::Play]), "p");
    assert_eq!(run(&[Mode::Menu, Mode::Over]), "-p+oo");
}

#[test]
fn a_state_that_is_set_during_a_change_waits_for_the_next_run() {
    let (mut tick, mut world) = (tick(), Game::new());
    tick.on_enter(Mode::Menu).add(|world: &mut Game| set(world, Mode::Play));
    tick.on_exit(Mode::Menu).add(|world: &mut Game| set(world, Mode::Over));
    assert_eq!([(); 4].map(|()| said(&mut tick, &mut world)), ["+mm", "-m+pp", "-p+oo", "o"]);
}

#[test]
fn a_snapshot_from_the_middle_of_a_change_goes_on_from_there() {
    let (mut tick, mut world) = (tick(), Game::new());
    let snapshots = Arc::new(Mutex::new(Vec::new()));
    let snap = || {
        let snapshots = Arc::clone(&snapshots);
        move |world: &Game| snapshots.lock().unwrap().extend([world.clone(), reload(world)])
    };
    tick.on_exit(Mode::Menu).add(snap()).add(say("!"));
    tick.on_enter(Mode::Play).add(snap()).add(say("?"));
    said(&mut tick, &mut world);
    set(&mut world, Mode::Play);
    assert_eq!(said(&mut tick, &mut world), "-m!+p?p");
    let taken = std::mem::take(&mut *snapshots.lock().unwrap());
    assert_eq!(taken.len(), 4);
    for mut snapshot in taken {
        assert_eq!(said(&mut tick, &mut snapshot), "-m!+p?p");
        assert!(snapshot == world);
    }
}

#[test]
fn a_change_that_an_error_has_cut_short_ends_in_the_next_run() {
    let (mut tick, mut world) = (tick(), Game::new());
    tick.on_exit(Mode::Menu).add(|| Err("no")).add(say("!"));
    said(&mut tick, &mut world);
    set(&mut world, Mode::Play);
    tick.run(&mut world).unwrap_err();
    assert_eq!(said(&mut tick, &mut world), "-m!+pp");
}

#[test]
fn a_nested_schedule_shares_in_the_change_of_the_one_around_it() {
    let (mut outer, mut world) = (Schedule::new("outer"), Game::new());
    outer.add(say(".")).add_schedule(tick()).run_if(not(in_state(Mode::Menu)));
    outer.on_enter(Mode::Play).add(say("!"));
    assert_eq!(said(&mut outer, &mut world), "+m.");
    set(&mut world, Mode::Play);
    assert_eq!(said(&mut outer, &mut world), "-m+p!.p");
}

#[test]
fn on_event_holds_once_and_leaves_the_events_to_the_system() {
    let (mut tick, mut world) = (Schedule::new("tick"), Game::new());
    tick.add(|mut events: EventReader<u8>, mut log: ResMut<String>| {
        *log += &events.read().count().to_string();
    })
    .run_if(on_event::<u8>);
    tick.add(say("idle")).run_if(not(on_event::<u8>));
    (0..2).for_each(|event: u8| world.send(event));
    assert_eq!([(); 2].map(|()| said(&mut tick, &mut world)), ["2", "idle"]);
}

#[test]
fn each_reader_sees_each_change_of_a_resource_once_also_after_a_load() {
    let (mut tick, mut world) = (Schedule::new("tick"), Game::new());
    let write = |mut events: EventReader<u8>, mut value: ResMut<Watched<u32>>| {
        events.read().for_each(|&new| _ = value.set_if_neq(new.into()));
    };
    tick.add(say("a")).run_if(resource_changed::<u32>).add(write);
    tick.add(say("b")).run_if(resource_changed::<u32>);
    assert_eq!([(); 2].map(|()| said(&mut tick, &mut world)), ["ab", ""]);
    world.send(1_u8);
    assert_eq!(said(&mut tick, &mut world), "b");
    for mut world in [reload(&world), world] {
        assert_eq!(said(&mut tick, &mut world), "a");
        world.send(1_u8);
        assert_eq!(said(&mut tick, &mut world), "");
    }
}

#[test]
fn a_condition_sees_what_its_own_system_wrote_to_a_resource() {
    let (mut tick, mut world) = (Schedule::new("tick"), Game::new());
    tick.add(|mut value: ResMut<Watched<u32>>| {
        let next = 3.min(**value + 1);
        value.set_if_neq(next);
    })
    .run_if(resource_changed::<u32>);
    (0..5).for_each(|_| tick.run(&mut world).unwrap());
    assert_eq!(**world.resource::<Watched<u32>>(), 3);
}

#[test]
fn watching_a_transient_resource_leaves_the_checksum_alone() {
    let (mut draw, mut world) = (Schedule::new("draw"), Game::new());
    draw.add(say("x")).run_if(resource_changed::<u8>);
    let before = checksum(&world).unwrap();
    assert_eq!([(); 2].map(|()| said(&mut draw, &mut world)), ["x", ""]);
    **world.resource_mut::<Watched<u8>>() = 1;
    assert_eq!(said(&mut draw, &mut world), "x");
    assert_eq!(checksum(&world).unwrap(), before);
    world.clone_from(&Game::new());
    assert_eq!([(); 2].map(|()| said(&mut draw, &mut world)), ["x", ""]);
}
