//! A dead id stays dead, and no id makes a call panic.

use super::ways;
use ecs::LookupError;
use ecs::prelude::*;
use std::collections::{BTreeSet, HashSet};

fn id(index: u32, generation: u32) -> Entity {
    Entity::from_bits(u64::from(generation) << 32 | u64::from(index)).unwrap()
}

#[test]
fn an_id_takes_eight_bytes_also_in_an_option() {
    assert_eq!((size_of::<Entity>(), size_of::<Option<Entity>>()), (8, 8));
}

#[test]
fn an_id_survives_its_bits() {
    for e in [id(0, 1), id(12, 3), id(u32::MAX, u32::MAX)] {
        assert_eq!(Entity::from_bits(e.to_bits()), Some(e));
    }
    assert_eq!(Entity::from_bits(12), None);
}

#[test]
fn an_id_prints_in_errors_as_slot_and_generation() {
    assert_eq!(format!("{0} {0:?}", id(12, 3)), "12v3 12v3");
    assert_eq!(NoSuchEntity(id(12, 3)).to_string(), "no such entity: 12v3");
}

#[test]
fn a_slot_is_reused_under_a_new_id_each_time() {
    world! { struct Game {} }

    let mut world = Game::new();
    let cycle = |_| {
        let e = world.spawn(());
        world.despawn(e).unwrap();
        e
    };
    let ids: Vec<Entity> = (0..1000).map(cycle).collect();
    assert!(ids.iter().all(|e| e.index() == ids[0].index()));
    assert_eq!(ids.iter().collect::<HashSet<_>>().len(), 1000);
    assert_eq!(ids.iter().collect::<BTreeSet<_>>().len(), 1000);
}

on_each_storage!(
    #[derive(Clone)]
    struct C;

    world! { #[derive(Clone, PartialEq, Debug)] struct Game { components { C } } }

    /// Tries every operation on `e`, none of which may find it, change the world or grow it.
    fn assert_dead(world: &mut Game, e: Entity) {
        println!("with {e}");
        world.shrink_to_fit();
        let (before, memory, error) = (world.clone(), world.memory(), Some(NoSuchEntity(e)));

        assert!(!world.contains(e) && !world.has::<C>(e));
        assert!(world.get::<C>(e).is_none() && world.get_mut::<C>(e).is_none());
        assert_eq!(world.insert(e, C::new(9)).err(), error);
        assert_eq!(world.insert(e, ()).err(), error);
        assert_eq!(world.get_or_insert_with::<C>(e, || unreachable!()).err(), error);
        assert_eq!(world.remove::<C>(e), None);
        assert_eq!(world.despawn(e).err(), error);
        assert_eq!(world.entity(e).err(), error);
        assert_eq!(world.entity_mut(e).err(), error);

        assert!(world.query::<&C>().get(e).is_none());
        assert!(world.query::<Entity>().get(e).is_none());
        assert!(world.query_filtered::<(), Without<C>>().get(e).is_none());
        let mut optional = world.query_mut::<Option<&mut C>>();
        assert!(optional.get_mut(e).is_none() && optional.get_mut_and_others(e).is_none());
        assert_eq!(optional.get_disjoint_mut([e]).err(), Some(LookupError::NoSuchEntity(e)));

        let mut edit = world.split::<Edit<C>>();
        assert!(!edit.contains(e) && edit.get(e).is_none() && edit.get_mut(e).is_none());
        assert_eq!(edit.insert(e, C::new(9)).err(), error);
        assert_eq!(edit.get_or_insert_with(e, || unreachable!()).err(), error);
        assert_eq!(edit.remove(e), None);
        assert_eq!(world.memory(), memory);

        ways::inserts().for_each(|insert| insert(world, e, C::new(9)));
        ways::removes::<Game, C>().for_each(|remove| remove(world, e));
        ways::despawns().for_each(|despawn| despawn(world, e));
        assert_eq!(*world, before);
    }

    #[test]
    fn a_despawned_id_is_dead_before_and_after_its_slot_is_reused() {
        let mut world = Game::new();
        let old = world.spawn(C::new(1));
        world.despawn(old).unwrap();
        assert_dead(&mut world, old);
        assert_eq!(world.spawn(C::new(2)).index(), old.index());
        assert_dead(&mut world, old);
    }

    #[test]
    fn an_id_from_before_clear_is_dead_even_after_shrinking() {
        for shrink in [false, true] {
            let mut world = Game::new();
            let old = world.spawn(C::new(1));
            world.clear();
            assert!(world.is_empty());
            if shrink {
                world.shrink_to_fit();
            }
            assert_eq!(world.spawn(C::new(2)).index(), old.index());
            assert_dead(&mut world, old);
        }
    }

    #[test]
    fn an_id_that_was_never_issued_is_dead() {
        let mut world = Game::new();
        assert_dead(&mut world, id(0, 1));
        let [alive, freed] = [1, 2].map(|n| world.spawn(C::new(n)));
        world.despawn(freed).unwrap();
        let next_generations = [id(alive.index(), 2), id(freed.index(), 2)];
        let unused = [id(63, 1), id(64, 1), id(1 << 20, 1), id(u32::MAX, u32::MAX)];
        next_generations.into_iter().chain(unused).for_each(|e| assert_dead(&mut world, e));
    }
);
