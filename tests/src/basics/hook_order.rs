//! The order of hooks, and of the commands that they queue.

use ecs::prelude::*;

#[derive(Default)]
struct Trace(String);

/// Its hook notes its name, and spawns two with longer names if that is short.
#[derive(Component)]
#[component(hooks)]
struct Cell(String);

#[derive(Component, Default)]
#[component(hooks)]
struct Mass;

#[derive(Component)]
#[component(hooks, require(Mass))]
struct Body;

world! { struct Game { components { Cell, Mass, Body } resources { Trace } } }

impl Hooks<Game> for Cell {
    fn on_insert(world: &mut HookContext<Game>, entity: Entity) {
        let name = world.get::<Cell>(entity).unwrap().0.clone();
        world.resource_mut::<Trace>().0 += &format!("{name} ");
        for digit in ["1", "2"].into_iter().filter(|_| name.len() < 3) {
            world.commands().spawn(Cell(name.clone() + digit));
        }
    }
}

impl Hooks<Game> for Mass {
    fn on_insert(world: &mut HookContext<Game>, _: Entity) {
        world.resource_mut::<Trace>().0 += "mass ";
    }
}

impl Hooks<Game> for Body {
    fn on_insert(world: &mut HookContext<Game>, _: Entity) {
        world.resource_mut::<Trace>().0 += "body ";
    }
}

fn trace<R>(act: impl FnOnce(&mut Game) -> R) -> String {
    let mut world = Game::new();
    act(&mut world);
    world.resource::<Trace>().0.trim_end().to_owned()
}

#[test]
fn the_commands_of_hooks_are_applied_as_queued_and_before_the_next_of_a_system() {
    let cells = || ["a", "b"].map(|name| Cell(name.into()));
    let expected = "a a1 a2 a11 a12 a21 a22 b b1 b2 b11 b12 b21 b22";
    assert_eq!(trace(|world| cells().map(|cell| world.spawn(cell))), expected);
    assert_eq!(trace(|world| world.spawn_batch(cells())), expected);
    let queue = |mut commands: Commands<Game>| cells().map(|cell| commands.spawn(cell));
    assert_eq!(trace(|world| world.run(queue)), expected);
}

#[test]
fn a_requirement_that_the_bundle_gives_has_its_hook_in_the_order_of_the_bundle() {
    assert_eq!(trace(|world| world.spawn(Body)), "mass body");
    assert_eq!(trace(|world| world.spawn((Body, Mass))), "body mass");
    assert_eq!(trace(|world| world.spawn((Mass, Body))), "mass body");
}
