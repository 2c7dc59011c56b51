//! A plain `for` loop over a query, which steps by `next` and so cannot take the tuned loop.

use crate::hecs::{self, Hecs};
use ecs::World;
use harness::{Contender, Row, steady};
use scenarios::ours::{Ours, Position, Velocity};
use scenarios::{Ecs, LARGE, SMALL, Scenario};

pub fn rows() -> [Row; 2] {
    let row = |name, about, count| {
        Row::new(name, about, [moving("ecs", count, ours), moving("hecs", count, theirs)])
            .at_most(1.1)
    };
    [
        row("for_loop/for_10k", "Move 10,000 bodies in a `for` loop", SMALL).batch(10),
        row("for_loop/for_1m", "Move 1,000,000 bodies in a `for` loop", LARGE),
    ]
}

fn moving<E: Ecs>(name: &str, count: usize, run: fn(&mut E)) -> Contender {
    let fill = move |world: &mut E| world.spawn_body_batch(count);
    Contender::new(name, move || steady(Scenario::Iter(count).world(fill), run, E::marks))
}

fn ours(world: &mut Ours) {
    for (position, velocity) in world.query_mut::<(&mut Position, &Velocity)>() {
        position.0 += velocity.0;
    }
}

fn theirs(Hecs { world, .. }: &mut Hecs) {
    for (position, velocity) in world.query_mut::<(&mut hecs::Position, &hecs::Velocity)>() {
        position.0 += velocity.0;
    }
}
