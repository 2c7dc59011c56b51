//! What compaction takes and gives back of memory.

use super::*;
use crate::heap;

#[derive(Component)]
struct Body(#[allow(dead_code)] [f32; 6]);

world! { struct Bodies { components { Body } } }

const COUNT: usize = 1_000_000;

fn bodies() -> (Bodies, Vec<Entity>) {
    let mut world = Bodies::new();
    let ids = (0..COUNT).map(|_| world.spawn(Body([0.0; 6]))).collect();
    (world, ids)
}

#[test]
fn an_entity_of_24_bytes_takes_31_until_one_moves_and_under_42_after() {
    let (mut world, ids) = bodies();
    world.compact();
    assert!(world.memory().total() <= 31 * COUNT);
    ids.iter().step_by(100).for_each(|&e| world.despawn(e).unwrap());
    world.compact();
    (0..COUNT / 100 + 1_000).for_each(|_| _ = world.spawn(Body([0.0; 6])));
    assert!((32 * COUNT..42 * COUNT).contains(&world.memory().total()), "{}", world.memory());
}

#[test]
fn shrinking_gives_back_what_a_mass_death_has_freed_once_the_survivors_have_moved() {
    let (mut world, ids) = bodies();
    ids.iter().filter(|e| e.index() % 50 != 0).for_each(|&e| world.despawn(e).unwrap());
    world.shrink_to_fit();
    assert!(world.memory().entries[0].bytes >= 24 * COUNT);
    world.compact();
    world.shrink_to_fit();
    let report = world.memory();
    assert!(report.entries[0].bytes < 25 * COUNT / 50 && report.overhead < 13 * COUNT, "{report}");
}

#[test]
fn a_call_with_nothing_to_do_allocates_nothing() {
    let (mut world, ids) = numbered(1_000);
    some(&ids, 0, 3).for_each(|e| world.insert(e, Burning).unwrap());
    some(&ids, 1, 3).for_each(|e| world.despawn(e).unwrap());
    world.compact();
    assert_eq!(heap::measure(|| world.compact()).1.calls, 0);
}

#[test]
fn memory_levels_off_under_steady_churn() {
    let (mut world, _) = numbered(2_000);
    let mut play = |calls: std::ops::Range<usize>| {
        for call in calls {
            let ids = order(&world);
            some(&ids, call, 40).for_each(|e| world.insert(e, Speed(0)).unwrap());
            some(&ids, call + 1, 40).for_each(|e| world.despawn(e).unwrap());
            world.spawn_batch((world.len()..2_000).map(|_| Number(0)));
            world.compact();
        }
        world.memory().total()
    };
    let (early, late) = (play(0..300), play(300..900));
    assert!(late <= early + early / 8, "{early} bytes became {late}");
}
