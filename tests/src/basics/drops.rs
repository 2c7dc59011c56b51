//! Each value is dropped at most once, and exactly once when nothing panics or leaks.

use super::ways::{self, Commanded};
use crate::ledger::{self, alive, panicking_after};
use ecs::prelude::*;
use std::mem;

/// Stands on either side of the component under test, to show that its neighbours go too.
#[derive(Component, Clone)]
struct Beside<const SIDE: u8>(#[allow(dead_code)] String);

on_each_storage!(
    struct C;

    world! { #[derive(Clone)] struct Game { components { Beside<0>, C, Beside<1> } } }

    fn counted(number: u32) -> C {
        let value = C::new(number);
        ledger::made(value.number());
        value
    }

    impl Clone for C {
        fn clone(&self) -> Self {
            ledger::fuse();
            counted(self.number())
        }
    }

    impl Drop for C {
        fn drop(&mut self) {
            ledger::dropped(self.number());
            ledger::fuse();
        }
    }

    fn bundle(n: u32) -> (Beside<0>, C, Beside<1>) {
        (Beside("a".into()), counted(n), Beside("b".into()))
    }

    fn populate(count: u32) -> (Game, Vec<Entity>) {
        let mut world = Game::new();
        let ids = world.spawn_batch((0..count).map(bundle)).collect();
        (world, ids)
    }

    /// The world's values are alive, and it can be refilled and emptied without dropping any twice.
    fn assert_usable(mut world: Game) {
        let living = alive();
        assert!(world.query::<&C>().iter().all(|c| living.contains(&c.number())));
        let elsewhere = living.len() - world.query::<&C>().count();
        assert_eq!(world.query::<Entity>().count(), world.len());
        let fresh: Vec<_> = (0..200).map(|_| world.spawn(())).collect();
        assert!(fresh.iter().all(|&e| world.entity(e).unwrap().components().count() == 0));
        world.spawn_batch((1000..1100).map(bundle));
        world.clear();
        assert_eq!((world.len(), alive().len()), (0, elsewhere));
    }

    #[test]
    fn a_replaced_or_refused_value_is_dropped_before_the_call_returns() {
        for insert in ways::inserts() {
            let (mut world, ids) = populate(2);
            insert(&mut world, ids[0], counted(5));
            assert_eq!(alive(), C::numbers([1, 5]));
            world.despawn(ids[1]).unwrap();
            insert(&mut world, ids[1], counted(6));
            assert_eq!(alive(), C::numbers([5]));
        }
    }

    #[test]
    fn a_removed_value_is_dropped_before_the_call_returns() {
        for remove in ways::removes::<Game, C>().chain(ways::despawns()) {
            let (mut world, ids) = populate(3);
            remove(&mut world, ids[1]);
            assert_eq!(alive(), C::numbers([0, 2]));
        }
    }

    #[test]
    fn clearing_or_dropping_the_world_drops_every_value() {
        for clear in ways::clears::<Game, C>().chain([(|w| *w = Game::new()) as fn(&mut Game)]) {
            let (mut world, _) = populate(130);
            clear(&mut world);
            assert_eq!(alive(), [0; 0]);
        }
    }

    #[test]
    fn growing_and_shrinking_drop_nothing() {
        let (mut world, ids) = populate(300);
        ids[..200].iter().for_each(|&e| world.despawn(e).unwrap());
        world.shrink_to_fit();
        world.reserve::<C>(10_000);
        assert_eq!(alive(), C::numbers(200..300));
        let kept = ids[200..].iter().map(|&e| world.get::<C>(e).unwrap().number());
        assert_eq!(Vec::from_iter(kept), C::numbers(200..300));
    }

    #[test]
    fn a_panic_in_a_replaced_value_leaves_the_new_one() {
        for insert in ways::inserts() {
            let (mut world, ids) = populate(2);
            panicking_after(0, || insert(&mut world, ids[0], counted(5)));
            assert_eq!(alive(), C::numbers([1, 5]));
            assert_eq!(world.get::<C>(ids[0]).unwrap().number(), C::numbers([5])[0]);
            assert_usable(world);
        }
    }

    #[test]
    fn a_panic_in_a_replaced_value_does_not_cut_a_bundle_short() {
        for insert in ways::bundle_inserts() {
            let mut world = Game::new();
            let e = world.spawn(counted(0));
            panicking_after(0, || insert(&mut world, e, bundle(1)));
            assert!(world.query::<(&Beside<0>, &C, &Beside<1>)>().contains(e));
            assert_usable(world);
        }
    }

    #[test]
    fn a_panic_in_a_removed_value_leaves_it_removed() {
        for remove in ways::removes::<Game, C>() {
            let (mut world, ids) = populate(3);
            panicking_after(0, || remove(&mut world, ids[1]));
            assert!(world.contains(ids[1]) && !world.has::<C>(ids[1]));
            assert_eq!(alive(), C::numbers([0, 2]));
            assert_usable(world);
        }
    }

    #[test]
    fn a_panic_during_a_despawn_does_not_stop_it() {
        for despawn in ways::despawns() {
            let (mut world, ids) = populate(3);
            panicking_after(0, || despawn(&mut world, ids[1]));
            assert!(!world.contains(ids[1]));
            assert_eq!(world.query::<&Beside<1>>().count(), 2);
            assert_eq!(alive(), C::numbers([0, 2]));
            assert_usable(world);
        }
    }

    #[test]
    fn a_panic_while_clearing_loses_no_value() {
        for clear in ways::clears::<Game, C>() {
            let (mut world, _) = populate(130);
            panicking_after(70, || clear(&mut world));
            assert_usable(world);
            assert_eq!(alive(), [0; 0]);
        }
    }

    #[test]
    fn a_panic_while_dropping_the_world_drops_nothing_twice() {
        let (world, _) = populate(130);
        panicking_after(70, || drop(world));
        assert!(alive().len() < 130 - 70);
    }

    #[test]
    fn a_panic_in_clone_leaves_the_original_whole() {
        for calls in [0, 1, 64, 129] {
            let (world, _) = populate(130);
            panicking_after(calls, || world.clone());
            assert_eq!(world.query::<&C>().count(), 130);
            assert_usable(world);
            ledger::forgive_leaks();
        }
    }

    #[test]
    fn a_panic_in_clone_from_leaves_both_worlds_usable() {
        // The fuse also counts the drops of the target's old values.
        for (held, calls) in [(0, 70), (50, 20), (50, 120), (300, 20), (300, 250)] {
            let ((source, _), (mut target, _)) = (populate(130), populate(held));
            panicking_after(calls, || target.clone_from(&source));
            assert_usable(target);
            assert_usable(source);
            ledger::forgive_leaks();
        }
    }

    #[test]
    fn a_panic_in_a_callback_loses_no_value() {
        let (mut world, _) = populate(130);
        panicking_after(70, || world.query_mut::<&mut C>().for_each(|_| ledger::fuse()));
        let keep = || (ledger::fuse(), true).1;
        panicking_after(70, || world.split::<Edit<C>>().retain(|_, _| keep()));
        let bare = world.spawn(());
        let make = || (ledger::fuse(), counted(0)).1;
        panicking_after(0, || world.get_or_insert_with(bare, make).is_ok());
        panicking_after(0, || world.split::<Edit<C>>().get_or_insert_with(bare, make).is_ok());
        assert_eq!((world.query::<&C>().count(), alive()), (130, C::numbers(0..130)));
        assert_usable(world);
    }

    #[test]
    fn a_system_that_panics_drops_what_it_queued() {
        let (mut world, ids) = populate(1);
        panicking_after(0, || {
            world.command(|mut commands| {
                commands.spawn(bundle(1));
                commands.insert(ids[0], counted(2));
                ledger::fuse();
            });
        });
        assert_eq!((world.len(), alive()), (1, C::numbers([0])));
        let e = world.command(|mut commands| commands.spawn(counted(3)));
        assert_eq!(world.get::<C>(e).unwrap().number(), C::numbers([3])[0]);
    }

    #[test]
    fn a_panic_in_one_command_drops_the_payloads_of_the_rest() {
        let (mut world, ids) = populate(2);
        panicking_after(0, || {
            world.command(|mut commands| {
                commands.despawn(ids[0]);
                commands.spawn(bundle(7));
                commands.insert(ids[1], counted(8));
            });
        });
        assert_eq!((world.len(), alive()), (1, C::numbers([1])));
        assert_usable(world);
    }

    #[test]
    #[allow(forgetting_references, clippy::forget_non_drop)]
    fn forgetting_a_guard_drain_or_queue_loses_nothing() {
        let (mut world, ids) = populate(100);
        mem::forget(world.get_mut::<C>(ids[0]));
        mem::forget(world.entity_mut(ids[0]));
        mem::forget(world.query_mut::<&mut C>().into_iter());
        mem::forget(world.spawn_batch([bundle(100)]));
        world.run(|mut edit: Edit<C>, mut commands: Commands<Game>| {
            let mut drain = edit.drain();
            drain.next();
            mem::forget(drain);
            commands.spawn(bundle(101));
            mem::forget((edit, commands));
        });
        assert_eq!((world.query::<&C>().count(), alive()), (101, C::numbers(1..102)));
        assert_usable(world);
    }
);
