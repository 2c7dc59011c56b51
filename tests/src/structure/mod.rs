//! Trees, groups and order; copying, comparing and inspecting a world.

mod cloning;
mod comparing;
mod groups;
mod inspection;
mod links;
mod long_logs;
mod ordering;
mod propagation;
mod rollback;
mod scale;
mod skipping;
mod timeline;
mod trees;

use ecs::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

struct Scene;
struct Inventory;
struct Squad;
struct Island;

#[derive(Component, Clone, Copy, PartialEq, Debug)]
struct Rank(u32);

world! {
    #[derive(Clone, PartialEq, Debug)]
    struct Linked { components { Rank, Tree<Scene>, Tree<Inventory>, Group<Squad>, Group<Island> } }
}

/// A world with `N` entities that have no components.
fn world_of<W: World + Default + Accepts<()>, const N: usize>() -> (W, [Entity; N]) {
    let mut world = W::default();
    let entities = [(); N].map(|()| world.spawn(()));
    (world, entities)
}

/// The id of an entity that has been despawned.
fn dead<W: World + Accepts<()>>(world: &mut W) -> Entity {
    let entity = world.spawn(());
    world.despawn(entity).unwrap();
    entity
}

/// Appends each child to its parent in the scene.
fn attach<W: World + HasComponent<Tree<Scene>>>(world: &mut W, edges: &[(Entity, Entity)]) {
    let mut tree = world.tree_mut::<Scene>();
    edges.iter().for_each(|&(parent, child)| tree.append(parent, child).unwrap());
}

/// An entity's children in the scene, once all the links among them have been seen to agree.
fn children<W: World + HasComponent<Tree<Scene>>>(world: &W, parent: Entity) -> Vec<Entity> {
    let tree = world.tree::<Scene>();
    let children: Vec<_> = tree.children(parent).collect();
    assert!(tree.children(parent).rev().eq(children.iter().rev().copied()));
    assert_eq!(tree.first_child(parent), children.first().copied());
    assert_eq!(tree.last_child(parent), children.last().copied());
    for (i, &child) in children.iter().enumerate() {
        assert_eq!(tree.parent(child), Some(parent));
        assert_eq!(tree.previous_sibling(child), children[..i].last().copied());
        assert_eq!(tree.next_sibling(child), children.get(i + 1).copied());
    }
    children
}

/// An entity's squad, sorted.
fn squad<W: World + HasComponent<Group<Squad>>>(world: &W, entity: Entity) -> Vec<Entity> {
    let mut members: Vec<_> = world.groups::<Squad>().members(entity).collect();
    members.sort();
    members
}

fn panics<R>(f: impl FnOnce() -> R) -> bool {
    catch_unwind(AssertUnwindSafe(f)).is_err()
}
