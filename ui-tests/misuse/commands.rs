// Commands are applied when their system returns, so they exist only where one does.
use ecs::prelude::*;

#[derive(Component)] struct Health;

world! { struct Game { components { Health } } }

fn outside_a_system(world: &mut Game, tick: &mut Schedule<Game>) {
    world.split::<(Query<&Health>, Commands<Game>)>(); //~ E0277 Commands<'static, Game>` cannot be used here
    tick.add(|| {}).run_if(|_: Commands<Game>| true); //~ E0277 Commands<'static, Game>` cannot be used here
}

fn main() {}
