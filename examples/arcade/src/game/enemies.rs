//! Rocks that come in waves and split, and saucers that shoot.

use super::ship::Ship;
use super::{Arcade, Blast, Dice, Score};
use combat::{Damage, Died, Gun, Health, Team};
use ecs::prelude::*;
use ecs::{FixedStep, Local, On, Single};
use glam::{Vec2, vec2};
use motion::{FIELD, Heading, Lifetime, Mount, Parts, Position, Radius, Velocity, way};
use rand::Rng;
use serde::{Deserialize, Serialize};

const ENEMY: Team = Team(1);
const LARGEST_ROCK: f32 = 44.0;
const SMALLEST_ROCK: f32 = 11.0;
const SECONDS_BETWEEN_SAUCERS: f32 = 14.0;

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[component(require(Team = ENEMY, Health = Health(1), Damage = Damage(1)))]
pub struct Rock;

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[component(require(Team = ENEMY, Health = Health(4), Damage = Damage(1)))]
pub struct Saucer;

/// It has no health, so a hit on it hurts its saucer.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[component(require(Team = ENEMY))]
pub struct Turret;

/// The seconds since the last saucer.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct SaucerClock(f32);

impl Dice {
    fn direction(&mut self) -> Vec2 {
        vec2(self.0.random_range(-1.0..1.0), self.0.random_range(-1.0..1.0)).normalize_or(Vec2::X)
    }
}

fn rock(at: Vec2, radius: f32, dice: &mut Dice) -> impl BundleFor<Arcade> + use<> {
    (Rock, Position(at), Radius(radius), Velocity(dice.direction() * (140.0 - 2.0 * radius)))
}

fn saucer(at: Vec2) -> impl BundleFor<Arcade> {
    let turret = |side: f32| {
        let gun = Gun { is_firing: true, speed: 260.0, period: 2.0, wait: 1.5 + side / 2.0 };
        (Turret, Mount(vec2(26.0 * side, 0.0)), Radius(8.0), gun)
    };
    let body = (Position(at), Velocity(vec2(80.0, 0.0)), Radius(18.0), Lifetime(12.0));
    (Saucer, body, Tree::<Parts>::children([-1.0, 1.0].map(turret)))
}

pub fn next_wave(
    rocks: Query<&Rock>,
    ship: Single<&Position, With<Ship>>,
    (mut score, mut dice): (ResMut<Score>, ResMut<Dice>),
    mut commands: Commands<Arcade>,
) {
    if rocks.is_empty() {
        score.wave += 1;
        for _ in 0..score.wave + 3 {
            let at = (ship.0 + dice.direction() * 280.0).rem_euclid(FIELD);
            commands.spawn(rock(at, LARGEST_ROCK, &mut dice));
        }
    }
}

pub fn send_saucer(
    mut since: Local<SaucerClock>,
    clock: Res<FixedStep>,
    mut dice: ResMut<Dice>,
    mut commands: Commands<Arcade>,
) {
    since.0 += clock.step().as_secs_f32();
    if since.0 >= SECONDS_BETWEEN_SAUCERS {
        since.0 = 0.0;
        commands.spawn(saucer(vec2(0.0, dice.0.random_range(0.0..FIELD.y))));
    }
}

pub fn aim(
    ship: Single<&Position, With<Ship>>,
    mut turrets: Query<(&mut Heading, &Position), With<Turret>>,
) {
    turrets.for_each(|(heading, at)| heading.0 = way(at.0, ship.0).normalize_or(Vec2::X));
}

pub fn reward(
    death: On<Died, Without<Ship>>,
    bodies: Query<(&Position, &Radius, Has<Saucer>)>,
    mut score: ResMut<Score>,
    mut blasts: EventWriter<Blast>,
) {
    let Some((at, radius, is_saucer)) = bodies.get(death.entity()) else { return };
    score.points += if is_saucer { 500 } else { (1100.0 / radius.0) as u32 };
    score.best = score.best.max(score.points);
    blasts.send(Blast(at.0, radius.0));
}

pub fn split(
    death: On<Died, With<Rock>>,
    bodies: Query<(&Position, &Radius)>,
    mut dice: ResMut<Dice>,
    mut commands: Commands<Arcade>,
) {
    if let Some((at, radius)) = bodies.get(death.entity())
        && radius.0 > SMALLEST_ROCK
    {
        commands.spawn_batch([(); 2].map(|()| rock(at.0, radius.0 / 2.0, &mut dice)));
    }
}
