//! Damage that climbs from a wheel to its cart, and loot that drops when the cart breaks.

use ecs::prelude::*;
use ecs::{On, OnRemove};

/// Marks the tree.
struct Parts;

#[derive(Component)]
struct Hull(u32);

#[derive(Component)]
struct Wheel;

#[derive(Component)]
struct Cargo(&'static str);

#[derive(Component)]
struct Loot(&'static str);

struct Hit {
    damage: u32,
}

world! {
    struct Game {
        components { Hull, Wheel, Cargo, Loot, Tree<Parts> }
        events { #[climbs(Parts)] Hit }
        observers { take_damage, drop_loot }
    }
}

/// A wheel has no `Hull`, so a hit on it goes on to the first ancestor that has one.
fn take_damage(hit: On<Hit>, mut hulls: Query<&mut Hull>, mut commands: Commands<Game>) {
    let Some(hull) = hulls.get_mut(hit.entity()) else { return };
    hit.stop();
    hull.0 = hull.0.saturating_sub(hit.damage);
    println!("a hit on {} leaves {} with {}", hit.origin(), hit.entity(), hull.0);
    if hull.0 == 0 {
        commands.despawn(hit.entity());
    }
}

/// It runs while the cargo can still be read, however its entity goes.
fn drop_loot(lost: OnRemove<Cargo>, cargo: Query<&Cargo>, mut commands: Commands<Game>) {
    if let Some(cargo) = cargo.get(lost.entity()) {
        commands.spawn(Loot(cargo.0));
    }
}

fn main() {
    let mut world = Game::new();
    let cart = world.spawn((Hull(10), Tree::<Parts>::children([Cargo("salt"), Cargo("silk")])));
    let wheel = world.spawn((Wheel, Tree::<Parts>::child_of(cart)));

    world.trigger(wheel, Hit { damage: 6 });
    world.trigger(wheel, Hit { damage: 6 });

    let mut loot = Vec::from_iter(world.query::<&Loot>().iter().map(|loot| loot.0));
    loot.sort();
    println!("on the road: {loot:?}");
    assert!(!world.contains(wheel) && loot == ["salt", "silk"]);
}

#[test]
fn the_cart_breaks_and_drops_its_cargo() {
    main();
}
