//! What a world allocates, and what it gives back.

use crate::heap::measure;
use ecs::prelude::*;
use std::panic::{self, AssertUnwindSafe};

#[derive(Component)]
struct Dense(#[allow(dead_code)] u32);

#[derive(Component)]
#[component(sparse)]
struct Sparse(#[allow(dead_code)] u32);

#[derive(Component)]
struct Tag;

#[derive(Component)]
#[component(track)]
struct Tracked(u32);

struct Ping(#[allow(dead_code)] u32);

world! { struct Mixed { components { Dense, Sparse, Tag, Tracked } events { Ping } } }

/// The bytes that giving `value` to each of `COUNT` entities takes, for each of them.
fn bytes_each<T>(value: fn() -> T) -> f64
where
    Mixed: Accepts<T> + Accepts<()>,
{
    const COUNT: usize = 1 << 16;
    let mut world = Mixed::new();
    let ids: Vec<_> = world.spawn_batch([(); COUNT]).collect();
    world.shrink_to_fit();
    let ((), usage) = measure(|| {
        ids.iter().for_each(|&e| world.insert(e, value()).unwrap());
        world.shrink_to_fit();
    });
    usage.retained as f64 / COUNT as f64
}

#[test]
fn a_component_pays_only_for_what_it_declares() {
    // Each block of 64 has a row of 16 bytes and a stamp of 8. The order of a sparse column has stamps too.
    let masks = 0.4;
    assert!(bytes_each(|| Tag) < masks);
    assert!(bytes_each(|| Dense(0)) < 4.0 + masks);
    assert!(bytes_each(|| Sparse(0)) < 4.0 + 8.0 + masks + 0.15);
    assert!(bytes_each(|| Tracked(0)) < 4.0 + 16.0 + 2.0 * masks);
}

#[test]
fn a_steady_tick_allocates_nothing() {
    fn respawn(old: Query<Entity, With<Tag>>, mut commands: Commands<Mixed>) {
        for e in old {
            commands.despawn(e);
            commands.spawn((Tag, Dense(0), Sparse(0), Tracked(0)));
        }
    }
    fn ping(changed: Query<&Tracked, Changed<Tracked>>, mut pings: EventWriter<Ping>) {
        pings.extend(changed.iter().map(|tracked| Ping(tracked.0)));
    }
    fn listen(mut pings: EventReader<Ping>, mut removed: Removed<Tracked>) {
        assert_eq!((pings.read().count(), removed.read().count()), (100, 100));
    }

    let (mut world, mut tick) = (Mixed::new(), Schedule::new("tick"));
    world.spawn_batch((0..100).map(|_| (Tag, Tracked(0))));
    tick.add(respawn).add(ping).add(listen);
    let mut run = || (0..50).for_each(|_| tick.run(&mut world).unwrap());
    run();
    assert_eq!(measure(run).1.calls, 0);
}

#[test]
fn a_million_ticks_of_churn_level_off() {
    let mut world = Mixed::new();
    let mut ids: Vec<_> = world.spawn_batch([(); 251]).collect();
    let mut churn = |ticks: std::ops::Range<u32>| {
        for tick in ticks {
            let victim = &mut ids[(tick.wrapping_mul(0x9e37_79b1) >> 8) as usize % 251];
            world.despawn(*victim).unwrap();
            *victim = match tick / 1000 % 5 {
                0 => world.spawn(Dense(tick)),
                1 => world.spawn((Sparse(tick), Tag)),
                2 => world.spawn(Tracked(tick)),
                3 => world.spawn((Dense(tick), Tracked(tick))),
                _ => world.spawn(Tag),
            };
            world.send(Ping(tick));
        }
    };
    let ((), early) = measure(|| churn(0..200_000));
    let ((), late) = measure(|| churn(200_000..1_000_000));
    assert!(early.peak < 1 << 20, "{early:?}");
    assert!(late.peak < 1 << 12, "{late:?}");
}

#[test]
fn entities_of_one_shape_share_blocks_however_they_are_interleaved() {
    let mut world = Mixed::new();
    for n in 0..640 {
        if n % 2 == 0 {
            world.spawn((Dense(n), Tag))
        } else {
            world.spawn((Tag, Dense(n)))
        };
        world.spawn(Tracked(n));
    }
    let runs = world.query::<&Dense>().iter().slices().map(<[Dense]>::len);
    assert_eq!(Vec::from_iter(runs), [64; 10]);
}

on_each_storage!(
    #[derive(Clone)]
    struct C;

    world! { #[derive(Clone, PartialEq, Debug)] struct Game { components { C } } }

    #[test]
    fn spawning_what_was_reserved_allocates_nothing() {
        let mut world = Game::new();
        world.spawn(C::new(0));
        world.reserve::<C>(10_000);
        let ((), usage) = measure(|| (0..10_000).for_each(|n| _ = world.spawn(C::new(n))));
        assert_eq!((usage.calls, world.len()), (0, 10_001));
    }

    #[test]
    fn reserving_too_much_fails_clearly_and_changes_nothing() {
        let mut world = Game::new();
        world.spawn(C::new(1));
        let (before, memory) = (world.clone(), world.memory());
        for count in [usize::MAX, u32::MAX as usize] {
            let panic = panic::catch_unwind(AssertUnwindSafe(|| world.reserve::<C>(count)));
            let message = *panic.unwrap_err().downcast::<String>().unwrap();
            assert_eq!(message, format!("capacity overflow: no room for {count} more entities"));
            assert_eq!((&world, world.memory()), (&before, memory.clone()));
        }
    }

    #[test]
    fn shrinking_an_emptied_world_keeps_a_few_bytes_for_each_slot() {
        let (_world, usage) = measure(|| {
            let mut world = Game::new();
            world.spawn_batch((0..100_000).map(C::new));
            world.clear();
            world.shrink_to_fit();
            world
        });
        // A tracked column also keeps its newest removals.
        assert!(usage.retained < 100_000 * 5 + 16_384 * 8 + 20_000, "{usage:?}");
    }

    #[test]
    fn a_dropped_world_frees_all_that_it_allocated() {
        let ((), usage) = measure(|| {
            let mut world = Game::new();
            world.spawn_batch((0..1000).map(C::new));
            world.run(|mut commands: Commands<Game>| commands.spawn(C::new(0)));
        });
        assert!(usage.peak > 0 && usage.retained == 0, "{usage:?}");
    }
);
