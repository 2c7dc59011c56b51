//! Implementations by hand that disagree with themselves.

use ecs::__private::{
    Inert, NoIndex, Options, Packed, Paged, Resources, Track, Untracked, WorldState,
};
use ecs::QueryFilter;
use ecs::prelude::*;
use std::cmp::Ordering;

#[derive(Component, Clone, PartialEq, Debug)]
#[component(sparse)]
struct Name(String);

fn names(count: usize) -> impl Iterator<Item = Name> {
    (0..count).map(|n| Name(n.to_string()))
}

#[test]
fn a_component_whose_options_are_false_keeps_its_values() {
    struct Dense(String);
    struct Sparse(String);

    impl Component for Dense {
        type ColumnStorage = Paged;
        type Tracking = Track;
        type ColumnIndex = NoIndex;
        type Lifecycle = Inert;
        type Options = Options<true, true, false>;
    }

    impl Component for Sparse {
        type ColumnStorage = Packed;
        type Tracking = Untracked;
        type ColumnIndex = NoIndex;
        type Lifecycle = Inert;
        type Options = Options<true, true, true>;
    }

    world! { struct Game { components { Dense, Sparse } } }

    let mut world = Game::new();
    world.spawn_batch(names(130).map(|name| (Dense(name.0.clone()), Sparse(name.0))));
    world.sort_by::<Sparse>(|a, b| b.0.cmp(&a.0));
    let pairs = world.query::<(&Dense, &Sparse)>();
    assert_eq!(pairs.iter().filter(|(dense, sparse)| dense.0 == sparse.0).count(), 130);
}

#[test]
fn a_filter_made_of_a_mutable_term_only_selects() {
    struct Writing;

    impl QueryFilter for Writing {
        type Terms = <&'static mut Name as QueryData>::Terms;
    }

    world! { struct Game { components { Name } } }

    let mut world = Game::new();
    world.spawn_batch(names(70));
    world.spawn(());
    assert_eq!(world.query_filtered::<Entity, Writing>().iter().count(), 70);
    assert_eq!(world.query_filtered::<&Name, Or<(Writing, ())>>().iter().count(), 70);
}

#[test]
#[should_panic = "the resource `Seed` has no default and is not given"]
fn a_false_claim_to_give_a_resource_makes_no_world() {
    struct Seed;
    struct Nothing;

    impl Resources<Game> for Nothing {
        type Uses = <(Seed,) as Resources<Game>>::Uses;
        fn store(self, _: &mut WorldState<Game>) {}
    }

    world! { struct Game { resources { Seed } } }

    _ = Game::with_resources(Nothing);
}

#[test]
fn a_false_claim_to_accept_a_repeated_component_leaks_at_worst() {
    struct Twins(Name, Name);

    impl Accepts<Twins> for Game {
        type Parts = <(Name, Name) as Bundle>::Parts;
        fn parts(twins: Twins) -> Self::Parts {
            (twins.0, twins.1).into_parts()
        }
        fn bundle_from_parts(parts: Self::Parts) -> Twins {
            let (first, second) = Bundle::from_bundle_parts(parts);
            Twins(first, second)
        }
    }

    world! { struct Game { components { Name } } }

    let mut world = Game::new();
    world.spawn_batch(names(70).map(|name| Twins(Name("first".into()), name)));
    assert!(world.query::<&Name>().iter().cloned().eq(names(70)));
}

#[test]
fn a_comparison_that_is_no_order_gives_no_item_twice() {
    world! { struct Game { components { Name } } }

    let mut calls = 0_u32;
    let mut fickle = move || {
        calls += 1;
        [Ordering::Less, Ordering::Greater, Ordering::Equal][calls.count_ones() as usize % 3]
    };
    // The standard library's sort may notice and panic, which it does only for longer slices.
    for count in [10, 200] {
        let mut world = Game::new();
        world.spawn_batch(names(count));
        let mut attempt = |attempt: &mut dyn FnMut(&mut Game)| {
            _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| attempt(&mut world)));
        };
        attempt(&mut |world| world.sort_by::<Name>(|_, _| fickle()));
        attempt(&mut |world| {
            let sorted = world.query_mut::<&mut Name>().into_iter().sorted_by(|_, _| fickle());
            sorted.for_each(|name| name.0.push('!'));
        });
        let ordered = world.query::<(&Name, Entity)>().iter().in_column_order();
        let marks = ordered.map(|(name, e)| name.0.strip_prefix(&e.index().to_string()).unwrap());
        let marks: Vec<_> = marks.collect();
        assert!(marks == vec!["!"; count] || marks == vec![""; count], "{marks:?}");
    }
}
