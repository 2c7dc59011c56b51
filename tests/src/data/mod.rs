//! Entities as data: builders, prefabs, their files, and editing by name.

mod building;
mod by_name;
mod causes;
mod copying;
mod files;
mod mapping;
mod owning;
mod partial_saves;
mod random;
mod sample;
mod taking;

use crate::ledger;
use ecs::prelude::*;
use sample::*;

/// A value whose life the [`ledger`] follows, and whose clone may panic.
#[derive(Component, PartialEq, Debug)]
struct Counted(u32);

impl Counted {
    fn new(number: u32) -> Self {
        ledger::made(number);
        Self(number)
    }
}

impl Clone for Counted {
    fn clone(&self) -> Self {
        ledger::fuse();
        Self::new(self.0)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        ledger::dropped(self.0);
    }
}

world! { #[derive(Clone)] struct Counting { components { Counted, Hull, Name, Tree<Scene> } } }

fn children(world: &Game, parent: Entity) -> Vec<Entity> {
    world.tree::<Scene>().children(parent).collect()
}

fn squad(world: &Game, member: Entity) -> Vec<Entity> {
    world.groups::<Squad>().members(member).collect()
}

/// What the hooks have noted since the last call.
fn notes(world: &mut Game) -> Vec<String> {
    std::mem::take(&mut world.resource_mut::<Notes>().0)
}
