// A component needs `#[derive(Component)]`.
use ecs::prelude::*;

#[derive(Component, Debug)] struct Position;
#[derive(Debug)] struct Plain;

world! { struct Game { components { Position } } }

#[derive(Bundle)]
struct Ship {
    at: Position,
    extra: Plain, //~ E0277 `Plain` is not a component
}

// A world reports it on the entry, and works for its other components.
world! {
    #[derive(Debug)]
    struct Listed {
        components { Position, Plain } //~ E0277 `Plain` is not a component
    }
}

fn other_components() {
    Listed::new().spawn(Position);
}

fn spawn(world: &mut Game) {
    world.spawn(Plain); //~ E0277 `Plain` is not a component
}

fn insert(world: &mut Game, e: Entity) {
    world.insert(e, (Position, Plain)).unwrap(); //~ E0277 `(Position, Plain)` is not a component
}

fn get(world: &mut Game, e: Entity) {
    world.get::<Plain>(e); //~ E0277 `Plain` is not a component
}

fn get_mut(world: &mut Game, e: Entity) {
    world.get_mut::<Plain>(e); //~ E0277 `Plain` is not a component
}

fn remove(world: &mut Game, e: Entity) {
    world.remove::<Plain>(e); //~ E0277 `Plain` is not a component
}

fn filter(world: &mut Game) {
    world.query_filtered::<&Position, With<Plain>>().count(); //~ E0277 `Plain` is not a component
}

fn main() {}
