//! A move changes nothing but where an entity is.

use super::*;
use std::cell::Cell;
use std::collections::BTreeSet;

/// A world of 1,000 that has lost every other entity, and whose survivors have moved.
fn moved() -> (Game, Vec<Entity>) {
    let (mut world, ids) = numbered(1000);
    ids.iter().step_by(2).for_each(|&e| world.despawn(e).unwrap());
    world.compact();
    assert!(!order(&world).is_sorted());
    (world, ids)
}

#[test]
fn the_living_keep_their_ids_and_the_dead_stay_dead() {
    let (mut world, ids) = moved();
    let new: BTreeSet<_> = world.spawn_batch((0..2000).map(|_| Number(9999))).collect();
    assert_eq!(new.len(), 2000);
    for (n, &e) in (0..).zip(&ids) {
        assert_eq!(world.get(e), (n % 2 == 1).then_some(&Number(n)));
        assert!(!new.contains(&e));
    }
}

#[test]
fn an_id_past_the_table_or_of_a_free_slot_names_nothing() {
    let (mut world, ids) = moved();
    let (memory, next) = (world.memory().total(), ids[0].to_bits() + (1 << 32));
    for e in [next, 1 << 32 | 1 << 20].map(|bits| Entity::from_bits(bits).unwrap()) {
        assert!(!world.contains(e) && world.query::<Entity>().get(e).is_none());
        assert_eq!([world.insert(e, Burning), world.despawn(e)], [Err(NoSuchEntity(e)); 2]);
    }
    assert_eq!(world.memory().total(), memory);
}

#[test]
fn each_source_of_ids_names_the_right_entity() {
    let (mut world, _) = moved();
    let mut one_by_one = world.clone();
    let batch: Vec<_> = world.spawn_batch((1000..1700).map(Number)).collect();
    assert!((1000..1700).map(|n| one_by_one.spawn(Number(n))).eq(batch.clone()));
    assert!(one_by_one == world);
    assert!(batch.iter().map(|&e| world.get::<Number>(e).unwrap().0).eq(1000..1700));

    let queued = world.run(|mut commands: Commands<Game>| commands.spawn((Number(7), Health(1))));
    assert_eq!(world.get(queued), Some(&Number(7)));
    assert_eq!(world.query_filtered::<Entity, With<Health>>().single(), Ok(queued));

    let all = world.query::<(Entity, &Number)>();
    all.for_each(|(e, number)| assert_eq!(world.get(e), Some(number)));
    for (ids, numbers) in all.iter().slices() {
        assert!(ids.map(|e| world.get::<Number>(e).unwrap()).eq(numbers));
    }

    world.despawn(queued).unwrap();
    let lost = world.run_as("lost", |mut lost: Removed<Health>| Vec::from_iter(lost.read()));
    assert_eq!(lost, [queued]);
}

#[test]
fn a_move_is_no_change_and_hides_none() {
    fn news(
        added: Query<Entity, Added<Health>>,
        changed: Query<Entity, Changed<Health>>,
        removed: Removed<Health>,
    ) -> (usize, Vec<Entity>, usize) {
        (added.count(), changed.iter().collect(), removed.len())
    }

    let mut world = Game::new();
    let ids: Vec<_> = world.spawn_batch((0..10_000).map(Health)).collect();
    ids[..9_990].iter().skip(1).step_by(2).for_each(|&e| world.despawn(e).unwrap());
    world.run_as("news", |_: Query<(), Changed<Health>>, mut gone: Removed<Health>| gone.clear());
    world.get_mut::<Health>(ids[9_999]).unwrap().0 = 0;
    world.compact();
    assert_ne!(order(&world).last(), ids.last());
    assert_eq!(world.run_as("news", news), (0, vec![ids[9_999]], 0));
}

#[test]
fn a_sparse_column_keeps_its_order() {
    let (mut world, ids) = numbered(1000);
    some(&ids, 1, 3).for_each(|e| world.insert(e, Name(e.to_string())).unwrap());
    some(&ids, 2, 2).for_each(|e| world.despawn(e).unwrap());
    world.sort_by::<Name>(|a, b| b.0.cmp(&a.0));
    let names = |world: &Game| -> Vec<_> {
        let rows = world.query::<(&Name, Entity)>().iter().in_column_order();
        rows.map(|(name, e)| (name.clone(), e)).collect()
    };
    let before = names(&world);
    world.compact();
    assert_eq!(names(&world), before);
}

#[test]
fn no_hook_or_destructor_runs_and_links_and_alignment_hold() {
    thread_local!(static CALLS: Cell<u32> = const { Cell::new(0) });

    #[derive(Component)]
    #[component(hooks)]
    #[repr(align(4096))]
    struct Watched(Entity);

    impl Drop for Watched {
        fn drop(&mut self) {
            CALLS.set(CALLS.get() + 1);
        }
    }

    impl Hooks<Linked> for Watched {
        fn on_insert(_: &mut HookContext<Linked>, _: Entity) {
            CALLS.set(CALLS.get() + 1);
        }

        fn on_remove(_: &mut HookContext<Linked>, _: Entity) {
            CALLS.set(CALLS.get() + 1);
        }
    }

    world! { struct Linked { components { Watched, Tree<()>, Group<()> } } }

    let mut world = Linked::new();
    let ids: Vec<_> = world.spawn_batch([(); 500]).collect();
    let chosen: Vec<_> = some(&ids[1..], 0, 4).collect();
    for &e in &chosen {
        world.insert(e, Watched(e)).unwrap();
        world.tree_mut::<()>().append(ids[0], e).unwrap();
        world.groups_mut::<()>().merge(chosen[0], e).unwrap();
    }
    let members: Vec<_> = world.groups::<()>().members(chosen[0]).collect();
    CALLS.set(0);
    world.compact();
    assert_eq!((CALLS.get(), world.memory().scattered), (0, 0));
    assert!(world.tree::<()>().children(ids[0]).eq(chosen.clone()));
    assert!(world.groups::<()>().members(chosen[0]).eq(members));
    for (e, watched) in world.query::<(Entity, &Watched)>() {
        assert!(watched.0 == e && std::ptr::from_ref(watched).is_aligned());
    }
    world.despawn(ids[0]).unwrap();
    assert_eq!(CALLS.get() as usize, 2 * chosen.len());
}
