use crate::bot;
use crate::game::enemies::{Rock, Saucer, Turret};
use crate::game::ship::Ship;
use crate::game::{self, Arcade, Button, Mode, Score};
use combat::{Health, Hit};
use ecs::prelude::*;
use ecs::{FixedStep, State};
use motion::Position;

fn play(world: &mut Arcade, frame: &mut Schedule<Arcade>, frames: u32) {
    for _ in 0..frames {
        let clock = world.resource_mut::<FixedStep>();
        clock.advance(clock.step());
        frame.run(world).unwrap();
    }
}

fn with_bot(seed: u64) -> (Arcade, Schedule<Arcade>) {
    let mut frame = game::schedule();
    bot::install(&mut frame);
    (game::start(seed), frame)
}

#[test]
fn a_seed_gives_one_game_which_a_clone_goes_on_with() {
    let [(mut world, mut frame), (mut again, mut other), (mut stranger, mut third)] =
        [1, 1, 2].map(with_bot);
    play(&mut world, &mut frame, 1200);
    play(&mut again, &mut other, 500);
    let mut clone = again.clone();
    play(&mut clone, &mut other, 700);
    play(&mut stranger, &mut third, 1200);
    assert!(world == clone && world != stranger);
    assert!(world.resource::<Score>().best > 500);
}

#[test]
fn a_pause_stops_both_libraries_and_a_lost_round_leaves_nothing() {
    let (mut world, mut frame) = (game::start(0), game::schedule());
    let places = |world: &Arcade| Vec::from_iter(world.query::<&Position>().iter().map(|at| at.0));
    play(&mut world, &mut frame, 3);
    assert!(world.is_empty());
    world.send(Button::Start);
    play(&mut world, &mut frame, 3);
    assert_eq!(world.query::<&Rock>().count(), 4);

    let before = places(&world);
    world.send(Button::Pause);
    play(&mut world, &mut frame, 30);
    assert_eq!(places(&world), before);
    world.send(Button::Pause);
    play(&mut world, &mut frame, 1);
    assert_ne!(places(&world), before);

    let ship = world.query_filtered::<Entity, With<Ship>>().single().unwrap();
    world.remove::<combat::Grace>(ship);
    world.trigger(ship, Hit(3));
    play(&mut world, &mut frame, 1);
    assert!(world.is_empty() && *world.resource::<State<Mode>>().get() == Mode::Over);
}

#[test]
fn a_hit_on_a_turret_hurts_its_saucer() {
    let (mut world, mut frame) = with_bot(1);
    (0..3000).find(|_| {
        play(&mut world, &mut frame, 1);
        !world.query::<&Saucer>().is_empty()
    });
    let turret = world.query_filtered::<Entity, With<Turret>>().iter().next().unwrap();
    let health =
        |world: &Arcade| world.query_filtered::<&Health, With<Saucer>>().single().unwrap().0;
    let before = health(&world);
    world.trigger(turret, Hit(1));
    assert_eq!(health(&world), before - 1);
}
