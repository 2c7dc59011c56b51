// A world has one column for each type, and one name for each entry.
use ecs::prelude::*;

#[derive(Component)] struct Position;
#[derive(Default)] struct Clock;
type Place = Position;

world! {
    struct Twice {
        components { Position, Position } //~ `Position` is listed twice in `components`
        resources { Clock, again: Clock } //~ `Clock` is listed twice in `resources`
    }
}

// The compiler, not the macro, sees through an alias.
world! {
    struct Aliased {
        components { Position, Place } //~ E0119 on `Position`
    }
}

mod ui { #[derive(ecs::Component)] pub struct Position; }

world! {
    struct SameName {
        components { Position, ui::Position } //~ two components are called `Position`
    }
}

library! { struct Space { components { Position } } }

world! {
    struct IncludedTwice {
        include { Space, Space } //~ `Space` is included twice
    }
}

world! {
    struct AlsoInALibrary {
        include { Space } //~ E0119 on `Position`
        components { Position }
    }
}

fn main() {
    Twice::new().spawn(Position);
    Aliased::new().spawn(Position);
    SameName::new().spawn((Position, ui::Position));
    IncludedTwice::new().spawn(Position);
    AlsoInALibrary::new().query::<&Position>().count();
}
