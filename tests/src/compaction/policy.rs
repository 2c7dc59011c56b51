//! What is moved, and when.

use super::*;

/// Asserts that each set of dense components fills whole blocks, but for its last.
#[track_caller]
fn assert_compact(world: &Game) {
    let mut counts = std::collections::BTreeMap::<_, usize>::new();
    for e in order(world) {
        let kind = [world.has::<Speed>(e), world.has::<Burning>(e), world.has::<Health>(e)];
        *counts.entry(kind).or_default() += 1;
    }
    let blocks: usize = counts.values().map(|count| count.div_ceil(64)).sum();
    let report = world.memory();
    assert_eq!((report.scattered, report.blocks), (0, blocks));
}

fn churn(world: &mut Game, seed: usize, every: usize) {
    let ids = order(world);
    some(&ids, seed, every).for_each(|e| world.insert(e, Speed(1)).unwrap());
    some(&ids, seed + 1, every).for_each(|e| world.insert(e, (Burning, Health(1))).unwrap());
    some(&ids, seed + 2, every).for_each(|e| _ = world.remove::<Burning>(e));
    some(&ids, seed + 3, every).for_each(|e| world.despawn(e).unwrap());
    world.spawn_batch((0..noise(seed, 0) % 50).map(|_| Number(0)));
}

#[test]
fn one_call_makes_a_world_compact_at_any_point_and_it_then_stays_as_it_is() {
    for busy_frames in 0..20 {
        let (mut world, _) = numbered(5_000);
        for number in 0..busy_frames {
            churn(&mut world, number * 4, 60);
            frame(&mut world);
        }
        churn(&mut world, 99, 3);
        assert!(world.memory().scattered > world.len() / 2);
        world.compact();
        assert_compact(&world);
        let before = world.clone();
        world.compact();
        frame(&mut world);
        assert_eq!(world.diff(&before), []);
    }
}

#[test]
fn a_fresh_world_is_not_reordered() {
    let (mut world, _) = numbered(1_000);
    world.spawn_batch((0..100).map(|n| (Number(n), Speed(n))));
    let before = order(&world);
    world.compact();
    assert_eq!(order(&world), before);
}

#[test]
fn a_status_that_lasts_up_to_60_frames_moves_nothing() {
    for frames in [5, 20, 60] {
        let (mut world, ids) = numbered(5_000);
        let turn = |number: usize| ids.iter().skip(number % 200).step_by(200);

        for number in 0..400 {
            if number >= frames {
                turn(number - frames).for_each(|&e| _ = world.remove::<Burning>(e));
            }
            turn(number).for_each(|&e| world.insert(e, Burning).unwrap());
            frame(&mut world);

            assert!(order(&world) == ids, "frame {number} of statuses that last {frames}");
        }
    }
}

#[test]
fn a_status_that_flickers_on_every_entity_does_not_hold_up_one_that_lasts() {
    let (mut world, ids) = numbered(5_000);
    some(&ids, 0, 4).for_each(|e| world.insert(e, Speed(1)).unwrap());
    for call in 0..300 {
        for &e in &ids {
            if call % 2 == 0 {
                world.insert(e, Burning).unwrap()
            } else {
                _ = world.remove::<Burning>(e)
            }
        }
        frame(&mut world);
    }
    assert_eq!(world.memory().scattered, 0);
}

#[test]
fn holes_that_the_next_spawns_fill_move_nothing() {
    let (mut world, _) = numbered(5_000);
    for call in 0..150 {
        let dead: Vec<_> = some(&order(&world), call, 50).collect();
        dead.iter().for_each(|&e| world.despawn(e).unwrap());
        let before = order(&world);
        frame(&mut world);
        assert_eq!(order(&world), before, "call {call}");
        world.spawn_batch(dead.iter().map(|_| Number(0)));
    }
}

#[test]
fn steady_deaths_and_lasting_statuses_come_to_be_dealt_with_at_once() {
    let (mut world, _) = numbered(30_000);
    for call in 0..90 {
        let ids = order(&world);
        some(&ids, call, 50).for_each(|e| world.insert(e, Burning).unwrap());
        // There are enough deaths that each shape has some in each call.
        some(&ids, call + 100, 50).for_each(|e| world.despawn(e).unwrap());
        frame(&mut world);
        if call >= 76 {
            assert_compact(&world);
        }
    }
}

#[test]
fn sparse_components_do_not_divide_entities_and_required_ones_are_foreseen() {
    let (mut world, ids) = numbered(640);
    some(&ids, 0, 3).for_each(|e| world.insert(e, Name(String::new())).unwrap());
    world.compact();
    assert_eq!(order(&world), ids);

    world.despawn(ids[5]).unwrap();
    assert_eq!(world.spawn((Number(0), Name(String::new()))).index(), 5);
    let [a, b] = [world.spawn(Ship), world.spawn((Ship, Speed(3)))];
    assert_eq!(a.index() + 1, b.index());
}

#[test]
fn a_bounded_call_moves_no_more_than_it_may_and_the_rest_follows() {
    let (mut world, _) = numbered(3_000);
    churn(&mut world, 0, 3);
    let untouched = order(&world);
    world.compact_at_most(0);
    assert_eq!(order(&world), untouched);
    let (mut before, mut most) = (slots(&world), 0);
    for _ in 0..100 {
        world.compact_at_most(50);
        let after = slots(&world);
        most = most.max(before.iter().zip(&after).filter(|(a, b)| a != b).count());
        before = after;
    }
    assert_eq!(most, 50);
    assert_compact(&world);
}

#[test]
fn very_many_rare_kinds_share_blocks() {
    #[derive(Component)]
    struct Flag<const N: usize>(#[allow(dead_code)] u64);

    macro_rules! flags {
        ($($n:literal)*) => {
            world! { struct Flags { components { Number, $(Flag<$n>),* } } }

            fn flag(world: &mut Flags, ids: &[Entity]) {
                $(some(ids, $n, 2).for_each(|e| world.insert(e, Flag::<$n>(0)).unwrap());)*
            }
        };
    }
    flags!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);

    let mut world = Flags::new();
    let ids: Vec<_> = world.spawn_batch((0..20_000).map(Number)).collect();
    flag(&mut world, &ids);
    world.compact();
    assert!(world.memory().blocks <= 20_000 / 64 + 258, "{}", world.memory().blocks);
    ids.iter().filter(|e| e.index() % 10 != 0).for_each(|&e| world.despawn(e).unwrap());
    world.compact();
    assert!(world.memory().blocks <= 2_000 / 64 + 258, "{}", world.memory().blocks);
    assert!(ids.iter().step_by(10).all(|&e| world.get(e) == Some(&Number(e.index()))));
}

#[test]
fn a_loop_over_a_compact_world_reads_memory_in_order() {
    let (mut world, mut ids) = numbered(10_000);
    ids.sort_by_key(|e| noise(0, e.index() as usize));
    ids.iter().for_each(|&e| world.insert(e, Speed(0)).unwrap());
    let addresses = |world: &Game| -> Vec<_> {
        world.query::<&Speed>().iter().map(|speed| std::ptr::from_ref(speed).addr()).collect()
    };
    assert!(!addresses(&world).is_sorted());
    world.compact();
    assert!(addresses(&world).windows(2).all(|pair| pair[1] == pair[0] + size_of::<Speed>()));
}

#[test]
fn an_entity_that_moves_for_one_component_is_looked_at_again_for_another() {
    for frames in 66..86 {
        let (mut world, ids) = numbered(640);
        world.compact();
        for &entity in &ids[..frames] {
            world.insert(entity, Burning).unwrap();
            world.insert(entity, (entity == ids[frames - 1]).then_some(Speed(1))).unwrap();
            frame(&mut world);
        }
        world.compact();
        assert_eq!(world.memory().scattered, 0, "after {frames} frames");
    }
}

#[test]
fn entities_that_were_spawned_without_what_they_require_are_set_apart() {
    world! { struct Fleet { components { Ship, Speed, Name } exclusive { (Speed, Name) } } }

    let mut world = Fleet::new();
    world.compact();
    for _ in 0..320 {
        world.spawn(Ship);
        world.spawn((Ship, Name("wreck".into())));
    }
    world.compact();
    assert_eq!(world.memory().scattered, 0);
}

#[test]
fn a_few_holes_stay_where_entities_come_and_go_all_the_time() {
    let (mut world, ids) = numbered(5_000);
    ids[..640].iter().step_by(64).for_each(|&e| world.despawn(e).unwrap());
    let before = order(&world);
    for _ in 0..200 {
        world.spawn_batch([Speed(0); 20]).for_each(|e| world.despawn(e).unwrap());
        frame(&mut world);
    }
    assert_eq!(order(&world), before);
    (0..130).for_each(|_| frame(&mut world));
    assert_compact(&world);
}
