//! The world and its schedule. Nothing here draws, or reads a clock or a keyboard.

pub mod enemies;
pub mod ship;

use combat::{Combat, Fighting};
use ecs::conditions::{in_state, not};
use ecs::prelude::*;
use ecs::{DespawnOnExit, OnAdd, State};
use enemies::{Rock, Saucer, SaucerClock, Turret};
use glam::Vec2;
use motion::{Motion, Moving, Radius};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};
use ship::{Controls, Ship};

world! {
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    pub struct Arcade {
        include { Motion, Combat }
        components { Ship, Rock, Saucer, Turret, DespawnOnExit<Mode> }
        resources { State<Mode>, Paused, Controls, Score, Dice }
        events { #[expires] Button, #[expires] Blast }
        locals { SaucerClock }
        observers { enemies::reward, enemies::split, ship::lose, scope }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Menu,
    Playing,
    Over,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Paused(pub bool);

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub points: u32,
    pub best: u32,
    pub wave: u32,
}

/// The random numbers are in the world, so that they are a part of its snapshots.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Dice(Pcg32);

/// A key that has been pressed.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Button {
    Start,
    Pause,
}

/// Something of this radius has been destroyed there.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Blast(pub Vec2, pub f32);

/// The set of all that stands still in a menu or a pause.
struct Action;

pub fn start(seed: u64) -> Arcade {
    Arcade::with_resources((Dice(Pcg32::seed_from_u64(seed)),))
}

pub fn schedule() -> Schedule<Arcade> {
    let mut frame = Schedule::new("frame");
    motion::install(&mut frame);
    combat::install(&mut frame);
    frame.phase(Phase::PreUpdate).add(press);
    frame.on_enter(Mode::Playing).add((reset_score, ship::launch));
    frame.on_change::<Mode>().add(unpause);
    frame
        .fixed_steps()
        .add((ship::steer, enemies::aim, enemies::next_wave, enemies::send_saucer))
        .in_set(Action);

    frame.set(Moving).in_set(Action);
    frame.set(Fighting).in_set(Action);
    frame.set(Action).run_if(in_state(Mode::Playing).and(not(is_paused)));
    frame
}

pub fn is_paused(paused: Res<Paused>) -> bool {
    paused.0
}

fn press(
    mut buttons: EventReader<Button>,
    mut mode: ResMut<State<Mode>>,
    mut paused: ResMut<Paused>,
) {
    for button in buttons.read() {
        match (button, mode.get()) {
            (Button::Start, Mode::Menu | Mode::Over) => mode.set(Mode::Playing),
            (Button::Pause, Mode::Playing) => paused.0 = !paused.0,
            _ => {}
        }
    }
}

fn reset_score(mut score: ResMut<Score>) {
    *score = Score { best: score.best, ..Score::default() };
}

fn unpause(mut paused: ResMut<Paused>) {
    paused.0 = false;
}

/// Every body ends with the round, the shots that the library spawns too.
fn scope(body: OnAdd<Radius>, mut commands: Commands<Arcade>) {
    commands.insert(body.entity(), DespawnOnExit(Mode::Playing));
}
