// Resources and events are listed as components are, each in its own section.
use ecs::prelude::*;

#[derive(Default)] struct Clock;
struct Score;
struct Hit;
struct Miss;

world! { struct Game { resources { Clock } events { Hit } } }
world! { struct Menu {} }

fn lookup(world: &mut Game) {
    world.resource::<Score>(); //~ E0277 `Score` is not a resource of the world `Game`
}

fn parameter(world: &mut Game) {
    world.run(|_: Res<Clock>, _: ResMut<Score>| {}); //~ E0277 `Score` is not a resource of the world `Game`
}

fn condition(tick: &mut Schedule<Game>) {
    tick.add(|| {}).run_if(|_: Res<Score>| true); //~ E0277 `Score` is not a resource of the world `Game`
}

fn in_another_section(world: &mut Game) {
    world.resource_mut::<Hit>(); //~ E0277 `Hit` is not a resource of the world `Game`
}

fn send(world: &mut Game) {
    world.send(Miss); //~ E0277 `Miss` is not an event of the world `Game`
}

fn writer(tick: &mut Schedule<Game>) {
    tick.add(|_: EventWriter<Miss>| {}); //~ E0277 `Miss` is not an event of the world `Game`
}

fn reader(tick: &mut Schedule<Game>) {
    tick.add(|_: EventReader<Miss>| {}); //~ E0277 `Miss` is not an event of the world `Game`
}

// A parameter that names a world works only with that one.
fn another_world(world: &mut Game) {
    world.run(|_: Commands<Menu>| {}); //~ E0277 belongs to a world other than `Game`
    world.run(|_: &mut Menu| {}); //~ E0277 belongs to a world other than `Game`
}

fn main() {}
