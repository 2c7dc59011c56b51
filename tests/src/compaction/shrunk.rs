//! A world that has been much larger costs about what its living entities do, and its ids stay right.

use super::*;
use crate::saving::formats::Format;
use std::collections::{BTreeMap, BTreeSet};

/// A thousand random survivors of a world in which each entity was replaced once on average, and all the dead ids.
fn survivors(peak: usize) -> (Game, Vec<Entity>, Vec<Entity>) {
    let ((mut world, mut ids), mut dead) = (numbered(peak as u32), Vec::new());
    for turn in 0..peak {
        let place = noise(0, turn) % peak;
        dead.push(ids[place]);
        world.despawn(ids[place]).unwrap();
        ids[place] = world.spawn(Number(place as u32));
    }
    ids.sort_by_cached_key(|id| noise(1, id.index() as usize));
    dead.extend(ids.drain(1_000..).inspect(|&id| world.despawn(id).unwrap()));
    (world, ids, dead)
}

#[test]
fn a_save_and_a_clone_follow_the_living() {
    let [small, large] = [5_000, 100_000].map(|peak| {
        let (mut world, ..) = survivors(peak);
        let at_once = Format::Json.save(&world).len();
        world.compact();
        [at_once, Format::Json.save(&world).len(), world.clone().memory().total()]
    });
    assert!(small.iter().zip(large).all(|(small, large)| large < 2 * small), "{small:?} {large:?}");
}

#[test]
fn survivors_keep_their_ids_and_the_dead_stay_dead_as_the_world_grows_again() {
    let (mut world, alive, mut dead) = survivors(30_000);
    let numbers =
        BTreeMap::from_iter(alive.iter().map(|&id| (id, *world.get::<Number>(id).unwrap())));
    world.compact();
    let mut copies = [world.clone(), Format::Postcard.convert(&world)];
    let play = |world: &mut Game| {
        alive[..500].iter().for_each(|&id| world.despawn(id).unwrap());
        let mut new = Vec::from_iter(world.spawn_batch((0..20_000).map(Speed)));
        world.run(|mut commands: Commands<Game>| {
            new.extend(commands.spawn_batch([Burning; 20_000]))
        });
        new
    };
    let new = play(&mut world);
    for copy in &mut copies {
        assert!(play(copy) == new && copy.diff(&world).is_empty());
    }
    dead.extend(&alive[..500]);
    assert!(dead.iter().all(|&id| !world.contains(id) && world.get::<Speed>(id).is_none()));
    assert!(alive[500..].iter().all(|id| world.get(*id) == numbers.get(id)));
    let indices = BTreeSet::from_iter(order(&world).iter().map(|id| id.index()));
    assert!(indices.len() == 40_500 && new.iter().all(|&id| world.contains(id)));
}

#[test]
fn an_index_that_was_used_very_often_is_remembered_when_the_tables_are_cut_down() {
    for moved in [false, true] {
        let (mut world, ids) = numbered(64 * 200);
        let mut dead = BTreeSet::from_iter(ids.iter().copied());
        for _ in 0..3_000 {
            let spark = world.spawn(Burning);
            world.despawn(spark).unwrap();
            dead.insert(spark);
        }
        if moved {
            world.despawn(ids[0]).unwrap();
            world.compact();
        }
        let before = world.clone().memory().total();
        world.clear();
        assert!(world.clone().memory().total() < before / 10);
        for mut world in [Format::Json.convert::<Game>(&world), world] {
            assert!(world.spawn_batch([Burning; 20_000]).all(|id| !dead.contains(&id)));
        }
    }
}

#[test]
fn ids_that_were_reserved_in_a_world_that_has_moved_die_with_their_commands() {
    let (mut world, ..) = survivors(3_000);
    world.compact();
    let mut reserved = Vec::new();
    let reserve = |mut commands: Commands<Game>| {
        reserved.extend(commands.spawn_batch([Burning; 5_000]));
        std::panic::resume_unwind(Box::new(()))
    };
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| world.run(reserve))).unwrap_err();
    assert_eq!(world.spawn_batch([Burning; 6_000]).len(), 6_000);
    assert!(reserved.iter().all(|&id| !world.contains(id)) && world.len() == 7_000);
}
