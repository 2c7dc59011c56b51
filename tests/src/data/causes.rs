//! Which hooks run for a copy, a move and a delta, and what they are told.

use ecs::Cause;
use ecs::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

struct Scene;

/// Its hooks note their causes.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(hooks(always))]
struct Counted(u32);

/// Its hook gives it a child.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
#[component(hooks(first_hand))]
struct Nest;

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Hidden;

world! {
    #[derive(Clone)]
    #[world(serde)]
    struct Game {
        components { Counted, Nest, Hidden, Tree<Scene> }
        resources { #[transient] Vec<Cause> }
    }
}

impl Hooks<Game> for Counted {
    fn on_insert(world: &mut HookContext<Game>, _: Entity) {
        let cause = world.cause();
        world.resource_mut::<Vec<Cause>>().push(cause);
    }

    fn on_replace(world: &mut HookContext<Game>, entity: Entity) {
        Self::on_insert(world, entity);
    }

    fn on_remove(world: &mut HookContext<Game>, entity: Entity) {
        Self::on_insert(world, entity);
    }
}

impl Hooks<Game> for Nest {
    fn on_insert(world: &mut HookContext<Game>, nest: Entity) {
        let mut commands = world.commands();
        let egg = commands.spawn(());
        commands.append::<Scene>(nest, egg);
    }
}

fn causes(world: &mut Game) -> Vec<Cause> {
    std::mem::take(world.resource_mut())
}

#[test]
fn a_copy_and_a_move_run_only_the_hooks_that_keep_books() {
    let mut world = Game::new();
    let nest = world.spawn((Nest, Counted(0)));
    world.clone_entity(nest).unwrap();
    world.instantiate(&world.extract([nest]));
    let parked = world.move_out([nest]);
    world.move_in(parked);
    assert_eq!(
        causes(&mut world),
        [Cause::FirstHand, Cause::Copy, Cause::Copy, Cause::Move, Cause::Move]
    );
    assert_eq!(world.len(), 6);
}

#[test]
fn both_kinds_run_for_a_prefab_that_was_written_by_hand() {
    let text =
        json!({ "version": 2, "entities": [{ "components": { "Nest": null, "Counted": 1 } }] });
    let mut world = Game::new();
    world.instantiate(&serde_json::from_value(text).unwrap());
    assert_eq!((causes(&mut world), world.len()), (vec![Cause::FirstHand], 2));
}

#[test]
fn a_replica_tells_a_death_from_leaving_the_view_and_a_write_from_an_insert() {
    let (mut server, mut sent, mut replica, mut ids) =
        (Game::new(), Game::new(), Game::new(), EntityMap::new());
    let mut sync = |server: &Game| {
        let delta = server.delta_filtered::<(Counted, Nest, Tree<Scene>), Without<Hidden>>(&sent);
        replica
            .apply(postcard::from_bytes(&postcard::to_stdvec(&delta).unwrap()).unwrap(), &mut ids)
            .unwrap();
        sent.clone_from(server);
        (causes(&mut replica), replica.len())
    };
    let (dying, hiding) = (server.spawn((Counted(0), Nest)), server.spawn(Counted(0)));
    assert_eq!(sync(&server), (vec![Cause::Delta; 2], 3));
    server.get_mut::<Counted>(dying).unwrap().0 += 1;
    assert_eq!(sync(&server), (vec![], 3));
    server.insert(hiding, Hidden).unwrap();
    assert_eq!(sync(&server), (vec![Cause::LeftView], 2));
    server.despawn(dying).unwrap();
    assert_eq!(sync(&server), (vec![Cause::Delta], 0));
}

#[test]
fn to_set_a_value_by_name_is_an_insert_only_the_first_time() {
    let mut world = Game::new();
    let entity = world.spawn(());
    (1..4).for_each(|n| world.insert_by_name(entity, "Counted", json!(n)).unwrap());
    assert_eq!(
        (causes(&mut world), world.get::<Counted>(entity).unwrap().0),
        (vec![Cause::FirstHand], 3)
    );
}

#[test]
fn a_file_of_copies_is_refused_by_a_world_whose_hooks_do_not_say() {
    #[derive(Component, Serialize, Deserialize)]
    #[component(hooks)]
    struct Unsaid;
    impl Hooks<Other> for Unsaid {}
    world! { #[world(serde)] struct Other { components { #[alias = "Nest"] Unsaid } } }

    let mut world = Game::new();
    let nest = world.spawn(Nest);
    world.remove::<Tree<Scene>>(nest);
    let prefab = serde_json::from_value::<Prefab<Other>>(json!(world.extract([nest])));
    let delta = serde_json::from_value::<Delta<Other>>(json!(world.delta::<Nest>(&Game::new())));
    for error in [prefab.unwrap_err(), delta.unwrap_err()] {
        assert!(error.to_string().contains("`Unsaid` has hooks, and does not say"), "{error}");
    }
}

#[test]
fn a_chain_of_closures_does_not_recurse() {
    #[derive(Component)]
    #[component(hooks)]
    struct Domino(Option<Entity>);
    world! { struct Row { components { Domino } } }

    impl Hooks<Row> for Domino {
        fn on_remove(world: &mut HookContext<Row>, domino: Entity) {
            let Some(next) = world.get::<Domino>(domino).unwrap().0 else { return };
            world.commands().queue(move |world: &mut Row| match next.index() % 2 {
                0 => world.despawn(next).unwrap(),
                _ => world.run(|mut commands: Commands<Row>| commands.despawn(next)),
            });
        }
    }

    let mut world = Row::new();
    let first = (0..100_000).fold(None, |next, _| Some(world.spawn(Domino(next))));
    world.despawn(first.unwrap()).unwrap();
    assert!(world.is_empty());
}
