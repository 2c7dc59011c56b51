// While an entry is being typed, the error is on that entry, and the editor still knows the world.
use ecs::prelude::*;

#[derive(Component, Clone, PartialEq, Debug)] struct Position;
#[derive(Component, Clone, PartialEq, Debug)] struct Velocity;

world! { struct NoType { components { Position, hp:, Velocity } } } //~ `hp:` is not an entry
world! { struct Path { components { Position, physics::, Velocity } } } //~ `physics::` is not an entry
world! { struct Open { components { Position, Tree<, Velocity } } } //~ `Tree<` is not an entry
world! { struct Gap { components { Position, , Velocity } } } //~ `Gap` has an empty entry

fn main() {
    NoType::new().spawn((Position, Velocity));
    Path::new().spawn((Position, Velocity));
    Open::new().spawn((Position, Velocity));
    Gap::new().spawn((Position, Velocity));
}
