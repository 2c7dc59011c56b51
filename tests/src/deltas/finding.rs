use super::*;

#[test]
fn a_mirror_reads_what_has_changed_by_component() {
    let [before, after] = before_and_after();
    let [a, b, c, d] = Vec::from_iter(before.query_filtered::<Entity, Shown>())[..] else {
        panic!()
    };
    let e = after.resource::<Leader>().0.unwrap();
    let delta = after.delta::<(Listed, Hp)>(&before);
    assert!(delta.spawned().eq([e]) && delta.despawned().eq([d]));
    assert!(delta.changed::<Hp>().eq([(a, &Hp(300))]) && delta.removed::<Hp>().eq([d]));
    assert!(delta.changed::<Aim>().eq([(e, &Aim { at: a })]) && delta.removed::<Idle>().eq([a, d]));
    assert!(delta.relinked::<Tree<Scene>>().eq([b, e, a]));
    assert!(delta.relinked::<Group<Squad>>().any(|member| member == c));
    assert_eq!(delta.resource(), Some(&Leader(Some(e))));

    assert!(!delta.is_empty() && after.delta::<Listed>(&after.clone()).is_empty());
    let narrow = after.delta::<Name>(&before);
    assert_eq!((narrow.changed::<Hp>().len(), narrow.resource::<Leader>()), (0, None));
}

#[test]
fn nothing_that_is_not_listed_or_not_shown_is_in_it() {
    let mut world = Game::new();
    let open = world.spawn((Hp(1), Secret(987_654_321)));
    let hidden = world.spawn((Name("spy".into()), Hidden));
    append(&mut world, hidden, &[open]);
    world.groups_mut::<Squad>().merge(open, hidden).unwrap();
    world.relation_mut::<Knows>().link(open, hidden).unwrap();
    let text = serde_json::to_string(&world.delta_filtered::<Listed, Shown>(&Game::new())).unwrap();
    assert!(text.contains(&format!("\"{open}\"")), "{text}");
    for secret in ["Secret", "987654321", "spy", &format!("\"{hidden}\"")] {
        assert!(!text.contains(secret), "{text}");
    }
}

#[test]
fn compaction_is_no_change_and_looking_changes_neither_world() {
    let mut world = Game::new();
    let ids = Vec::from_iter(world.spawn_batch((0..500).map(Hp)));
    ids.iter().step_by(3).for_each(|&e| world.despawn(e).unwrap());
    let earlier = world.clone();
    world.compact();
    assert!(
        world.delta::<Listed>(&earlier).is_empty() && earlier.delta::<Listed>(&world).is_empty()
    );

    world.insert(ids[499], Hp(0)).unwrap();
    let checksums = [&world, &earlier].map(ecs::checksum);
    assert!(world.delta::<Hp>(&earlier).changed::<Hp>().eq([(ids[499], &Hp(0))]));
    assert!(earlier.delta::<Hp>(&world).changed::<Hp>().eq([(ids[499], &Hp(499))]));
    assert_eq!([&world, &earlier].map(ecs::checksum), checksums);
}

#[test]
fn its_size_follows_the_changes() {
    let mut world = Game::new();
    let ids = Vec::from_iter(world.spawn_batch((0..100_000).map(|_| (Hp(0), Idle))));
    append(&mut world, ids[0], &ids[1..10_000]);
    let earlier = world.clone();
    let size = |world: &Game| postcard::to_stdvec(&world.delta::<Listed>(&earlier)).unwrap().len();
    assert_eq!(size(&world), 11);
    ids.iter().rev().step_by(500).take(100).for_each(|&e| world.insert(e, Hp(u64::MAX)).unwrap());
    assert!((1_000..2_000).contains(&size(&world)), "{}", size(&world));

    world.clone_from(&earlier);
    append(&mut world, ids[0], &[ids[1], ids[5_000]]);
    world.tree_mut::<Scene>().prepend(ids[0], ids[9_999]).unwrap();
    assert_eq!(world.delta::<Listed>(&earlier).relinked::<Tree<Scene>>().count(), 3);
}
