//! Implementations by hand that disagree with themselves.

use ecs::__private::{
    AsComponent, EntryVisitor, Inert, Options, Resources, Storing, Track, Untracked, deserialize,
    serialize, visit,
};
use ecs::QueryFilter;
use ecs::bounds::Persistent;
use ecs::prelude::*;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
#[component(sparse)]
struct Name(String);

fn names(count: usize) -> impl Iterator<Item = Name> {
    (0..count).map(|n| Name(n.to_string()))
}

#[test]
fn a_component_whose_options_name_another_storage_keeps_its_values() {
    struct Dense(String);
    struct Sparse(String);

    impl Component for Dense {
        const SPARSE: bool = false;
        type Tracking = Track;
        type Lifecycle = Inert;
        type Options = Options<true, true, false, true>;
    }

    impl Component for Sparse {
        const SPARSE: bool = true;
        type Tracking = Untracked;
        type Lifecycle = Inert;
        type Options = Options<false, true, true, true>;
    }

    world! { struct Game { components { Dense, Sparse } } }

    let mut world = Game::new();
    world.spawn_batch(names(130).map(|name| (Dense(name.0.clone()), Sparse(name.0))));
    world.sort_by::<Dense>(|a, b| b.0.cmp(&a.0));
    assert_eq!(world.query_mut::<&mut Dense>().into_iter().in_column_order().count(), 0);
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
        fn store(self, _: &mut super::swaps::Store<Game>) {}
    }

    world! { struct Game { resources { Seed } } }

    _ = Game::with_resources(Nothing);
}

#[test]
fn a_walk_that_visits_a_column_twice_loads_nothing() {
    world! { #[world(serde)] struct Honest { components { Name } } }
    world! { struct Game { components { Name } } }

    impl Persistent for Game {
        fn walk<V: EntryVisitor<Self>>(visitor: &mut Storing<Self, V>) {
            visit::<AsComponent, Name, _>(visitor);
            visit::<AsComponent, Name, _>(visitor);
        }
    }

    let mut world = Honest::new();
    world.spawn_batch(names(3));
    let save = serialize(&world, serde_json::value::Serializer).unwrap();
    assert!(deserialize::<Game, _>(save).is_err());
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
