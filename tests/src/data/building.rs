//! `Option` in bundles, and builders.

use super::*;
use crate::heap::measure;
use ecs::EntityBuilder;
use std::mem;

/// Each way to come by a builder.
const BUILDERS: [fn(&mut Game, &dyn Fn(EntityBuilder<Game>) -> Entity) -> Entity; 2] = [
    |world, build| build(world.build()),
    |world, build| world.run(|mut commands: Commands<Game>| build(commands.build())),
];

fn aim() -> Aim {
    Aim { at: None, range: 1.0 }
}

#[test]
fn options_and_builders_give_the_world_that_plain_bundles_do() {
    for compacted in [false, true] {
        let mut start = Game::new();
        if compacted {
            start.compact();
        }
        let mut worlds = [(); 6].map(|()| start.clone());
        let [plain, optional, batch, queued, built, built_later] = &mut worlds;
        let bundle =
            |n: u32| (aim(), (n % 2 == 1).then_some(Docked), (n % 3 == 1).then_some(Beacon));
        batch.spawn_batch((0..200).map(bundle));
        for n in 0..200 {
            let expected = match bundle(n) {
                (aim, None, None) => plain.spawn(aim),
                (aim, Some(docked), None) => plain.spawn((aim, docked)),
                (aim, None, Some(beacon)) => plain.spawn((aim, beacon)),
                (aim, Some(docked), Some(beacon)) => plain.spawn((aim, docked, beacon)),
            };
            let build = |builder: EntityBuilder<Game>| {
                let (aim, docked, beacon) = bundle(n);
                builder.with(aim).with(docked).with(beacon).spawn()
            };
            let ids = [
                optional.spawn(bundle(n)),
                queued.run(|mut commands: Commands<Game>| commands.spawn(bundle(n))),
                BUILDERS[0](built, &build),
                BUILDERS[1](built_later, &build),
            ];
            assert_eq!(ids, [expected; 4]);
        }
        let [mut plain, others @ ..] = worlds;
        let expected = notes(&mut plain);
        assert_eq!(expected[0], "insert Hull Docked Aim Beacon (0 above, 0 below)");
        for mut other in others {
            assert_eq!((other.diff(&plain), notes(&mut other)), (vec![], expected.clone()));
        }
    }
}

#[test]
fn inserting_none_leaves_the_component_alone_and_runs_no_hook() {
    let mut world = Game::new();
    let e = world.spawn((Hull(3), Beacon));
    notes(&mut world);
    world.insert(e, (None::<(Hull, Beacon)>, Some(Docked))).unwrap();
    world.run(|mut commands: Commands<Game>| {
        commands.insert(e, (Some(None::<Beacon>), Some(Some(aim()))));
        commands.insert(e, None::<Hull>);
    });
    assert_eq!((notes(&mut world), world.get(e)), (vec![], Some(&Hull(3))));
    assert!(world.has::<Docked>(e) && world.has::<Aim>(e));
    world.insert(e, Some(Beacon)).unwrap();
    assert_eq!(notes(&mut world).len(), 2);
}

#[test]
fn a_queued_option_on_a_dead_entity_does_not_upset_later_commands() {
    let mut world = Game::new();
    let [dead, alive] = [(); 2].map(|()| world.spawn(()));
    world.despawn(dead).unwrap();
    world.run(|mut commands: Commands<Game>| {
        commands.insert(dead, (Some(Hull(1)), None::<Docked>));
        commands.insert(alive, (None::<Hull>, Some(Docked)));
    });
    assert!(!world.has::<Hull>(alive) && world.has::<Docked>(alive));
}

#[test]
fn a_component_given_twice_has_its_last_value_and_one_hook() {
    for builder in BUILDERS {
        let mut world = Game::new();
        let e = builder(&mut world, &|b| b.with((Hull(1), Beacon)).with((Beacon, Hull(2))).spawn());
        assert_eq!(world.get(e), Some(&Hull(2)));
        assert_eq!(notes(&mut world), ["insert Hull Beacon (0 above, 0 below)"]);
        assert_eq!(world.spawn((Hull(0), Beacon)).index(), e.index() + 1);
    }
    let mut world = Counting::new();
    _ = world.build().with(Counted::new(1)).with(Counted::new(2)).spawn();
    assert_eq!(ledger::alive(), [2]);
}

#[test]
fn a_dropped_or_forgotten_builder_spawns_nothing_and_leaves_nothing_to_the_next() {
    let mut world = Counting::new();
    drop(world.build().with(Counted::new(1)));
    assert_eq!((ledger::alive(), world.len()), (vec![], 0));
    mem::forget(world.build().with((Counted::new(2), Hull(2))));
    let first = world.build().with(Hull(3)).spawn();
    mem::forget(world.build().with(Counted::new(4)));
    world.shrink_to_fit();

    let [second, third] = world.run(|mut commands: Commands<Counting>| {
        drop(commands.build().with(Counted::new(5)));
        mem::forget(commands.build().with((Counted::new(6), Hull(6))));
        let second = commands.spawn(Counted::new(7));
        [second, commands.build().with(Hull(8)).spawn()]
    });
    assert_eq!(
        (ledger::alive(), world.len()),
        (vec![2, 4, 6, 7], 3),
        "a forgotten builder leaks what it holds"
    );
    assert_eq!(
        [first, second, third].map(|e| world.get(e)),
        [Some(&Hull(3)), None, Some(&Hull(8))]
    );
    assert_eq!(world.get::<Counted>(second).unwrap().0, 7);
}

#[test]
fn a_system_that_panics_with_builders_and_options_queued_leaves_none_behind() {
    let mut world = Counting::new();
    ledger::panicking_after(0, || {
        world.run(|mut commands: Commands<Counting>| {
            commands.spawn(Some(Counted::new(1)));
            _ = commands.build().with(Counted::new(2)).spawn();
            let _open = commands.build().with(Counted::new(3));
            ledger::fuse();
        })
    });
    assert_eq!((ledger::alive(), world.len()), (vec![], 0));
    let e = world.run(|mut commands: Commands<Counting>| {
        commands.spawn(None::<Hull>);
        commands.build().with(Hull(4)).spawn()
    });
    assert_eq!(world.query::<(Entity, &Hull)>().single(), Ok((e, &Hull(4))));
}

#[test]
fn a_hook_can_build_while_other_builders_wait() {
    #[derive(Component)]
    #[component(hooks(always))]
    struct Nest(u32);

    world! { struct Nests { components { Nest, Hull } } }

    impl Hooks<Nests> for Nest {
        fn on_insert(world: &mut HookContext<Nests>, entity: Entity) {
            let depth = world.get::<Nest>(entity).unwrap().0;
            let inner = depth.checked_sub(1).map(Nest);
            _ = world.commands().build().with(inner).with(Hull(depth)).spawn();
        }
    }

    let mut world = Nests::new();
    _ = world.build().with((Nest(1), Hull(10))).spawn();
    world.run(|mut commands: Commands<Nests>| {
        _ = commands.build().with((Hull(20), Nest(0))).spawn();
        _ = commands.build().with(Hull(30)).spawn();
    });
    let rows = world.query::<(&Hull, Option<&Nest>)>();
    let mut rows = Vec::from_iter(rows.iter().map(|(hull, nest)| (hull.0, nest.map(|n| n.0))));
    rows.sort();
    assert_eq!(
        rows,
        [(0, None), (0, None), (1, Some(0)), (10, Some(1)), (20, Some(0)), (30, None)]
    );
}

#[test]
fn building_allocates_nothing_in_the_steady_state() {
    for builder in BUILDERS {
        let mut world = Game::new();
        let mut round = || {
            let e = builder(&mut world, &|b| b.with(Docked).with((aim(), Sprite(0))).spawn());
            world.despawn(e).unwrap();
        };
        round();
        assert_eq!(measure(|| (0..100).for_each(|_| round())).1.calls, 0);
    }
}

#[test]
fn data_cannot_give_a_world_more_shapes_than_a_save_may_have() {
    macro_rules! tags {
        ($($tag:ident)*) => {
            $(#[derive(Component, serde::Serialize, serde::Deserialize)] struct $tag;)*
            world! { #[world(serde)] struct Tags { components { $($tag,)* #[transient] Counted } } }

            fn spawn(world: &mut Tags, bits: u32) -> Entity {
                let mut bits = (0..).map(|i| bits >> i & 1 == 1);
                world.spawn(($(bits.next().unwrap().then_some($tag),)*))
            }
        };
    }
    tags!(A B C D E F G H I J K L M N O);

    let mut world = Tags::new();
    let last = (0..1 << 15).map(|bits| spawn(&mut world, bits)).last().unwrap();
    assert!(world.memory().blocks <= 4_096 + (1 << 15) / 64);
    let mut loaded: Tags = postcard::from_bytes(&postcard::to_stdvec(&world).unwrap()).unwrap();
    assert_eq!(loaded.entity(last).unwrap().components().count(), 15);

    // Beyond that limit too, a transient component has no say in where an entity goes.
    assert_eq!(world.spawn(O), loaded.spawn((O, Some(Counted::new(1)))));
}

#[test]
fn the_placeholder_is_dead_and_no_save_can_bring_it_to_life() {
    let mut world = Game::new();
    world.spawn(());
    assert!(!world.contains(Entity::PLACEHOLDER) && world.despawn(Entity::PLACEHOLDER).is_err());
    let mut save = serde_json::to_value(&world).unwrap();
    save["entities"]["alive"] = serde_json::json!([Entity::PLACEHOLDER]);
    assert!(serde_json::from_value::<Game>(save).is_err());
}

#[test]
fn a_builder_of_large_components_fits_on_a_small_stack() {
    #[derive(Component)]
    struct Big<const N: usize>([u8; 64 << 10]);
    world! { struct Heavy { components { Big<0>, Big<1>, Hull } } }

    let build = || {
        let mut world = Heavy::new();
        let builder = world.build().with(Big::<0>([1; 64 << 10]));
        let entity = builder.with((Hull(1), Some(Big::<1>([2; 64 << 10])))).spawn();
        world.get::<Big<0>>(entity).unwrap().0[9] + world.get::<Big<1>>(entity).unwrap().0[9]
    };
    let thread = std::thread::Builder::new().stack_size(2 << 20).spawn(build).unwrap();
    assert_eq!(thread.join().unwrap(), 3);
}
