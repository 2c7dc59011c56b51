//! A squad that is spawned from text, copied, saved and loaded. In each copy, the guard guards its own captain.

use ecs::prelude::*;
use serde::{Deserialize, Serialize};
use std::error::Error;

/// Marks the tree.
struct Ranks;

#[derive(Component, Clone, Serialize, Deserialize)]
struct Name(String);

#[derive(Component, Clone, Serialize, Deserialize)]
struct Guards(Entity);

world! {
    #[derive(Clone)]
    #[world(serde)]
    struct Game {
        components { Name, Guards, Tree<Ranks> }
    }
}

const SQUAD: &str = r#"(
    version: 2,
    entities: [
        (id: "1v1", components: { "Name": ("captain") }, children: { "Tree<Ranks>": ["2v1"] }),
        (id: "2v1", components: { "Name": ("guard"), "Guards": ("1v1") }),
    ],
)"#;

fn main() -> Result<(), Box<dyn Error>> {
    let squad: Prefab<Game> = ron::from_str(SQUAD)?;
    let mut world = Game::new();
    let captain = world.instantiate(&squad).entities()[0];
    // A captain owns its children, so they are copied with it.
    world.clone_entity(captain)?;

    let mut file = Vec::new();
    ecs::save(&world, &mut file)?;
    let loaded: Game = ecs::load(file.as_slice())?;

    for (guard, name, Guards(ward)) in loaded.query::<(Entity, &Name, &Guards)>() {
        println!("the {} {guard} guards {ward}", name.0);
        assert_eq!(loaded.tree::<Ranks>().parent(guard), Some(*ward));
    }
    assert_eq!(loaded.query::<&Guards>().count(), 2);
    Ok(())
}

#[test]
fn each_guard_guards_its_own_captain() {
    main().unwrap();
}
