//! The explorer without a browser. `scripts/browser-tests` tests the page.

mod client;
mod guards;
mod playing;
mod recordings;

use client::{Client, while_playing};
use ecs::prelude::*;
use ecs::{FixedStep, State};
use ecs_explorer::Explorer;
use serde::{Deserialize, Serialize};
use std::time::Duration;

struct Scene;
struct Together;

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(track)]
struct Spark {
    age: u32,
    heat: [f32; 2],
    #[serde(skip)]
    looks: u32,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
enum Mode {
    #[default]
    Calm,
    Wild,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Faded(Entity);

world! {
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    struct Fire {
        components { Spark, Tree<Scene> }
        resources { u64, State<Mode>, FixedStep }
        events { Faded }
    }
}

fn spark() -> Spark {
    Spark { age: 0, heat: [1.0, 2.0], looks: 0 }
}

/// It has fixed steps, states, events, deferred commands and enough deaths for entities to move.
fn fire() -> (Fire, Schedule<Fire>) {
    let mut frame = Schedule::new("frame");
    frame
        .phase(Phase::First)
        .add(|mut clock: ResMut<FixedStep>| clock.advance(Duration::from_millis(25)))
        .named("tick");
    let age = |mut sparks: Query<&mut Spark>| {
        sparks.for_each(|mut spark| (spark.age, spark.looks) = (spark.age + 1, 1))
    };
    frame.fixed_steps().add(age).named("age");
    let light = |mut commands: Commands<Fire>| {
        (0..9).for_each(|_| _ = commands.spawn((spark(), Tree::<Scene>::child(()))))
    };
    let fade = |sparks: Query<(Entity, &Spark)>,
                mut faded: EventWriter<Faded>,
                mut commands: Commands<Fire>| {
        for (entity, _) in sparks.iter().filter(|(entity, spark)| spark.age > entity.index() % 50) {
            faded.send(Faded(entity));
            commands.despawn(entity);
        }
    };
    frame.add((light, fade)).in_set(Together);
    frame.set(Together).defer_commands().run_if(|count: Res<u64>| *count % 11 != 10);
    let count =
        |mut faded: EventReader<Faded>, mut count: ResMut<u64>, mut mode: ResMut<State<Mode>>| {
            *count += faded.read().count() as u64 + 1;
            mode.set(if count.is_multiple_of(3) { Mode::Wild } else { Mode::Calm });
        };
    frame.add(count).named("count");
    frame.on_enter(Mode::Wild).add(|mut count: ResMut<u64>| *count += 100).named("flare");
    (Fire::with_resources((FixedStep::new(Duration::from_millis(10)),)), frame)
}

fn start() -> (Explorer<Fire>, Client) {
    let explorer = ecs_explorer::start!(Fire).unwrap();
    let client = Client::new(explorer.url());
    (explorer, client)
}

/// Answers a client, and plays no frame.
fn while_still(
    explorer: &mut Explorer<Fire>,
    (world, frame): &mut (Fire, Schedule<Fire>),
    browse: impl FnOnce() + Send,
) {
    while_playing(|| _ = explorer.poll(frame, world), browse);
}
