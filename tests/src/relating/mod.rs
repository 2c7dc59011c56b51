//! Relations, indexes, exclusive sets and disabling. `model::relating` runs them all together.

mod disabling;
mod exclusive;
mod indexes;
mod relations;
pub mod sample;
mod saves;

use ecs::prelude::*;
use sample::*;

fn world_of<const N: usize>() -> (Game, [Entity; N]) {
    let mut world = Game::new();
    let ids = [(); N].map(|()| world.spawn(Hp(0)));
    (world, ids)
}

fn link(world: &mut Game, links: &[(Entity, Entity)]) {
    links.iter().for_each(|&(from, to)| world.relation_mut::<Knows>().link(from, to).unwrap());
}

/// An entity's targets and its sources.
fn ends(world: &Game, entity: Entity) -> [Vec<Entity>; 2] {
    let knows = world.relation::<Knows>();
    [knows.targets(entity).collect(), knows.sources(entity).collect()]
}

fn carried_by(world: &Game, owner: Entity) -> Vec<Entity> {
    world.index::<Carried>().get(&owner).collect()
}

fn settle(world: &mut Game) {
    world.compact();
}
