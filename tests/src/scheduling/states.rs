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
        resources { String, State<Mode>, State<bool>, Watched<u32>, #[transient] Watched<u8> }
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
fn a_world_that_is_replaced_during_a_change_enters_its_own_state_once() {
    let (mut tick, mut world) = (Schedule::new("tick"), Game::new());
    let checkpoint = Arc::new(Mutex::new(Game::new()));
    let saved = Arc::clone(&checkpoint);
    tick.on_enter(Mode::Over).add(move |world: &mut Game| world.clone_from(&saved.lock().unwrap()));
    tick.on_enter(Mode::Menu).add(say("menu "));
    tick.on_enter(Mode::Play).add(say("level "));
    tick.on_enter(Mode::Play).add(move |world: &Game| checkpoint.lock().unwrap().clone_from(world));
    tick.on_enter(Mode::Play).add(say("music "));
    let mut go_to = |mode| {
        set(&mut world, mode);
        (0..3).for_each(|_| tick.run(&mut world).unwrap());
        world.resource::<String>().clone()
    };
    // The checkpoint is still a new world.
    assert_eq!(go_to(Mode::Over), "menu ");
    assert_eq!(go_to(Mode::Play), "menu level music ");
    assert_eq!(go_to(Mode::Over), "menu level music ");
}

#[test]
fn no_phase_runs_before_a_world_that_was_put_back_has_entered_its_state() {
    for run in [Schedule::run, Schedule::run_parallel] {
        let (mut tick, mut world) = (tick(), Game::new());
        tick.on_enter(Mode::Menu).add(|world: &mut Game| *world = world.clone()).add(say("!"));
        run(&mut tick, &mut world).unwrap();
        assert_eq!(world.resource::<String>(), "+m!m");

        // Now it never comes to an end, and the run says so.
        tick.on_enter(Mode::Menu).add(|world: &mut Game| *world = Game::new());
        world = Game::new();
        let error = run(&mut tick, &mut world).unwrap_err().to_string();
        assert!(error.ends_with("again and again"), "{error}");
        assert_eq!(world.resource::<String>(), "");
    }
}

#[test]
fn a_set_waits_for_the_next_run_although_another_state_was_reset_with_it() {
    let (mut tick, mut world) = (tick(), Game::new());
    tick.on_enter(true).add(say("(on)"));
    tick.on_enter(Mode::Menu).add(|world: &mut Game| {
        *world.resource_mut() = State::new(true);
        set(world, Mode::Over);
    });
    assert_eq!([(); 2].map(|()| said(&mut tick, &mut world)), ["+m(on)m", "-m+oo"]);
}

#[test]
fn a_pending_state_that_is_written_as_null_survives_a_save() {
    let mut state = State::new(Some(3));
    state.set(None);
    let text = serde_json::to_string(&state).unwrap();
    assert_eq!(serde_json::from_str::<State<Option<u8>>>(&text).unwrap(), state);

    let error = serde_json::from_str::<State<u8>>("[0, null, null, false, 5]").unwrap_err();
    assert!(error.to_string().contains("is in no change"), "{error}");
}

#[test]
fn all_states_are_left_before_any_is_entered() {
    let (mut tick, mut world) = (tick(), Game::new());
    tick.on_enter(true).add(say("(on)"));
    tick.on_exit(false).add(say("(off)"));
    tick.on_enter(Mode::Over).add(|mut switch: ResMut<State<bool>>| switch.set(false));
    said(&mut tick, &mut world);
    set(&mut world, Mode::Over);
    world.resource_mut::<State<bool>>().set(true);
    assert_eq!(said(&mut tick, &mut world), "-m(off)+o(on)o");
    let switch = world.resource::<State<bool>>();
    assert_eq!((switch.get(), switch.pending()), (&true, Some(&false)));
}

#[test]
fn nesting_leaves_before_and_after_meaning_what_they_did() {
    let library = |name, [used, load, play]: [&'static str; 3]| {
        let mut library = Schedule::new(name);
        library.on_enter(Mode::Menu).add(say(used)).after("load").add(say(load)).named("load");
        library.add(say(play)).after("load");
        library
    };
    let mut tick = Schedule::new("tick");
    tick.add_schedule(library("one", ["b", "a", "e"]))
        .add_schedule(library("two", ["d", "c", "f"]));
    assert_eq!(said(&mut tick, &mut Game::new()), "abcdef");
}

#[test]
fn a_state_from_a_delta_or_by_name_is_left_and_entered() {
    let (mut server, mut replica, mut tick) = (Game::new(), Game::new(), tick());
    for world in [&mut server, &mut replica] {
        said(&mut tick, world);
    }
    let mut follow = |server: &Game, earlier: &Game, tick: &mut Schedule<Game>| {
        replica.apply(server.delta::<Res<State<Mode>>>(earlier), &mut EntityMap::new()).unwrap();
        said(tick, &mut replica)
    };
    let menu = server.clone();
    set(&mut server, Mode::Play);
    let asked = server.clone();
    said(&mut tick, &mut server);
    assert_eq!(follow(&asked, &menu, &mut tick), "-m+pp");
    assert_eq!(follow(&server, &asked, &mut tick), "p");
    assert_eq!(follow(&menu, &server, &mut tick), "-p+mm");

    let text = serde_json::to_value(menu.resource_by_name("State<Mode>").unwrap()).unwrap();
    server.set_resource_by_name("State<Mode>", text).unwrap();
    assert_eq!(said(&mut tick, &mut server), "-p+mm");
}

#[test]
fn a_watched_resource_from_a_delta_or_by_name_has_changed() {
    type Listed = Res<'static, Watched<u32>>;
    let (mut tick, mut world) = (Schedule::new("tick"), Game::new());
    tick.add(say("x")).run_if(resource_changed::<u32>);
    let unread = world.clone();
    said(&mut tick, &mut world);
    assert!(world.delta::<Listed>(&unread).is_empty(), "to look is no change");

    let before = world.clone();
    let text = serde_json::to_value(world.resource_by_name("Watched<u32>").unwrap()).unwrap();
    for by_name in [false, true] {
        **world.resource_mut::<Watched<u32>>() = 7;
        said(&mut tick, &mut world);
        if by_name {
            world.set_resource_by_name("Watched<u32>", &text).unwrap();
        } else {
            world.apply(before.delta::<Listed>(&world), &mut EntityMap::identity()).unwrap();
        }
        assert_eq!(**world.resource::<Watched<u32>>(), 0);
        assert_eq!([(); 2].map(|()| said(&mut tick, &mut world)), ["x", ""]);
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
    // Its condition keeps it out while the menu is entered and left.
    assert_eq!(said(&mut outer, &mut world), ".");
    set(&mut world, Mode::Play);
    assert_eq!(said(&mut outer, &mut world), "+p!.p");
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
    assert_eq!(said(&mut draw, &mut world), "");
    **world.resource_mut::<Watched<u8>>() = 2;
    assert_eq!([(); 2].map(|()| said(&mut draw, &mut world)), ["x", ""]);
}

#[test]
fn readers_of_a_watched_resource_do_not_conflict() {
    let look = |a: ecs::Watch<u32>, b: ecs::Watch<u32>, value: Res<Watched<u32>>| {
        (a.is_changed(), b.is_changed(), **value)
    };
    let mut world = Game::new();
    assert_eq!([(); 2].map(|()| world.run_as("look", look)), [(true, true, 0), (false, false, 0)]);
    **world.resource_mut::<Watched<u32>>() = 7;
    assert_eq!(world.run_as("look", look), (true, true, 7));
    // To borrow it mutably is not yet to write it.
    _ = world.resource_mut::<Watched<u32>>();
    assert_eq!(world.run_as("look", look), (false, false, 7));
}
