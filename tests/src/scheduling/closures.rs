//! Commands that are closures, whatever those do to the world while others wait.

use ecs::prelude::*;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

#[derive(Component, Clone, PartialEq, Debug)]
struct Value(u32);

#[derive(Component, Clone, PartialEq)]
#[component(hooks)]
struct Echo;

#[derive(Component, Clone, PartialEq)]
struct Held(Arc<()>);

struct Scene;

impl Hooks<Game> for Echo {
    fn on_insert(world: &mut HookContext<Game>, entity: Entity) {
        world.commands().queue(note);
        world.commands().insert(entity, Value(9));
    }
}

world! {
    #[derive(Clone, PartialEq)]
    struct Game {
        components { Value, Echo, Held, Tree<Scene> }
        resources { Vec<Vec<u32>> }
        events { u8 }
    }
}

fn values(world: &Game) -> Vec<u32> {
    let mut values: Vec<_> = world.query::<&Value>().iter().map(|value| value.0).collect();
    values.sort_unstable();
    values
}

fn note(world: &mut Game) {
    let values = values(world);
    world.resource_mut::<Vec<Vec<u32>>>().push(values);
}

/// Runs a closure between two spawns, and returns the id of the second.
fn between(world: &mut Game, closure: impl FnOnce(&mut Game) + Send + 'static) -> Entity {
    world.run(|mut commands: Commands<Game>| {
        commands.spawn(Value(1));
        commands.queue(closure);
        commands.build().with(Value(2)).spawn()
    })
}

#[test]
fn the_commands_behind_a_closure_wait_for_all_that_it_does() {
    let mut world = Game::new();
    let last = between(&mut world, |world| {
        world.run(|mut commands: Commands<Game>| {
            commands.run(|mut commands: Commands<Game>| _ = commands.spawn(Value(3)));
            commands.queue(note);
            commands.build().with(Value(4)).spawn();
        });
        world.spawn(Echo);
        note(world);
        assert_eq!(world.len(), 4);
    });
    assert_eq!(world.resource::<Vec<Vec<u32>>>(), &[&[1, 3][..], &[1, 3, 4], &[1, 3, 4, 9]]);
    assert_eq!(world.get::<Value>(last), Some(&Value(2)));
}

#[test]
fn a_closure_may_clear_compact_and_shrink_the_world() {
    let mut world = Game::new();
    world.spawn_batch((0..500).map(|_| Value(0)));
    let last = between(&mut world, |world| {
        world.compact();
        world.clear();
        world.compact();
        world.shrink_to_fit();
        world.spawn_batch((0..200).map(|_| Value(7)));
    });
    world.compact();
    assert_eq!((world.len(), world.get::<Value>(last)), (201, Some(&Value(2))));
}

#[test]
fn a_clone_from_a_closure_has_none_of_what_waits() {
    let (sender, receiver) = std::sync::mpsc::channel();
    let last = between(&mut Game::new(), move |world| sender.send(world.clone()).unwrap());
    let mut clone = receiver.recv().unwrap();
    assert!(clone.spawn_batch((0..200).map(|_| Value(0))).all(|id| id != last));
    assert_eq!(clone.len(), 201);
}

#[test]
fn replacing_the_world_drops_the_commands_behind() {
    let replacements: [fn(&mut Game); 2] = [|w| *w = Game::new(), |w| w.clone_from(&Game::new())];
    for replace in replacements {
        let mut world = Game::new();
        between(&mut world, replace);
        assert!(world == Game::new());
        between(&mut world, note);
        assert_eq!(values(&world), [1, 2]);
    }
}

#[test]
fn a_panic_drops_all_that_waits_at_every_depth() {
    let (mut world, held) = (Game::new(), Arc::new(()));
    let system = |mut commands: Commands<Game>| {
        let (inner, captured) = (Held(held.clone()), held.clone());
        commands.run(|mut commands: Commands<Game>| {
            commands.queue(|_| std::panic::resume_unwind(Box::new(())));
            commands.spawn(inner);
        });
        commands.spawn(Held(held.clone()));
        commands.queue(move |_| drop(captured));
    };
    catch_unwind(AssertUnwindSafe(|| world.run(system))).unwrap_err();
    assert_eq!((Arc::strong_count(&held), world.len()), (1, 0));
    between(&mut world, note);
    assert_eq!(values(&world), [1, 2]);
}

#[test]
fn a_command_that_is_refused_within_a_closure_stops_the_schedule() {
    let (mut world, mut tick) = (Game::new(), Schedule::new("tick"));
    let e = world.spawn(());
    tick.add(move |mut commands: Commands<Game>| {
        commands.run(move |mut commands: Commands<Game>| commands.append::<Scene>(e, e));
    })
    .named("outer");
    assert_eq!(tick.run(&mut world).unwrap_err().system(), "outer");
    assert!(world.take_command_error().is_none());
}

#[test]
fn a_closure_need_not_be_sync_for_the_world_to_be() {
    let (mut world, cell) = (Game::new(), Cell::new(5));
    between(&mut world, move |world| _ = world.spawn(Value(cell.get())));
    assert_eq!(std::thread::scope(|s| s.spawn(|| values(&world)).join().unwrap()), [1, 2, 5]);
}

#[test]
fn batches_are_their_single_commands_in_order() {
    let (mut batched, mut single) = (Game::new(), Game::new());
    batched.run(|mut commands: Commands<Game>| {
        let ids = commands.spawn_batch((0..100).map(Value));
        commands.insert_batch(ids.step_by(40).map(|id| (id, Echo)));
        commands.send_batch([1_u8, 2]);
    });
    single.run(|mut commands: Commands<Game>| {
        let ids: Vec<_> = (0..100).map(|i| commands.spawn(Value(i))).collect();
        ids.into_iter().step_by(40).for_each(|id| commands.insert(id, Echo));
    });
    (1..=2).for_each(|event: u8| single.send(event));
    assert_eq!(batched.diff(&single), []);
}

#[test]
fn the_error_of_a_system_that_a_command_runs_stops_the_schedule() {
    world! { struct Game { resources { String } } }

    let (mut tick, mut world) = (Schedule::new("tick"), Game::new());
    tick.add(|mut commands: Commands<Game>| {
        commands.run(|| Err("no player"));
        commands.run(super::say("behind"));
    });
    tick.add(super::say("next"));
    assert!(tick.run(&mut world).unwrap_err().to_string().ends_with("no player"));
    assert_eq!(world.resource::<String>(), "behind");
}
