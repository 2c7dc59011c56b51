//! Schedules that are made of libraries, and what their systems can ask for.

mod backlogs;
mod closures;
mod expiry;
mod names;
mod order;
mod params;
mod results;
mod states;
mod time;

use ecs::prelude::*;

/// A system that adds a word to the resource `String`.
pub fn say(word: &'static str) -> impl Fn(ResMut<String>) {
    move |mut log| log.push_str(word)
}

/// What the systems say in one run.
pub fn said<W: World + HasResource<String>>(tick: &mut Schedule<W>, world: &mut W) -> String {
    tick.run(world).unwrap();
    std::mem::take(world.resource_mut())
}
