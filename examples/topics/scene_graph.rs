//! A scene graph. Each node has a transform from its parent, and one system works out where that
//! puts it in the scene, only below what has changed.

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

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;
    use glam::{Mat4, Quat, Vec3};
    use std::iter::successors;

    fn random_transform(rng: &mut Rng) -> Affine3A {
        let [scale, axis, offset] = [(); 3].map(|()| vec3(rng.f32(), rng.f32(), rng.f32()) - 0.5);
        let rotation = Quat::from_scaled_axis(axis * 4.0);
        Affine3A::from_scale_rotation_translation(Vec3::ONE + scale / 4.0, rotation, offset)
    }

    #[test]
    fn globals_equal_the_product_of_the_matrices_up_to_the_root() {
        const NODES: usize = 40;
        let mut rng = Rng::with_seed(1);
        // The model: plain arrays that know nothing of the world.
        let mut locals = [(); NODES].map(|()| random_transform(&mut rng));
        let mut parents = [None::<usize>; NODES];
        let path =
            |parents: [Option<usize>; NODES], node| successors(Some(node), move |&n| parents[n]);

        let mut stage = Stage::new();
        let ids = locals.map(|local| stage.spawn(Local(local)));
        for round in 0..200 {
            for _ in 0..rng.usize(0..5) {
                let (node, other) = (rng.usize(..NODES), rng.usize(..NODES));
                match rng.u8(..8) {
                    0 => {
                        parents[node] = None;
                        stage.tree_mut::<Scene>().detach(ids[node]);
                    }
                    1..4 => {
                        locals[node] = random_transform(&mut rng);
                        stage.get_mut::<Local>(ids[node]).unwrap().0 = locals[node];
                    }
                    _ if path(parents, other).any(|above| above == node) => {}
                    _ => {
                        parents[node] = Some(other);
                        stage.tree_mut::<Scene>().append(ids[other], ids[node]).unwrap();
                    }
                }
            }
            stage.run_as("place", place);

            for (node, &id) in ids.iter().enumerate() {
                let expected = path(parents, node)
                    .fold(Mat4::IDENTITY, |below, above| Mat4::from(locals[above]) * below);
                let actual = Mat4::from(stage.get::<Global>(id).unwrap().0);
                assert!(actual.abs_diff_eq(expected, 1e-4), "round {round}, node {node}");
            }
        }
    }

    fn along(x: f32) -> Affine3A {
        Affine3A::from_translation(vec3(x, 0.0, 0.0))
    }

    /// Places a chain of three nodes, edits the middle one, and gives where each is placed after that.
    fn after(edits: &[&dyn Fn(&mut Stage, Entity)]) -> [Option<f32>; 3] {
        let mut stage = Stage::new();
        let chain @ [top, middle, bottom] =
            [100.0, 10.0, 1.0].map(|x| stage.spawn(Local(along(x))));
        stage.tree_mut::<Scene>().append(top, middle).unwrap();
        stage.tree_mut::<Scene>().append(middle, bottom).unwrap();
        stage.run_as("place", place);
        for edit in edits {
            edit(&mut stage, middle);
            stage.run_as("place", place);
        }
        assert_eq!(stage.run_as("place", place), 0);
        chain.map(|node| Some(stage.get::<Global>(node)?.0.translation.x))
    }

    fn remove<T: Component>(stage: &mut Stage, node: Entity)
    where
        Stage: HasComponent<T>,
    {
        assert!(stage.remove::<T>(node).is_some());
    }

    #[test]
    fn a_node_that_loses_its_tree_is_placed_as_a_root_and_so_are_its_children() {
        assert_eq!(after(&[&remove::<Tree<Scene>>]), [100.0, 10.0, 1.0].map(Some));
    }

    #[test]
    fn the_children_of_a_node_that_loses_a_transform_are_placed_as_roots() {
        assert_eq!(after(&[&remove::<Global>]), [Some(100.0), None, Some(1.0)]);
        assert_eq!(after(&[&remove::<Local>])[2], Some(1.0));
    }

    #[test]
    fn a_global_that_is_inserted_later_is_computed_and_reaches_the_children() {
        // The second is right already, so that only the child has to move.
        for x in [7.0, 110.0] {
            let insert = |stage: &mut Stage, node| stage.insert(node, Global(along(x))).unwrap();
            assert_eq!(after(&[&remove::<Global>, &insert]), [100.0, 110.0, 111.0].map(Some));
            assert_eq!(after(&[&insert]), [100.0, 110.0, 111.0].map(Some));
        }
    }

    #[test]
    fn only_what_is_below_a_change_is_computed() -> Result<(), TreeError> {
        let mut stage = Stage::new();
        let [root, arm, hand, leg, foot] = [(); 5].map(|()| stage.spawn(Local(Affine3A::IDENTITY)));
        for (parent, child) in [(root, arm), (arm, hand), (root, leg), (leg, foot)] {
            stage.tree_mut::<Scene>().append(parent, child)?;
        }
        assert_eq!(stage.run_as("place", place), 5);
        assert_eq!(stage.run_as("place", place), 0);

        stage.insert(arm, Local(Affine3A::from_rotation_x(1.0)))?;
        assert_eq!(stage.run_as("place", place), 2);

        stage.tree_mut::<Scene>().append(hand, foot)?;
        assert_eq!(stage.run_as("place", place), 1);
        Ok(())
    }
}
