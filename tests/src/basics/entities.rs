//! Spawning, inserting, reading, removing and despawning.

use super::ways::{self, Commanded};
use ecs::prelude::*;

#[derive(Component, PartialEq, Debug)]
struct Other(u32);

on_each_storage!(
    struct C;

    world! { struct Game { components { C, Other } } }

    fn populate(count: u32) -> (Game, Vec<Entity>) {
        let mut world = Game::new();
        let ids = (0..count).map(|n| world.spawn((C::new(n), Other(n)))).collect();
        (world, ids)
    }

    #[test]
    fn a_spawned_entity_has_its_bundle_and_no_more() {
        for spawn in ways::spawns() {
            let mut world = Game::new();
            assert!(world.is_empty());
            let e = spawn(&mut world, C::new(1));
            assert!(world.contains(e) && world.has::<C>(e) && !world.has::<Other>(e));
            assert_eq!(world.get::<C>(e), Some(&C::new(1)));
            assert_eq!((world.len(), world.is_empty()), (1, false));
        }
    }

    #[test]
    fn insert_adds_and_then_replaces() {
        for insert in ways::inserts() {
            let mut world = Game::new();
            let [e, bystander] = [(), ()].map(|empty| world.spawn(empty));
            for n in [1, 2] {
                insert(&mut world, e, C::new(n));
                assert_eq!(world.get::<C>(e), Some(&C::new(n)));
                assert_eq!(world.query::<&C>().count(), 1);
            }
            assert!(!world.has::<C>(bystander));
        }
    }

    #[test]
    fn a_bundle_replaces_some_components_and_adds_the_rest() {
        for insert in ways::bundle_inserts() {
            let mut world = Game::new();
            let e = world.spawn(Other(1));
            insert(&mut world, e, (C::new(2), Other(3)));
            assert_eq!(world.query::<(&C, &Other)>().single(), Ok((&C::new(2), &Other(3))));
        }
    }

    #[test]
    fn remove_gives_the_value_once() {
        let (mut world, ids) = populate(3);
        for expected in [true, false] {
            assert_eq!(world.remove::<C>(ids[0]), expected.then(|| C::new(0)));
            assert_eq!(world.entity_mut(ids[1]).unwrap().remove(), expected.then(|| C::new(1)));
            assert_eq!(world.split::<Edit<C>>().remove(ids[2]), expected.then(|| C::new(2)));
        }
    }

    #[test]
    fn remove_leaves_all_else_in_place() {
        for remove in ways::removes::<Game, C>() {
            let (mut world, ids) = populate(130);
            ids.iter().step_by(3).for_each(|&e| remove(&mut world, e));
            for (n, &e) in (0..).zip(&ids) {
                assert_eq!(world.get::<C>(e), (n % 3 != 0).then_some(&C::new(n)));
                assert_eq!(world.get::<Other>(e), Some(&Other(n)));
            }
        }
    }

    #[test]
    fn despawn_leaves_all_else_in_place() {
        for despawn in ways::despawns() {
            let (mut world, ids) = populate(130);
            ids.iter().step_by(2).for_each(|&e| despawn(&mut world, e));
            assert_eq!((world.len(), world.query::<&C>().count()), (65, 65));
            for (n, &e) in (0..).zip(&ids) {
                assert_eq!(world.contains(e), n % 2 == 1);
                assert_eq!(world.get::<C>(e), (n % 2 == 1).then_some(&C::new(n)));
            }
        }
    }

    #[test]
    fn a_reused_slot_inherits_no_component() {
        for insert in ways::inserts() {
            let mut world = Game::new();
            let [old, _keeps_the_block] = [0, 1].map(|n| world.spawn(Other(n)));
            insert(&mut world, old, C::new(1));
            world.despawn(old).unwrap();
            let new = world.spawn(Other(2));
            assert_eq!(new.index(), old.index());
            assert!(!world.has::<C>(new));
        }
    }

    #[test]
    fn get_mut_writes_one_value() {
        let (mut world, ids) = populate(4);
        C::set(world.get_mut::<C>(ids[0]).unwrap(), 10);
        C::set(world.entity_mut(ids[1]).unwrap().get_mut::<C>().unwrap(), 11);
        C::set(world.split::<Edit<C>>().get_mut(ids[2]).unwrap(), 12);
        let numbers: Vec<_> = ids.iter().map(|&e| world.get::<C>(e).unwrap().number()).collect();
        assert_eq!(numbers, C::numbers([10, 11, 12, 3]));
        let bare = world.spawn(());
        assert!(world.get_mut::<C>(bare).is_none());
    }

    #[test]
    fn get_or_insert_with_makes_a_value_only_if_there_is_none() {
        let calls: [fn(&mut Game, Entity, fn() -> C) -> u32; 3] = [
            |w, e, make| w.get_or_insert_with(e, make).unwrap().number(),
            |w, e, make| w.entity_mut(e).unwrap().get_or_insert_with(make).unwrap().number(),
            |w, e, make| w.split::<Edit<C>>().get_or_insert_with(e, make).unwrap().number(),
        ];
        for call in calls {
            let mut world = Game::new();
            let e = world.spawn(());
            assert_eq!(call(&mut world, e, || C::new(5)), C::new(5).number());
            assert_eq!(call(&mut world, e, || unreachable!()), C::new(5).number());
            assert!(world.has::<C>(e));
        }
    }

    #[test]
    fn clearing_takes_the_component_from_every_entity() {
        for clear in ways::clears::<Game, C>() {
            let (mut world, ids) = populate(130);
            clear(&mut world);
            assert!(world.query::<&C>().is_empty());
            assert!(ids.iter().all(|&e| !world.has::<C>(e)));
        }
    }

    #[test]
    fn handles_read_their_own_entity() {
        let (mut world, ids) = populate(2);
        world.remove::<Other>(ids[1]);
        let shared = world.entity(ids[1]).unwrap();
        assert_eq!((shared.id(), shared.get::<C>()), (ids[1], Some(&C::new(1))));
        assert!(shared.has::<C>() && !shared.has::<Other>());
        let mutable = world.entity_mut(ids[1]).unwrap();
        assert_eq!((mutable.id(), mutable.get::<C>()), (ids[1], Some(&C::new(1))));
        assert!(mutable.has::<C>() && !mutable.has::<Other>());
        assert_eq!(size_of::<EntityRef<Game>>(), size_of::<(&Game, Entity)>());
        assert_eq!(size_of::<EntityMut<Game>>(), size_of::<(&Game, Entity)>());
    }

    #[test]
    fn the_same_calls_give_the_same_ids_and_order_whatever_the_capacity() {
        let play = |between_rounds: fn(&mut Game)| {
            let (mut world, mut ids) = populate(300);
            for round in 0..6 {
                ids.drain(..100).for_each(|e| world.despawn(e).unwrap());
                between_rounds(&mut world);
                ids.extend(world.spawn_batch((0..70).map(|n| C::new(round + n))));
                ids.extend((0..30).map(|n| world.command(|mut c| c.spawn(Other(n)))));
            }
            let rows = world.query::<(Entity, Option<&C>)>().iter();
            (ids, rows.map(|(e, c)| (e, c.map(C::number))).collect::<Vec<_>>())
        };
        let plain = play(|_| {});
        assert_eq!(play(|world| world.shrink_to_fit()), plain);
        assert_eq!(play(|world| world.reserve::<(C, Other)>(1000)), plain);
    }
);
