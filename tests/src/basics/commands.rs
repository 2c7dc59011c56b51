//! Commands are applied in the order recorded, when their system returns.

use super::ways::Commanded;
use crate::ledger;
use ecs::prelude::*;

#[derive(Component, PartialEq, Debug)]
struct Link(Entity);

on_each_storage!(
    struct C;

    world! { struct Game { components { C, Link } } }

    #[test]
    fn nothing_changes_until_the_system_returns() {
        let mut world = Game::new();
        let [doomed, stripped, replaced] = [0, 1, 2].map(|n| world.spawn(C::new(n)));
        let new = world.run(|mut commands: Commands<Game>, all: Query<Option<&C>>| {
            let new = commands.spawn(C::new(3));
            commands.despawn(doomed);
            commands.remove::<C>(stripped);
            commands.insert(replaced, C::new(4));
            assert!(!all.contains(new));
            assert_eq!(Vec::from_iter(all.iter().flatten().map(C::number)), C::numbers(0..3));
            new
        });
        assert!(!world.contains(doomed) && world.contains(stripped));
        let values = [stripped, replaced, new].map(|e| world.get::<C>(e));
        assert_eq!(values, [None, Some(&C::new(4)), Some(&C::new(3))]);
    }

    #[test]
    fn the_last_command_on_a_component_decides() {
        let mut world = Game::new();
        let [present, absent, twice] = [0, 0, 0].map(|n| world.spawn(C::new(n)));
        world.command(|mut commands| {
            commands.remove::<C>(present);
            commands.insert(twice, C::new(1));
            commands.insert(absent, C::new(2));
            commands.insert(present, C::new(3));
            commands.remove::<C>(absent);
            commands.insert(twice, C::new(4));
        });
        let values = [present, absent, twice].map(|e| world.get::<C>(e));
        assert_eq!(values, [Some(&C::new(3)), None, Some(&C::new(4))]);
    }

    #[test]
    fn a_new_id_can_be_stored_and_used_in_commands_at_once() {
        let mut world = Game::new();
        let [a, b, fleeting] = world.command(|mut commands| {
            let a = commands.spawn(());
            let b = commands.spawn(Link(a));
            commands.insert(a, (C::new(1), Link(b)));
            let fleeting = commands.spawn(C::new(2));
            commands.despawn(fleeting);
            [a, b, fleeting]
        });
        assert_eq!([a, b].map(|e| world.get::<Link>(e)), [Some(&Link(b)), Some(&Link(a))]);
        assert_eq!(world.query::<(Entity, &C)>().single(), Ok((a, &C::new(1))));
        assert!(!world.contains(fleeting));
    }

    #[test]
    fn a_command_on_a_dead_id_is_skipped_and_the_rest_run() {
        let mut world = Game::new();
        let [dead, other] = [0, 1].map(|n| world.spawn(C::new(n)));
        let new = world.command(|mut commands| {
            commands.despawn(dead);
            let new = commands.spawn(C::new(2));
            commands.insert(dead, (C::new(3), Link(dead)));
            commands.remove::<C>(dead);
            commands.despawn(dead);
            commands.insert(other, (C::new(4), Link(new)));
            new
        });
        let all = world.query::<(&C, Option<&Link>)>();
        assert_eq!(all.get(new), Some((&C::new(2), None)));
        assert_eq!(all.get(other), Some((&C::new(4), Some(&Link(new)))));
        assert_eq!(world.len(), 2);
    }

    #[test]
    fn a_reserved_slot_survives_the_emptying_of_its_block() {
        let mut world = Game::new();
        let old = world.spawn(C::new(0));
        let new = world.command(|mut commands| {
            commands.despawn(old);
            commands.spawn(C::new(1))
        });
        let later: Vec<_> = world.spawn_batch([(); 128]).collect();
        assert!(later.iter().all(|e| e.index() != new.index()));
        assert_eq!(world.query::<(Entity, &C)>().single(), Ok((new, &C::new(1))));
    }

    #[test]
    fn spawning_does_not_disturb_a_live_query() {
        let mut world = Game::new();
        world.spawn_batch((0..70).map(C::new));
        world.run(|mut commands: Commands<Game>, all: Query<(Entity, &C)>| {
            let mut held = Vec::new();
            for (e, c) in all {
                (0..100).for_each(|n| _ = commands.spawn((C::new(n), Link(e))));
                held.push(c);
            }
            assert_eq!(Vec::from_iter(held.into_iter().map(C::number)), C::numbers(0..70));
        });
        assert_eq!(world.query::<(&C, &Link)>().count(), 7000);
    }

    #[test]
    fn the_ids_of_a_system_that_panics_are_dead_and_their_slots_reused() {
        let (mut world, mut lost) = (Game::new(), Vec::new());
        ledger::panicking_after(0, || {
            world.command(|mut commands| {
                lost.extend((0..100).map(|n| commands.spawn(C::new(n))));
                ledger::fuse();
            });
        });
        assert!(world.is_empty());
        assert!(world.spawn_batch((0..100).map(C::new)).all(|e| e.index() < 128));
        assert!(lost.iter().all(|&e| !world.contains(e)));
    }
);
