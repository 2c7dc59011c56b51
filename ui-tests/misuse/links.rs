// The links of trees and groups change only through `tree_mut`, `groups_mut` and commands.
use ecs::prelude::*;

struct Scene;

world! { struct Game { components { Tree<Scene>, Group<Scene> } } }

fn directly(world: &mut Game, e: Entity) {
    world.get_mut::<Tree<Scene>>(e); //~ E0277 Tree<Scene>` cannot be borrowed mutably
    world.query_mut::<&mut Group<Scene>>(); //~ E0277 Group<Scene>` cannot be borrowed mutably
    world.run(|_: Edit<Tree<Scene>>| {}); //~ E0277 `Edit` cannot run the hooks
}

fn main() {}
