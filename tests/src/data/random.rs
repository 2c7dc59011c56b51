//! Random worlds, of which random parts are copied, moved and left out of saves.

use super::*;
use crate::saving::formats::Format;
use ecs::Difference;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const COUNT: usize = 40;

fn world_of(steps: &[(u8, usize, usize)]) -> (Game, Vec<Entity>) {
    let mut world = Game::new();
    let ids = Vec::from_iter(world.spawn_batch([(); COUNT]));
    for &(verb, a, b) in steps {
        let (n, a, b) = (b as u32, ids[a], ids[b]);
        // A dead id or a cycle is refused, which is as good a step as any.
        match verb {
            0..3 => _ = world.tree_mut::<Scene>().prepend(a, b),
            3 => _ = world.tree_mut::<Cargo>().append(a, b),
            4 | 5 => _ = world.groups_mut::<Squad>().merge(a, b),
            6 | 7 => _ = world.insert(a, Aim { at: Some(b), range: 0.5 }),
            8 => _ = world.insert(a, (Hull(n), Beacon)),
            9 => _ = world.insert(a, (Name(n.to_string()), Docked)),
            10 if n < 10 => _ = world.despawn(a),
            _ => (0..n).for_each(|_| world.compact()),
        }
    }
    (world, ids)
}

/// Asserts that `new` names, in `world`, a faithful copy of its entities in `source`.
fn assert_copy(source: &Game, world: &Game, new: &EntityMap) {
    let names =
        |world: &Game, e| Vec::from_iter(world.entity(e).unwrap().components().map(|c| c.0));
    for (old, copy) in new.iter() {
        assert_eq!(names(world, copy), names(source, old));
        assert_eq!(world.get::<Hull>(copy), source.get(old));
        assert_eq!(world.get::<Name>(copy), source.get(old));
        let aim = source.get::<Aim>(old).map(|aim| aim.at.unwrap());
        let expected = aim.map(|at| new.get(at).unwrap_or(Entity::PLACEHOLDER));
        assert_eq!(world.get::<Aim>(copy).map(|aim| aim.at.unwrap()), expected);
        let (scene, cargo) = (source.tree::<Scene>(), source.tree::<Cargo>());
        assert!(world.tree::<Scene>().children(copy).eq(scene.children(old).map(|e| new[e])));
        assert!(world.tree::<Cargo>().children(copy).eq(cargo.children(old).map(|e| new[e])));

        let mut expected =
            Vec::from_iter(squad(source, old).into_iter().filter_map(|e| new.get(e)));
        let mut members = squad(world, copy);
        if expected.len() != squad(source, old).len() {
            [&mut expected, &mut members].into_iter().for_each(|list| list.sort());
        }
        assert_eq!(members, expected);
    }
}

fn name_order(world: &Game) -> Vec<Entity> {
    world.query::<(&Name, Entity)>().iter().in_column_order().map(|(_, e)| e).collect()
}

proptest! {
    #![proptest_config(Config {
        cases: 60,
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn every_route_gives_a_faithful_copy(
        steps in vec((0..12_u8, 0..COUNT, 0..COUNT), 0..150),
        picks in vec(0..COUNT, 0..12),
    ) {
        let (source, ids) = world_of(&steps);
        let roots = || picks.iter().map(|&pick| ids[pick]);
        let prefab = source.extract(roots());

        let (mut moved, mut despawned) = (source.clone(), source.clone());
        prop_assert_eq!(&moved.move_out(roots()), &prefab);
        roots().for_each(|e| _ = despawned.despawn(e));
        prop_assert_eq!(moved.diff(&despawned), []);
        let partial: Game = Format::Postcard.convert(&ecs::save_without(&source, roots()));
        let mut order = name_order(&source);
        order.retain(|&e| despawned.contains(e));
        prop_assert_eq!(&name_order(&partial), &order);
        let reordered = (name_order(&despawned) != order).then_some(Difference::Order("Name"));
        prop_assert_eq!(partial.diff(&despawned), Vec::from_iter(reordered));

        let mut expected = source.clone();
        let new = expected.instantiate(&prefab);
        assert_copy(&source, &expected, &new);
        for format in Format::ALL {
            let (mut world, loaded) = (source.clone(), format.convert::<Prefab<Game>>(&prefab));
            prop_assert_eq!(&loaded, &prefab);
            prop_assert_eq!(&world.move_in(loaded), &new);
            prop_assert_eq!(world.diff(&expected), []);
        }
    }
}
