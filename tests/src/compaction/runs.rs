//! Shapes that are spawned in turn get their blocks, and their pages, in runs.

use super::*;

fn in_turn(world: &mut Game, count: u32) {
    for n in 0..count {
        match noise(1, n as usize) % 3 {
            0 => world.spawn(Number(n)),
            1 => world.spawn((Number(n), Speed(n))),
            _ => world.spawn((Number(n), Health(n), Name(n.to_string()))),
        };
    }
}

#[test]
fn a_loop_over_one_of_them_reads_long_stretches_of_memory() {
    let mut world = Game::new();
    in_turn(&mut world, 60_000);
    let query = world.query_filtered::<&Number, With<Speed>>();
    let pages: Vec<_> = query.iter().slices().map(<[Number]>::as_ptr_range).collect();
    let jumps = pages.windows(2).filter(|pair| pair[0].end != pair[1].start).count();
    assert!(jumps * 4 < pages.len(), "{jumps} jumps among {} pages", pages.len());
}

#[test]
fn a_clone_and_a_save_go_on_as_the_original_in_the_middle_of_a_run() {
    let mut world = Game::new();
    in_turn(&mut world, 10_000);
    let loaded: Game = postcard::from_bytes(&postcard::to_stdvec(&world).unwrap()).unwrap();
    let mut worlds = [world.clone(), loaded, world];
    for world in &mut worlds {
        in_turn(world, 5_000);
        some(&order(world), 2, 3).for_each(|entity| world.despawn(entity).unwrap());
        (0..150).for_each(|_| frame(world));
        world.shrink_to_fit();
        in_turn(world, 5_000);
    }
    for copy in &worlds[..2] {
        assert_eq!(copy.diff(&worlds[2]), []);
        assert_eq!(order(copy), order(&worlds[2]));
    }
}
