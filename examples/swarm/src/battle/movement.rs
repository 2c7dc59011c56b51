//! Flagships roam the field, and the other ships keep formation or chase their targets.

use super::effects::Stunned;
use super::targeting::Target;
use super::{ARENA, Dice};
use ecs::prelude::*;
use glam::{Vec2, vec2};
use rand::Rng;
use serde::{Deserialize, Serialize};

const FLAGSHIP_SPEED: f32 = 0.22;
/// The share of a wanted change of velocity that a ship makes in one frame.
const AGILITY: f32 = 0.1;
/// How far a formation turns in one frame, in radians.
const SPIN: f32 = 0.02;

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Position(pub Vec2);

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Velocity(pub Vec2);

/// Leads a squadron. There are only a few, so they are stored sparsely.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(sparse)]
pub struct Flagship {
    pub waypoint: Vec2,
    /// The way that the formation faces, as a unit vector.
    pub bearing: Vec2,
}

/// A ship's place in its squadron.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub struct Escort {
    pub flagship: Entity,
    /// From the flagship, before the formation is turned.
    pub station: Vec2,
    pub top_speed: f32,
}

/// Sends each flagship to its waypoint, and on to another, and spins its formation.
pub fn patrol(
    mut flagships: Query<(&Position, &mut Velocity, &mut Flagship)>,
    mut dice: ResMut<Dice>,
) {
    for (position, velocity, flagship) in &mut flagships {
        if position.0.distance(flagship.waypoint) < 10.0 {
            flagship.waypoint =
                ARENA * vec2(dice.0.random_range(0.1..0.9), dice.0.random_range(0.15..0.85));
        }
        let heading = (flagship.waypoint - position.0).normalize_or_zero();
        velocity.0 = velocity.0.lerp(heading * FLAGSHIP_SPEED, AGILITY / 4.0);
        flagship.bearing = flagship.bearing.rotate(vec2(1.0, SPIN)).normalize_or(Vec2::X);
    }
}

/// Turns each ship towards its station, or its target if it has one. A stunned ship drifts.
pub fn steer(
    mut ships: Query<(&Position, &mut Velocity, &Escort, Option<&Target>), Without<Stunned>>,
    flagships: Query<(&Position, &Flagship)>,
    enemies: Query<&Position>,
) {
    ships.par_for_each(|(position, velocity, escort, target)| {
        let Some((centre, flagship)) = flagships.get(escort.flagship) else { return };
        let mut goal = centre.0 + flagship.bearing.rotate(escort.station);
        // The id of a ship that has died finds nothing, even once its slot is used again.
        if let Some(enemy) = target.and_then(|target| enemies.get(target.0)) {
            goal = goal.lerp(enemy.0, 0.4);
        }
        let wanted = ((goal - position.0) * AGILITY).clamp_length_max(escort.top_speed);
        velocity.0 = velocity.0.lerp(wanted, AGILITY);
    });
}

/// Moves ships and shots alike.
pub fn fly(mut movers: Query<(&mut Position, &Velocity)>) {
    movers.for_each(|(position, velocity)| position.0 += velocity.0);
}
