//! Required and immutable components.

use super::ways;
use crate::ledger;
use ecs::prelude::*;

#[derive(Component, Default, PartialEq, Debug)]
#[component(track)]
struct Mass(u32);

#[derive(Component)]
#[component(hooks, require(Mass))]
struct Shape;

impl Default for Shape {
    fn default() -> Self {
        ledger::fuse();
        Self
    }
}

/// The components whose `on_insert` has run, in order.
#[derive(Default)]
struct Inserted(Vec<&'static str>);

impl<W: World + HasComponent<Mass> + HasResource<Inserted>> Hooks<W> for Shape {
    fn on_insert(world: &mut HookContext<W>, e: Entity) {
        assert!(world.has::<Mass>(e));
        world.resource_mut::<Inserted>().0.push("Shape");
    }
}

on_each_storage!(
    #[derive(Default)]
    #[component(require(Shape))]
    struct C;

    /// Requires `C`, which requires `Shape`, which requires `Mass`.
    #[derive(Component)]
    #[component(hooks, require(C))]
    struct Body;

    impl Hooks<Game> for Body {
        fn on_insert(world: &mut HookContext<Game>, _: Entity) {
            world.resource_mut::<Inserted>().0.push("Body");
        }
    }

    world! { struct Game { components { Body, C, Shape, Mass } resources { Inserted } } }

    fn parts(world: &Game, e: Entity) -> Option<(&C, &Mass)> {
        world.query_filtered::<(&C, &Mass), With<Shape>>().get(e)
    }

    #[test]
    fn requirements_are_transitive_and_their_hooks_run_first() {
        let mut world = Game::new();
        let mut ids = Vec::from_iter(ways::spawns().map(|spawn| spawn(&mut world, Body)));
        for insert in ways::bundle_inserts() {
            let e = world.spawn(());
            insert(&mut world, e, Body);
            ids.push(e);
        }
        assert!(ids.iter().all(|&e| parts(&world, e) == Some((&C::new(0), &Mass(0)))));
        assert_eq!(world.resource::<Inserted>().0, ["Shape", "Body"].repeat(6));
        assert_eq!(world.run_as("reader", |added: Query<(), Added<Mass>>| added.count()), 6);
    }

    #[test]
    fn every_entity_of_a_batch_gets_its_requirements() {
        let mut world = Game::new();
        let ids = world.spawn_batch((0..100).map(C::new));
        assert!((0..).zip(ids).all(|(n, e)| parts(&world, e) == Some((&C::new(n), &Mass(0)))));
    }

    #[test]
    fn a_value_on_the_entity_or_in_the_bundle_wins_over_the_default() {
        for insert in ways::bundle_inserts() {
            let mut world = Game::new();
            let e = world.spawn(Mass(3));
            insert(&mut world, e, (Body, C::new(4)));
            assert_eq!(parts(&world, e), Some((&C::new(4), &Mass(3))));
            assert_eq!(world.resource::<Inserted>().0, ["Shape", "Body"]);
        }
    }

    #[test]
    fn a_requirement_holds_only_at_the_moment_of_an_insert() {
        let mut world = Game::new();
        let e = world.spawn(Body);
        assert!(world.remove::<C>(e).is_some() && world.has::<Body>(e));
        world.insert(e, Body).unwrap();
        assert!(world.remove::<Body>(e).is_some() && world.has::<C>(e));
    }

    #[test]
    fn a_default_that_panics_leaves_a_usable_world() {
        let mut world = Game::new();
        ledger::panicking_after(0, || world.spawn(Body));
        world.clear();
        let e = world.spawn(Body);
        assert!(parts(&world, e).is_some());
        assert_eq!((world.len(), world.query::<&C>().count()), (1, 1));
    }
);

#[test]
fn components_may_require_each_other() {
    #[derive(Component, Default)]
    #[component(require(Egg))]
    struct Hen;

    #[derive(Component, Default)]
    #[component(require(Hen))]
    struct Egg;

    world! { struct Farm { components { Hen, Egg } } }

    let mut world = Farm::new();
    world.spawn(Hen);
    world.spawn(Egg);
    assert_eq!(world.query::<(&Hen, &Egg)>().count(), 2);
}

#[test]
fn hooks_see_every_change_to_an_immutable_component() {
    #[derive(Component)]
    #[component(immutable, hooks)]
    struct Name(&'static str);

    #[derive(Default)]
    struct Index(std::collections::BTreeMap<&'static str, Entity>);

    impl Hooks<Town> for Name {
        fn on_insert(world: &mut HookContext<Town>, e: Entity) {
            let name = world.get::<Name>(e).unwrap().0;
            world.resource_mut::<Index>().0.insert(name, e);
        }

        fn on_replace(world: &mut HookContext<Town>, e: Entity) {
            Self::on_remove(world, e);
        }

        fn on_remove(world: &mut HookContext<Town>, e: Entity) {
            let name = world.get::<Name>(e).unwrap().0;
            world.resource_mut::<Index>().0.remove(name);
        }
    }

    world! { struct Town { components { Name } resources { Index } } }

    let mut world = Town::new();
    let [a, b, c] = ["a", "b", "c"].map(|name| world.spawn(Name(name)));
    world.insert(a, Name("z")).unwrap();
    world.despawn(b).unwrap();
    assert_eq!(world.resource::<Index>().0, [("c", c), ("z", a)].into());
}
