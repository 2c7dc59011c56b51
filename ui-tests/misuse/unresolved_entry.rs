// A name that does not resolve is one error, on its entry, and the rest of the world works.
use ecs::prelude::*;

#[derive(Component, Clone, PartialEq, Debug)] struct Position;
#[derive(Component, Clone, PartialEq, Debug)] struct Velocity;

world! {
    #[derive(Clone, PartialEq, Debug)]
    struct Unresolved {
        components { Position, Hea, Velocity } //~ on `Hea`
        resources { Clo } //~ on `Clo`
        events { Hi } //~ on `Hi`
    }
}

world! { struct NoArgument { components { Position, Tree, Velocity } } } //~ E0107 on Tree

fn main() {
    Unresolved::new().clone().spawn((Position, Velocity));
    NoArgument::new().spawn((Position, Velocity));
}
