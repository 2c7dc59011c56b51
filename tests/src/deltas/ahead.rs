//! Applying a delta to a world that has done things of its own.

use ecs::DeltaError;
use ecs::prelude::*;

struct Scene;

#[derive(Component, Clone, PartialEq, Debug)]
struct At(i32);

world! { #[derive(Clone)] struct Game { components { At, Tree<Scene> } } }

type All = (At, Tree<Scene>);

#[test]
fn what_a_replica_has_despawned_is_passed_over_with_all_that_it_is_given() {
    let (mut server, mut replica, mut ids) = (Game::new(), Game::new(), EntityMap::new());
    let [rocket, pilot] = [At(0), At(0)].map(|at| server.spawn(at));
    replica.apply(server.delta::<All>(&Game::new()), &mut ids).unwrap();
    replica.despawn(ids[rocket]).unwrap();

    let sent = server.clone();
    server.query_mut::<&mut At>().for_each(|at| at.0 += 5);
    let flame = server.spawn(At(1));
    server.tree_mut::<Scene>().append(rocket, flame).unwrap();
    server.disable(rocket).unwrap();
    replica.apply(server.delta::<All>(&sent), &mut ids).unwrap();
    assert_eq!((replica.len(), replica.get(ids[pilot])), (1, Some(&At(5))));

    let sent = server.clone();
    server.despawn(rocket).unwrap();
    replica.apply(server.delta::<All>(&sent), &mut ids).unwrap();
    assert_eq!(ids.len(), 1);
}

#[test]
fn a_predicted_spawn_is_adopted_once() {
    let (mut server, mut replica, mut ids) = (Game::new(), Game::new(), EntityMap::new());
    let (rocket, predicted) = (server.spawn(At(9)), replica.spawn(At(8)));
    ids.insert(rocket, predicted);
    let delta = server.delta::<All>(&Game::new());
    replica.apply(delta.clone(), &mut ids).unwrap();
    assert_eq!((replica.len(), replica.get(predicted)), (1, Some(&At(9))));
    assert_eq!(replica.apply(delta, &mut ids), Err(DeltaError::AlreadySpawned(rocket)));
}

#[test]
fn an_undone_spawn_takes_a_later_child_along_and_spares_one_that_it_had_adopted() {
    let (mut document, mut ids) = (Game::new(), EntityMap::identity());
    let shape = document.spawn(At(1));
    let before = document.clone();
    let layer = document.spawn(());
    document.tree_mut::<Scene>().append(layer, shape).unwrap();
    let undo = before.delta::<All>(&document);

    let handle = document.spawn(());
    document.tree_mut::<Scene>().append(layer, handle).unwrap();
    document.apply(undo, &mut ids).unwrap();
    assert_eq!(Vec::from_iter(document.query::<Entity>()), [shape]);
}
