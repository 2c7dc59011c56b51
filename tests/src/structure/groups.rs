use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn an_entity_starts_as_a_group_of_one_and_a_dead_id_is_in_none() {
    let (mut world, [a, b]) = world_of::<Linked, 2>();
    let gone = dead(&mut world);
    let groups = world.groups::<Squad>();
    assert!(groups.members(a).eq([a]));
    assert!(groups.together(a, a) && !groups.together(a, b));
    assert_eq!(groups.members(gone).next(), None);
    assert!(!groups.together(gone, gone) && !groups.together(a, gone));
}

#[test]
fn merging_within_a_group_changes_nothing() {
    let (mut world, ids) = world_of::<Linked, 5>();
    ids[..4].iter().for_each(|&e| world.groups_mut::<Squad>().merge(ids[0], e).unwrap());
    let before = world.clone();
    for (a, b) in [(0, 1), (0, 2), (3, 1), (2, 2), (4, 4)] {
        world.groups_mut::<Squad>().merge(ids[a], ids[b]).unwrap();
    }
    assert_eq!(world, before);
}

#[test]
fn merging_with_a_dead_id_is_an_error_that_changes_nothing() {
    let (mut world, [a]) = world_of::<Linked, 1>();
    let gone = dead(&mut world);
    let before = world.clone();
    for (x, y) in [(a, gone), (gone, a), (gone, gone)] {
        assert_eq!(world.groups_mut::<Squad>().merge(x, y), Err(NoSuchEntity(gone)));
    }
    world.groups_mut::<Squad>().leave(gone);
    assert_eq!(world, before);
}

#[test]
fn two_groupings_are_independent() {
    let (mut world, [a, b, c]) = world_of::<Linked, 3>();
    world.groups_mut::<Squad>().merge(a, b).unwrap();
    world.groups_mut::<Island>().merge(b, c).unwrap();
    world.groups_mut::<Island>().leave(a);
    assert_eq!(squad(&world, b), [a, b]);
    assert!(world.groups::<Island>().members(b).eq([b, c]));
}

#[test]
fn a_system_reads_groups_beside_a_mutable_query_and_changes_them_by_command() {
    let (mut world, ids @ [a, b, c]) = world_of::<Linked, 3>();
    ids.into_iter().for_each(|entity| world.insert(entity, Rank(0)).unwrap());
    let new = world.run(|groups: GroupsRef<Squad>, mut commands: Commands<Linked>| {
        let [new, gone] = [(); 2].map(|()| commands.spawn(()));
        commands.despawn(gone);
        [gone, new, b, c].into_iter().for_each(|other| commands.merge::<Squad>(a, other));
        commands.leave::<Squad>(b);
        assert!(!groups.together(a, c));
        new
    });
    assert!(world.take_command_error().is_none());
    assert_eq!(squad(&world, a), [a, c, new]);
    world.run(|groups: GroupsRef<Squad>, mut ranks: Query<(Entity, &mut Rank)>| {
        ranks.for_each(|(entity, rank)| rank.0 = groups.members(entity).count() as u32);
    });
    assert_eq!(ids.map(|entity| world.get::<Rank>(entity).unwrap().0), [3, 1, 3]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// The model gives each entity the number of its part.
    #[test]
    fn groups_are_the_parts_of_a_partition(
        steps in prop::collection::vec((0..8u8, 0..12usize, 0..12usize), 0..100),
    ) {
        let (mut world, mut ids) = world_of::<Linked, 12>();
        let mut parts: [usize; 12] = std::array::from_fn(|i| i);
        for (unused_part, (verb, a, b)) in (12..).zip(steps) {
            match verb {
                0 => world.groups_mut::<Squad>().leave(ids[a]),
                1 => _ = world.remove::<Group<Squad>>(ids[a]),
                2 => {
                    world.despawn(ids[a]).unwrap();
                    ids[a] = world.spawn(());
                }
                _ => world.groups_mut::<Squad>().merge(ids[a], ids[b]).unwrap(),
            }
            if verb < 3 {
                parts[a] = unused_part;
            } else {
                parts = parts.map(|part| if part == parts[b] { parts[a] } else { part });
            }

            let groups = world.groups::<Squad>();
            for (entity, part) in ids.into_iter().zip(parts) {
                let mut expected = Vec::new();
                for (other, its_part) in ids.into_iter().zip(parts) {
                    prop_assert_eq!(groups.together(entity, other), part == its_part);
                    expected.extend((part == its_part).then_some(other));
                }
                expected.sort();
                prop_assert_eq!(squad(&world, entity), expected);
                prop_assert_eq!(groups.members(entity).next(), Some(entity));
            }
        }
    }
}
