// The prelude does not take the blame for a method that some other type lacks.
use ecs::prelude::*;

world! { struct Game {} }

fn forgot_to_unwrap(numbers: Result<Vec<i32>, ()>) -> usize {
    numbers.len() //~ on `len`
}

fn chained(world: &mut Game, e: Entity) {
    world.insert(e, ()).contains(e); //~ E0599 on no method named `contains`
}

fn main() {}
