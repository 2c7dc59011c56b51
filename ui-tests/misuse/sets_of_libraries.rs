// The sets of two libraries may not overlap.
use ecs::prelude::*;

#[derive(Component)]
struct Idle;
#[derive(Component)]
struct Dead;
#[derive(Component)]
struct Asleep;

library! { struct Life { components { Idle, Dead } exclusive { (Idle, Dead) } } }
library! { struct Rest { components { Asleep } exclusive { (Asleep, Idle) } } }

world! {
    struct Game {
        include {
            Life, //~ E0080 `Idle` is listed twice under `exclusive`
            Rest, //~ E0080 `Idle` is listed twice under `exclusive`
        }
    }
}

fn main() {}
