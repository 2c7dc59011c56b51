//! Bodies that drift on a field whose edges wrap, carry parts, and touch each other.
//!
//! It knows nothing of the worlds that use it. One includes [`Motion`], and calls [`install`] on its schedule.
//!
//! ```
//! use ecs::{FixedStep, prelude::*};
//! use glam::vec2;
//! use motion::{Position, Velocity};
//! use std::time::Duration;
//!
//! world! { struct Game { include { motion::Motion } } }
//!
//! let (mut world, mut frame) = (Game::new(), Schedule::new("frame"));
//! motion::install(&mut frame);
//! let comet = world.spawn((Position(vec2(1.0, 0.0)), Velocity(vec2(-600.0, 0.0))));
//! world.resource_mut::<FixedStep>().advance(Duration::from_millis(20));
//! frame.run(&mut world)?;
//! assert_eq!(world.get::<Position>(comet).unwrap().0.x.round(), motion::FIELD.x - 9.0);
//! # Ok::<(), ecs::ScheduleError>(())
//! ```

#![warn(missing_docs)]

use ecs::FixedStep;
use ecs::prelude::*;
use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

library! {
    /// All that the systems of this crate use.
    pub struct Motion {
        include { FixedStep }
        components { Position, Velocity, Heading, Radius, Mount, Lifetime, Tree<Parts> }
        events { Touch }
    }
    pub trait HasMotion;
}

/// The width and the height of the field.
pub const FIELD: Vec2 = vec2(960.0, 640.0);

/// The set of all the systems of this crate.
pub struct Moving;

/// The marker of the tree of bodies and their parts.
pub struct Parts;

/// Where a body is on the field.
#[derive(Component, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Position(pub Vec2);

/// How far it drifts in a second.
#[derive(Component, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[component(require(Position))]
pub struct Velocity(pub Vec2);

/// The way that it faces, as a vector of length 1.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Heading(pub Vec2);

/// Lets it touch others.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[component(require(Position))]
pub struct Radius(pub f32);

/// Keeps a part at this distance from its parent.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[component(require(Position))]
pub struct Mount(pub Vec2);

/// The seconds until it is despawned.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Lifetime(pub f32);

/// It is triggered on a body in each step in which that overlaps this other one.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Touch(pub Entity);

/// Adds the systems to the fixed steps, in [`Phase::PostUpdate`]. So they follow an application's own, whenever it adds those.
pub fn install<W: HasMotion>(frame: &mut Schedule<W>) {
    frame.fixed_steps().once(|steps| {
        steps.phase(Phase::PostUpdate).add((drift, carry, expire, collide)).in_set(Moving);
    });
}

/// The shortest way from one point to another, which may cross an edge.
#[must_use]
pub fn way(from: Vec2, to: Vec2) -> Vec2 {
    (to - from + FIELD / 2.0).rem_euclid(FIELD) - FIELD / 2.0
}

fn drift(mut bodies: Query<(&mut Position, &Velocity)>, clock: Res<FixedStep>) {
    let step = clock.step().as_secs_f32();
    bodies.for_each(|(at, velocity)| at.0 = (at.0 + velocity.0 * step).rem_euclid(FIELD));
}

fn carry(
    parts: Query<(&mut Position, &Mount, &Tree<Parts>)>,
    bodies: Query<&Position, Without<Mount>>,
) {
    for (at, mount, node) in parts {
        if let Some(body) = node.parent().and_then(|parent| bodies.get(parent)) {
            at.0 = (body.0 + mount.0).rem_euclid(FIELD);
        }
    }
}

fn expire<W: HasMotion>(
    mortals: Query<(Entity, &mut Lifetime)>,
    clock: Res<FixedStep>,
    mut commands: Commands<W>,
) {
    for (entity, left) in mortals {
        left.0 -= clock.step().as_secs_f32();
        if left.0 <= 0.0 {
            commands.despawn(entity);
        }
    }
}

fn collide<W: HasMotion>(
    mut bodies: Query<(Entity, &Position, &Radius)>,
    mut commands: Commands<W>,
) {
    bodies.for_each_pair(|(a, a_at, a_radius), (b, b_at, b_radius)| {
        if way(a_at.0, b_at.0).length() < a_radius.0 + b_radius.0 {
            commands.trigger(a, Touch(b));
            commands.trigger(b, Touch(a));
        }
    });
}
