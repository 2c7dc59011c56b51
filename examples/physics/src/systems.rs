//! Each system takes one named parameter, so that `install` needs one short bound for it.

use crate::{Body, Landed, Position, Settings, Velocity};
use ecs::prelude::*;

#[derive(QueryData)]
pub struct Falling<'a> {
    position: &'a mut Position,
    velocity: &'a mut Velocity,
    #[cfg(feature = "drag")]
    drag: Option<&'a crate::Drag>,
}

#[derive(SystemParam)]
pub struct Fall<'w> {
    bodies: Query<'w, Falling<'static>, With<Body>>,
    settings: Res<'w, Settings>,
}

pub fn fall(Fall { mut bodies, settings }: Fall) {
    bodies.for_each(|body| {
        body.velocity.0 += settings.gravity * settings.step;
        #[cfg(feature = "drag")]
        if let Some(drag) = body.drag {
            body.velocity.0 /= 1.0 + drag.0 * settings.step;
        }
        body.position.0 += body.velocity.0 * settings.step;
    });
}

#[derive(SystemParam)]
pub struct Bounce<'w> {
    bodies: Query<'w, (Entity, &'static Body, &'static mut Position, &'static mut Velocity)>,
    settings: Res<'w, Settings>,
    landings: EventWriter<'w, Landed>,
}

pub fn bounce(Bounce { bodies, settings, mut landings }: Bounce) {
    // A body at rest gains one step of gravity, which must not count as a landing.
    let resting_speed = 2.0 * settings.gravity.length() * settings.step;
    for (entity, body, position, velocity) in bodies {
        let speed = -velocity.0.y;
        if position.0.y < 0.0 && speed > 0.0 {
            position.0.y = 0.0;
            velocity.0.y = 0.0;
            if speed > resting_speed {
                velocity.0.y = speed * body.bounciness;
                landings.send(Landed { body: entity, speed });
            }
        }
    }
}
