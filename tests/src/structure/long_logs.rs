//! Copying worlds whose logs are long.

use ecs::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::cell::Cell;

thread_local! {
    static CLONES: Cell<usize> = const { Cell::new(0) };
}

#[derive(Component, Clone, PartialEq)]
#[component(track)]
struct Health;

#[derive(Copy, PartialEq)]
struct Hit(usize);

#[allow(clippy::non_canonical_clone_impl)]
impl Clone for Hit {
    fn clone(&self) -> Self {
        CLONES.set(CLONES.get() + 1);
        *self
    }
}

#[derive(Clone, PartialEq)]
struct Request(Cell<bool>);

world! { #[derive(Clone, PartialEq)] struct Game { components { Health } events { Hit, Request } } }

/// Adds `count` items to the logs of hits and of removals.
fn play(world: &mut Game, count: usize, value: usize) {
    for _ in 0..count {
        world.send(Hit(value));
        let entity = world.spawn(Health);
        if value.is_multiple_of(2) {
            world.despawn(entity).unwrap();
        } else {
            world.remove::<Health>(entity);
        }
    }
}

#[test]
fn rolling_back_in_every_frame_copies_only_the_recent_items() {
    const WINDOW: usize = 8;
    let mut world = Game::new();
    play(&mut world, 20_000, 0);
    let mut ring = vec![world.clone(); WINDOW + 1];
    CLONES.set(0);
    for frame in 0..40_usize {
        let start = frame.saturating_sub(WINDOW);
        world.clone_from(&ring[start % (WINDOW + 1)]);
        for replayed in start..=frame {
            play(&mut world, 1, frame * 2);
            ring[(replayed + 1) % (WINDOW + 1)].clone_from(&world);
        }
    }
    assert!(CLONES.get() < 16_384, "{} events were cloned", CLONES.get());
    assert!(ring[40 % (WINDOW + 1)] == world);
}

#[test]
fn a_rollback_undoes_a_write_to_a_cell_in_an_event() {
    let mut world = Game::new();
    (0..500).for_each(|_| world.send(Request(Cell::new(false))));
    let saved = world.clone();
    world.run_as("serve", |mut requests: EventReader<Request>| {
        requests.read().for_each(|request| request.0.set(true));
    });
    world.clone_from(&saved);
    assert_eq!(world.diff(&saved), []);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_copy_equals_its_source_however_the_two_are_related(
        steps in prop::collection::vec((0..5_u8, 0..3_usize, 1..3_usize, 0..300_usize), 0..120),
    ) {
        let mut worlds = [(); 3].map(|()| Game::new());
        for (value, (call, to, offset, count)) in steps.into_iter().enumerate() {
            let [world, source] = worlds.get_disjoint_mut([to, (to + offset) % 3]).unwrap();
            match call {
                0 | 1 => play(world, count, value),
                2 => world.run_as("trim", |mut hits: EventReader<Hit>, mut gone: Removed<Health>| {
                    hits.clear();
                    gone.clear();
                }),
                _ => {
                    world.clone_from(source);
                    assert_eq!(world.diff(source), []);
                }
            }
        }
    }
}
