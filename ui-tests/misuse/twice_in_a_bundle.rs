// An entity holds one value of a type, so a bundle may not hold two, however it is nested or spelt.
use ecs::prelude::*;

#[derive(Component)] struct Position;
#[derive(Component)] struct Health;
#[derive(Bundle)] struct Ship { at: Position, hull: Health }
#[derive(Bundle)] struct Route { from: Position, to: Place }
type Place = Position;

world! { struct Game { components { Position, Health } } }

fn tuples(world: &mut Game, e: Entity, place: Place) {
    world.spawn((Position, Position)); //~ E0277 `Position` is given twice
    world.insert(e, (Position, (Health, (place,)))).unwrap(); //~ E0277 `Position` is given twice
    world.spawn_batch([(Health, Health)]); //~ E0277 `Health` is given twice
}

fn structs(mut commands: Commands<Game>, ship: Ship, route: Route) {
    commands.spawn((ship, Health)); //~ E0277 `Health` is given twice
    commands.spawn(route); //~ E0277 `Position` is given twice
}

fn main() {}
