//! A game whose readers, states and steps are all in the middle of something when it is saved.

use ecs::conditions::{in_state, resource_changed};
use ecs::{FixedStep, State, Watch, Watched, prelude::*};
use serde::{Deserialize, Serialize};

#[derive(Component, Serialize, Deserialize)]
#[component(track)]
pub struct Health(u32);

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Menu,
    Playing,
}

#[derive(Serialize, Deserialize)]
pub struct Hit(u32);

world! {
    #[world(serde)]
    pub struct Game {
        components { Health }
        resources { State<Mode>, FixedStep, volume: Watched<u8>, speed: Watched<u16>, notes: Vec<String> }
        events { Hit }
    }
}

type Notes<'w> = ResMut<'w, Vec<String>>;

fn watch(volume: Watch<u8>, speed: Watch<u16>, mut notes: Notes) {
    notes.push(format!("volume {}, speed {}", volume.is_changed(), speed.is_changed()));
}

fn read(hurt: Query<&Health, Changed<Health>>, mut hits: EventReader<Hit>, mut notes: Notes) {
    let hits: u32 = hits.read().map(|hit| hit.0).sum();
    notes.push(format!("hurt {}, hits {hits}", hurt.iter().map(|health| health.0).sum::<u32>()));
}

/// Runs one frame, and returns what its systems have seen.
pub fn frame(world: &mut Game) -> Vec<String> {
    let say = |word: &'static str| move |mut notes: Notes| notes.push(word.into());
    let mut tick = Schedule::new("game/tick");
    tick.on_enter(Mode::Playing).add(say("enter")).named("enter");
    tick.add(watch).named("watch");
    tick.add(read).named("read");
    tick.add(say("louder")).named("louder").run_if(resource_changed::<u8>);
    tick.add(say("faster")).named("faster").run_if(resource_changed::<u16>);
    tick.add(say("play")).named("play").run_if(in_state(Mode::Playing));
    tick.run(world).unwrap();
    std::mem::take(world.resource_mut::<Vec<String>>())
}

/// The world of the golden files `v1-played`, which the second release has saved.
pub fn played() -> Game {
    let mut world = Game::new();
    let [first, _] = [1, 20].map(|health| world.spawn(Health(health)));
    world.send(Hit(1));
    frame(&mut world);
    world.get_mut::<Health>(first).unwrap().0 = 300;
    world.send(Hit(4));
    **world.resource_mut::<Watched<u8>>() = 7;
    world.resource_mut::<State<Mode>>().set(Mode::Playing);
    world
}
