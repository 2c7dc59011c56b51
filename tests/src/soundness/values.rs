//! Values, and what is left of them, where a column does not expect any.

use ecs::prelude::*;
use std::panic::{self, AssertUnwindSafe};

#[test]
fn a_rollback_leaves_no_change_in_a_block_that_is_gone() {
    #[derive(Component)]
    #[component(track)]
    struct Seen;

    world! { #[derive(Clone)] struct Game { components { #[transient] Seen } } }

    let mut world = Game::new();
    let ids: Vec<_> = world.spawn_batch([(); 64]).collect();
    let saved = world.clone();
    world.spawn(Seen);
    world.clone_from(&saved);

    // In a block with a gap, `for_each` looks ahead to the next one.
    ids[1..].iter().for_each(|&e| world.insert(e, Seen).unwrap());
    let mut changed = Vec::new();
    world.run_as("seen", |seen: Query<Entity, Changed<Seen>>| seen.for_each(|e| changed.push(e)));
    assert_eq!(changed, ids[1..]);
}

#[test]
fn a_component_may_have_no_values_at_all() {
    #[derive(Component, Clone, PartialEq)]
    enum Never {}

    world! { #[derive(Clone, PartialEq)] struct Game { components { Never } } }

    let mut world = Game::new();
    world.spawn_batch([(); 100]);
    world.reserve::<Never>(100);
    assert_eq!(world.spawn_batch(None::<Never>).len(), 0);
    world.query_mut::<Option<&mut Never>>().for_each(|never| assert!(never.is_none()));
    world.shrink_to_fit();
    assert!(world.clone() == world);
}

#[test]
fn a_bundle_that_panics_as_it_is_taken_apart_leaves_whole_entities() {
    #[derive(Component)]
    struct Name(String);

    struct Fragile(usize);

    impl Bundle for Fragile {
        type Parts = <Name as Bundle>::Parts;

        fn into_parts(self) -> Self::Parts {
            if self.0 == 70 {
                panic::resume_unwind(Box::new(()));
            }
            Name(self.0.to_string()).into_parts()
        }

        fn from_bundle_parts(parts: Self::Parts) -> Self {
            Self(Name::from_bundle_parts(parts).0.parse().unwrap())
        }
    }

    world! { struct Game { components { Name } } }

    let mut world = Game::new();
    let batch = || world.spawn_batch((0..100).map(Fragile));
    assert!(panic::catch_unwind(AssertUnwindSafe(batch)).is_err());
    let queued = || world.run(|mut commands: Commands<Game>| commands.spawn(Fragile(70)));
    assert!(panic::catch_unwind(AssertUnwindSafe(queued)).is_err());

    assert_eq!(world.len(), 70);
    let names = world.query::<&Name>().iter().map(|name| name.0.clone());
    assert!(names.eq((0..70).map(|n| n.to_string())));
}
