use super::*;
use ecs::{AlsoDisabled, ColumnVisitor, Difference, EntryReport, OnlyDisabled};

#[test]
fn every_use_of_a_query_skips_a_disabled_entity_unless_the_filter_asks_for_it() {
    let (mut world, [a, off, b]) = world_of();
    world.disable(off).unwrap();
    let mut hps = world.query_mut::<(Entity, &mut Hp)>();
    hps.for_each(|(_, hp)| hp.0 += 1);
    hps.par_for_each(|(_, hp)| hp.0 += 1);
    hps.for_each_pair(|(_, a), (_, b)| (a.0, b.0) = (a.0 + 1, b.0 + 1));
    assert!(hps.iter().map(|(e, _)| e).eq([a, b]) && hps.count() == 2);
    assert!(!hps.contains(off) && hps.get(off).is_none() && hps.get_disjoint_mut([off]).is_err());
    assert_eq!(world.query::<&Hp>().iter().slices().count(), 2);
    assert_eq!([a, off].map(|e| world.get::<Hp>(e).unwrap().0), [3, 0]);

    assert_eq!(world.query_filtered::<Entity, OnlyDisabled>().single(), Ok(off));
    assert!(world.query_filtered::<Entity, (With<Hp>, AlsoDisabled)>().iter().eq([a, off, b]));
    assert_eq!(world.query_filtered::<(), Or<(OnlyDisabled, With<Idle>)>>().count(), 1);
    assert!(world.contains(off) && world.len() == 3);
}

#[test]
fn enabling_gives_back_the_world_as_it_was() {
    let mut world = sample();
    let hero = world.query_filtered::<Entity, With<Walking>>().single().unwrap();
    // The first time, what no reader has seen of it gets new ticks.
    world.disable(hero).and_then(|()| world.enable(hero)).unwrap();
    let before = world.clone();
    world.run(|mut commands: Commands<Game>| commands.disable(hero));
    world.entity_mut(hero).unwrap().disable().unwrap();
    assert_eq!(world.diff(&before), [Difference::Disabled(hero)]);
    assert_ne!(ecs::checksum(&world), ecs::checksum(&before));
    assert!(format!("{:?}", world.entity(hero).unwrap()).contains("(disabled)"));
    assert_eq!(
        (ends(&world, hero), world.index::<Word>().range(..).count()),
        (ends(&before, hero), 0)
    );

    world.run(|mut commands: Commands<Game>| commands.enable(hero));
    assert_eq!(ecs::checksum(&world), ecs::checksum(&before));
}

#[test]
fn the_next_entity_of_a_disabled_ones_slot_is_enabled() {
    let ways: [fn(&mut Game, Entity); 2] =
        [|world, e| world.despawn(e).unwrap(), |world, _| world.clear()];
    for way in ways {
        let (mut world, [old]) = world_of();
        world.disable(old).unwrap();
        way(&mut world, old);
        let new = world.spawn(Hp(1));
        assert_eq!((new.index(), world.query::<Entity>().single()), (old.index(), Ok(new)));
        assert_eq!([world.disable(old), world.enable(old)], [Err(NoSuchEntity(old)); 2]);
        assert!(!world.is_disabled(old));
    }
}

#[test]
fn an_edit_passes_over_it_unless_given_its_id_and_a_visitor_does_not() {
    struct Count(usize);

    impl<T: Component> ColumnVisitor<T> for Count {
        fn visit(&mut self, _: EntryReport, column: Query<(Entity, &T)>) {
            self.0 += column.count();
        }
    }

    let (mut world, [off, on]) = world_of();
    world.disable(off).unwrap();
    world.run(|mut hps: Edit<Hp>| {
        assert_eq!((hps.len(), hps.iter_mut().count()), (1, 1));
        hps.retain(|e, _| e == on);
        assert_eq!(Vec::from_iter(hps.drain()), [(on, Hp(0))]);
        assert!(hps.is_empty() && hps.contains(off));
    });
    let mut count = Count(0);
    world.visit_columns(&mut count);
    assert_eq!(count.0, 1);
}

#[test]
fn compaction_sets_disabled_entities_apart_and_brings_them_back() {
    let (mut world, ids) = world_of::<640>();
    settle(&mut world);
    ids.iter().step_by(2).for_each(|&e| world.disable(e).unwrap());
    assert_eq!(world.memory().scattered, 640);
    settle(&mut world);
    assert!(world.query::<&Hp>().iter().slices().map(<[Hp]>::len).eq([64; 5]));
    assert!(ids.iter().enumerate().all(|(i, &e)| world.is_disabled(e) == (i % 2 == 0)));

    ids.iter().step_by(4).for_each(|&e| world.enable(e).unwrap());
    settle(&mut world);
    assert_eq!((world.memory().scattered, world.query::<&Hp>().count()), (0, 480));
}

#[test]
fn a_copy_is_disabled_too() {
    let (mut world, [off, _]) = world_of();
    world.disable(off).unwrap();
    let text = serde_json::to_string(&world.extract([off])).unwrap();
    let copy = world.move_in(serde_json::from_str(&text).unwrap())[off];
    assert!(world.is_disabled(copy));
}
