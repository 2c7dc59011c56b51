// A type without the derive is an error wherever it is used as a component, as any missing trait is.
use ecs::prelude::*;

struct Plain(u32);

world! { struct Game { components { Plain } } } //~ E0277 `Plain` is not a component

fn grow(mut plain: Query<&mut Plain>) { //~ E0277 `Plain` is not a component
    plain.for_each(|plain| plain.0 += 1); //~ E0599 on Plain
}

fn run(world: &mut Game) {
    world.run(grow); //~ E0277 `Plain` is not a component
}

fn spawn(world: &mut Game) {
    world.spawn(Plain(0)); //~ E0277 `Plain` is not a component
}

fn get(world: &mut Game, e: Entity) {
    world.get::<Plain>(e); //~ E0277 `Plain` is not a component
}

fn query(world: &mut Game) {
    for _ in world.query::<&Plain>() {} //~ E0277 `&Plain` is not a query term
}

fn main() {}
