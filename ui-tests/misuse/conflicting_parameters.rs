// `Edit`, `ResMut`, `EventWriter`, `Commands` and the whole world each exclude any other use of
// what they take.
use ecs::prelude::*;

#[derive(Component)] #[component(track)] struct Frozen;
#[derive(Default)] struct Clock;
struct Hit;

world! { struct Game { components { Frozen } resources { Clock } events { Hit } } }

fn edits(tick: &mut Schedule<Game>) {
    tick.add(|_: Edit<Frozen>, _: Query<&Frozen>| {}); //~ E0277 `Frozen` is changed through `Edit` while another parameter uses it
    tick.add(|_: Query<Entity, Without<Frozen>>, _: Edit<Frozen>| {}); //~ E0277 `Frozen` is changed through `Edit` while another parameter uses it
    tick.add(|_: Edit<Frozen>, _: Edit<Frozen>| {}); //~ E0277 `Frozen` is changed through `Edit` while another parameter uses it
    tick.add(|_: Edit<Frozen>, _: Removed<Frozen>| {}); //~ E0277 `Frozen` is changed through `Edit` while another parameter uses it
}

fn resources_and_events(tick: &mut Schedule<Game>) {
    tick.add(|_: Res<Clock>, _: ResMut<Clock>| {}); //~ E0277 `Clock` is taken exclusively
    tick.add(|_: ResMut<Clock>, _: ResMut<Clock>| {}); //~ E0277 `Clock` is taken exclusively
    tick.add(|_: EventReader<Hit>, _: EventWriter<Hit>| {}); //~ E0277 `Hit` is taken exclusively
}

fn commands_and_the_world(tick: &mut Schedule<Game>) {
    tick.add(|_: Commands<Game>, _: Commands<Game>| {}); //~ E0277 Commands<'static, Game>` is taken exclusively
    tick.add(|_: &mut Game, _: Res<Clock>| {}); //~ E0277 `Game` is taken exclusively
    tick.add(|_: Query<&mut Frozen>, _: &Game| {}); //~ E0277 `Game` is taken exclusively
}

fn main() {}
