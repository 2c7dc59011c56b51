// A system takes only parameters. In a schedule it returns `()` or a `Result`, and a condition `bool`.
use ecs::prelude::*;

#[derive(Component)] struct Position;
#[derive(Default)] struct Clock;

world! { struct Game { components { Position } resources { Clock } } }

fn by_value(_: Query<&Position>, _: Clock) {}
fn by_reference(_: &Clock) {}
fn count(positions: Query<&Position>) -> usize { positions.count() }

fn systems(world: &mut Game, tick: &mut Schedule<Game>) {
    world.run(by_value); //~ E0277 `Clock` is not a system parameter
    tick.add(by_value); //~ E0277 `Clock` is not a system parameter
    tick.add(by_reference); //~ E0277 `&Clock` is not a system parameter
    tick.add(count); //~ E0277 a system in a schedule cannot return `usize`
    tick.add(|| {}).run_if(count); //~ E0277 a run condition cannot return `usize`
}

// A schedule calls its systems again and again.
fn gives_away(tick: &mut Schedule<Game>, position: Position) {
    tick.add(move |mut commands: Commands<Game>| _ = commands.spawn(position)); //~ E0525
}

fn main() {}
