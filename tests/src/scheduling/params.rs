//! `Has`, `ParamSet` and joins.

use ecs::prelude::*;

#[derive(Component, PartialEq, Debug)]
struct Dense(u32);
#[derive(Component)]
#[component(sparse, track)]
struct Packed(u32);
#[derive(Component)]
struct Tag;

world! { struct Game { components { Dense, Packed, Tag } events { u8, u16, u32 } } }

fn world() -> Game {
    let mut world = Game::new();
    for i in 0..300 {
        let e = world.spawn(Dense(i));
        let (packed, tag) = (i.is_multiple_of(3).then_some(Packed(i)), (i < 70).then_some(Tag));
        world.insert(e, (packed, tag)).unwrap();
    }
    world
}

#[test]
fn has_tells_of_each_storage_beside_a_writer() {
    type Flags = (Entity, Has<Dense>, Has<Packed>, Has<Tag>);
    let mut world = world();
    let bare = world.spawn(());
    world.run(|flags: Query<Flags>, mut all: Query<&mut Dense>, _: Query<&mut Packed>| {
        assert_eq!((flags.count(), flags.get(bare)), (301, Some((bare, false, false, false))));
        flags.for_each(|(e, dense, packed, tag)| {
            let expected = all.get_mut(e).map(|i| (i.0.is_multiple_of(3), i.0 < 70));
            assert_eq!(dense.then_some((packed, tag)), expected);
        });
    });
}

#[test]
fn a_member_of_a_set_sees_what_another_has_inserted() {
    #[derive(SystemParam)]
    struct Both<'w> {
        set: ParamSet<'w, (Edit<'static, Dense>, Query<'static, &'static Dense>)>,
    }
    let mut world = Game::new();
    let ids: Vec<_> = world.spawn_batch((0..500).map(|_| Tag)).collect();
    world.run(|Both { mut set }: Both| {
        for (count, &id) in (1..).zip(&ids) {
            set.p0().insert(id, Dense(1)).unwrap();
            assert_eq!(set.p1().iter().map(|dense| dense.0).sum::<u32>(), count);
        }
    });
}

#[test]
fn each_reader_in_and_around_a_set_has_its_own_place() {
    type Set<'w> = ParamSet<
        'w,
        (EventReader<'static, u16>, Commands<'static, Game>, EventReader<'static, u32>),
    >;
    fn read(mut first: EventReader<u8>, mut set: Set, mut last: EventReader<u16>) -> [usize; 4] {
        set.p1().spawn(());
        let (a, b) = (set.p2().read().count(), set.p0().read().take(1).count());
        [first.read().count(), a, b, last.read().count()]
    }
    let mut world = Game::new();
    world.send(0_u8);
    (0..2).for_each(|event: u16| world.send(event));
    (0..3).for_each(|event: u32| world.send(event));
    assert_eq!([(); 3].map(|()| world.run_as("read", read)), [[1, 3, 1, 2], [0, 0, 1, 0], [0; 4]]);
    assert_eq!(world.len(), 3);
}

#[test]
fn a_join_visits_only_what_both_have_and_removes_as_it_goes() {
    let (mut world, mut seen) = (world(), Vec::new());
    world.run(|mut packed: Edit<Packed>, mut tagged: Query<&mut Dense, With<Tag>>| {
        packed.retain_with(&mut tagged, |packed, dense| {
            seen.push(std::mem::take(&mut dense.0));
            packed.0.is_multiple_of(2)
        });
    });
    assert_eq!(seen, (0..70).step_by(3).collect::<Vec<_>>());
    assert_eq!(world.query::<&Packed>().count(), 100 - 12);
}

#[test]
fn a_derived_parameter_can_hold_a_set_of_generic_ones() {
    #[derive(SystemParam)]
    struct Either<'w, A: SystemParam, B: SystemParam>(ParamSet<'w, (A, B)>);

    world! { struct Game { resources { u8 } } }

    let twice = |mut either: Either<ResMut<'static, u8>, Res<'static, u8>>| {
        *either.0.p0() += 2;
        *either.0.p1()
    };
    assert_eq!(Game::new().run(twice), 2);
}
