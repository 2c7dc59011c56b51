//! Ways to give an entity two members of an exclusive set, after which two queries would alias.

use super::fuse::{FUSE, burn};
use ecs::prelude::*;
use serde::{Deserialize, Serialize};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{mem, ptr};

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Fragile(Box<u8>);

impl Clone for Fragile {
    fn clone(&self) -> Self {
        burn();
        Self::default()
    }
}

impl Drop for Fragile {
    fn drop(&mut self) {
        burn();
    }
}

#[derive(Component, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Hp(u32);

#[derive(Component, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Solid(Fragile);

#[derive(Component, Clone, Default, PartialEq, Serialize, Deserialize)]
#[component(sparse, track)]
struct Liquid(Fragile);

#[derive(Component, Clone, Default, PartialEq, Serialize, Deserialize)]
#[component(index = kind)]
struct Gas {
    kind: u8,
    rest: Fragile,
}

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(require(Solid, Liquid, Gas))]
struct Greedy;

world! {
    #[derive(Clone)]
    #[world(serde)]
    struct Game {
        components { Hp, Solid, Liquid, Gas, Greedy }
        exclusive { (Solid, Liquid, Gas) }
    }
}

fn solid() -> Solid {
    Solid::default()
}

fn liquid() -> Liquid {
    Liquid::default()
}

fn gas() -> Gas {
    Gas::default()
}

/// Three entities, whose members depend on `turn`.
fn populated(turn: usize) -> (Game, [Entity; 3]) {
    let mut world = Game::new();
    let mut ids = [(); 3].map(|()| world.spawn(Hp(0)));
    ids.rotate_left(turn);
    world.insert(ids[0], solid()).unwrap();
    world.insert(ids[1], liquid()).unwrap();
    world.insert(ids[2], gas()).unwrap();
    (world, ids)
}

type Having<'w, T> = Query<'w, &'static mut Hp, (With<T>, ecs::AlsoDisabled)>;

fn assert_apart(world: &mut Game) {
    let (a, b, c) = world.split::<(Having<Solid>, Having<Liquid>, Having<Gas>)>();
    let mut all = Vec::from_iter(a.into_iter().chain(b).chain(c).map(ptr::from_mut));
    all.sort();
    assert!(all.is_sorted_by(|a, b| a < b));
}

/// Runs `change` with a panic in its first clone or drop, then in its second, and so on.
fn with_each_panic(change: impl Fn(&mut Game, [Entity; 3], &Game)) {
    for fuse in 0.. {
        let ((mut world, ids), (other, _)) = (populated(0), populated(1));
        FUSE.set(Some(fuse));
        let result = catch_unwind(AssertUnwindSafe(|| change(&mut world, ids, &other)));
        let is_whole = FUSE.take().is_some();
        assert_eq!(result.is_ok(), is_whole);
        assert_apart(&mut world);
        world.compact();
        assert_apart(&mut world);
        if is_whole {
            return;
        }
    }
}

#[test]
fn optional_bundles_leave_one_member() {
    with_each_panic(|world, ids, _| {
        let all = || (Hp(0), Some(solid()), Some(liquid()), Some(gas()));
        world.insert(ids[1], all()).unwrap();
        world.spawn_batch((0..2).map(|_| all()));
        world.run(|mut commands: Commands<Game>| commands.insert(ids[0], all()));
    });
}

#[test]
fn builders_and_requirements_leave_one_member() {
    with_each_panic(|world, ids, _| {
        mem::forget(world.build().with(gas()));
        world.build().with((Hp(0), solid())).with(liquid()).with(solid()).with(Greedy).spawn();
        world.spawn((Hp(0), Greedy));
        ids.into_iter().for_each(|id| world.insert(id, Greedy).unwrap());
    });
}

#[test]
fn edits_that_take_turns_leave_one_member_also_on_a_disabled_entity() {
    with_each_panic(|world, ids, _| {
        world.disable(ids[0]).unwrap();
        world.run(|mut edits: ParamSet<(Edit<Solid>, Edit<Liquid>, Edit<Gas>)>| {
            for id in ids {
                edits.p1().get_or_insert_with(id, liquid).unwrap();
                edits.p2().insert(id, gas()).unwrap();
                edits.p0().insert(id, solid()).unwrap();
                assert_eq!(edits.p2().index().get(&0).find(|&found| found == id), None);
            }
        });
    });
}

#[test]
fn a_rollback_leaves_one_member() {
    with_each_panic(|world, _, other| world.clone_from(other));
}

#[test]
fn a_delta_that_lists_only_some_members_leaves_one() {
    with_each_panic(|world, _, other| {
        let delta = other.delta::<(Solid, Gas)>(world);
        world.apply(delta, &mut EntityMap::identity()).unwrap();
    });
}

#[test]
fn prefabs_and_names_leave_one_member() {
    with_each_panic(|world, ids, other| {
        world.instantiate(&other.extract(ids));
        for id in ids {
            world.insert_by_name(id, "Liquid", serde_json::json!(0)).unwrap();
        }
    });
}

#[test]
fn an_edit_that_changes_places_evicts_in_its_own_world() {
    let ((mut first, ids), (mut second, _)) = (populated(0), populated(1));
    let (mut a, mut b) = (first.split::<Edit<Liquid>>(), second.split::<Edit<Liquid>>());
    mem::swap(&mut a, &mut b);
    std::thread::scope(|scope| _ = scope.spawn(|| b.insert(ids[0], liquid())));
    assert!(first.has::<Liquid>(ids[0]) && !first.has::<Solid>(ids[0]));
    assert!(second.has::<Gas>(ids[0]));
}
