//! A refused command stops a schedule from any kind of system.

use ecs::TreeError;
use ecs::prelude::*;

struct Scene;

/// Its hook asks for a cycle.
#[derive(Component)]
#[component(hooks)]
struct Knot;

impl Hooks<Game> for Knot {
    fn on_insert(world: &mut HookContext<Game>, entity: Entity) {
        world.commands().append::<Scene>(entity, entity);
    }
}

world! { struct Game { components { Knot, Tree<Scene> } } }

fn queued(mut commands: Commands<Game>) {
    commands.spawn(Knot);
}

fn direct(world: &mut Game) {
    world.spawn(Knot);
}

fn tick() -> Schedule<Game> {
    Schedule::new("tick")
}

#[test]
fn each_kind_of_system_stops_its_schedule_and_leaves_an_earlier_error_alone() {
    let mut schedules = [(); 4].map(|()| tick());
    schedules[0].add(queued).named("knot");
    schedules[1].add(direct).named("knot");
    schedules[2].add(|world: &mut Game| world.run(queued)).named("knot");
    schedules[3].add(|| {}).named("knot").run_if(|world: &mut Game| world.spawn(Knot).index() < 9);
    for mut schedule in schedules {
        schedule.add(|world: &mut Game| world.clear());
        for run in [Schedule::run, Schedule::run_parallel] {
            let mut world = Game::new();
            let earlier = world.spawn(Knot);
            let error = run(&mut schedule, &mut world).unwrap_err();
            assert_eq!((error.system(), world.len()), ("knot", 2));
            let cycle = TreeError::Cycle { parent: earlier, child: earlier };
            assert_ne!(error.into_source().downcast_ref::<TreeError>().unwrap(), &cycle);
            assert_eq!(world.take_command_error().unwrap().downcast_ref(), Some(&cycle));
            assert!(world.take_command_error().is_none());
        }
    }
}

#[test]
fn an_error_from_before_a_system_stops_nothing_and_the_system_can_take_it() {
    let mut world = Game::new();
    direct(&mut world);
    let take = |world: &mut Game| assert!(world.take_command_error().is_some());
    tick().add(|_: &mut Game| {}).add(take).run(&mut world).unwrap();
    assert!(world.take_command_error().is_none());
}

#[test]
fn a_system_that_takes_its_error_has_dealt_with_it() {
    let handled = |world: &mut Game| {
        direct(world);
        assert!(world.take_command_error().is_some());
    };
    assert!(tick().add(handled).run(&mut Game::new()).is_ok());
}

#[test]
fn an_inner_schedule_is_not_blamed_for_its_caller() {
    let outer = |world: &mut Game| {
        direct(world);
        tick().add(|_: &mut Game| {}).run(world).unwrap();
    };
    assert_eq!(
        tick().add(outer).named("outer").run(&mut Game::new()).unwrap_err().system(),
        "outer"
    );
}
