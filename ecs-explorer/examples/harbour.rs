//! A small world to try the explorer on: `cargo run -p ecs-explorer --example harbour`. The tests of the page use it too.
//!
//! With the argument `bare` it runs a world that has no traits at all.

use ecs::prelude::*;
use ecs::{State, Watched};
use serde::{Deserialize, Serialize};
use std::error::Error;
use std::time::Duration;
use std::{env, thread};

struct Cargo;
struct Follows;

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Name(String);

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Ship {
    port: Entity,
    miles: u32,
    speed: u32,
    sails: bool,
}

#[derive(Component, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Hull {
    leaks: u8,
}

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Crate(f32);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
enum Weather {
    #[default]
    Fair,
    Storm,
}

/// While it is set, `gust` goes by a count that is not in the world, which is how games lose sync.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Gusty(bool);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Aground {
    ship: Entity,
}

world! {
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    struct Harbour {
        components { Name, Ship, Hull, Crate, Tree<Cargo>, Relation<Follows> }
        resources { State<Weather>, Watched<Gusty> }
        events { Aground }
    }
}

fn sail(mut ships: Query<&mut Ship>) {
    ships.iter_mut().filter(|ship| ship.sails).for_each(|ship| ship.miles += ship.speed);
}

fn reef(mut ships: Query<&mut Ship>) {
    ships.for_each(|ship| ship.speed = 1);
}

fn leak(mut groundings: EventReader<Aground>, mut hulls: Query<&mut Hull>) {
    for grounding in groundings.read() {
        hulls.get_mut(grounding.ship).into_iter().for_each(|hull| hull.leaks += 1);
    }
}

fn harbour() -> Result<(), Box<dyn Error>> {
    let mut world = Harbour::new();
    let port = world.spawn(Name("Bergen".into()));
    let [first, second] = ["Gull", "<img src=x> & <b>Tern</b>"].map(|name| {
        let ship = Ship { port, miles: 0, speed: 2, sails: true };
        world.spawn((
            Name(name.into()),
            ship,
            Hull::default(),
            Tree::<Cargo>::children([1.5, 4.0].map(Crate)),
        ))
    });
    world.relation_mut::<Follows>().link(second, first)?;
    world.spawn_batch((0..250).map(|weight| Crate(weight as f32)));

    let (mut frame, mut gusts) = (Schedule::new("frame"), 0);
    frame.add((sail, leak));
    frame.on_enter(Weather::Storm).add(reef);
    let gust = move |gusty: Res<Watched<Gusty>>, mut ships: Query<&mut Ship>| {
        gusts += 1;
        ships.get_mut(second).into_iter().filter(|_| gusty.0).for_each(|ship| ship.speed = gusts);
    };
    frame.add(gust).named("gust");

    let mut explorer = ecs_explorer::start!(Harbour)?;
    loop {
        explorer.run(&mut frame, &mut world)?;
        thread::sleep(Duration::from_millis(16));
    }
}

#[derive(Component)]
struct Sealed(u8);

#[derive(Component, Debug)]
struct Printable(u8);

world! { struct Bare { components { Sealed, Printable } } }

fn bare() -> Result<(), Box<dyn Error>> {
    let (mut world, mut frame) = (Bare::new(), Schedule::new("frame"));
    world.spawn((Sealed(1), Printable(2)));
    let mut explorer = ecs_explorer::start!(Bare)?;
    loop {
        explorer.run(&mut frame, &mut world)?;
        thread::sleep(Duration::from_millis(16));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    if env::args().nth(1).is_some_and(|argument| argument == "bare") { bare() } else { harbour() }
}
