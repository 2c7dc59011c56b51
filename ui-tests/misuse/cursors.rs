// What reads changes, removals or events must remember how far it has read. A schedule gives each
// system a cursor, and `run_as` names one.
use ecs::prelude::*;

#[derive(Component)] #[component(track)] struct Health;
struct Hit;

world! { struct Game { components { Health } events { Hit } } }

fn score(_: Query<&Health>, _: EventReader<Hit>) {}

fn readers(world: &mut Game) {
    world.run_as("score", score);
    world.run(score); //~ E0277 EventReader<'static, Hit>` needs a cursor
    world.run(|_: Removed<Health>| {}); //~ E0277 Removed<'static, Health>` needs a cursor
    world.split::<EventReader<Hit>>(); //~ E0277 EventReader<'static, Hit>` needs a cursor
    world.query_filtered::<Entity, Changed<Health>>(); //~ E0277 Changed<Health>` needs a cursor
    world.query_filtered_mut::<Entity, Or<(Added<Health>,)>>(); //~ E0277 Added<Health>` needs a cursor
}

fn main() {}
