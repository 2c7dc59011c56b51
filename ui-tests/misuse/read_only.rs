// Writing needs a mutable borrow of the world, and a component that allows it.
use ecs::prelude::*;

#[derive(Component)] struct Position(f32);
#[derive(Component)] #[component(immutable)] struct Name(String);
#[derive(QueryData)] struct Mover<'a>(&'a mut Position);

world! { struct Game { components { Position, Name } } }

fn through_a_shared_world(world: &Game) {
    for _ in world.query::<&mut Position>() {} //~ E0277 `Position` is borrowed mutably in a read-only query
    world.query::<(Entity, Option<Mover>)>().count(); //~ E0277 `Position` is borrowed mutably in a read-only query
    world.query_filtered::<&mut Position, With<Name>>(); //~ E0277 `Position` is borrowed mutably in a read-only query
}

fn a_mutable_query_of_a_shared_world(world: &Game) {
    world.query_mut::<&mut Position>().count(); //~ E0596
}

// An immutable component changes only by being replaced, so that its hooks see every change.
fn immutable(world: &mut Game, e: Entity, mut names: Edit<Name>) {
    world.get_mut::<Name>(e); //~ E0277 `Name` cannot be borrowed mutably
    world.entity_mut(e).unwrap().get_mut::<Name>(); //~ E0277 `Name` cannot be borrowed mutably
    names.get_mut(e); //~ E0277 `Name` cannot be borrowed mutably
    for _ in world.query_mut::<&mut Name>() {} //~ E0277 `Name` cannot be borrowed mutably
}

fn rename(mut names: Query<&mut Name>) {
    names.for_each(|name| name.0.clear());
}

fn immutable_in_a_system(world: &mut Game) {
    world.run(rename); //~ E0277 `Name` cannot be borrowed mutably
}

fn main() {}
