// A type of another crate can be given neither a derive nor an option.
use ecs::prelude::*;

struct Team;

world! { struct Named { components { String } } } //~ E0277 `String` is not a component
world! { struct Game { components { Group<Team>, Tree<Team> } } }

fn uses(world: &mut Game, e: Entity) {
    world.spawn(1.5_f32); //~ E0277 `f32` is not a component
    world.run_as("teams", |_: Query<Entity, Changed<Group<Team>>>| {}); //~ E0277 Group<Team>` are not tracked
    world.get_mut::<Tree<Team>>(e); //~ E0277 Tree<Team>` cannot be borrowed mutably
}

fn main() {}
