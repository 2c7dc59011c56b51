//! Removing a bundle.

use super::*;

#[derive(Bundle, PartialEq, Debug)]
struct Ship {
    hull: Hull,
    extras: (Option<Name>, Docked),
}

#[test]
fn take_gives_all_of_a_bundle_or_changes_nothing() {
    let Fleet { mut world, ship, flagship, .. } = fleet();
    let before = world.clone();
    assert_eq!(world.take::<Ship>(flagship), None);
    assert_eq!(world.take::<(Beacon, Aim)>(ship), None);
    assert_eq!(world.take::<()>(Entity::PLACEHOLDER), None);
    assert_eq!((world.diff(&before), notes(&mut world)), (vec![], vec![]));

    let name = world.get::<Name>(ship).cloned();
    assert_eq!(world.take(ship), Some(Ship { hull: Hull(5), extras: (name, Docked) }));
    assert!(!world.has::<Hull>(ship) && !world.has::<Name>(ship) && world.has::<Beacon>(ship));
    assert_eq!(world.run_as("", |mut lost: Removed<Hull>| Vec::from_iter(lost.read())), [ship]);
}

#[test]
fn an_option_in_the_bundle_is_taken_only_if_it_is_all_there() {
    let Fleet { mut world, ship, .. } = fleet();
    let taken = world.entity_mut(ship).unwrap().take::<(Docked, Option<(Beacon, Aim)>)>();
    assert_eq!((taken, notes(&mut world)), (Some((Docked, None)), vec![]));
    assert!(world.has::<Beacon>(ship));
}

#[test]
fn each_way_to_remove_a_bundle_runs_hooks_first_and_cuts_links() {
    type Some = (Tree<Scene>, Hull, Beacon, Option<Aim>);
    type More = (Tree<Scene>, Hull, Beacon, Aim);
    let ways: [fn(&mut Game, Entity); 4] = [
        |world, e| assert!(world.take::<Some>(e).is_some()),
        |world, e| world.remove_bundle::<More>(e).unwrap(),
        |world, e| world.entity_mut(e).unwrap().remove_bundle::<Some>().unwrap(),
        |world, e| world.run(|mut commands: Commands<Game>| commands.remove_bundle::<More>(e)),
    ];
    for way in ways {
        let Fleet { mut world, ship, flagship, guns, .. } = fleet();
        way(&mut world, ship);
        let all = "Hull Name Docked Beacon Sprite Tree<Scene> Group<Squad>";
        assert_eq!(notes(&mut world), [format!("remove {all} (1 above, 2 below)")]);
        let left = Vec::from_iter(world.entity(ship).unwrap().components().map(|(name, _)| name));
        assert_eq!(left, ["Name", "Docked", "Sprite", "Group<Squad>"]);
        assert!(children(&world, flagship).is_empty());
        assert_eq!(world.tree::<Scene>().parent(guns[0]), None);
    }
}

#[test]
fn removing_a_bundle_from_a_dead_entity_is_an_error() {
    let dead = Entity::PLACEHOLDER;
    assert_eq!(Game::new().remove_bundle::<Ship>(dead), Err(NoSuchEntity(dead)));
}
