//! Guns fire shots, which are entities of their own. A shot that lands sends a [`Hit`].

use super::Battle;
use super::movement::{Position, Velocity};
use super::targeting::Target;
use ecs::prelude::*;
use serde::{Deserialize, Serialize};

const RANGE: f32 = 24.0;
pub const RELOAD_TIME: u8 = 45;
const FLIGHT_TIME: u8 = 16;
const BLAST_RADIUS: f32 = 2.5;
const BLAST_DAMAGE: u8 = 20;

/// How much more damage a ship can take.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hull(pub u8);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Warhead {
    Plain,
    Incendiary,
    Ion,
}

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub struct Gun {
    pub warhead: Warhead,
    pub ready_in: u8,
}

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    target: Entity,
    warhead: Warhead,
    fuse: u8,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub ship: Entity,
    pub warhead: Warhead,
}

pub fn reload(mut guns: Query<&mut Gun>) {
    guns.for_each(|gun| gun.ready_in = gun.ready_in.saturating_sub(1));
}

/// Fires each gun that is ready at where its target is heading, or gives up a target that is dead
/// or out of range.
pub fn fire(
    mut ships: Query<(Entity, &Position, &mut Gun, &Target)>,
    enemies: Query<(&Position, &Velocity)>,
    mut commands: Commands<Battle>,
) {
    // The threads decide, and the commands are then queued in the order of a serial loop.
    let orders = ships.par_filter_map(|(ship, &position, gun, &Target(target))| {
        if gun.ready_in > 0 {
            return None;
        }
        let in_range =
            enemies.get(target).filter(|(enemy, _)| enemy.0.distance(position.0) < RANGE);
        let shot = in_range.map(|(enemy, course)| {
            gun.ready_in = RELOAD_TIME;
            let velocity = course.0 + (enemy.0 - position.0) / f32::from(FLIGHT_TIME);
            (position, Velocity(velocity), Shot { target, warhead: gun.warhead, fuse: FLIGHT_TIME })
        });
        Some((ship, shot))
    });
    for (ship, shot) in orders {
        match shot {
            Some(shot) => _ = commands.spawn(shot),
            None => commands.remove::<Target>(ship),
        }
    }
}

/// Ends each shot whose fuse has run out. It hits unless its target has died or turned away.
pub fn detonate(
    mut shots: Query<(Entity, &Position, &mut Shot)>,
    positions: Query<&Position>,
    mut hits: EventWriter<Hit>,
    mut commands: Commands<Battle>,
) {
    let spent = shots.par_filter_map(|(entity, blast, shot)| {
        shot.fuse = shot.fuse.saturating_sub(1);
        (shot.fuse == 0).then(|| {
            let near =
                positions.get(shot.target).filter(|at| at.0.distance(blast.0) < BLAST_RADIUS);
            (entity, near.map(|_| Hit { ship: shot.target, warhead: shot.warhead }))
        })
    });
    for (entity, hit) in spent {
        hits.extend(hit);
        commands.despawn(entity);
    }
}

pub fn damage(mut hits: EventReader<Hit>, mut hulls: Query<&mut Hull>) {
    for hit in hits.read() {
        if let Some(hull) = hulls.get_mut(hit.ship) {
            hull.0 = hull.0.saturating_sub(BLAST_DAMAGE);
        }
    }
}
