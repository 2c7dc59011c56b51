//! What a call allocates follows what is alive and what it touches, not the most that the world has
//! ever held.

use crate::heap::measure;
use ecs::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
struct Bulk([u64; 16]);

struct Scene;

world! {
    #[derive(Clone, PartialEq, Debug)]
    #[world(serde)]
    struct Game { components { Bulk, Tree<Scene> } }
}

const PEAK: usize = 200_000;

/// A world in which only the last ten of [`PEAK`] entities are alive.
fn shrunk() -> (Game, Vec<Entity>) {
    let mut world = Game::new();
    let mut ids: Vec<_> = world.spawn_batch((0..PEAK).map(|_| Bulk([0; 16]))).collect();
    ids.drain(..PEAK - 10).for_each(|e| world.despawn(e).unwrap());
    (world, ids)
}

#[test]
fn a_batch_that_fits_in_the_holes_makes_no_room() {
    let mut world = Game::new();
    let ids: Vec<_> = world.spawn_batch((0..6_400).map(|_| Bulk([0; 16]))).collect();
    ids.iter().step_by(64).for_each(|&e| world.despawn(e).unwrap());
    world.shrink_to_fit();
    let before = world.memory().total();
    world.spawn_batch((0..100).map(|_| Bulk([1; 16])));
    assert_eq!((world.len(), world.memory().total()), (6_400, before));
}

#[test]
fn a_clone_takes_no_empty_page() {
    let (world, _) = shrunk();
    let (copy, usage) = measure(|| world.clone());
    assert_eq!(copy, world);
    // Each slot keeps its generation and a share of its block's records.
    assert!((usage.peak as usize) < 6 * PEAK, "{usage:?}");
}

#[test]
fn a_checksum_makes_no_list_of_the_dead() {
    let (mut world, _) = shrunk();
    // The first keeps a few hashes for each block of 64. A list would take 8 bytes for each slot.
    for _ in 0..2 {
        assert!((measure(|| world.checksum().unwrap()).1.peak as usize) < 2 * PEAK);
        assert!(measure(|| world.checksum().unwrap()).1.peak < 4_096);
        world.compact();
    }
}

#[test]
fn the_save_of_a_compacted_world_has_the_dead_as_runs() {
    let (mut world, _) = shrunk();
    world.compact();
    // A byte for the shape of each empty block.
    assert!(postcard::to_stdvec(&world).unwrap().len() < PEAK / 64 + 1_000);
}

#[test]
fn a_small_tree_in_high_slots_needs_little_scratch_space() {
    let (mut world, ids) = shrunk();
    ids.windows(2).for_each(|pair| world.tree_mut::<Scene>().append(pair[0], pair[1]).unwrap());

    let mut visited = 0;
    let visit = |_, _| {
        visited += 1;
        true
    };
    let ((), usage) = measure(|| world.tree::<Scene>().propagate([ids[3], ids[0]], visit));
    assert!(visited == 10 && usage.peak < 2_048, "{visited} visited, {usage:?}");

    let ((), usage) = measure(|| world.despawn(ids[0]).unwrap());
    assert!(world.is_empty() && usage.peak < 4_096, "{usage:?}");
}
