//! What a declaration gives: storages, names, bundles, resources and includes.

use ecs::EntryKind;
use ecs::prelude::*;

mod physics {
    use ecs::prelude::*;

    #[derive(Component, Default, PartialEq, Debug)]
    pub struct Mass(pub u32);

    #[derive(Component)]
    #[component(hooks, require(Mass))]
    pub struct Body;

    #[derive(Default)]
    pub struct Bodies(pub u32);

    pub struct Landed;

    library! {
        pub struct Physics { components { Mass, Body } resources { Bodies } events { Landed } }
    }

    impl<W: World + HasResource<Bodies>> Hooks<W> for Body {
        fn on_insert(world: &mut HookContext<W>, _: Entity) {
            world.resource_mut::<Bodies>().0 += 1;
        }
    }

    pub fn install<W>(schedule: &mut Schedule<W>)
    where
        W: World + Allows<(Query<'static, &'static mut Mass>, Res<'static, Bodies>)>,
    {
        schedule.add(|mut masses: Query<&mut Mass>, bodies: Res<Bodies>| {
            masses.for_each(|mass| mass.0 += bodies.0);
        });
    }
}

#[derive(Component, PartialEq, Debug)]
struct Position(i32);

#[derive(Component)]
struct Frozen;

#[derive(Component, PartialEq, Debug)]
#[component(sparse)]
struct Weapon(String);

#[derive(Component, PartialEq, Debug)]
#[component(track)]
struct Health(u32);

#[derive(Default)]
struct Clock(u32);

struct Seed(u64);

world! {
    struct Game {
        include { physics::Physics }
        components { Position, Frozen, Weapon, hp: Health }
        resources { Clock }
    }
}

world! { struct Seeded { include { physics::Physics } resources { Clock, Seed } } }

#[test]
fn attributes_choose_the_storage_and_entries_have_names() {
    let mut entries: Vec<_> = Game::new().entries().map(|e| (e.name, e.kind, e.tracked)).collect();
    entries.sort_by_key(|entry| entry.0);
    let expected = [
        ("Clock", EntryKind::Resource, false),
        ("Frozen", EntryKind::Tag, false),
        ("Physics::Bodies", EntryKind::Resource, false),
        ("Physics::Body", EntryKind::Tag, false),
        ("Physics::Landed", EntryKind::Event, false),
        ("Physics::Mass", EntryKind::Dense, false),
        ("Position", EntryKind::Dense, false),
        ("Weapon", EntryKind::Sparse, false),
        ("hp", EntryKind::Dense, true),
    ];
    assert_eq!(entries, expected);
}

#[test]
fn bundles_nest_and_mix_storages() {
    #[derive(Bundle)]
    struct Ship {
        at: Position,
        hull: Health,
    }

    #[derive(Bundle)]
    struct Armed<B: Bundle>(B, (Weapon, ()));

    for spawn in super::ways::spawns() {
        let mut world = Game::new();
        let ship = Ship { at: Position(1), hull: Health(2) };
        let e = spawn(&mut world, (Armed(ship, (Weapon("gun".into()), ())), ((Frozen,),)));
        let all = world.query_filtered::<(&Position, &Health, &Weapon), With<Frozen>>();
        assert_eq!(all.get(e), Some((&Position(1), &Health(2), &Weapon("gun".into()))));
    }
}

#[test]
fn resources_start_at_their_default_and_outlast_clear() {
    let mut world = Game::default();
    assert_eq!(world.resource::<Clock>().0, 0);
    world.resource_mut::<Clock>().0 = 3;
    world.clear();
    assert_eq!(world.resource::<Clock>().0, 3);
}

#[test]
fn the_constructor_takes_resources_in_any_order() {
    let read = |world: Seeded| (world.resource::<Seed>().0, world.resource::<Clock>().0);
    assert_eq!(read(Seeded::with_resources((Seed(7),))), (7, 0));
    assert_eq!(read(Seeded::with_resources((Seed(7), Clock(1)))), (7, 1));
    assert_eq!(read(Seeded::with_resources((Clock(1), Seed(7)))), (7, 1));
}

#[test]
fn a_library_works_in_two_worlds() {
    use physics::{Bodies, Body, Mass};

    fn mass_after_a_tick<W>(mut world: W) -> u32
    where
        W: World + Accepts<Body> + HasComponent<Mass>,
        W: Allows<(Query<'static, &'static mut Mass>, Res<'static, Bodies>)>,
    {
        let mut tick = Schedule::new("tick");
        physics::install(&mut tick);
        let [first, _] = [Body, Body].map(|body| world.spawn(body));
        tick.run(&mut world).unwrap();
        world.get::<Mass>(first).unwrap().0
    }

    assert_eq!(mass_after_a_tick(Game::new()), 2);
    assert_eq!(mass_after_a_tick(Seeded::with_resources((Seed(0),))), 2);
}

#[test]
fn a_world_may_be_called_world() {
    world! { struct World { components { Position } } }

    let mut world = World::new();
    let e = world.spawn(Position(4));
    assert_eq!(world.get::<Position>(e), Some(&Position(4)));
}
