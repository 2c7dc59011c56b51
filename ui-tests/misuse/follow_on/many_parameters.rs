// A system has up to 16 parameters.
use ecs::prelude::*;

type Q<'w> = Query<'w, Entity>;

world! { struct Game {} }

fn crowded(_: Q, _: Q, _: Q, _: Q, _: Q, _: Q, _: Q, _: Q, _: Q, _: Q, _: Q, _: Q, _: Q, _: Q, _: Q, _: Q, _: Q) {}

fn main() {
    Schedule::<Game>::new("tick").add(crowded); //~ E0277 ` is not a system
}
