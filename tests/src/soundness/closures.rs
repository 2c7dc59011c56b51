//! Queued closures that take the world away, or leave things behind in it.

use ecs::prelude::*;
use std::mem;
use std::sync::{Arc, Mutex};

#[derive(Component, PartialEq, Debug)]
struct Name(String);

#[derive(Component)]
#[component(hooks)]
struct Doom;

impl Hooks<Game> for Doom {
    fn on_insert(world: &mut HookContext<Game>, _: Entity) {
        world.commands().queue(|world| *world = Game::new());
        world.commands().spawn(name("lost"));
    }
}

world! { struct Game { components { Name, Doom } } }

fn name(text: &str) -> Name {
    Name(text.into())
}

fn queue(world: &mut Game, closure: impl FnOnce(&mut Game) + Send + 'static) {
    world.run(|mut commands: Commands<Game>| commands.queue(closure));
}

#[test]
fn a_hook_may_have_the_world_replaced_in_the_middle_of_a_batch() {
    let mut world = Game::new();
    world.spawn_batch((0..200).map(|n| (name("a"), (n == 130).then_some(Doom))));
    assert_eq!((world.len(), world.query::<&Name>().count()), (69, 69));
}

#[test]
fn two_worlds_that_closures_swap_keep_their_own_commands() {
    let (mut world, other) = (Game::new(), Arc::new(Mutex::new(Game::new())));
    for text in ["first", "second", "first", "second"] {
        let other = other.clone();
        world.run(|mut commands: Commands<Game>| {
            commands.spawn(name(text));
            commands.queue(move |world| mem::swap(world, &mut other.lock().unwrap()));
            commands.spawn(name(text));
        });
    }
    assert!(world.query::<&Name>().iter().all(|name| name.0 == "first"));
    assert!(other.lock().unwrap().query::<&Name>().iter().all(|name| name.0 == "second"));
}

#[test]
fn a_builder_that_was_forgotten_leaves_nothing_to_one_in_a_closure() {
    let mut world = Game::new();
    mem::forget(world.build().with(name("forgotten")));
    queue(&mut world, |world| _ = world.build().with(name("given")).spawn());
    assert_eq!(world.query::<&Name>().single(), Ok(&name("given")));
}

#[test]
fn a_builder_that_is_forgotten_in_a_closure_leaves_nothing_to_the_next() {
    let mut world = Game::new();
    queue(&mut world, |world| mem::forget(world.build().with(name("forgotten"))));
    world.build().with(name("given")).spawn();
    assert_eq!(world.query::<&Name>().single(), Ok(&name("given")));
}
