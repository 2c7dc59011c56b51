//! The crates in `consumers/`. That they compile without a warning is half of the test.

use crate::entries;
use ecs::prelude::*;
use engine::{Bodies, Body, Mass, Weighed};

#[test]
fn a_library_decides_its_own_gates_and_resolves_its_own_aliases() {
    // `cfg(test)` holds here and not there, and the feature `joints` there and not here.
    world! { struct Game { include { engine::Physics } } }
    let expected = ["Mass", "Joint", "Body", "bodies", "Weighed"].map(|n| format!("Physics::{n}"));
    assert_eq!(entries(&Game::new()), expected);
}

#[test]
fn a_library_can_be_included_under_another_name() {
    use engine::Physics as Mechanics;
    world! { struct Game { include { Mechanics } } }
    assert_eq!(entries(&Game::new()), entries(&engine::Sandbox::new()));
}

#[test]
fn code_that_is_generic_over_the_world_serves_two_worlds() {
    fn weigh_a_rock<W>(mut world: W) -> (Vec<u32>, u32, bool)
    where
        W: World
            + HasComponent<Body>
            + HasComponent<Mass>
            + HasResource<Bodies>
            + HasEvent<Weighed>,
        W: Accepts<engine::Rock> + Allows<engine::Scales<'static>>,
    {
        let mut tick = Schedule::new("tick");
        engine::install(&mut tick);
        let rock = engine::spawn_rock(&mut world, 7);
        world.insert(rock, Mass(6)).unwrap();
        tick.run(&mut world).unwrap();
        world.send(Weighed(8));
        let read = |mut weighed: EventReader<Weighed>| weighed.read().map(|w| w.0).collect();
        (world.run_as("test", read), world.resource::<Bodies>().0, world.has::<Body>(rock))
    }
    assert_eq!(weigh_a_rock(engine::Sandbox::new()), (vec![6, 8], 1, true));
    assert_eq!(weigh_a_rock(game::Game::new()), (vec![6, 8], 1, true));
}

#[test]
fn the_derives_work_through_a_re_export() {
    let mut world = game::Game::new();
    world.spawn((game::Hero(game::Player, Body), Mass(3)));
    assert_eq!(world.run(|weights: game::Weights| weights.0.single().unwrap().1.0), 3);
}

#[test]
fn a_save_follows_the_aliases_of_a_library_in_a_crate_without_serde() {
    let saved = serde_json::to_string(&game::Profile::with_resources((9_u32, 5_u8))).unwrap();
    let old = saved.replace("Settings::gravity", "Settings::weight");
    assert_ne!(old, saved);
    let loaded: engine::Preferences = serde_json::from_str(&old).unwrap();
    assert_eq!((*loaded.resource::<u32>(), *loaded.resource::<u8>()), (9, 0));
}
