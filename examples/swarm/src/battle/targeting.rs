//! Finding an enemy in constant time, through a grid.

use super::fleets::Fleet;
use super::movement::{Position, Velocity};
use super::weapons::Hull;
use super::{ARENA, Frame};
use ecs::prelude::*;
use glam::Vec2;
use serde::{Deserialize, Serialize};

const FRAMES_PER_SWEEP: u64 = 4;
/// How far ahead a ship looks in successive sweeps, in frames of flight.
const LOOK_AHEAD: [f32; 4] = [8.0, 32.0, 16.0, 48.0];
const SHIPS_PER_CELL: f32 = 4.0;

/// The enemy that a ship is chasing, which may have died since.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Target(pub Entity);

/// A grid over the arena, in which each cell remembers one ship of each fleet.
///
/// It is filled anew just before each use, so snapshots can leave it out.
#[derive(Default)]
pub struct Radar {
    cells: Vec<[Option<Entity>; 2]>,
    columns: usize,
    cells_per_unit: f32,
}

impl Radar {
    /// Empties the grid, and makes it as fine as suits that many ships.
    fn reset(&mut self, ships: usize) {
        self.cells_per_unit = (ships as f32 / SHIPS_PER_CELL / ARENA.element_product()).sqrt();
        let size = (ARENA * self.cells_per_unit).as_usizevec2() + 1;
        self.columns = size.x;
        self.cells.clear();
        self.cells.resize(size.element_product(), [None; 2]);
    }

    /// The cell that holds a point, or the nearest to it.
    fn cell(&self, point: Vec2) -> usize {
        let cell = (point.min(ARENA) * self.cells_per_unit).as_uvec2();
        cell.y as usize * self.columns + cell.x as usize
    }
}

pub fn sweep_is_due(frame: Res<Frame>) -> bool {
    frame.0.is_multiple_of(FRAMES_PER_SWEEP)
}

/// Puts on the radar every ship that can be damaged.
pub fn scan(ships: Query<(Entity, &Position, &Fleet), With<Hull>>, mut radar: ResMut<Radar>) {
    radar.reset(ships.count());
    ships.for_each(|(ship, position, &fleet)| {
        let cell = radar.cell(position.0);
        radar.cells[cell][fleet as usize] = Some(ship);
    });
}

/// Gives each ship that has no target the enemy that it sees ahead, if there is one.
pub fn lock_on(
    ships: Query<(Entity, &Position, &Velocity, &Fleet), With<Hull>>,
    mut targets: Edit<Target>,
    radar: Res<Radar>,
    frame: Res<Frame>,
) -> Result<(), NoSuchEntity> {
    let look_ahead = LOOK_AHEAD[(frame.0 / FRAMES_PER_SWEEP % LOOK_AHEAD.len() as u64) as usize];
    let locks = ships.par_filter_map(|(ship, position, velocity, fleet)| {
        if targets.contains(ship) {
            return None;
        }
        let cell = radar.cell(position.0 + velocity.0 * look_ahead);
        Some((ship, Target(radar.cells[cell][fleet.enemy() as usize]?)))
    });
    locks.into_iter().try_for_each(|(ship, target)| targets.insert(ship, target))
}
