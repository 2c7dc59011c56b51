//! `Timeline`. The model tests check that what it restores is exact.

use crate::heap::measure;
use ecs::prelude::*;
use ecs::{NoSuchMoment, Timeline};
use std::panic::{AssertUnwindSafe, catch_unwind};

struct Outline;

#[derive(Component, Clone, Copy, PartialEq, Debug)]
#[component(track)]
struct Width(u32);

#[derive(Component, Clone, Copy, PartialEq, Debug)]
#[component(sparse)]
struct Rank(u32);

/// A clone of one that is `true` panics.
#[derive(Component, PartialEq, Debug)]
struct Bomb(Box<bool>);

impl Clone for Bomb {
    fn clone(&self) -> Self {
        assert!(!*self.0, "boom");
        Self(self.0.clone())
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
struct Edited(u32);

world! {
    #[derive(Clone, PartialEq, Debug)]
    struct Document { components { Width, Rank, Bomb, Tree<Outline> } resources { u64 } events { Edited } }
}

fn document(count: u32) -> (Document, Vec<Entity>) {
    let mut world = Document::new();
    let ids = world.spawn_batch((0..count).map(|n| (Width(n), Rank(n)))).collect();
    (world, ids)
}

#[test]
fn a_moment_of_an_abandoned_branch_is_restored_exactly() {
    let ((mut world, ids), mut past) = (document(300), Timeline::new());
    let start = past.record(&world);
    world.tree_mut::<Outline>().append(ids[0], ids[200]).unwrap();
    world.despawn(ids[7]).unwrap();
    let (end, at_the_end) = (past.record(&world), world.clone());

    past.restore(start, &mut world).unwrap();
    world.despawn(ids[200]).unwrap();
    world.spawn_batch([Rank(0); 100]);
    past.record(&world);
    past.restore(end, &mut world).unwrap();
    assert_eq!(world.diff(&at_the_end), []);
    assert_eq!(world.spawn(Width(0)), { at_the_end }.spawn(Width(0)));
}

#[test]
fn a_forgotten_or_foreign_moment_is_an_error_and_changes_nothing() {
    let ((mut world, ids), mut past) = (document(3), Timeline::new());
    let moments = [(); 4].map(|()| past.record(&world));
    let foreign = Timeline::new().record(&world);
    past.forget_before(moments[1]);
    past.forget_after(moments[2]);
    world.despawn(ids[0]).unwrap();
    for moment in [moments[0], moments[3], foreign] {
        assert_eq!(past.restore(moment, &mut world), Err(NoSuchMoment(moment)));
        assert_eq!(past.view(moment).err(), Some(NoSuchMoment(moment)));
    }
    assert!(world.len() == 2 && past.moments().eq([moments[1], moments[2]]));
}

#[test]
fn its_memory_follows_the_changes_and_is_reported_truly() {
    let (mut world, ids) = document(20_000);
    let (mut past, first) = measure(|| {
        let mut past = Timeline::new();
        past.record(&world);
        past
    });
    assert_eq!(past.heap_bytes() as isize, first.retained);
    assert!(past.heap_bytes() < world.memory().total() * 3 / 2);

    for (n, &entity) in ids.iter().step_by(200).enumerate() {
        world.get_mut::<Width>(entity).unwrap().0 = 0;
        world.send(Edited(0));
        if n % 10 == 0 {
            world.despawn(entity).unwrap();
        }
        let before = past.heap_bytes() as isize;
        let (_, usage) = measure(|| past.record(&world));
        assert_eq!(past.heap_bytes() as isize - before, usage.retained);
        assert!(usage.retained < first.retained / 25, "{usage:?} of {first:?}");
    }

    let (before, moments) = (past.heap_bytes() as isize, Vec::from_iter(past.moments()));
    let ((), usage) = measure(|| {
        past.forget_before(moments[40]);
        past.forget_after(moments[60]);
        past.view(moments[50]).unwrap();
    });
    assert_eq!(past.heap_bytes() as isize - before, usage.retained);
}

#[test]
fn it_stays_within_its_bounds_and_keeps_the_newest() {
    let (mut world, _) = document(2_000);
    let mut by_moments = Timeline::new().max_moments(5);
    let [mut by_bytes, mut tiny] = [300_000, 0].map(|bytes| Timeline::new().max_bytes(bytes));
    for _ in 0..20 {
        world.query_mut::<&mut Width>().for_each(|mut width| width.0 += 1);
        for past in [&mut by_moments, &mut by_bytes, &mut tiny] {
            let moment = past.record(&world);
            assert_eq!(past.moments().next_back(), Some(moment));
        }
        assert!(by_bytes.heap_bytes() <= 300_000);
    }
    assert_eq!((by_moments.moments().len(), tiny.moments().len()), (5, 1));
    assert!((3..7).contains(&by_bytes.moments().len()), "{by_bytes:?}");
}

#[test]
fn a_clone_that_panics_leaves_the_timeline_as_it_was() {
    let ((mut world, ids), mut past) = (document(200), Timeline::new());
    ids.iter().for_each(|&entity| world.insert(entity, Bomb(Box::new(false))).unwrap());
    let (moment, copy, bytes) = (past.record(&world), world.clone(), past.heap_bytes());
    *world.get_mut::<Bomb>(ids[100]).unwrap().0 = true;
    assert!(catch_unwind(AssertUnwindSafe(|| past.record(&world))).is_err());
    assert_eq!((past.moments().len(), past.heap_bytes()), (1, bytes));
    past.restore(moment, &mut world).unwrap();
    assert_eq!(world, copy);
}

#[test]
fn a_moment_that_is_recorded_while_spawns_wait_has_their_ids_dead() {
    let mut world = Document::new();
    let past = std::sync::Arc::new(std::sync::Mutex::new(Timeline::new()));
    let waiting = world.run(|mut commands: Commands<Document>| {
        let past = past.clone();
        commands.queue(move |world: &mut Document| _ = past.lock().unwrap().record(world));
        commands.spawn(Width(1))
    });
    let past = past.lock().unwrap();
    past.restore(past.moments().next().unwrap(), &mut world).unwrap();
    assert!(world.is_empty() && world.spawn(Width(2)) != waiting);
}
