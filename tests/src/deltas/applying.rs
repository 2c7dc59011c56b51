use super::*;
use ecs::DeltaError;

#[test]
fn hooks_run_once_for_each_change_and_see_their_entities_whole() {
    let mut s = Synced::new();
    let (parent, child) = (s.server.spawn(Lit(1)), s.server.spawn((Lit(2), Hp(5))));
    append(&mut s.server, parent, &[child]);
    assert_eq!(s.sync(), ["insert 1 Some(0) root", "insert 2 Some(5) child"]);

    s.server.insert(child, (Lit(3), Hp(6))).unwrap();
    assert_eq!(s.sync(), ["replace 2 Some(5) child", "insert 3 Some(6) child"]);
    s.server.insert(parent, Idle).unwrap();
    s.server.remove::<Hp>(parent);
    assert_eq!(s.sync(), ["remove 1 Some(0) root"]);
    s.server.despawn(parent).unwrap();
    assert_eq!(s.sync(), ["remove 3 Some(6) child"]);
    assert!(s.ids.is_empty());
}

#[test]
fn a_requirement_is_inserted_only_if_the_delta_does_not_list_it() {
    let mut s = Synced::new();
    let e = s.server.spawn(Lit(1));
    s.server.remove::<Hp>(e);
    assert_eq!(s.sync(), ["insert 1 None root"]);

    let (mut other, mut ids) = (Game::new(), EntityMap::new());
    other.apply(s.server.delta::<Lit>(&Game::new()), &mut ids).unwrap();
    assert_eq!(other.get(ids[e]), Some(&Hp(0)));
}

#[test]
fn a_replicas_readers_see_the_changes() {
    let mut s = Synced::new();
    let [a, b, _] = [1, 2, 3].map(|hp| s.server.spawn(Hp(hp)));
    let news = |changed: Query<Entity, Changed<Hp>>, mut lost: Removed<Hp>| {
        (Vec::from_iter(changed), Vec::from_iter(lost.read()))
    };
    s.sync();
    s.replica.run_as("news", news);
    s.server.insert(a, Hp(9)).unwrap();
    s.server.remove::<Hp>(b);
    s.sync();
    assert_eq!(s.replica.run_as("news", news), (vec![s.ids[a]], vec![s.ids[b]]));
}

#[test]
fn what_was_detached_or_is_still_shown_outlives_its_parent_and_a_replicas_own_child_does_not() {
    let mut s = Synced::new();
    let [parent, kept, lost, hider, seen, poison] = [(); 6].map(|()| s.server.spawn(()));
    append(&mut s.server, parent, &[kept, lost]);
    append(&mut s.server, hider, &[seen]);
    s.server.relation_mut::<Afflicts>().link(poison, hider).unwrap();
    s.sync();
    let effect = s.replica.spawn(Secret(1));
    append(&mut s.replica, s.ids[lost], &[effect]);

    s.server.tree_mut::<Scene>().detach(kept);
    s.server.despawn(parent).unwrap();
    s.server.insert(hider, Hidden).unwrap();
    s.sync();
    assert!(s.ids.len() == 3 && !s.replica.contains(effect));
    s.server.remove::<Hidden>(hider);
    s.sync();
    assert_eq!(s.replica.tree::<Scene>().parent(s.ids[seen]), Some(s.ids[hider]));
}

#[test]
fn a_reference_finds_its_entity_whenever_a_later_delta_brings_that() {
    let mut s = Synced::new();
    let prey = s.server.spawn(Hidden);
    let hunter = s.server.spawn(Aim { at: prey });
    s.server.resource_mut::<Leader>().0 = Some(prey);
    for _ in 0..2 {
        s.server.insert(prey, Hidden).unwrap();
        s.sync();
        assert!(!s.replica.contains(s.replica.get::<Aim>(s.ids[hunter]).unwrap().at));
        s.server.remove::<Hidden>(prey);
        s.sync();
        assert!(s.replica.index::<Aim>().get(&s.ids[prey]).eq([s.ids[hunter]]));
        assert_eq!(s.replica.resource::<Leader>().0, Some(s.ids[prey]));
    }
}

#[test]
fn an_id_that_is_issued_again_after_a_rollback_gets_its_new_components() {
    let mut s = Synced::new();
    let saved = s.server.clone();
    let first = s.server.spawn(Hp(1));
    s.server.insert(first, Name("first".into())).unwrap();
    s.sync();
    s.server.clone_from(&saved);
    assert_eq!(s.server.spawn(Hp(2)), first);
    s.sync();
    assert!(!s.replica.has::<Name>(s.ids[first]));
}

#[test]
fn a_delta_that_does_not_fit_changes_nothing() {
    let mut s = Synced::new();
    let [a, b] = [1, 2].map(|hp| s.server.spawn(Hp(hp)));
    let first = s.delta();
    append(&mut s.server, a, &[b]);
    s.server.spawn(Lit(1));
    let second = s.delta();

    let refusal = |prepare: &dyn Fn(&mut Game, &EntityMap), delta: &Delta<Game>| {
        let (mut replica, mut ids) = (Game::new(), EntityMap::new());
        replica.apply(first.clone(), &mut ids).unwrap();
        prepare(&mut replica, &ids);
        let before = (replica.clone(), ids.clone());
        let error = replica.apply(delta.clone(), &mut ids).unwrap_err();
        assert_eq!((replica, ids), before);
        error
    };
    assert_eq!(refusal(&|_, _| {}, &first), DeltaError::AlreadySpawned(a));

    let upside_down = |world: &mut Game, ids: &EntityMap| append(world, ids[b], &[ids[a]]);
    assert_eq!(refusal(&upside_down, &second), DeltaError::Cycle { tree: "Tree<Scene>" });
    assert_eq!(s.replica.apply(second, &mut s.ids), Err(DeltaError::UnknownEntity(b)));
}

#[test]
fn a_map_can_start_with_entities_that_both_sides_have() {
    let (mut server, mut replica, mut ids) = (Game::new(), Game::new(), EntityMap::new());
    let (door, our_door) = (server.spawn(Hp(1)), replica.spawn((Hp(1), Idle)));
    ids.insert(door, our_door);
    let earlier = server.clone();
    let key = server.spawn(Aim { at: door });
    replica.apply(server.delta::<Aim>(&earlier), &mut ids).unwrap();
    assert_eq!(replica.get(ids[key]), Some(&Aim { at: our_door }));
}

#[test]
fn a_delta_and_a_handle_tell_what_is_disabled() {
    #[derive(Component, Clone, PartialEq)]
    struct Lamp;
    world! { #[derive(Clone)] struct Street { components { Lamp } } }

    let mut world = Street::new();
    let [lit, dark] = [(); 2].map(|()| world.spawn(Lamp));
    world.disable(dark).unwrap();
    let earlier = world.clone();
    world.enable(dark).and(world.disable(lit)).unwrap();

    let delta = world.delta::<Lamp>(&earlier);
    assert!(delta.disabled().eq([lit]) && delta.enabled().eq([dark]));
    assert!(world.entity(lit).unwrap().is_disabled());
    assert!(!world.entity_mut(dark).unwrap().is_disabled());
}

#[test]
fn a_listed_resource_that_hooks_keep_ends_as_in_the_source() {
    #[derive(Component, Clone, PartialEq)]
    #[component(hooks(always))]
    struct Enemy;

    impl Hooks<Arena> for Enemy {
        fn on_insert(world: &mut HookContext<Arena>, _: Entity) {
            assert_eq!(world.resource::<String>(), "cave", "the hook finds the delta in place");
            *world.resource_mut::<u32>() += 1;
            world.commands().queue(|world| *world.resource_mut::<u32>() += 10);
        }
    }

    world! { struct Arena { components { Enemy } resources { u32, String } } }

    let (mut server, mut replica) = (Arena::with_resources((String::from("cave"),)), Arena::new());
    server.spawn_batch([Enemy, Enemy, Enemy]);
    let delta = server.delta::<(Enemy, Res<u32>, Res<String>)>(&replica);
    replica.apply(delta, &mut EntityMap::new()).unwrap();
    assert_eq!([server.resource::<u32>(), replica.resource()], [&33; 2]);
}

#[test]
fn the_ids_in_a_watched_resource_and_in_a_state_are_replaced() {
    use ecs::{State, Watched};
    world! { struct Court { resources { Watched<Leader>, State<Leader> } } }

    let (mut server, mut replica, mut ids) = (Court::new(), Court::new(), EntityMap::new());
    replica.spawn(());
    let king = server.spawn(());
    server.resource_mut::<Watched<Leader>>().0 = Some(king);
    server.resource_mut::<State<Leader>>().set(Leader(Some(king)));
    let delta = server.delta::<(Res<Watched<Leader>>, Res<State<Leader>>)>(&Court::new());
    replica.apply(delta, &mut ids).unwrap();
    let expected = Leader(Some(ids[king]));
    assert_eq!(**replica.resource::<Watched<Leader>>(), expected);
    assert_eq!(replica.resource::<State<Leader>>().pending(), Some(&expected));
}

#[test]
fn many_links_come_back_among_those_that_a_hub_has_kept() {
    let (mut world, mut ids) = (Game::new(), EntityMap::identity());
    let hub = world.spawn(());
    let others = Vec::from_iter(world.spawn_batch([(); 600]));
    for &other in &others {
        world.relation_mut::<Knows>().link(other, hub).unwrap();
        world.relation_mut::<Knows>().link(hub, other).unwrap();
    }
    let before = world.clone();
    for &other in others.iter().filter(|other| other.index() % 7 != 3) {
        world.relation_mut::<Knows>().unlink(other, hub);
        world.relation_mut::<Knows>().unlink(hub, other);
    }
    world.apply(before.delta::<Links>(&world), &mut ids).unwrap();
    assert!(world.relation::<Knows>().sources(hub).eq(others.iter().copied()));
    assert_eq!(world.diff(&before), []);
    world.despawn(hub).unwrap();
    assert!(others.iter().all(|&other| world.relation::<Knows>().sources(other).len() == 0));
}
