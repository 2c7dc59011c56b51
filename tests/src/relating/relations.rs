use super::*;
use crate::heap::measure;

#[test]
fn both_ends_are_in_the_order_linked_and_a_repeat_changes_nothing() {
    let (mut world, [a, b, c]) = world_of();
    link(&mut world, &[(a, c), (b, c), (a, a), (a, b)]);
    let before = world.clone();
    link(&mut world, &[(a, c)]);
    assert_eq!(world, before);
    assert_eq!(
        [ends(&world, a), ends(&world, c)],
        [[vec![c, a, b], vec![a]], [vec![], vec![a, b]]]
    );

    assert_eq!([(); 2].map(|()| world.relation_mut::<Knows>().unlink(a, c)), [true, false]);
    link(&mut world, &[(a, c)]);
    assert_eq!((&ends(&world, a)[0], &ends(&world, c)[1]), (&vec![a, b, c], &vec![b, a]));
    let knows = world.relation::<Knows>();
    assert!(knows.contains(a, b) && !knows.contains(b, a) && knows.targets(a).rev().eq([c, b, a]));
}

#[test]
fn a_dead_id_is_an_error_that_changes_nothing_and_a_command_with_one_is_skipped() {
    let (mut world, [a, dead]) = world_of();
    world.despawn(dead).unwrap();
    let before = world.clone();
    let mut knows = world.relation_mut::<Knows>();
    assert_eq!([knows.link(a, dead), knows.link(dead, a)], [Err(NoSuchEntity(dead)); 2]);
    assert!(!knows.unlink(a, dead));
    world.run(|mut commands: Commands<Game>| commands.link::<Knows>(a, dead));
    assert_eq!((world.diff(&before), ends(&world, dead)), (vec![], [vec![], vec![]]));
    assert!(world.take_command_error().is_none());
}

#[test]
fn each_way_of_losing_the_component_removes_the_links_at_their_other_ends() {
    let ways: [fn(&mut Game, Entity); 4] = [
        |world, e| world.despawn(e).unwrap(),
        |world, e| assert_eq!(world.remove(e), Some(Relation::<Knows>::default())),
        |world, e| world.insert(e, world.get::<Relation<Knows>>(e).unwrap().clone()).unwrap(),
        |world, e| drop(world.move_out([e])),
    ];
    for way in ways {
        let (mut world, [a, b, c]) = world_of();
        link(&mut world, &[(a, b), (b, b), (b, c), (c, b), (a, c)]);
        way(&mut world, b);
        let expected = [[vec![c], vec![]], [vec![], vec![]], [vec![], vec![a]]];
        assert_eq!([a, b, c].map(|e| ends(&world, e)), expected);
    }
}

#[test]
fn the_rules_keep_one_target_and_despawn_sources_even_in_a_cycle() {
    let (mut world, [poison, orc, elf, rash]) = world_of();
    world.run(|mut commands: Commands<Game>| {
        for (source, target) in [(poison, orc), (poison, elf), (rash, poison), (elf, rash)] {
            commands.link::<Afflicts>(source, target);
        }
    });
    assert_eq!(world.run(|links: RelationRef<Afflicts>| links.target(poison)), Some(elf));
    world.despawn(orc).unwrap();
    assert_eq!(world.len(), 3);
    world.despawn(elf).unwrap();
    assert!(world.is_empty());
}

#[test]
fn a_hook_sees_the_links_of_its_entity_and_may_despawn_their_other_ends() {
    #[derive(Component)]
    #[component(hooks(always))]
    struct Bomb;

    world! { struct Field { components { Relation<Knows>, Bomb } } }

    impl Hooks<Field> for Bomb {
        fn on_remove(world: &mut HookContext<Field>, entity: Entity) {
            for near in Vec::from_iter(world.relation::<Knows>().targets(entity)) {
                world.commands().despawn(near);
            }
        }
    }

    let mut world = Field::new();
    let [a, b, c, onlooker] = [(); 4].map(|()| world.spawn(Bomb));
    for (source, target) in [(a, b), (b, c), (c, a), (onlooker, c)] {
        world.relation_mut::<Knows>().link(source, target).unwrap();
    }
    world.despawn(a).unwrap();
    assert_eq!((world.len(), world.relation::<Knows>().targets(onlooker).len()), (1, 0));
}

/// A scan of either end's links at each step would not end.
#[test]
fn a_hub_gains_and_loses_very_many_links_in_either_direction() {
    const COUNT: usize = 200_000;
    let (mut world, [hub]) = world_of();
    let ids = Vec::from_iter(world.spawn_batch(std::iter::repeat_n((), COUNT)));
    ids.iter().for_each(|&e| link(&mut world, &[(hub, e), (e, hub)]));
    for i in (0..COUNT / 2).map(|i| i * 7_919 % (COUNT / 2) * 2) {
        assert!(world.relation_mut::<Knows>().unlink(hub, ids[i]));
    }
    assert!(world.relation::<Knows>().targets(hub).eq(ids.iter().copied().skip(1).step_by(2)));
    assert!(measure(|| world.extract([ids[3], ids[4]])).1.peak < 2_048);
    for &e in &ids[..COUNT / 2] {
        assert_eq!(world.relation::<Knows>().sources(hub).next(), Some(e));
        world.despawn(e).unwrap();
    }
    world.despawn(hub).unwrap();
    assert!(ids.iter().all(|&e| ends(&world, e) == [[], []]));
}

#[test]
fn a_list_whose_links_come_and_go_needs_steady_memory() {
    let (mut world, ids) = world_of::<101>();
    let mut churn = |rounds: usize| {
        for &e in ids[2..].iter().cycle().take(rounds * 99) {
            world.relation_mut::<Knows>().unlink(ids[0], e);
            link(&mut world, &[(ids[0], ids[1]), (ids[0], e)]);
        }
    };
    churn(10);
    assert!(measure(|| churn(200)).1.peak < 4_096);
}

#[test]
fn copies_keep_the_links_among_them_and_a_twin_its_targets_outside() {
    let (mut world, [a, b, c, outside]) = world_of();
    link(&mut world, &[(a, c), (a, outside), (a, b), (outside, a), (b, a)]);
    let prefab = world.extract([a, b, c]);
    let text = ron::to_string(&prefab).unwrap();

    let new = world.move_in(ron::from_str(&text).unwrap());
    assert_eq!(ends(&world, new[a]), [vec![new[c], new[b]], vec![new[b]]]);

    let twin = world.clone_entity(a).unwrap();
    assert_eq!(ends(&world, twin), [vec![c, outside, b], vec![]]);

    world.relation_mut::<Afflicts>().link(b, a).unwrap();
    assert_eq!((world.extract([a]).len(), world.move_out([a]).len()), (2, 2));
}

#[test]
fn a_twin_has_its_targets_in_the_order_of_its_original() {
    world! { #[derive(Clone)] struct Fleet { components { Tree<()>, Relation<()> } } }

    let mut world = Fleet::new();
    let [ship, enemy, gun, port] = [(); 4].map(|()| world.spawn(()));
    world.tree_mut::<()>().append(ship, gun).unwrap();
    for target in [enemy, gun, port, ship] {
        world.relation_mut::<()>().link(ship, target).unwrap();
    }
    let twin = world.clone_entity(ship).unwrap();
    let twin_gun = world.tree::<()>().children(twin).next().unwrap();
    assert!(world.relation::<()>().targets(twin).eq([enemy, twin_gun, port, twin]));
}
