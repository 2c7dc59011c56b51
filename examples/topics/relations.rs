//! An inventory as a relation, and an index that says what lies on a tile.

use ecs::prelude::*;
use ecs::{IndexRef, RelationRules};

/// Links an item to whoever carries it.
struct CarriedBy;

impl RelationRules for CarriedBy {
    const ONE_TARGET: bool = true;
}

#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[component(index)]
struct Tile(i32, i32);

#[derive(Component)]
struct Item(&'static str);

#[derive(Component)]
struct Thief;

world! {
    struct Game {
        components { Tile, Item, Thief, Relation<CarriedBy> }
    }
}

/// Each thief takes the items on its tile, without looking at any others.
fn pick_up(
    thieves: Query<(Entity, &Tile), With<Thief>>,
    items: Query<&Item>,
    tiles: IndexRef<Tile>,
    mut commands: Commands<Game>,
) {
    for (thief, tile) in &thieves {
        for item in tiles.get(tile).filter(|&entity| items.contains(entity)) {
            commands.remove::<Tile>(item);
            commands.link::<CarriedBy>(item, thief);
        }
    }
}

fn pack_of(world: &Game, owner: Entity) -> Vec<&'static str> {
    let items = world.relation::<CarriedBy>().sources(owner);
    items.filter_map(|item| Some(world.get::<Item>(item)?.0)).collect()
}

fn main() -> Result<(), NoSuchEntity> {
    let mut world = Game::new();
    let [thief, fence] = [Tile(0, 0), Tile(9, 9)].map(|tile| world.spawn((Thief, tile)));
    let ring = world.spawn((Item("ring"), Tile(0, 0)));
    world.spawn((Item("lamp"), Tile(1, 0)));

    world.run(pick_up);
    // An indexed component changes by an insert, which keeps the index right.
    world.insert(thief, Tile(1, 0))?;
    world.run(pick_up);
    println!("the thief has {:?}", pack_of(&world, thief));

    // With `ONE_TARGET`, the new link replaces the old.
    world.relation_mut::<CarriedBy>().link(ring, fence)?;
    println!("and then {:?}, and the fence {:?}", pack_of(&world, thief), pack_of(&world, fence));
    assert!(pack_of(&world, thief) == ["lamp"] && pack_of(&world, fence) == ["ring"]);
    Ok(())
}

#[test]
fn items_change_hands() {
    main().unwrap();
}
