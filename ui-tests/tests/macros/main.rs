//! Awkward programs that the macros must accept.

mod crates;
mod fields;
mod gates;
mod generic_derives;
mod generics;
mod names;
mod places;
mod sizes;

/// The names of a world's entries.
fn entries(world: &impl ecs::World) -> Vec<&'static str> {
    world.entries().map(|entry| entry.name).collect()
}
