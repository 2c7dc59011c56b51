//! Bodies that fall and bounce on a floor at height 0: a library that knows nothing of the worlds
//! that use it.
//!
//! An application includes [`Physics`] in its world, and calls [`install`] on its schedule.
//!
//! ```
//! use ecs::prelude::*;
//! use physics::{Body, Position};
//!
//! world! { struct Game { include { physics::Physics } } }
//!
//! let mut world = Game::new();
//! let mut tick = Schedule::new("tick");
//! physics::install(&mut tick);
//!
//! let ball = world.spawn((Body { mass: 1.0, bounciness: 0.5 }, Position(glam::Vec2::Y)));
//! tick.run(&mut world)?;
//! assert!(world.get::<Position>(ball).unwrap().0.y < 1.0);
//! # Ok::<(), ecs::ScheduleError>(())
//! ```

#![warn(missing_docs)]

mod systems;

use ecs::prelude::*;
use glam::{Vec2, vec2};

library! {
    /// All that the systems and hooks of this crate use.
    pub struct Physics {
        components { Body, Position, Velocity, #[cfg(feature = "drag")] Drag }
        resources { Settings, TotalMass }
        events { Landed }
    }
}

/// Adds the systems that move the bodies on by one step, in [`Phase::PostUpdate`]. So they follow
/// the application's own systems, whether it adds those before this call or after it.
pub fn install<W>(schedule: &mut Schedule<W>)
where
    W: World + Allows<systems::Fall<'static>> + Allows<systems::Bounce<'static>>,
{
    schedule.phase(Phase::PostUpdate).add(systems::fall).add(systems::bounce);
}

/// Makes an entity fall. It is immutable so that its hooks see every change: insert another to
/// change it.
#[derive(Component, Clone, Copy, PartialEq, Debug)]
#[component(hooks, immutable)]
#[cfg_attr(not(feature = "drag"), component(require(Position, Velocity)))]
#[cfg_attr(feature = "drag", component(require(Position, Velocity, Drag)))]
pub struct Body {
    /// In kilograms.
    pub mass: f32,
    /// The share of its downward speed that a bounce gives back.
    pub bounciness: f32,
}

/// In metres, with `y` upwards.
#[derive(Component, Clone, Copy, Default, PartialEq, Debug)]
pub struct Position(pub Vec2);

/// In metres per second.
#[derive(Component, Clone, Copy, Default, PartialEq, Debug)]
pub struct Velocity(pub Vec2);

/// The rate, per second, at which the air takes a body's speed.
#[cfg(feature = "drag")]
#[derive(Component, Clone, Copy, PartialEq, Debug)]
pub struct Drag(pub f32);

#[cfg(feature = "drag")]
impl Default for Drag {
    fn default() -> Self {
        Self(1.0)
    }
}

/// What is the same for all bodies.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Settings {
    /// In metres per second squared.
    pub gravity: Vec2,
    /// The seconds that one run of the schedule stands for.
    pub step: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self { gravity: vec2(0.0, -9.81), step: 1.0 / 60.0 }
    }
}

/// The mass of all bodies together, which the hooks of [`Body`] keep up to date.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct TotalMass(pub f64);

/// A body has hit the floor. One that rests there sends none.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Landed {
    /// The body.
    pub body: Entity,
    /// Its downward speed.
    pub speed: f32,
}

impl<W: World + HasComponent<Body> + HasResource<TotalMass>> Hooks<W> for Body {
    fn on_insert(world: &mut HookContext<W>, entity: Entity) {
        world.resource_mut::<TotalMass>().0 += mass(&**world, entity);
    }

    fn on_replace(world: &mut HookContext<W>, entity: Entity) {
        Self::on_remove(world, entity);
    }

    fn on_remove(world: &mut HookContext<W>, entity: Entity) {
        world.resource_mut::<TotalMass>().0 -= mass(&**world, entity);
    }
}

fn mass<W: World + HasComponent<Body>>(world: &W, entity: Entity) -> f64 {
    world.get::<Body>(entity).map_or(0.0, |body| body.mass.into())
}
