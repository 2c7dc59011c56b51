// A query that writes a component may not borrow it a second time.
use ecs::prelude::*;

#[derive(Component)] struct Position;
#[derive(Component)] struct Velocity;
type Place = Position;

#[derive(QueryData)]
struct Mover<'a> { at: &'a mut Position, speed: &'a Velocity }
#[derive(QueryData)]
struct Both<'a> { new: &'a mut Position, old: &'a Position }

world! { struct Game { components { Position, Velocity } } }

fn in_one_query(world: &mut Game, e: Entity) {
    for _ in world.query_mut::<(&mut Position, &Position)>() {} //~ E0277 `Position` is borrowed mutably and borrowed again
    world.query_mut::<(&mut Position, &mut Position)>(); //~ E0277 `Position` is borrowed mutably and borrowed again
    world.query_mut::<(&Position, (&Velocity, (&mut Position,)))>(); //~ E0277 `Position` is borrowed mutably and borrowed again
    world.query_mut::<(Option<&mut Position>, &Position)>(); //~ E0277 `Position` is borrowed mutably and borrowed again
    world.query_mut::<(&mut Position, &Place)>(); //~ E0277 `Position` is borrowed mutably and borrowed again
    world.query_mut::<Both>(); //~ E0277 `Position` is borrowed mutably and borrowed again
    world.query_mut::<(Mover, &mut Velocity)>(); //~ E0277 `Velocity` is borrowed mutably and borrowed again
    world.query_mut::<(&mut Position, &Position)>().get_mut(e); //~ E0277 `Position` is borrowed mutably and borrowed again
}

fn main() {}
