//! A loaded world equals the saved one, and continues as it does.

use super::formats::Format;
use super::sample::*;
use ecs::prelude::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A call, and two numbers that choose its entities.
type Step = (u8, usize, usize);

/// Makes the call, and returns the ids that it shows.
fn apply(world: &mut Game, (call, a, b): Step) -> Vec<Entity> {
    let ids: Vec<_> = world.query::<Entity>().iter().collect();
    let [first, second] =
        [a, b].map(|n| ids.get(n % ids.len().max(1)).copied().unwrap_or(id(0, 1)));
    let at = Position { x: a as f32 / 7.0, y: b as f32 };
    match call {
        0 => return vec![world.spawn((Name(a.to_string()), Target(first)))],
        1 => return world.spawn_batch(vec![(at, Health(1)); a % 150]).collect(),
        2 => return world.spawn_batch(vec![Frozen; a % 150]).collect(),
        3 => return unread(world, ["fast", "slow"][a % 2]).concat(),
        4 => return world.query::<(Entity, &Name)>().iter().map(|(id, _)| id).collect(),
        5 => ids.iter().skip(a % 99).step_by(b % 40 + 1).for_each(|&id| _ = world.despawn(id)),
        6 => _ = world.insert(first, (Health(b as u32), Name(b.to_string()))),
        7 => _ = (world.remove::<Health>(first), world.remove::<Name>(second)),
        8 => _ = world.tree_mut::<Scene>().append(first, second),
        9 => _ = world.groups_mut::<Squad>().merge(first, second),
        10 => world.sort_by::<Name>(|a, b| a.0.cmp(&b.0)),
        11 => (0..a).for_each(|_| world.send(Hit(first))),
        _ => world.shrink_to_fit(),
    }
    Vec::new()
}

fn steps(most: usize) -> impl Strategy<Value = Vec<Step>> {
    prop::collection::vec((0..13_u8, 0..1000_usize, 0..1000_usize), 0..most)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_loaded_world_continues_as_the_saved_one(before in steps(80), after in steps(40)) {
        let mut world = Game::new();
        before.into_iter().for_each(|step| _ = apply(&mut world, step));
        let mut copies = Format::ALL.map(|format| format.convert::<Game>(&world));
        copies.iter().for_each(|copy| assert_eq!(copy.diff(&world), []));
        for step in after {
            let shown = apply(&mut world, step);
            copies.iter_mut().for_each(|copy| assert_eq!(apply(copy, step), shown));
        }
        for copy in &copies {
            assert_eq!(copy.diff(&world), []);
            assert_eq!(Format::Postcard.save(copy), Format::Postcard.save(&world));
            assert_eq!(ecs::checksum(copy), ecs::checksum(&world));
        }
    }
}

#[test]
fn keys_may_come_in_any_order() {
    let sorted = serde_json::to_value(sample()).unwrap();
    assert!(sorted.to_string().starts_with(r#"{"changes":"#));
    assert_eq!(serde_json::from_str::<Game>(&sorted.to_string()).unwrap(), sample());
    assert_eq!(serde_json::from_value::<Game>(sorted).unwrap(), sample());
}

#[test]
fn ron_loads_with_struct_names() {
    let style = ron::ser::PrettyConfig::new().struct_names(true);
    let text = ron::ser::to_string_pretty(&sample(), style).unwrap();
    assert_eq!(ron::from_str::<Game>(&text).unwrap(), sample());
}

#[test]
fn a_world_loads_inside_another_value() {
    for format in Format::ALL {
        let value = (1_u8, sample(), Game::new(), "end".to_owned());
        assert_eq!(format.convert::<(u8, Game, Game, String)>(&value), value);
    }
}

#[test]
fn a_world_without_entries_is_saved() {
    world! { #[world(serde)] struct Bare {} }
    let mut world = Bare::new();
    let entity = world.spawn(());
    for format in Format::ALL {
        assert!(format.convert::<Bare>(&world).contains(entity));
    }
}

#[test]
fn a_reader_sees_only_what_it_had_not_seen() {
    for format in Format::ALL {
        let mut world: Game = format.convert(&sample());
        let expected = [vec![id(1, 1), id(2, 2)], vec![id(3, 1)], vec![id(1, 1)]];
        assert_eq!(unread(&mut world, "watch"), expected);
    }
}

#[test]
fn a_long_backlog_waits_for_its_reader() {
    let mut world = sample();
    (0..20_000).for_each(|_| world.send(Hit(id(0, 1))));
    let mut world: Game = Format::Postcard.convert(&world);
    world.send(Hit(id(0, 1)));
    assert_eq!(unread(&mut world, "watch")[2].len(), 20_002);
}

#[test]
fn a_dead_target_stays_dead_and_a_recycled_one_is_kept() {
    for format in Format::ALL {
        let mut world: Game = format.convert(&sample());
        assert_eq!(world.spawn((Position { x: 0.0, y: 0.0 }, Health(1))), id(3, 2));
        let [recycled, dead] = [id(0, 1), id(64, 1)].map(|e| world.get::<Target>(e).unwrap().0);
        assert_eq!(world.get::<Health>(recycled), Some(&Health(5)));
        assert!(!world.contains(dead) && !world.contains(id(2, 1)));
    }
}

#[test]
fn a_slot_is_retired_after_its_last_generation_and_stays_so() {
    let mut world = Game::new();
    let first = world.spawn(Frozen);
    world.despawn(first).unwrap();
    let text = serde_json::to_string(&world).unwrap().replace("0v2", "0v4294967295");
    let mut world: Game = serde_json::from_str(&text).unwrap();
    let last = world.spawn(Frozen);
    assert_eq!(last, id(0, u32::MAX));
    world.despawn(last).unwrap();

    let loaded = Format::ALL.map(|format| format.convert::<Game>(&world));
    for mut copy in loaded.into_iter().chain([world.clone()]) {
        assert_eq!(copy, world);
        assert!(copy.spawn_batch(vec![Frozen; 200]).all(|entity| entity.index() != 0));
        assert!(!copy.contains(last) && !copy.contains(first));
    }
}

#[test]
fn a_block_of_retired_slots_is_never_used() {
    let mut save = serde_json::to_value(Game::new()).unwrap();
    save["entities"]["runs"] = serde_json::json!([[0, "retired", "0v4294967295", 64]]);
    save["entities"]["shapes"] = [0].into();
    let world: Game = serde_json::from_value(save).unwrap();
    assert_eq!(Format::Postcard.convert::<Game>(&world).spawn(()), id(64, 1));
}

#[test]
fn a_chain_a_million_deep_is_saved_and_loaded() {
    world! { #[derive(PartialEq)] #[world(serde)] struct Chain { components { Tree<Scene> } } }
    let mut world = Chain::new();
    let ids: Vec<_> = world.spawn_batch((0..1_000_000).map(|_| ())).collect();
    ids.windows(2).for_each(|pair| world.tree_mut::<Scene>().append(pair[0], pair[1]).unwrap());
    let loaded: Chain = Format::Postcard.convert(&world);
    assert!(loaded.tree::<Scene>().descendants(ids[0]).eq(ids[1..].iter().copied()));
}

#[test]
fn a_transient_component_is_left_out() {
    let mut world = sample();
    world.insert(id(0, 1), Sprite).unwrap();
    assert_eq!(Format::Json.save(&world), Format::Json.save(&sample()));
    assert!(!Format::Json.convert::<Game>(&world).has::<Sprite>(id(0, 1)));
}

#[test]
fn loading_through_a_loader_gives_the_same_world() {
    for format in Format::WITH_LOADER {
        let loaded = load_with!(ecs::Loader::new(), format, &format.save(&sample()) => Game);
        assert_eq!(loaded, Ok(sample()));
    }
}
