//! Components of unusual alignment and size.

use super::ways;
use ecs::prelude::*;

macro_rules! aligned {
    ($module:ident, $alignment:literal) => {
        mod $module {
            use super::*;

            on_each_storage!(
                #[derive(Clone)]
                #[repr(align($alignment))]
                struct C;

                world! { #[derive(Clone)] struct Game { components { C } } }

                #[test]
                fn every_reference_is_aligned() {
                    let mut world = Game::new();
                    let ids: Vec<_> = world.spawn_batch((0..200).map(C::new)).collect();
                    ids[..70].iter().for_each(|&e| world.despawn(e).unwrap());
                    world.shrink_to_fit();
                    ways::spawns().for_each(|spawn| _ = spawn(&mut world, C::new(0)));
                    for world in [world.clone(), world] {
                        let query = world.query::<&C>();
                        let mut found: Vec<*const C> = Vec::new();
                        query.for_each(|c| found.push(c));
                        found.extend(query.iter().slices().map(<[C]>::as_ptr));
                        found.push(world.get::<C>(ids[199]).unwrap());
                        assert!(found.iter().all(|c| c.addr() % $alignment == 0));
                        assert_eq!(query.get(ids[199]), Some(&C::new(199)));
                    }
                }
            );
        }
    };
}

aligned!(to_a_cache_line, 64);
aligned!(to_a_memory_page, 4096);

const LARGE: usize = 64 << 10;

/// Runs `test` on the stack that a spawned thread has by default. A page of large components is
/// twice its size.
fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

macro_rules! large {
    ($module:ident, $($option:ident)?) => {
        mod $module {
            use super::*;

            #[derive(Component, Clone, PartialEq)]
            #[component($($option)?)]
            struct Large([u8; LARGE]);

            #[derive(Component, Clone, PartialEq)]
            struct Small;

            world! { #[derive(Clone, PartialEq)] struct Game { components { Large, Small } } }

            fn large(byte: u8) -> Large {
                Large([byte; LARGE])
            }

            fn one(byte: u8) -> (Game, Entity) {
                let mut world = Game::new();
                let e = world.spawn(large(byte));
                (world, e)
            }

            fn byte(world: &Game, e: Entity) -> Option<u8> {
                world.get::<Large>(e).map(|large| large.0[LARGE - 1])
            }

            #[test]
            fn is_spawned() {
                on_a_small_stack(|| {
                    for spawn in ways::spawns() {
                        let mut world = Game::new();
                        let e = spawn(&mut world, (large(1), Small));
                        assert_eq!(byte(&world, e), Some(1));
                    }
                    let mut world = Game::new();
                    let last = world.spawn_batch((0..70).map(large)).last().unwrap();
                    assert_eq!(byte(&world, last), Some(69));
                });
            }

            #[test]
            fn is_inserted_and_replaced() {
                on_a_small_stack(|| {
                    for insert in ways::inserts() {
                        let mut world = Game::new();
                        let e = world.spawn(());
                        (1..=2).for_each(|n| insert(&mut world, e, large(n)));
                        assert_eq!(byte(&world, e), Some(2));
                    }
                    for insert in ways::bundle_inserts() {
                        let (mut world, e) = one(1);
                        insert(&mut world, e, (large(2), Small));
                        assert_eq!(byte(&world, e), Some(2));
                    }
                });
            }

            #[test]
            fn is_made_on_demand() {
                on_a_small_stack(|| {
                    let mut world = Game::new();
                    let [a, b] = [(), ()].map(|empty| world.spawn(empty));
                    world.entity_mut(a).unwrap().get_or_insert_with(|| large(1)).unwrap();
                    world.split::<Edit<Large>>().get_or_insert_with(b, || large(2)).unwrap();
                    assert_eq!([byte(&world, a), byte(&world, b)], [Some(1), Some(2)]);
                });
            }

            #[test]
            fn is_removed() {
                on_a_small_stack(|| {
                    for remove in ways::removes::<Game, Large>().chain(ways::despawns()) {
                        let (mut world, e) = one(1);
                        remove(&mut world, e);
                        assert_eq!(byte(&world, e), None);
                    }
                    for clear in ways::clears::<Game, Large>() {
                        let (mut world, e) = one(1);
                        clear(&mut world);
                        assert_eq!(byte(&world, e), None);
                    }
                });
            }

            #[test]
            fn is_iterated_moved_and_cloned() {
                on_a_small_stack(|| {
                    let (mut world, first) = one(1);
                    let e = world.spawn((large(2), Small));
                    world.despawn(first).unwrap();
                    world.shrink_to_fit();
                    world.reserve::<Large>(100);
                    let saved = world.clone();
                    let runs = world.query_mut::<&mut Large>().into_iter().slices();
                    runs.for_each(|run| run[0].0.fill(3));
                    world.query::<&Large>().for_each(|large| assert_eq!(large.0[0], 3));
                    world.clone_from(&saved);
                    assert!(world == saved);
                    assert_eq!(byte(&world, e), Some(2));
                });
            }
        }
    };
}

large!(large_dense,);
large!(large_sparse, sparse);
large!(large_tracked, track);

#[test]
fn a_large_component_passes_through_hooks_and_requirements() {
    #[derive(Component)]
    #[component(hooks)]
    struct Large([u8; LARGE]);

    #[derive(Component)]
    #[component(require(Large))]
    struct Needy;

    impl Default for Large {
        fn default() -> Self {
            Self([1; LARGE])
        }
    }

    impl Hooks<Game> for Large {
        fn on_replace(world: &mut HookContext<Game>, _: Entity) {
            world.commands().spawn(Large::default());
        }
    }

    world! { struct Game { components { Large, Needy } } }

    on_a_small_stack(|| {
        let mut world = Game::new();
        let e = world.spawn(Needy);
        ways::bundle_inserts().for_each(|insert| insert(&mut world, e, Large::default()));
        ways::hooked_removes::<Game, Large>().for_each(|remove| remove(&mut world, e));
        assert_eq!(world.query::<&Large>().iter().map(|large| large.0[0]).sum::<u8>(), 3);
    });
}
