//! A scene graph. Each node has a transform from its parent, and one system works out where that
//! puts it in the scene, only below what has changed.

#[cfg(test)]
mod tests;

use ecs::TreeError;
use ecs::prelude::*;
use glam::{Affine3A, vec3};
use std::f32::consts::FRAC_PI_2;

/// Marks the tree.
struct Scene;

/// From a node's space to its parent's.
#[derive(Component)]
#[component(track, require(Global))]
struct Local(Affine3A);

/// From a node's space to the scene's.
#[derive(Component, Default)]
#[component(hooks)]
struct Global(Affine3A);

#[derive(Component)]
struct Name(&'static str);

world! {
    struct Stage {
        components { Local, Global, Name, Tree<Scene> }
    }
}

/// A node whose `Global` is inserted, overwritten or removed counts as moved. A filter on `Global`
/// cannot tell `place` of that, because it would conflict with the query that writes it.
impl Hooks<Stage> for Global {
    fn on_insert(stage: &mut HookContext<Stage>, node: Entity) {
        // Taking the reference out of its guard marks the component as changed.
        stage.get_mut::<Local>(node).map(Mut::into_inner);
    }

    fn on_remove(stage: &mut HookContext<Stage>, node: Entity) {
        Self::on_insert(stage, node);
    }
}

/// Brings each `Global` up to date, and returns how many it had to compute. The children of an
/// entity that lacks either transform are placed as roots are.
fn place(
    tree: TreeRef<Scene>,
    moved: Query<Entity, Or<(Changed<Local>, Changed<Tree<Scene>>)>>,
    (mut lost_tree, mut lost_local): (Removed<Tree<Scene>>, Removed<Local>),
    mut nodes: Query<(&Local, &mut Global)>,
) -> usize {
    let mut computed = 0;
    let stale = moved.iter().chain(lost_tree.read()).chain(lost_local.read());
    // A parent is visited before its children, so its `Global` is already right.
    tree.propagate(stale, |node, parent| {
        let above = parent.and_then(|parent| nodes.get(parent));
        let above = above.map_or(Affine3A::IDENTITY, |(_, global)| global.0);
        if let Some((local, global)) = nodes.get_mut(node) {
            global.0 = above * local.0;
            computed += 1;
        }
        // Even a `Global` that comes out the same may be new to the children.
        true
    });
    computed
}

fn show(stage: &mut Stage, what_happened: &str) {
    let computed = stage.run_as("place", place);
    println!("{what_happened} ({computed} computed)");
    for (name, global) in stage.query::<(&Name, &Global)>() {
        println!("  {:<6}{:.1}", name.0, global.0.translation);
    }
}

fn main() -> Result<(), TreeError> {
    let mut stage = Stage::new();
    let [sun, earth, moon, mars] = [("sun", 0.0), ("earth", 10.0), ("moon", 1.0), ("mars", 15.0)]
        .map(|(name, x)| {
            stage.spawn((Name(name), Local(Affine3A::from_translation(vec3(x, 0.0, 0.0)))))
        });
    for (parent, child) in [(sun, earth), (earth, moon), (sun, mars)] {
        stage.tree_mut::<Scene>().append(parent, child)?;
    }
    show(&mut stage, "At the start");

    if let Some(mut local) = stage.get_mut::<Local>(earth) {
        local.0 = Affine3A::from_rotation_z(FRAC_PI_2) * local.0;
    }
    show(&mut stage, "The earth goes a quarter of the way round");

    stage.tree_mut::<Scene>().append(mars, moon)?;
    show(&mut stage, "Mars captures the moon");
    Ok(())
}
