use super::*;
use ecs::IndexRef;
use std::cmp::Ordering;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[test]
fn entities_come_by_ascending_id_however_they_came_by_the_key() {
    let (mut world, [owner, other, a, b, c]) = world_of();
    world.insert(c, Carried { owner }).unwrap();
    world.insert(b, Carried { owner: other }).unwrap();
    world.run(|mut carried: Edit<Carried>| {
        carried.insert(a, Carried { owner }).unwrap();
        assert!(carried.index().get(&owner).eq([a, c]));
    });
    world.run(|mut commands: Commands<Game>| commands.insert(b, Carried { owner }));
    let batch = Vec::from_iter(world.spawn_batch([Carried { owner: other }; 70]));
    assert_eq!((carried_by(&world, owner), carried_by(&world, other)), (vec![a, b, c], batch));
    assert!(world.run(|index: IndexRef<Carried>| index.get(&owner).rev().eq([c, b, a])));
}

#[test]
fn each_way_of_losing_the_component_takes_it_out_of_the_index() {
    let ways: [fn(&mut Game, Entity); 7] = [
        |world, e| _ = world.remove::<Carried>(e),
        |world, e| _ = world.take::<(Hp, Carried)>(e),
        |world, e| world.despawn(e).unwrap(),
        |world, e| drop(world.move_out([e])),
        |world, _| world.clear(),
        |world, _| world.split::<Edit<Carried>>().clear(),
        |world, _| world.clone_from(&Game::new()),
    ];
    for way in ways {
        let (mut world, [owner, e]) = world_of();
        world.insert(e, Carried { owner }).unwrap();
        way(&mut world, e);
        assert_eq!(world.index::<Carried>().range(..).count(), 0);
    }
}

#[test]
fn ranges_come_by_key_and_one_that_is_backwards_is_empty() {
    use std::ops::Bound::Excluded;

    let mut world = Game::new();
    let [five, one, three, again] = [5, 1, 3, 1].map(|age| world.spawn(Dead(age)));
    let index = world.index::<Dead>();
    assert!(index.range(..).eq([one, again, three, five]));
    assert!(index.range(2..=5).rev().eq([five, three]));
    let (low, high) = (1, 5);
    assert_eq!(index.range(high..low).count() + index.range((Excluded(3), Excluded(3))).count(), 0);
    assert_eq!(Game::new().index::<Dead>().range(..).count(), 0);
}

#[test]
fn a_key_is_found_by_what_it_borrows_as() {
    #[derive(Component)]
    #[component(index = 0)]
    struct Label<T: Ord + Clone + Send + Sync>(T);

    world! { struct Named { components { Label<String> } } }

    let mut world = Named::new();
    let e = world.spawn(Label("door".to_owned()));
    assert!(world.index::<Label<String>>().get("door").eq([e]));
}

#[test]
fn the_index_follows_a_rollback_a_compaction_a_load_and_a_copy() {
    let (mut world, ids) = world_of::<200>();
    ids.iter().for_each(|&e| world.insert(e, Carried { owner: ids[1] }).unwrap());
    let saved = world.clone();
    ids.iter().step_by(2).for_each(|&e| world.despawn(e).unwrap());
    settle(&mut world);
    let left = Vec::from_iter(ids.into_iter().skip(1).step_by(2));
    let loaded: Game = postcard::from_bytes(&postcard::to_stdvec(&world).unwrap()).unwrap();
    assert_eq!([carried_by(&world, ids[1]), carried_by(&loaded, ids[1])], [left.clone(), left]);

    world.clone_from(&saved);
    assert_eq!(carried_by(&world, ids[1]), ids);
    let new = world.instantiate(&world.extract([ids[1]]));
    assert_eq!(carried_by(&world, new[ids[1]]), [new[ids[1]]]);
}

#[test]
fn an_order_that_lies_or_panics_loses_no_value() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);

    #[derive(Component, Clone, PartialEq, Eq)]
    #[component(index)]
    struct Fickle(String);

    impl Ord for Fickle {
        fn cmp(&self, _: &Self) -> Ordering {
            match CALLS.fetch_add(1, Relaxed) {
                n if n % 97 == 0 => std::panic::resume_unwind(Box::new(())),
                n => [Ordering::Less, Ordering::Greater, Ordering::Equal]
                    [n.count_ones() as usize % 3],
            }
        }
    }

    impl PartialOrd for Fickle {
        fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
            Some(self.cmp(other))
        }
    }

    world! { #[derive(Clone)] struct Lying { components { Fickle } } }

    let mut world = Lying::new();
    let ids = Vec::from_iter(world.spawn_batch([(); 300]));
    for (n, &e) in ids.iter().cycle().take(900).enumerate() {
        _ = catch_unwind(AssertUnwindSafe(|| world.insert(e, Fickle(n.to_string()))));
        assert_eq!(world.get::<Fickle>(e).unwrap().0, n.to_string());
    }
    let copy = world.clone();
    ids.iter().for_each(|&e| _ = catch_unwind(AssertUnwindSafe(|| world.despawn(e))));
    assert_eq!((world.len(), copy.query::<&Fickle>().count()), (0, 300));
}

#[test]
fn a_generic_component_can_have_an_index_without_stating_the_bounds() {
    #[derive(Component, Clone, PartialEq, Eq, PartialOrd, Ord)]
    #[component(index)]
    struct Code<T>(T);

    #[derive(Component)]
    #[component(index = key)]
    struct Keyed<K> {
        key: K,
    }

    world! { struct Game { components { Code<u8>, Keyed<char> } } }

    let mut world = Game::new();
    let e = world.spawn((Code(7_u8), Keyed { key: 'k' }));
    assert!(world.index::<Code<u8>>().get(&Code(7)).eq([e]));
    assert!(world.index::<Keyed<char>>().get(&'k').eq([e]));
}
