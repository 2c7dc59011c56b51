//! Saves that leave entities out.

use super::*;
use crate::saving::formats::Format;

#[test]
fn what_is_left_out_loads_as_if_it_had_been_despawned() {
    let Fleet { mut world, flagship, ship, guns, enemy } = fleet();
    world.insert(guns[0], Tows(enemy)).unwrap();
    let lost = |mut lost: Removed<Hull>| Vec::from_iter(lost.read());
    world.run_as("lost", lost);
    let (before, mut despawned) = (world.clone(), world.clone());
    despawned.despawn(ship).unwrap();

    for format in Format::ALL {
        let sprites = world.query_filtered::<Entity, With<Sprite>>();
        let mut loaded: Game = format.convert(&ecs::save_without(&world, sprites));
        assert_eq!(loaded.diff(&despawned), [], "{format:?}");
        assert_eq!(loaded.query::<Entity>().single(), Ok(flagship));
        assert_eq!(loaded.run_as("lost", lost), [enemy, ship]);
    }
    assert_eq!((world.diff(&before), notes(&mut world)), (vec![], vec![]));
}

#[test]
fn leaving_out_nothing_that_is_alive_gives_the_plain_save() {
    let world = fleet().world;
    let partial = ecs::save_without(&world, [Entity::PLACEHOLDER]);
    assert_eq!(Format::Json.save(&partial), Format::Json.save(&world));
}
