//! A copy goes on being compacted as its original is, and transient entries have no say.

use super::*;
use crate::saving::formats::Format;
use ecs::Difference;

/// One frame, whose choices follow from the order of iteration.
fn frame(world: &mut Game, call: usize) {
    let ids = order(world);
    let pick = |seed, every| ids.iter().copied().skip(noise(seed, call) % every).step_by(every);
    pick(0, 50).for_each(|e| world.insert(e, Speed(call as u32)).unwrap());
    pick(1, 30).for_each(|e| world.insert(e, Burning).unwrap());
    pick(2, 3).for_each(|e| _ = world.remove::<Burning>(e));
    pick(3, 40).for_each(|e| world.despawn(e).unwrap());
    world.spawn_batch((0..call % 7 * 6).map(|_| (Number(0), Health(0))));
    world.compact_at_most(if call.is_multiple_of(3) { 20 } else { usize::MAX });
}

#[test]
fn a_clone_a_rollback_and_a_save_from_any_frame_go_on_as_the_original() {
    let (mut world, _) = numbered(1_000);
    let mut reused = Game::new();
    for start in 0..26 {
        reused.clone_from(&world);
        let mut copies = Vec::from(Format::ALL.map(|format| format.convert::<Game>(&world)));
        let mut expected = world.clone();
        for copy in copies.iter_mut().chain([&mut reused, &mut expected]) {
            (start..26).for_each(|call| frame(copy, call));
        }
        for copy in copies.iter().chain([&reused]) {
            assert_eq!((copy.diff(&expected), order(copy)), (vec![], order(&expected)));
            assert_eq!(ecs::checksum(copy), ecs::checksum(&expected));
        }
        frame(&mut world, start);
    }
    assert!(reused == world);
}

#[test]
fn a_peer_with_transient_components_stays_in_sync() {
    let [(mut server, _), (mut client, _)] = [numbered(1_000), numbered(1_000)];
    for call in 0..40 {
        let ids = order(&client);
        some(&ids, call, 5).for_each(|e| client.insert(e, Sprite(e.index())).unwrap());
        some(&ids, call + 1, 9).for_each(|e| _ = client.remove::<Sprite>(e));
        assert_eq!(client.spawn((Number(1), Sprite(0))), server.spawn(Number(1)));
        frame(&mut server, call);
        frame(&mut client, call);
        assert_eq!(
            (order(&server), ecs::checksum(&server)),
            (order(&client), ecs::checksum(&client))
        );
    }
    let sprites = client.query::<(Entity, &Sprite)>();
    assert!(sprites.count() > 100 && sprites.iter().all(|(e, s)| s.0 == 0 || s.0 == e.index()));
}

#[test]
fn worlds_that_differ_only_in_compaction_differ_in_no_entity_or_value() {
    let (mut world, ids) = numbered(500);
    some(&ids, 0, 3).for_each(|e| world.insert(e, (Health(1), Name(e.to_string()))).unwrap());
    some(&ids, 1, 3).for_each(|e| world.despawn(e).unwrap());
    let before = world.clone();
    world.compact();
    assert_eq!(world.diff(&before), [Difference::FutureIds, Difference::Layout]);
}

#[test]
fn a_save_has_records_of_compaction_only_once_the_world_is_compacted() {
    let has_records =
        |world: &Game| serde_json::to_value(world).unwrap()["entities"]["layout"][0].is_number();
    let (mut world, _) = numbered(3);
    let before = world.clone();
    assert!(!has_records(&world));
    world.compact();
    assert!(has_records(&world));
    world.clone_from(&before);
    assert!(!has_records(&world));
}

#[test]
fn the_records_of_another_policy_of_compaction_are_passed_over() {
    let (mut world, ids) = numbered(500);
    some(&ids, 0, 3).for_each(|e| world.insert(e, Health(1)).unwrap());
    world.compact();
    let mut save = serde_json::to_value(&world).unwrap();
    save["entities"]["layout"] = [u32::MAX, 7, 7].into();
    let mut loaded: Game = serde_json::from_value(save).unwrap();
    assert_eq!(loaded.diff(&world), [Difference::Layout]);
    loaded.compact();
    assert_eq!(loaded.memory().scattered, 0);
}

#[test]
fn the_dead_slots_of_a_compacted_world_are_saved_in_runs() {
    let (mut world, _) = numbered(200_000);
    world.clear();
    world.spawn(Number(0));
    world.compact();
    assert!(Format::Postcard.save(&world).len() < 200_000 / 64 + 200);
}
