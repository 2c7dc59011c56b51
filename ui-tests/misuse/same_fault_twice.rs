// Each system with a fault gets its own error, even if another in the function has the same.
use ecs::prelude::*;

#[derive(Component)] struct Turn;
#[derive(Component)] struct Knight;
#[derive(Component)] struct Archer;

world! { struct Game { components { Turn, Knight, Archer } } }

fn ride(_: Query<&Knight, With<Turn>>, _: Edit<Turn>) {}
fn shoot(_: Query<&Archer, With<Turn>>, _: Edit<Turn>) {}

fn systems(tick: &mut Schedule<Game>) {
    tick.add(ride); //~ E0277 `Turn` is changed through `Edit` while another parameter uses it
    tick.add(shoot); //~ E0277 `Turn` is changed through `Edit` while another parameter uses it
}

fn bundles(world: &mut Game) {
    world.spawn((Turn, Knight, Turn)); //~ E0277 `Turn` is given twice
    world.spawn((Turn, Archer, Turn)); //~ E0277 `Turn` is given twice
}

fn main() {}
