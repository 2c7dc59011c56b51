//! A menu and a match, with physics in fixed steps and a pause.

use ecs::conditions::in_state;
use ecs::prelude::*;
use ecs::{DespawnOnExit, FixedStep, State};
use std::time::Duration;

#[derive(Clone, Copy, Default, PartialEq, Debug)]
enum Mode {
    #[default]
    Menu,
    Match,
}

#[derive(Default)]
struct Paused(bool);

/// The set of the systems that a pause stops.
struct Pausable;

#[derive(Component)]
struct Ball {
    height: f32,
}

world! {
    struct Game {
        components { Ball, DespawnOnExit<Mode> }
        resources { State<Mode>, FixedStep, Paused }
    }
}

fn serve(mut commands: Commands<Game>) {
    commands.spawn((Ball { height: 10.0 }, DespawnOnExit(Mode::Match)));
}

fn fall(mut balls: Query<&mut Ball>, clock: Res<FixedStep>) {
    balls.for_each(|ball| ball.height -= 8.0 * clock.step().as_secs_f32());
}

fn frame() -> Schedule<Game> {
    let mut frame = Schedule::new("frame");
    frame.on_enter(Mode::Match).add(serve);
    frame.fixed_steps().add(fall).run_if(in_state(Mode::Match)).in_set(Pausable);
    frame.set(Pausable).run_if(|paused: Res<Paused>| !paused.0);
    frame
}

fn main() {
    let mut world = Game::with_resources((FixedStep::new(Duration::from_millis(125)),));
    let mut frame = frame();
    // Each frame here takes two steps' time. A real loop would pass the time that it has measured.
    let mut play = |world: &mut Game| {
        world.resource_mut::<FixedStep>().advance(Duration::from_millis(250));
        frame.run(world).unwrap();
        let height = world.query::<&Ball>().single().ok().map(|ball| ball.height);
        println!("{:?}: the ball is at {height:?}", world.resource::<State<Mode>>().get());
        height
    };

    assert_eq!(play(&mut world), None);
    world.resource_mut::<State<Mode>>().set(Mode::Match);
    assert_eq!(play(&mut world), Some(8.0));
    world.resource_mut::<Paused>().0 = true;
    assert_eq!(play(&mut world), Some(8.0));
    world.resource_mut::<Paused>().0 = false;
    assert_eq!(play(&mut world), Some(6.0));
    world.resource_mut::<State<Mode>>().set(Mode::Menu);
    assert_eq!(play(&mut world), None);
}

#[test]
fn the_ball_falls_only_in_an_unpaused_match() {
    main();
}
