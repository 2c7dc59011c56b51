//! Every macro, in a crate that knows `ecs` by another name and allows no warning of any kind.
#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, clippy::pedantic, clippy::nursery)]
#![deny(elided_lifetimes_in_paths, missing_debug_implementations, single_use_lifetimes)]
#![deny(unnameable_types, unreachable_pub, unused_lifetimes, unused_qualifications, unused_results)]

pub use entities as ecs;
use entities::prelude::*;

/// How heavy a body is.
#[derive(Component, Clone, PartialEq, Eq, Debug, Default)]
#[component(crate = entities, track)]
pub struct Mass(pub u32);

/// What falls. The world counts them.
#[derive(Component, Clone, PartialEq, Eq, Debug)]
#[component(crate = entities, hooks, immutable, require(Mass))]
pub struct Body;

/// What holds a body to another.
#[cfg(feature = "joints")]
#[derive(Component, Clone, PartialEq, Eq, Debug)]
#[component(crate = entities, sparse)]
pub struct Joint(pub Entity);

/// How many bodies there have been.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Bodies(pub u32);

/// A body has been weighed.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Weighed(pub u32);

// No other crate can resolve this name.
type Tally = Bodies;

library! {
    /// All that the systems of this crate use.
    pub struct Physics {
        components { #[cfg(test)] Group<Body>, Mass, #[cfg(feature = "joints")] Joint, Body }
        resources { bodies: Tally }
        events { Weighed }
    }
}

library! {
    /// Entries that can be saved.
    pub struct Settings {
        resources { #[alias = "weight"] gravity: u32, #[transient] scratch: u8 }
    }
}

impl<W: World + HasResource<Bodies>> Hooks<W> for Body {
    fn on_insert(world: &mut HookContext<'_, W>, _: Entity) {
        world.resource_mut::<Bodies>().0 += 1;
    }
}

/// A body with its mass.
#[derive(Bundle, Debug)]
#[bundle(crate = entities)]
pub struct Rock(Body, Mass);

/// A body's mass, to change.
#[derive(QueryData, Debug)]
#[query_data(crate = entities)]
pub struct Load<'a> {
    /// The body.
    pub entity: Entity,
    /// Its mass.
    pub mass: Mut<'a, Mass>,
}

/// What weighing takes.
#[derive(SystemParam, Debug)]
#[system_param(crate = entities)]
pub struct Scales<'w> {
    loads: Query<'w, Load<'static>, With<Body>>,
    weighed: EventWriter<'w, Weighed>,
}

fn weigh(mut scales: Scales<'_>) {
    for load in &scales.loads {
        scales.weighed.send(Weighed(load.mass.0));
    }
}

/// Adds this crate's systems to the schedule of any world that includes [`Physics`].
pub fn install<W: World + Allows<Scales<'static>>>(tick: &mut Schedule<W>) {
    _ = tick.add(weigh);
}

/// Spawns a [`Rock`] in any such world.
pub fn spawn_rock<W: World + Accepts<Rock>>(world: &mut W, mass: u32) -> Entity {
    world.spawn(Rock(Body, Mass(mass)))
}

world! {
    /// A world with nothing else in it.
    #[derive(Clone, PartialEq, Debug)]
    pub struct Sandbox { include { Physics } }
}

world! {
    /// A world that can be saved, though this crate does not depend on serde.
    #[derive(Debug)]
    #[world(serde)]
    pub struct Preferences { include { Settings } components { Tree<Body> } }
}
