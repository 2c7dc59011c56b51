// The rules for the members of an exclusive set.
use ecs::prelude::*;

#[derive(Component)]
struct Idle;
#[derive(Component)]
struct Dead;
#[derive(Component)]
struct Shown;

world! {
    struct Loose {
        components { Idle }
        exclusive { Idle } //~ `Idle` is not a set
    }
}

world! {
    struct Mixed {
        components { Idle, #[transient] Shown, Tree<Idle> }
        exclusive {
            (
                Idle,
                Shown, //~ E0080 `Shown` and the first of its set differ in being transient
                Tree<Idle>, //~ E0080 `Tree<Idle>` links entities
            )
        }
    }
}

world! {
    struct Twice {
        components { Idle, Dead, Shown }
        exclusive {
            (Idle, Dead), //~ E0080 `Dead` is listed twice under `exclusive`
            (Dead, Shown), //~ E0080 `Dead` is listed twice under `exclusive`
        }
    }
}

fn main() {}
