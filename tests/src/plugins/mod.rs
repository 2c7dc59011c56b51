//! What libraries are made of: their bound, observers, bundles, sets and parameters.

mod bundles;
mod deferring;
mod libraries;
mod observers;
mod params;
mod sets;
mod states;

use ecs::prelude::*;

/// What has been said into the resource `String` since this was last called.
fn heard<W: World + HasResource<String>>(world: &mut W) -> String {
    std::mem::take(world.resource_mut())
}
