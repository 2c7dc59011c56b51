//! Hooks run on every path, see an intact entity, and have their commands applied after.

use super::ways::{self, Commanded};
use crate::ledger;
use ecs::prelude::*;

#[derive(Clone, Copy, PartialEq, Debug)]
enum Hook {
    Insert,
    Replace,
    Remove,
}

use Hook::{Insert, Remove, Replace};

/// Declared before the component under test, as `After` is after it.
#[derive(Component, Clone, PartialEq, Debug)]
#[component(track)]
struct Before(u32);

#[derive(Component, Clone)]
#[component(sparse)]
struct After;

/// The entities that are despawned before this one.
#[derive(Component, Clone)]
#[component(hooks)]
struct Owns(Vec<Entity>);

impl<W: World + HasComponent<Owns>> Hooks<W> for Owns {
    fn dependants(world: &W, entity: Entity, dependants: &mut Vec<Entity>) {
        dependants.extend(&world.get::<Owns>(entity).unwrap().0);
    }
}

/// Each call of a hook, with the number that it read.
#[derive(Clone, Default)]
struct Calls(Vec<(Hook, Entity, u32)>);

#[derive(Clone)]
struct Ping;

struct Scene;

on_each_storage!(
    #[derive(Clone)]
    #[component(hooks)]
    struct C;

    /// What the hooks do besides recording their calls.
    #[derive(Clone)]
    struct Script(fn(&mut HookContext<Game>, Hook, Entity));

    world! {
        #[derive(Clone)]
        struct Game {
            components { Before, C, After, Owns, Tree<Scene> }
            resources { Calls, Script }
            events { Ping }
        }
    }

    fn called(world: &mut HookContext<Game>, hook: Hook, e: Entity) {
        let number = world.get::<C>(e).unwrap().number();
        world.resource_mut::<Calls>().0.push((hook, e, number));
        world.resource::<Script>().0(world, hook, e);
    }

    impl Hooks<Game> for C {
        fn on_insert(world: &mut HookContext<Game>, e: Entity) {
            called(world, Insert, e);
        }

        fn on_replace(world: &mut HookContext<Game>, e: Entity) {
            called(world, Replace, e);
        }

        fn on_remove(world: &mut HookContext<Game>, e: Entity) {
            called(world, Remove, e);
        }
    }

    fn scripted(script: fn(&mut HookContext<Game>, Hook, Entity)) -> Game {
        Game::with_resources((Script(script),))
    }

    /// A world whose hooks insist on both of the component's neighbours.
    fn strict() -> Game {
        scripted(|world, _, e| assert!(world.has::<Before>(e) && world.has::<After>(e)))
    }

    fn whole(n: u32) -> (Before, C, After) {
        (Before(n), C::new(n), After)
    }

    fn take_calls(world: &mut Game) -> Vec<(Hook, Entity, u32)> {
        std::mem::take(&mut world.resource_mut::<Calls>().0)
    }

    #[track_caller]
    fn assert_calls(world: &mut Game, expected: &[(Hook, Entity, u32)]) {
        let expected = expected.iter().map(|&(hook, e, n)| (hook, e, C::new(n).number()));
        assert_eq!(take_calls(world), Vec::from_iter(expected));
    }

    #[test]
    fn on_insert_runs_after_the_whole_of_a_spawn() {
        let mut world = strict();
        for spawn in ways::spawns() {
            let e = spawn(&mut world, whole(1));
            assert_calls(&mut world, &[(Insert, e, 1)]);
        }
    }

    #[test]
    fn on_replace_sees_the_old_value_and_on_insert_the_new() {
        let mut world = strict();
        for insert in ways::bundle_inserts() {
            let e = world.spawn(());
            insert(&mut world, e, whole(1));
            insert(&mut world, e, whole(2));
            assert_calls(&mut world, &[(Insert, e, 1), (Replace, e, 1), (Insert, e, 2)]);
        }
    }

    #[test]
    fn get_or_insert_with_runs_a_hook_only_if_it_inserts() {
        let mut world = strict();
        let e = world.spawn((Before(0), After));
        (1..3).for_each(|n| C::set(world.get_or_insert_with(e, || C::new(n)).unwrap(), 9));
        assert_calls(&mut world, &[(Insert, e, 1)]);
    }

    #[test]
    fn on_remove_runs_once_before_any_of_the_removal() {
        let clear: fn(&mut Game, Entity) = |world, _| world.clear();
        for remove in ways::hooked_removes::<Game, C>().chain(ways::despawns()).chain([clear]) {
            let mut world = strict();
            let [e, without] = [1, 2].map(|n| world.spawn((Before(n), After)));
            world.insert(e, C::new(1)).unwrap();
            [e, e, without].into_iter().for_each(|e| remove(&mut world, e));
            assert_calls(&mut world, &[(Insert, e, 1), (Remove, e, 1)]);
        }
    }

    #[test]
    fn no_hook_runs_on_clone_rollback_or_drop() {
        let mut world = scripted(|_, _, _| {});
        let e = world.spawn(C::new(1));
        let mut other = scripted(|_, _, _| {});
        other.spawn_batch([whole(2), whole(3)]);
        for world in [&mut world, &mut other] {
            world.resource_mut::<Script>().0 = |_, hook, _| panic!("{hook:?} ran");
        }
        other.clone_from(&world.clone());
        assert_calls(&mut other, &[(Insert, e, 1)]);
    }

    #[test]
    fn a_hook_can_write_components_and_send_events() {
        let mut world = scripted(|world, _, e| {
            world.query_mut::<&mut Before>().for_each(|mut before| before.0 += 1);
            C::set(world.get_mut::<C>(e).unwrap(), 7);
            world.send(Ping);
        });
        let read = |changed: Query<&Before, Changed<Before>>, mut pings: EventReader<Ping>| {
            (Vec::from_iter(changed.iter().map(|before| before.0)), pings.read().count())
        };
        world.spawn(Before(10));
        world.run_as("reader", read);
        let e = world.spawn(C::new(1));
        assert_eq!(world.get::<C>(e), Some(&C::new(7)));
        assert_eq!(world.run_as("reader", read), (vec![11], 1));
    }

    #[test]
    fn a_hook_may_despawn_its_own_entity() {
        let mut world = scripted(|world, _, e| {
            world.commands().despawn(e);
            assert!(world.contains(e), "the despawn waits for the end of the operation");
        });
        for spawn in ways::spawns() {
            let e = spawn(&mut world, whole(1));
            assert_calls(&mut world, &[(Insert, e, 1), (Remove, e, 1)]);
        }
        for insert in ways::bundle_inserts() {
            let e = world.spawn(());
            insert(&mut world, e, whole(1));
            assert_calls(&mut world, &[(Insert, e, 1), (Remove, e, 1)]);
        }
        let e = world.spawn(());
        assert_eq!(world.get_or_insert_with(e, || C::new(1)).err(), Some(NoSuchEntity(e)));
        let e = world.spawn(());
        let mut handle = world.entity_mut(e).unwrap();
        assert_eq!([1, 2].map(|n| handle.insert(C::new(n))), [Ok(()), Err(NoSuchEntity(e))]);
        assert!(world.is_empty());
    }

    #[test]
    fn a_removal_hook_may_remove_a_sibling_and_itself() {
        for remove in ways::hooked_removes::<Game, C>().chain(ways::despawns()) {
            let mut world = scripted(|world, hook, e| {
                if hook == Remove {
                    world.commands().remove::<After>(e);
                    world.commands().remove::<C>(e);
                }
            });
            let e = world.spawn(whole(1));
            remove(&mut world, e);
            assert!(world.query::<&After>().is_empty());
            assert_calls(&mut world, &[(Insert, e, 1), (Remove, e, 1)]);
        }
    }

    #[test]
    fn a_hook_may_spawn_during_a_batch() {
        let mut world = scripted(|world, _, e| {
            if world.get::<Before>(e) != Some(&Before(1000)) {
                world.commands().spawn(whole(1000));
            }
        });
        let ids: Vec<_> = world.spawn_batch((0..100).map(whole)).collect();
        let numbers = ids.iter().map(|&e| world.get::<Before>(e).unwrap().0);
        assert!(numbers.eq(0..100));
        let mut hooked: Vec<_> = take_calls(&mut world).iter().map(|call| call.1).collect();
        hooked.sort();
        assert_eq!((hooked.len(), hooked), (200, Vec::from_iter(world.query::<Entity>())));
    }

    #[test]
    fn what_a_hook_spawns_survives_the_despawn_or_clear() {
        let mut world = scripted(|world, hook, _| {
            if hook == Remove {
                world.commands().spawn(C::new(1000));
            }
        });
        let ids: Vec<_> = world.spawn_batch((0..100).map(C::new)).collect();
        ways::despawns().zip(&ids).for_each(|(despawn, &e)| despawn(&mut world, e));
        assert_eq!(world.len(), 100);
        let before = Vec::from_iter(world.query::<Entity>());
        take_calls(&mut world);
        world.clear();
        assert!(before.iter().all(|&e| !world.contains(e)));
        assert_eq!((world.len(), take_calls(&mut world).len()), (100, 200));
    }

    #[test]
    fn what_a_hook_asks_for_is_done_before_the_systems_next_command() {
        let mut world = scripted(|world, _, e| world.commands().insert(e, Before(1)));
        let e = world.command(|mut commands| {
            let e = commands.spawn(C::new(0));
            commands.insert(e, Before(2));
            e
        });
        assert_eq!(world.get::<Before>(e), Some(&Before(2)));
    }

    #[test]
    fn a_long_chain_of_hooks_does_not_recurse() {
        let mut world = scripted(|world, _, _| {
            if world.len() < 30_000 {
                world.commands().spawn(C::new(0));
            }
        });
        world.spawn(C::new(0));
        assert_eq!(world.len(), 30_000);
    }

    #[test]
    fn dependants_go_first_and_once_despite_repeats_cycles_and_dead_ids() {
        for despawn in ways::despawns() {
            let mut world = strict();
            let [root, a, b, leaf, bystander, dead] =
                [0, 1, 2, 3, 4, 5].map(|n| world.spawn(whole(n)));
            world.despawn(dead).unwrap();
            for (owner, owned) in [(root, [a, b, a]), (a, [leaf, dead, a]), (b, [leaf, root, a])] {
                world.insert(owner, Owns(owned.to_vec())).unwrap();
            }
            take_calls(&mut world);
            despawn(&mut world, root);
            let order = [(leaf, 3), (a, 1), (b, 2), (root, 0)];
            assert_calls(&mut world, &order.map(|(e, n)| (Remove, e, n)));
            assert_eq!(world.query::<Entity>().single(), Ok(bystander));
        }
    }

    #[test]
    fn a_childs_hook_can_read_its_parent_during_a_subtree_despawn() {
        let clear: fn(&mut Game, Entity) = |world, _| world.clear();
        for despawn in ways::despawns().chain([clear]) {
            let mut world = scripted(|world, hook, e| {
                let depth = world.get::<Before>(e).unwrap().0;
                if hook == Remove && depth > 0 {
                    let parent = world.tree::<Scene>().parent(e).unwrap();
                    assert_eq!(world.get::<Before>(parent), Some(&Before(depth - 1)));
                }
            });
            let [root, child, leaf] = [0, 1, 2].map(|depth| world.spawn(whole(depth)));
            world.tree_mut::<Scene>().append(root, child).unwrap();
            world.tree_mut::<Scene>().append(child, leaf).unwrap();
            take_calls(&mut world);
            despawn(&mut world, root);
            assert_calls(&mut world, &[(Remove, leaf, 2), (Remove, child, 1), (Remove, root, 0)]);
        }
    }

    #[test]
    fn a_hook_that_panics_leaves_a_usable_world_and_no_commands() {
        let operations: [fn(&mut Game, Entity); 6] = [
            |world, _| _ = world.spawn(whole(2)),
            |world, _| _ = world.spawn_batch([whole(2), whole(3)]),
            |world, e| _ = world.insert(e, C::new(2)),
            |world, e| _ = world.remove::<C>(e),
            |world, e| _ = world.despawn(e),
            |world, e| world.command(|mut commands| commands.despawn(e)),
        ];
        for operation in operations {
            let mut world = strict();
            let e = world.spawn(whole(1));
            world.resource_mut::<Script>().0 = |world, _, _| {
                world.commands().spawn(Owns(Vec::new()));
                ledger::fuse();
            };
            ledger::panicking_after(0, || operation(&mut world, e));
            world.resource_mut::<Script>().0 = |_, _, _| {};
            assert_eq!(world.query::<(&Before, &C, &After)>().count(), world.len());
            world.despawn(e).unwrap();
            world.clear();
            assert!(world.is_empty());
        }
    }
);

#[test]
fn each_destructor_runs_once_whatever_a_hook_removes() {
    #[derive(Component)]
    #[component(hooks)]
    struct Counted<const N: u32>;

    impl<const N: u32> Drop for Counted<N> {
        fn drop(&mut self) {
            ledger::dropped(N);
        }
    }

    impl<const N: u32> Hooks<Pair> for Counted<N> {
        fn on_remove(world: &mut HookContext<Pair>, e: Entity) {
            world.resource_mut::<Calls>().0.push((Remove, e, N));
            let mut commands = world.commands();
            commands.remove::<Counted<1>>(e);
            commands.remove::<Counted<0>>(e);
            commands.despawn(e);
        }
    }

    world! { struct Pair { components { Counted<0>, Counted<1> } resources { Calls } } }

    for remove in ways::hooked_removes::<Pair, Counted<0>>().chain(ways::despawns()) {
        let mut world = Pair::new();
        (0..2).for_each(ledger::made);
        let e = world.spawn((Counted::<0>, Counted::<1>));
        remove(&mut world, e);
        assert_eq!(world.resource::<Calls>().0, [(Remove, e, 0), (Remove, e, 1)]);
        assert_eq!((world.len(), ledger::alive()), (0, vec![]));
    }
}
