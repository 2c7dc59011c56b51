use super::formats::Format;
use ecs::prelude::*;
use serde::{Deserialize, Serialize};
use std::cell::Cell;

/// Its hook reserves an id, and saves the world before that is spawned.
#[derive(Component, Serialize, Deserialize)]
#[component(hooks)]
struct Nest;

#[derive(Default)]
struct Autosave(Vec<u8>, Option<Entity>);

world! {
    #[world(serde)]
    struct Game { components { Nest } resources { #[transient] Autosave } }
}

thread_local!(static HOOKS_RUN: Cell<u32> = const { Cell::new(0) });

impl Hooks<Game> for Nest {
    fn on_insert(world: &mut HookContext<Game>, _: Entity) {
        HOOKS_RUN.set(HOOKS_RUN.get() + 1);
        let egg = world.commands().spawn(());
        *world.resource_mut() = Autosave(Format::Json.save(&**world), Some(egg));
    }

    fn on_remove(_: &mut HookContext<Game>, _: Entity) {
        HOOKS_RUN.set(HOOKS_RUN.get() + 1);
    }
}

#[test]
fn no_hook_runs_when_a_load_succeeds_or_fails() {
    let mut world = Game::new();
    let nest = world.spawn(Nest);
    assert_eq!(HOOKS_RUN.take(), 1);
    for format in Format::ALL {
        assert!(format.convert::<Game>(&world).has::<Nest>(nest));
    }
    let mut save = serde_json::to_value(&world).unwrap();
    save["components"]["Nest"] = serde_json::json!([[nest, null], ["9v9", null]]);
    assert!(serde_json::from_value::<Game>(save).is_err());
    assert_eq!(HOOKS_RUN.get(), 0);
}

#[test]
fn an_id_that_was_only_reserved_is_dead_for_good_after_a_load() {
    let mut world = Game::new();
    let nest = world.spawn(Nest);
    let Autosave(save, egg) = world.resource();
    let mut loaded: Game = Format::Json.load(save).unwrap();
    assert!(loaded.query::<Entity>().iter().eq([nest]));
    let next = loaded.spawn(());
    assert_eq!(next.index(), egg.unwrap().index());
    assert!(!loaded.contains(egg.unwrap()));
}
