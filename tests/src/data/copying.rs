//! Copying and moving entities.

use super::*;
use crate::heap::measure;

#[test]
fn an_instance_has_the_values_the_order_of_children_and_the_groups() {
    let Fleet { world: source, ship, guns, .. } = fleet();
    let prefab = source.extract([ship, Entity::PLACEHOLDER, guns[0], ship]);
    assert_eq!(prefab.entities(), [ship, guns[0], guns[1]]);

    let mut world = Game::new();
    for round in 1..=3 {
        let new = world.instantiate(&prefab);
        assert_eq!((world.len(), new.entities()[0]), (3 * round, new[ship]));
        assert_eq!(world.get::<Name>(new[ship]), source.get(ship));
        assert_eq!(world.get::<Aim>(new[guns[1]]).unwrap().at, Some(new[ship]));
        assert_eq!(children(&world, new[ship]), [new[guns[1]], new[guns[0]]]);
        assert_eq!(world.tree::<Scene>().parent(new[ship]), None);
        assert_eq!(squad(&world, new[ship]), [ship, guns[0], guns[1]].map(|e| new[e]));
        assert!(!world.has::<Sprite>(new[ship]));
        world.compact();
    }
}

#[test]
fn a_reference_to_the_outside_is_dead_unless_it_is_mapped() {
    let Fleet { mut world, guns: [gun, _], enemy, flagship, .. } = fleet();
    let prefab = world.extract([gun]);
    let maps = [
        world.instantiate(&prefab),
        world.instantiate_with(&prefab, Some),
        world.instantiate_with(&prefab, |e| (e == enemy).then_some(flagship)),
        world.move_in(prefab.clone()),
        world.move_in_with(prefab, Some),
    ];
    let targets = maps.map(|new| world.get::<Aim>(new[gun]).unwrap().at.unwrap());
    assert_eq!(targets, [Entity::PLACEHOLDER, enemy, flagship, Entity::PLACEHOLDER, enemy]);
}

#[test]
fn hooks_see_the_whole_instance_and_readers_see_it_as_added() {
    let Fleet { world: mut source, ship, .. } = fleet();
    let before = source.clone();
    let prefab = source.extract([ship]);
    assert_eq!((source.diff(&before), notes(&mut source)), (vec![], vec![]));

    let mut world = Game::new();
    let added = |new: Query<Entity, Added<Hull>>| Vec::from_iter(new);
    world.run_as("added", added);
    let new = world.instantiate(&prefab);
    let all = "Hull Name Docked Beacon Tree<Scene> Group<Squad>";
    assert_eq!(notes(&mut world), [format!("insert {all} (0 above, 2 below)")]);
    assert_eq!(world.run_as("added", added), [new[ship]]);
}

#[test]
fn a_twin_keeps_its_references_its_parent_and_its_group() {
    let Fleet { mut world, flagship, ship, guns, enemy } = fleet();
    world.tree_mut::<Scene>().append(flagship, enemy).unwrap();
    world.tree_mut::<Cargo>().append(enemy, guns[0]).unwrap();
    let twin = world.clone_entity(ship).unwrap();
    let [inner, outer] = children(&world, twin)[..] else { panic!("two guns") };
    assert_eq!([inner, outer].map(|e| world.get::<Aim>(e).unwrap().at), [Some(twin), Some(enemy)]);
    assert_eq!(children(&world, flagship), [ship, twin, enemy]);
    assert!(world.tree::<Cargo>().children(enemy).eq([guns[0], outer]));
    assert_eq!(squad(&world, flagship).len(), 7);
    assert!(notes(&mut world)[0].ends_with("(1 above, 2 below)"));

    // A group that is copied whole is another group.
    let twin = world.clone_entity(flagship).unwrap();
    assert!(squad(&world, twin).len() == 7 && !world.groups::<Squad>().together(twin, flagship));
    world.despawn(twin).unwrap();
    assert_eq!(world.clone_entity(twin), Err(NoSuchEntity(twin)));
}

#[test]
fn moving_takes_dependants_and_transient_components_and_runs_hooks_as_a_despawn_does() {
    let Fleet { mut world, flagship, ship, guns, enemy } = fleet();
    world.insert(guns[0], (Tows(enemy), Beacon)).unwrap();
    let mut despawned = world.clone();
    despawned.insert(ship, Sprite(1)).unwrap();
    despawned.despawn(ship).unwrap();
    notes(&mut world);

    let prefab = world.move_out([ship]);
    assert_eq!((world.diff(&despawned), notes(&mut world)), (vec![], notes(&mut despawned)));
    assert_eq!((world.len(), prefab.len(), squad(&world, flagship)), (1, 4, vec![flagship]));

    let copies = world.instantiate(&prefab);
    let new = world.move_in(prefab);
    assert_eq!([copies[ship], new[ship]].map(|e| world.get(e)), [None, Some(&Sprite(1))]);
    assert_eq!(world.get(new[guns[0]]), Some(&Tows(new[enemy])));
    assert_eq!(children(&world, new[ship]), [new[guns[1]], new[guns[0]]]);
}

#[test]
fn a_moved_value_is_neither_cloned_nor_dropped() {
    let (mut east, mut west) = (Counting::new(), Counting::new());
    let ids = Vec::from_iter(east.spawn_batch((0..40).map(Counted::new)));
    ids.windows(2).for_each(|pair| east.tree_mut::<Scene>().append(pair[0], pair[1]).unwrap());
    let prefab = east.move_out([ids[0]]);
    assert!(east.is_empty() && ledger::alive().into_iter().eq(0..40));
    let new = west.move_in(prefab);
    assert!(ids.iter().map(|&e| west.get::<Counted>(new[e]).unwrap().0).eq(0..40));
    assert!(ledger::alive().into_iter().eq(0..40));
    drop(west.move_out([new[ids[30]]]));
    assert!(ledger::alive().into_iter().eq(0..30));
}

#[test]
fn a_clone_that_panics_leaves_no_entity_and_drops_each_value_once() {
    let mut world = Counting::new();
    let ids = [0, 1, 2].map(|n| world.spawn((Hull(n), Counted::new(n))));
    world.tree_mut::<Scene>().append(ids[0], ids[1]).unwrap();
    let prefab = world.extract(ids);
    for calls in 0..3 {
        ledger::panicking_after(calls, || world.instantiate(&prefab));
        ledger::panicking_after(calls, || world.extract(ids));
        ledger::panicking_after(calls, || prefab.clone());
        assert_eq!((world.len(), ledger::alive()), (3, vec![0, 0, 1, 1, 2, 2]));
        assert_eq!(world.query::<&Hull>().count(), 3);
    }
    assert_eq!(world.instantiate(&prefab).len(), 3);
}

#[test]
fn a_cycle_between_two_trees_is_copied_and_moved() {
    let mut world = Game::new();
    let [a, b] = [(); 2].map(|()| world.spawn(()));
    world.tree_mut::<Scene>().append(a, b).unwrap();
    world.tree_mut::<Cargo>().append(b, a).unwrap();
    let prefab = world.extract([a]);
    assert_eq!(world.move_out([a]), prefab);
    let new = world.move_in(prefab);
    assert_eq!(world.tree::<Scene>().parent(new[b]), Some(new[a]));
    assert_eq!(world.tree::<Cargo>().parent(new[a]), Some(new[b]));
}

#[test]
fn a_small_prefab_of_a_large_world_and_group_takes_little_memory() {
    let mut world = Game::new();
    let ids = Vec::from_iter(world.spawn_batch((0..100_000).map(|_| Docked)));
    ids.iter().for_each(|&e| world.groups_mut::<Squad>().merge(ids[0], e).unwrap());
    let picked = [ids[99_999], ids[5], ids[50_000]];
    let (prefab, usage) = measure(|| world.extract(picked));
    assert!(usage.peak < 2_048, "{usage:?}");
    let new = world.instantiate(&prefab);
    assert_eq!(squad(&world, new[picked[0]]), picked.map(|e| new[e]));
}

#[test]
fn a_deep_chain_is_copied_written_and_read_without_recursion() {
    let mut world = Game::new();
    let ids = Vec::from_iter(world.spawn_batch(std::iter::repeat_n((), 50_000)));
    ids.windows(2).for_each(|pair| world.tree_mut::<Scene>().append(pair[0], pair[1]).unwrap());
    let bytes = postcard::to_stdvec(&world.move_out([ids[0]])).unwrap();
    let new = world.move_in(postcard::from_bytes(&bytes).unwrap());
    assert!(world.tree::<Scene>().subtree(new[ids[0]]).eq(ids.iter().map(|&e| new[e])));
}

#[test]
fn a_prefab_can_be_a_resource_and_cross_threads() {
    world! {
        #[derive(Clone, PartialEq, Debug)]
        #[world(serde)]
        struct Shop { components { Hull } resources { Prefab<Shop> } }
    }

    let mut world = Shop::new();
    let ship = world.spawn(Hull(4));
    *world.resource_mut() = world.extract([ship]);
    let loaded: Shop = serde_json::from_str(&serde_json::to_string(&world).unwrap()).unwrap();
    assert_eq!(loaded, world);
    let prefab = loaded.resource::<Prefab<Shop>>().clone();
    let printed = std::thread::spawn(move || format!("{prefab:?}")).join().unwrap();
    assert_eq!(printed, r#"Prefab {0v1: ["Hull"]}"#);
    world.insert(ship, Hull(5)).unwrap();
    assert_ne!(world.extract([ship]), *world.resource());
}
