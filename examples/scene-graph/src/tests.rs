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
    let path = |parents: [Option<usize>; NODES], node| successors(Some(node), move |&n| parents[n]);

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
