use crate::scheduling::{said, say};
use ecs::conditions::{in_state, not, on_event};
use ecs::prelude::*;
use ecs::{FixedStep, State, Viewer};
use std::time::Duration;

#[derive(Clone, Default, PartialEq)]
enum Mode {
    #[default]
    Menu,
    Playing,
}

struct Click;
struct Tap;

world! { struct Game { resources { #[transient] String, bool, u32, State<Mode>, FixedStep } events { Click, Tap } } }

struct Pausable;
struct Physics;

fn playing(paused: Res<bool>) -> bool {
    !*paused
}

fn aim(mut log: ResMut<String>) {
    *log += "aim ";
}

fn fire(mut log: ResMut<String>) {
    *log += "fire ";
}

fn clicks(mut clicks: EventReader<Click>, mut log: ResMut<String>) {
    *log += &format!("{} clicks ", clicks.read().count());
}

fn error_of(tick: &mut Schedule<Game>) -> String {
    tick.run(&mut Game::new()).unwrap_err().to_string()
}

#[test]
fn one_condition_governs_a_set_in_every_phase_and_nested_schedule() {
    let (mut tick, mut inner) = (Schedule::new("tick"), Schedule::new("inner"));
    tick.set(Pausable).run_if(playing);
    tick.phase(Phase::Last).add(say("last ")).in_set(Pausable);
    inner.add(say("free ")).add(say("inner ")).in_set(Physics);
    inner.set(Physics).in_set(Pausable);
    tick.add_schedule(inner);
    tick.phase(Phase::First).add(say("first ")).in_set(Pausable);
    tick.on_enter(Mode::Playing).add(say("enter ")).in_set(Pausable);

    let mut world = Game::new();
    assert_eq!(said(&mut tick, &mut world), "first free inner last ");
    *world.resource_mut::<bool>() = true;
    world.resource_mut::<State<Mode>>().set(Mode::Playing);
    assert_eq!(said(&mut tick, &mut world), "free ");
    // It can be changed after it has run.
    tick.add(say("new ")).add(say("paused ")).in_set(Pausable);
    assert_eq!(said(&mut tick, &mut world), "free new ");
    *world.resource_mut::<bool>() = false;
    assert_eq!(said(&mut tick, &mut world), "first free inner new paused last ");
}

#[test]
fn a_sets_condition_is_asked_once_in_a_pass_and_holds_for_all_of_it() {
    for parallel in [false, true] {
        let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
        let counting = |paused: Res<bool>, mut asked: ResMut<u32>| {
            *asked += 1;
            !*paused
        };
        tick.add((|mut paused: ResMut<bool>| *paused = true, aim, fire)).run_if(counting);
        for _ in 0..3 {
            if parallel { tick.run_parallel(&mut world) } else { tick.run(&mut world) }.unwrap();
        }
        assert_eq!(
            (world.resource::<String>().as_str(), *world.resource::<u32>()),
            ("aim fire ", 3)
        );
    }
}

#[test]
fn a_set_within_a_paused_one_keeps_the_events_of_its_own_condition() {
    let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    tick.add((aim, fire)).in_set(Physics);
    tick.set(Physics).run_if(on_event::<Click>).in_set(Pausable);
    tick.set(Pausable).run_if(playing);
    world.send(Click);
    *world.resource_mut::<bool>() = true;
    assert_eq!(said(&mut tick, &mut world), "");
    *world.resource_mut::<bool>() = false;
    assert_eq!(said(&mut tick, &mut world), "aim fire ");
    assert_eq!(said(&mut tick, &mut world), "");
}

#[test]
fn events_wait_for_a_paused_member_but_not_for_one_that_a_state_keeps_out() {
    let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    tick.add_state::<Mode>();
    tick.add(clicks).in_set(Pausable).add(clicks).in_set(Physics);
    tick.set(Pausable).run_if(playing);
    tick.set(Physics).run_if(in_state(Mode::Playing).and(playing));
    *world.resource_mut::<bool>() = true;
    world.send(Click);
    assert_eq!(said(&mut tick, &mut world), "");
    *world.resource_mut::<bool>() = false;
    world.resource_mut::<State<Mode>>().set(Mode::Playing);
    assert_eq!(said(&mut tick, &mut world), "1 clicks 0 clicks ");
}

#[test]
fn a_pause_that_a_fixed_step_makes_holds_from_the_next_step_at_any_frame_rate() {
    for frame in [4, 10, 80] {
        let mut world = Game::with_resources((FixedStep::new(Duration::from_millis(10)),));
        let mut tick = Schedule::new("tick");
        let step = |mut steps: ResMut<u32>, mut paused: ResMut<bool>| {
            *steps += 1;
            *paused = *steps == 3;
        };
        tick.fixed_steps().add(step).in_set(Pausable);
        tick.set(Pausable).run_if(playing);
        for _ in 0..80 / frame {
            world.resource_mut::<FixedStep>().advance(Duration::from_millis(frame));
            tick.run(&mut world).unwrap();
        }
        assert_eq!(*world.resource::<u32>(), 3);
    }
}

#[test]
fn before_and_after_take_functions_sets_and_any_kind_of_string() {
    let arrangements: [fn(&mut Schedule<Game>); 8] = [
        |tick| _ = tick.add(fire).add(aim).before(fire),
        |tick| _ = tick.add(fire).after(aim).add(aim),
        |tick| _ = tick.add(fire).in_set(Physics).add(aim).before(Physics),
        |tick| _ = tick.add(fire).in_set(Physics).add(aim).set(Physics).after(aim),
        |tick| {
            _ = tick
                .add(fire)
                .in_set(Physics)
                .add(aim)
                .in_set(Pausable)
                .set(Pausable)
                .before(Physics)
        },
        |tick| _ = tick.add(fire).add(aim).before(String::from("fire").as_str()),
        |tick| _ = tick.add(fire).add(aim).before(String::from("fire")),
        |tick| {
            let name = String::from("fire");
            tick.add(fire).add(aim).before(&name);
            assert!(!name.is_empty());
        },
    ];
    for (number, arrange) in arrangements.into_iter().enumerate() {
        let mut tick = Schedule::new("tick");
        arrange(&mut tick);
        assert_eq!(said(&mut tick, &mut Game::new()), "aim fire ", "arrangement {number}");
    }
}

#[test]
fn a_tuple_keeps_its_order_and_moves_as_one() {
    let mut tick = Schedule::new("tick");
    tick.add(fire).add(fire).add((say("a "), (say("b "), say("c ")))).before(fire);
    assert_eq!(said(&mut tick, &mut Game::new()), "a b c fire fire ");
}

#[test]
fn a_sets_place_holds_within_a_nested_schedule_and_for_that_schedule() {
    let (mut tick, mut inner) = (Schedule::new("tick"), Schedule::new("inner"));
    inner.add(fire).add(aim).in_set(Physics);
    tick.add(fire).add_schedule(inner).set(Physics).before(fire);
    assert_eq!(said(&mut tick, &mut Game::new()), "aim fire fire ");
}

#[test]
fn an_order_that_cannot_be_met_is_refused_by_name() {
    let mut tick = Schedule::new("tick");
    tick.add(aim).before(fire);
    assert!(
        error_of(&mut tick).contains("sets::fire` is neither a system nor a set of this schedule")
    );
    tick.add(fire).in_set(Physics).set(Physics).before(aim);
    assert!(error_of(&mut tick).contains("the order has a cycle"));

    let mut tick = Schedule::new("tick");
    tick.phase(Phase::First).add(fire).in_set(Physics);
    tick.add(aim).before(Physics);
    assert!(error_of(&mut tick).contains("is in a later phase"));

    let mut tick = Schedule::new("tick");
    tick.add(aim).before(Physics).set(Physics).in_set(Pausable);
    tick.set(Pausable).in_set(Physics);
    assert_eq!(said(&mut tick, &mut Game::new()), "aim ", "a set may be empty");
}

#[test]
fn and_keeps_events_as_two_conditions_do_and_or_lets_none_pile_up() {
    let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    tick.add(aim).run_if(on_event::<Click>.and(playing));
    tick.add(fire).run_if(on_event::<Click>.or(on_event::<Tap>));
    tick.add(say("calm "))
        .run_if(not(playing.and(on_event::<Tap>).or(|count: Res<u32>| *count > 0)));
    *world.resource_mut::<bool>() = true;
    world.send(Click);
    world.send(Tap);
    assert_eq!(said(&mut tick, &mut world), "fire calm ");
    *world.resource_mut::<bool>() = false;
    assert_eq!(said(&mut tick, &mut world), "aim calm ");
    world.send(Tap);
    assert_eq!(said(&mut tick, &mut world), "fire ");
}

#[test]
fn the_sides_of_an_or_may_conflict_and_the_second_is_asked_only_if_need_be() {
    let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    let count = |mut count: ResMut<u32>| {
        *count += 1;
        false
    };
    tick.add(aim).run_if((|count: Res<u32>| *count == 2).or(count));
    let runs = [(); 4].map(|()| said(&mut tick, &mut world));
    assert_eq!((runs.concat().as_str(), *world.resource::<u32>()), ("aim aim ", 2));
}

#[test]
fn a_viewer_has_sets_tuples_and_places_too() {
    let (mut world, mut draw) = (Game::new(), Viewer::new("draw"));
    draw.phase(Phase::Last).add(clicks).in_set(Physics);
    draw.add((fire, say("boom ")))
        .run_if(on_event::<Tap>)
        .in_set(Pausable)
        .add(aim)
        .before(Pausable);
    draw.set(Physics).in_set(Pausable);
    draw.set(Pausable).run_if(playing);
    let mut drawn = |world: &mut Game, paused| {
        *world.resource_mut::<bool>() = paused;
        draw.run(world).unwrap();
        super::heard(world)
    };
    assert_eq!(drawn(&mut world, false), "aim 0 clicks ");
    world.send(Click);
    assert_eq!(drawn(&mut world, true), "aim ");
    world.send(Tap);
    assert_eq!(drawn(&mut world, false), "aim fire boom 1 clicks ");
}

#[test]
fn the_description_shows_where_a_sets_conditions_are_asked() {
    let mut tick = Schedule::<Game>::new("tick");
    tick.add(|| {})
        .named("free")
        .add(|| {})
        .named("member")
        .in_set(Pausable)
        .set(Pausable)
        .run_if(playing);
    let before = tick.describe();
    assert!(
        before.contains(
            "stage 2\n  member: after the conditions of systems::plugins::sets::Pausable"
        ),
        "{before}"
    );
    tick.run(&mut Game::new()).unwrap();
    assert_eq!(tick.describe(), before);
}

#[test]
fn events_wait_for_the_condition_of_a_tuple_that_its_set_keeps_out() {
    for set_first in [true, false] {
        let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
        tick.set(Pausable).run_if(playing);
        match set_first {
            true => tick.add((aim, fire)).in_set(Pausable).run_if(on_event::<Click>),
            false => tick.add((aim, fire)).run_if(on_event::<Click>).in_set(Pausable),
        };
        *world.resource_mut::<bool>() = true;
        world.send(Click);
        assert_eq!(said(&mut tick, &mut world), "");
        *world.resource_mut::<bool>() = false;
        assert_eq!(said(&mut tick, &mut world), "aim fire ");
    }
}

#[test]
fn the_condition_of_a_tuple_is_asked_once_in_a_change_of_state() {
    let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    let count = |mut count: ResMut<u32>| *count += 1;
    tick.on_enter(Mode::Playing).add((count, fire)).run_if(|count: Res<u32>| *count == 0);
    for (mode, expected) in
        [(Mode::Menu, ""), (Mode::Playing, "fire "), (Mode::Menu, ""), (Mode::Playing, "")]
    {
        world.resource_mut::<State<Mode>>().set(mode);
        assert_eq!(said(&mut tick, &mut world), expected);
    }
}

#[test]
fn fixed_steps_that_those_of_another_level_starve_are_refused() {
    let (mut tick, mut inner) = (Schedule::new("tick"), Schedule::new("inner"));
    tick.fixed_steps().add(aim);
    inner.fixed_steps().add(fire);
    tick.add_schedule(inner);
    assert!(error_of(&mut tick).contains("`tick.fixed` takes every fixed step"));
}
