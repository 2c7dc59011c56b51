//! Guns, damage and death, for any world. It builds on the library `motion`, which comes with it.

#![warn(missing_docs)]

use ecs::prelude::*;
use ecs::{FixedStep, On};
use motion::{Heading, Lifetime, Motion, Moving, Parts, Position, Radius, Touch, Velocity};
use serde::{Deserialize, Serialize};

library! {
    /// All that the systems and observers of this crate use.
    pub struct Combat {
        include { Motion, FixedStep }
        components { Team, Health, Grace, Damage, Shot, Gun }
        events { #[climbs(Parts)] Hit, Died }
        observers { strike, hurt }
    }
    pub trait HasCombat;
}

/// The set of all the systems of this crate.
pub struct Fighting;

/// Nothing harms its own team.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Team(pub u8);

/// How much damage it takes to kill. A part that has none passes its hits on to its parent.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Health(pub u32);

/// Keeps an entity from harm for a while after each hit.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Grace {
    /// How long that is, in seconds.
    pub after_hit: f32,
    /// How much of it is left.
    pub left: f32,
}

/// What it does to another team's entity that it touches.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Damage(pub u32);

/// It is spent by its first hit.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[component(require(Damage = Damage(1), Radius = Radius(3.0), Lifetime = Lifetime(1.2)))]
pub struct Shot;

/// Fires a [`Shot`] along its entity's heading, while it is told to.
#[derive(Component, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[component(require(Position, Heading = Heading(glam::Vec2::NEG_Y)))]
pub struct Gun {
    /// Whether it is told to.
    pub is_firing: bool,
    /// The speed of its shots.
    pub speed: f32,
    /// The seconds between two of them.
    pub period: f32,
    /// The seconds until the next.
    pub wait: f32,
}

/// So much damage. It climbs from a part to the first entity that has [`Health`].
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hit(pub u32);

/// It is triggered on an entity whose health is gone, just before that is despawned.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Died;

/// Adds the systems to the fixed steps, with those of `motion`.
pub fn install<W: HasCombat>(frame: &mut Schedule<W>) {
    motion::install(frame);
    frame.fixed_steps().once(|steps| {
        steps.phase(Phase::PostUpdate).add((fire, recover)).in_set(Fighting).before(Moving);
    });
}

fn fire<W: HasCombat>(
    guns: Query<(&mut Gun, &Position, &Heading, &Team)>,
    clock: Res<FixedStep>,
    mut commands: Commands<W>,
) {
    for (gun, &at, heading, &team) in guns {
        gun.wait = (gun.wait - clock.step().as_secs_f32()).max(0.0);
        if gun.is_firing && gun.wait == 0.0 {
            gun.wait = gun.period;
            commands.spawn((Shot, at, Velocity(heading.0 * gun.speed), team));
        }
    }
}

fn recover(mut graces: Query<&mut Grace>, clock: Res<FixedStep>) {
    graces.for_each(|grace| grace.left = (grace.left - clock.step().as_secs_f32()).max(0.0));
}

fn strike<W: HasCombat>(
    touch: On<Touch>,
    strikers: Query<(&Damage, &Team, Has<Shot>)>,
    targets: Query<&Team, Without<Shot>>,
    mut commands: Commands<W>,
) {
    let Touch(other) = *touch;
    if let Some((damage, team, is_shot)) = strikers.get(touch.entity())
        && targets.get(other).is_some_and(|theirs| theirs != team)
    {
        commands.trigger(other, Hit(damage.0));
        if is_shot {
            commands.despawn(touch.entity());
        }
    }
}

fn hurt<W: HasCombat>(
    hit: On<Hit>,
    mut living: Query<(&mut Health, Option<&mut Grace>)>,
    mut commands: Commands<W>,
) {
    let Some((health, grace)) = living.get_mut(hit.entity()) else { return };
    hit.stop();
    match grace {
        Some(grace) if grace.left > 0.0 => return,
        Some(grace) => grace.left = grace.after_hit,
        None => {}
    }
    health.0 = health.0.saturating_sub(hit.0);
    if health.0 == 0 {
        commands.trigger(hit.entity(), Died);
        commands.despawn(hit.entity());
    }
}
