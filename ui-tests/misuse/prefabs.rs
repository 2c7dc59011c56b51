// Copying needs `Clone`, and a field that insists on being mapped must hold ids that can be found.
use ecs::prelude::*;
use std::rc::Rc;

struct Stop(Entity);

#[derive(Component)]
struct Route(
    #[map_entities] Stop, //~ E0277 no entity id can be found in `Stop`
    #[map_entities] Vec<u64>, //~ E0277 no entity id can be found in `Vec<u64>`
    #[map_entities] Rc<Entity>, //~ E0277 no entity id can be found in `Rc<ecs::Entity>`
    #[map_entities(never)] Entity, //~ `#[map_entities]` is malformed
);

#[derive(Component)]
#[repr(packed)]
struct Packed(#[map_entities] Entity); //~ `Packed` is packed

#[derive(Component)]
struct Hull;

world! { struct Game { components { Hull } } }

fn uses(world: &mut Game, e: Entity) {
    world.clone_entity(e); //~ E0277 the entities of the world `Game` cannot be copied
    world.build().with((Hull, Some(Hull))); //~ E0277 `Hull` is given twice
}

fn main() {}
