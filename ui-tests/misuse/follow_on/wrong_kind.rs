// Terms, filters, parameters and systems each have their place.
use ecs::prelude::*;

#[derive(Component)] struct Position;

world! { struct Game { components { Position } } }

fn no_reference(world: &mut Game) {
    for _ in world.query::<Position>() {} //~ E0277 `Position` is not a query term
}

fn filter_as_a_term(world: &mut Game) {
    world.query_mut::<(&Position, With<Position>)>().count(); //~ E0277 With<Position>` is not a query term
}

fn term_as_a_filter(_: Query<Entity, &Position>) {} //~ E0277 `&Position` is not a query filter

fn value_as_a_system(tick: &mut Schedule<Game>) {
    tick.add(Position); //~ E0277 `Position` is not a
}

#[derive(QueryData)] struct Owned<'a>(&'a Position, f32); //~ E0277 `f32` is not a query term
#[derive(SystemParam)] struct Context<'w>(Commands<'w, Game>, u32); //~ E0277 `u32` is not a system parameter

fn main() {}
