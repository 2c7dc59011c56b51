//! Where ships come from, and where they go.

use super::movement::{Escort, Flagship, Position, Velocity};
use super::weapons::{Gun, Hull, RELOAD_TIME, Warhead};
use super::{ARENA, Battle, Dice};
use ecs::prelude::*;
use glam::{Vec2, vec2};
use rand::Rng;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

const MAX_SQUADRONS: u32 = 4;
const FORMATION_RADIUS: f32 = 19.0;
const WARHEADS: [Warhead; 4] = [Warhead::Plain, Warhead::Plain, Warhead::Incendiary, Warhead::Ion];

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Fleet {
    Blue,
    Red,
}

impl Fleet {
    pub fn enemy(self) -> Self {
        match self {
            Self::Blue => Self::Red,
            Self::Red => Self::Blue,
        }
    }

    /// The point at `depth` from this fleet's edge of the arena, and `height` from the top, each as
    /// a share of the whole.
    fn point(self, depth: f32, height: f32) -> Vec2 {
        ARENA * vec2(if self == Self::Blue { depth } else { 1.0 - depth }, height)
    }
}

/// How many entities, ships and shots together, the reinforcements keep in play.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Population(pub u32);

/// How many ships each fleet has lost.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Losses(pub [u64; 2]);

/// All that a new ship has.
#[derive(Bundle)]
struct Ship {
    position: Position,
    velocity: Velocity,
    fleet: Fleet,
    escort: Escort,
    hull: Hull,
    gun: Gun,
}

impl Ship {
    /// A ship at its fleet's gate, in the middle of that fleet's edge of the arena.
    fn new(fleet: Fleet, flagship: Entity, dice: &mut Dice) -> Self {
        let warhead = WARHEADS[dice.0.random_range(0..WARHEADS.len())];
        let top_speed = dice.0.random_range(0.6..1.0);
        Self {
            position: Position(fleet.point(0.0, 0.5) + dice.in_disc() * 3.0),
            velocity: Velocity(Vec2::ZERO),
            fleet,
            escort: Escort { flagship, station: station(dice), top_speed },
            hull: Hull(100),
            gun: Gun { warhead, ready_in: dice.0.random_range(0..RELOAD_TIME) },
        }
    }
}

/// A place in a formation, which is a spiral with two arms.
fn station(dice: &mut Dice) -> Vec2 {
    let along: f32 = dice.0.random_range(-1.0..1.0);
    let twist = vec2(1.0, -1.5 * along.abs()).normalize();
    let arm = (0..4).fold(vec2(along, 0.0), |point, _| twist.rotate(point));
    let scatter = dice.in_disc() * dice.0.random::<f32>() * 0.25;
    (arm + scatter) * FORMATION_RADIUS
}

/// Lines up each fleet's squadrons on its side of the arena.
pub fn deploy(population: Res<Population>, mut dice: ResMut<Dice>, mut commands: Commands<Battle>) {
    let squadrons = (population.0 / 100).clamp(1, MAX_SQUADRONS);
    let mut flagships = Vec::new();
    for rank in 0..squadrons {
        for fleet in [Fleet::Blue, Fleet::Red] {
            let height = (rank as f32 + 0.75) / (squadrons as f32 + 0.5);
            let at = fleet.point(if rank % 2 == 0 { 0.43 } else { 0.25 }, height);
            let waypoint = fleet.enemy().point(0.3, dice.0.random_range(0.15..0.85));
            let orders = Flagship { waypoint, bearing: Vec2::X };
            // Without a hull it cannot be hit, so its squadron never lacks a leader.
            let flagship = commands.spawn((Position(at), Velocity(Vec2::ZERO), fleet, orders));
            flagships.push((flagship, fleet, at));
        }
    }
    let escorts = population.0 as usize - flagships.len();
    for &(flagship, fleet, at) in flagships.iter().cycle().take(escorts) {
        let ship = Ship::new(fleet, flagship, &mut dice);
        commands.spawn(Ship { position: Position(at + ship.escort.station), ..ship });
    }
}

pub fn clear_wrecks(
    ships: Query<(Entity, &Hull, &Fleet)>,
    mut losses: ResMut<Losses>,
    mut commands: Commands<Battle>,
) {
    let wrecks =
        ships.par_filter_map(|(ship, hull, &fleet)| (hull.0 == 0).then_some((ship, fleet)));
    for (ship, fleet) in wrecks {
        losses.0[fleet as usize] += 1;
        commands.despawn(ship);
    }
}

/// Makes up the population with new ships, which fly in from the edges to join the squadrons.
pub fn reinforce(
    everything: Query<Entity>,
    flagships: Query<(Entity, &Fleet), With<Flagship>>,
    population: Res<Population>,
    mut dice: ResMut<Dice>,
    mut commands: Commands<Battle>,
) {
    let missing = (population.0 as usize).saturating_sub(everything.count());
    let flagships: Vec<_> = flagships.iter().collect();
    for _ in 0..missing {
        let Some(&(flagship, &fleet)) = flagships.choose(&mut dice.0) else { return };
        commands.spawn(Ship::new(fleet, flagship, &mut dice));
    }
}
