//! Features that meet: a library's exclusive set beside a world's own, an index whose key panics,
//! disabled entities, compaction, parallel loops and queued closures.

use super::fuse::{FUSE, burn};
use ecs::prelude::*;
use ecs::{AlsoDisabled, IndexRef, OnlyDisabled};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::cmp::Ordering;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::{mem, ptr, thread};

#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct Key(Box<usize>);

impl Clone for Key {
    fn clone(&self) -> Self {
        burn();
        Self(self.0.clone())
    }
}

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        burn();
        self.0.cmp(&other.0)
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Drop for Key {
    fn drop(&mut self) {
        burn();
    }
}

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(track)]
struct Hp(usize);

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Idle;

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(sparse, track)]
struct Walking(String);

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(index = key)]
struct Seated {
    key: Key,
}

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Red;

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Blue;

library! {
    struct Poses {
        components { Idle, Walking, Seated }
        exclusive { (Idle, Walking, Seated) }
    }
}

world! {
    #[derive(Clone, PartialEq)]
    #[world(serde)]
    struct Game {
        include { Poses }
        components { Hp, Red, Blue }
        exclusive { (Red, Blue) }
    }
}

fn walking() -> Walking {
    Walking("north".into())
}

fn seated(key: usize) -> Seated {
    Seated { key: Key(Box::new(key)) }
}

fn pose(world: &mut Game, id: Entity, n: usize) {
    match n % 3 {
        0 => world.insert(id, Idle),
        1 => world.insert(id, walking()),
        _ => world.insert(id, seated(n)),
    }
    .unwrap();
}

/// Red entities whose poses depend on `turn`. Every fifth is disabled.
fn populated(count: usize, turn: usize) -> (Game, Vec<Entity>) {
    let mut world = Game::new();
    let ids = Vec::from_iter(world.spawn_batch((0..count).map(|n| (Hp(n), Red))));
    ids.iter().enumerate().for_each(|(n, &id)| pose(&mut world, id, n + turn));
    ids.iter().step_by(5).for_each(|&id| world.disable(id).unwrap());
    (world, ids)
}

type Having<'w, T> = Query<'w, &'static mut Hp, (With<T>, AlsoDisabled)>;

/// Counts the entities that have a pose, and asserts that none has two.
fn count_apart(world: &mut Game) -> usize {
    let (a, b, c) = world.split::<(Having<Idle>, Having<Walking>, Having<Seated>)>();
    let all = a.into_iter().chain(b).chain(c);
    let mut all = Vec::from_iter(all.map(|hp| ptr::from_ref::<Hp>(&hp)));
    all.sort();
    assert!(all.is_sorted_by(|a, b| a < b));
    all.len()
}

fn assert_indexed(world: &Game) {
    let mut found = Vec::from_iter(world.index::<Seated>().range(..));
    let mut expected = Vec::from_iter(world.query_filtered::<Entity, With<Seated>>());
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
}

/// Runs `change` with a panic in the first use of a key, then in the second, and so on. A rollback
/// must then repair whatever is left.
fn with_each_panic(change: impl Fn(&mut Game, &[Entity], &Game)) {
    for fuse in 0.. {
        let ((mut world, ids), (other, _)) = (populated(9, 0), populated(9, 1));
        FUSE.set(Some(fuse));
        let result = catch_unwind(AssertUnwindSafe(|| change(&mut world, &ids, &other)));
        let is_whole = FUSE.take().is_some();
        assert_eq!(result.is_ok(), is_whole);
        if is_whole {
            assert_indexed(&world);
        }
        world.compact();
        assert!(count_apart(&mut world) <= world.len());
        world.clone_from(&other);
        assert!(world == other);
        assert_indexed(&world);
        if is_whole {
            return assert!(fuse > 0);
        }
    }
}

#[test]
fn a_key_that_panics_in_an_insert_or_an_eviction_leaves_one_member() {
    with_each_panic(|world, ids, _| {
        (0..3).for_each(|turn| ids.iter().for_each(|&id| pose(world, id, turn)));
    });
}

#[test]
fn a_key_that_panics_in_a_despawn_leaves_one_member() {
    with_each_panic(|world, ids, _| {
        world.despawn(ids[2]).unwrap();
        world.clear();
    });
}

#[test]
fn a_key_that_panics_in_a_rollback_leaves_one_member() {
    with_each_panic(|world, _, other| world.clone_from(other));
}

#[test]
fn a_key_that_panics_in_a_delta_leaves_one_member() {
    with_each_panic(|world, _, other| {
        let delta = other.delta::<(Seated, Idle)>(world);
        world.apply(delta, &mut EntityMap::identity()).unwrap();
    });
}

#[test]
fn a_key_that_panics_as_a_prefab_moves_leaves_one_member() {
    with_each_panic(|world, ids, _| {
        let prefab = world.move_out(ids.iter().copied());
        world.instantiate(&prefab);
        world.move_in(prefab);
    });
}

#[test]
fn a_key_that_panics_in_a_load_leaves_one_member() {
    with_each_panic(|world, _, other| {
        *world = serde_json::from_str(&serde_json::to_string(other).unwrap()).unwrap();
    });
}

#[test]
fn a_key_that_panics_in_a_queued_closure_leaves_one_member() {
    with_each_panic(|world, ids, _| {
        world.run(|mut commands: Commands<Game>| {
            for &id in ids {
                commands.queue(move |world| pose(world, id, 2));
                commands.queue(|world| world.compact());
                commands.insert(id, walking());
            }
        });
    });
}

#[test]
fn a_drain_that_is_forgotten_between_turns_leaves_one_member() {
    with_each_panic(|world, ids, _| {
        let mut edits = world.split::<ParamSet<(Edit<Seated>, Edit<Idle>)>>();
        for &id in ids {
            edits.p0().insert(id, seated(0)).unwrap();
            let mut seats = edits.p0();
            let mut drain = seats.drain();
            drain.next();
            mem::forget(drain);
            edits.p1().insert(id, Idle).unwrap();
        }
    });
}

#[test]
fn the_sets_of_a_library_and_of_its_world_evict_only_their_own() {
    let (mut world, ids) = populated(3, 0);
    let (mut poses, mut colours) = world.split::<(Edit<Idle>, Edit<Blue>)>();
    thread::scope(|scope| {
        scope.spawn(|| poses.insert(ids[2], Idle).unwrap());
        scope.spawn(|| colours.insert(ids[1], Blue).unwrap());
    });
    assert!(world.has::<Red>(ids[2]) && !world.has::<Seated>(ids[2]));
    assert!(world.has::<Walking>(ids[1]) && !world.has::<Red>(ids[1]));
}

#[test]
fn compaction_in_small_steps_moves_no_member_onto_another() {
    let (mut world, ids) = populated(600, 0);
    for step in 0..200 {
        world.compact_at_most(7);
        pose(&mut world, ids[step * 7 % 400], step);
        world.despawn(ids[400 + step]).unwrap();
        assert_eq!(count_apart(&mut world), world.len());
    }
    world.shrink_to_fit();
    assert_indexed(&world);
}

#[test]
fn a_save_that_gives_an_entity_two_members_is_refused() {
    fn column<'a>(save: &'a mut Value, name: &str) -> Option<&'a mut Value> {
        let fields = save.as_object_mut()?;
        if fields.contains_key(name) {
            return fields.get_mut(name);
        }
        fields.values_mut().find_map(|field| column(field, name))
    }

    let mut save = serde_json::to_value(populated(3, 0).0).unwrap();
    assert!(serde_json::from_str::<Game>(&save.to_string()).is_ok());
    let red = column(&mut save, "Red").unwrap().clone();
    *column(&mut save, "Blue").unwrap() = red;
    assert!(serde_json::from_str::<Game>(&save.to_string()).is_err());
}

#[test]
fn parallel_folds_over_different_members_keep_items_that_differ() {
    fn items<T: Component>(mut query: Having<T>) -> Vec<usize> {
        let push = |mut all: Vec<_>, hp| {
            all.push(hp);
            all
        };
        let all = query.par_fold(Vec::new, push, |a, b| a.into_iter().chain(b).collect());
        Vec::from_iter(all.into_iter().map(|mut hp| mem::replace(&mut hp.0, usize::MAX)))
    }

    let (mut world, _) = populated(5000, 0);
    let (a, b, c) = world.split::<(Having<Idle>, Having<Walking>, Having<Seated>)>();
    let (a, (b, c)) = rayon::join(|| items(a), || rayon::join(|| items(b), || items(c)));
    let mut all = [a, b, c].concat();
    all.sort();
    assert!(all.into_iter().eq(0..5000));
}

#[test]
fn a_parallel_loop_that_writes_what_it_watches_sees_each_change_once() {
    fn heal(mut query: Query<&mut Hp, (Changed<Hp>, AlsoDisabled)>) -> Vec<usize> {
        query.par_filter_map(|mut hp| Some(mem::take(&mut hp.0)))
    }

    let (mut world, _) = populated(5000, 0);
    assert!(world.run_as("heal", heal).into_iter().eq(0..5000));
    assert_eq!(world.run_as("heal", heal), Vec::<usize>::new());
}

#[test]
fn a_parallel_loop_over_disabled_entities_skips_whole_blocks_of_others() {
    let mut world = Game::new();
    let ids = Vec::from_iter(world.spawn_batch((0..9000).map(Hp)));
    ids[4000..8300].iter().for_each(|&id| world.disable(id).unwrap());
    let mut hidden = world.query_filtered_mut::<Option<&mut Hp>, OnlyDisabled>();
    assert!(hidden.par_filter_map(|hp| Some(hp?.0)).into_iter().eq(4000..8300));
    assert_eq!(world.query::<Entity>().par_fold(|| 0, |n, _| n + 1, |a, b| a + b), 4700);
}

#[test]
fn a_parallel_loop_that_panics_drops_each_result_once() {
    let ((mut world, _), shared) = (populated(2000, 0), Arc::new(()));
    let result = catch_unwind(AssertUnwindSafe(|| {
        world.query_mut::<&mut Hp>().par_filter_map(|hp| {
            assert!(hp.0 != 1001, "the loop has failed");
            Some(shared.clone())
        })
    }));
    assert!(result.is_err());
    assert_eq!((Arc::strong_count(&shared), count_apart(&mut world)), (1, 2000));
}

#[test]
fn a_query_that_needs_two_members_gives_nothing_in_any_order() {
    let (mut world, ids) = populated(200, 0);
    let mut query = world.query_mut::<(&mut Walking, &mut Walking, &Idle)>();
    assert!(ids.iter().all(|&id| query.get_mut(id).is_none()));
    assert_eq!(query.iter_mut().in_column_order().count(), 0);
    assert_eq!(query.iter_mut().slices().count(), 0);
    assert!(query.par_filter_map(|_| Some(())).is_empty());
}

#[test]
fn systems_that_evict_do_not_overlap_with_those_that_use_a_rival() {
    type Turns<'w> = ParamSet<'w, (Edit<'static, Idle>, Edit<'static, Seated>)>;

    fn stand(all: Query<Entity>, mut edits: Turns) {
        all.for_each(|id| edits.p0().insert(id, Idle).unwrap());
    }

    fn look(seats: IndexRef<Seated>) {
        assert_eq!(seats.range(..).count(), 0);
    }

    fn walk(all: Query<Entity>, mut edit: Edit<Walking>) {
        all.for_each(|id| edit.insert(id, walking()).unwrap());
    }

    fn count(mut query: Query<&mut Walking>) {
        assert_eq!(query.par_fold(|| 0, |n, _| n + 1, |a, b| a + b), 400);
    }

    let ((mut world, _), mut tick) = (populated(500, 0), Schedule::new("tick"));
    tick.add(stand).add(look).add(walk).add(count);
    (0..20).for_each(|_| tick.run_parallel(&mut world).unwrap());
    assert_eq!(count_apart(&mut world), 500);
}

#[test]
fn a_closure_may_roll_back_a_world_whose_inserts_are_waiting() {
    let ((mut world, ids), (other, _)) = (populated(9, 0), populated(9, 1));
    let copy = other.clone();
    world.run(|mut commands: Commands<Game>| {
        commands.insert(ids[0], seated(0));
        commands.queue(move |world| world.clone_from(&copy));
        commands.insert(ids[1], walking());
        commands.spawn((Hp(0), seated(1)));
    });
    assert!(world == other);
    assert_indexed(&world);
}
