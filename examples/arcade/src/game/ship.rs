//! The player's ship.

use super::{Arcade, Blast, Mode};
use combat::{Died, Grace, Gun, Health, Team};
use ecs::prelude::*;
use ecs::{FixedStep, On, Single, State};
use glam::vec2;
use motion::{FIELD, Heading, Position, Radius, Velocity};
use serde::{Deserialize, Serialize};

pub const PLAYER: Team = Team(0);
/// In radians a second.
const TURN: f32 = 4.0;
const THRUST: f32 = 320.0;
/// The share of its speed that the ship loses in a second.
const DRAG: f32 = 0.7;

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ship;

/// The keys that are held.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    /// From -1 for left to 1 for right.
    pub turn: f32,
    pub thrust: bool,
    pub fire: bool,
}

pub fn launch(mut commands: Commands<Arcade>) {
    let gun = Gun { speed: 520.0, period: 0.2, ..Gun::default() };
    let body = (Position(FIELD / 2.0), Velocity::default(), Radius(12.0));
    commands.spawn((Ship, body, gun, PLAYER, Health(3), Grace { after_hit: 2.0, left: 2.0 }));
}

pub fn steer(
    ship: Single<(&mut Heading, &mut Velocity, &mut Gun), With<Ship>>,
    controls: Res<Controls>,
    clock: Res<FixedStep>,
) {
    let ((heading, velocity, gun), step) = (ship.into_inner(), clock.step().as_secs_f32());
    // Sines differ between platforms, and for a small angle this is near enough.
    heading.0 = heading.0.rotate(vec2(1.0, controls.turn * TURN * step)).normalize();
    velocity.0 += (heading.0 * f32::from(controls.thrust) * THRUST - velocity.0 * DRAG) * step;
    gun.is_firing = controls.fire;
}

pub fn lose(
    _: On<Died, With<Ship>>,
    ship: Single<&Position, With<Ship>>,
    mut mode: ResMut<State<Mode>>,
    mut blasts: EventWriter<Blast>,
) {
    blasts.send(Blast(ship.0, 60.0));
    mode.set(Mode::Over);
}
