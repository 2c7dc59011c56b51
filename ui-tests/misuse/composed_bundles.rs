// A bundle is checked where its type is known, to any depth.
use ecs::prelude::*;

struct Scene;
struct Owns;
#[derive(Component)]
struct Health(u32);
#[derive(Component)]
struct Flying;
#[derive(Component)]
struct Stray;
#[derive(Component)]
#[component(require(Health(10)))] //~ `Orc` does not say what it requires
struct Orc;
#[derive(Component)]
#[component(require(Health = 10))] //~ E0308 on mismatched types
struct Troll;

world! { struct Game { components { Health, Flying, Tree<Scene> } } }

fn vague() -> impl Bundle {
    Health(1)
}

fn bat() -> impl BundleFor<Game> {
    Health(1)
}

fn stray() -> impl BundleFor<Game> { //~ E0277 `Stray` is not a component of the world `Game`
    (Health(1), Stray)
}

fn main() {
    let mut world = Game::new();
    world.spawn(vague()); //~ E0277 this bundle is not known to suit the world `Game`
    world.spawn((bat(), Flying)); //~ E0277 the world `Game` is not known to accept
    world.spawn(Tree::<Scene>::child(Tree::<Scene>::child(Stray))); //~ E0277 `Stray` is not a component of the world `Game`
    world.spawn(Tree::<Scene>::child((Flying, Flying))); //~ E0277 `Flying` is given twice
    world.spawn(Tree::<Owns>::child(Flying)); //~ E0277 `ecs::Tree<Owns>` is not a component of the world `Game`
    world.spawn(Relation::<Owns>::to(Entity::PLACEHOLDER)); //~ E0277 `ecs::Relation<Owns>` is not a component of the world `Game`
}
