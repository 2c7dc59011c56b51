// Code that is generic over a component states what it needs of it as bounds.
use ecs::prelude::*;

#[derive(Component)] struct Menu;

world! { struct Game { components { Menu } } }

fn write<T: Component>(world: &mut Game, e: Entity) where Game: HasComponent<T> {
    world.get_mut::<T>(e); //~ E0277 `T` is generic, so it may be immutable
}

fn watch<T: Component>(world: &mut Game) where Game: HasComponent<T> {
    world.run_as("watch", |_: Query<Entity, Changed<T>>| {}); //~ E0277 `T` is generic, so its changes may not be tracked
}

fn sort<T: Component + Ord>(world: &mut Game) where Game: HasComponent<T> {
    world.sort_by::<T>(T::cmp); //~ E0277 `T` is generic, so it may not be stored sparsely
}

fn edit<T: Component>(world: &mut Game) where Game: HasComponent<T> {
    world.run(|_: Edit<T>| {}); //~ E0277 `T` is generic, so it may have hooks or requirements
}

// The world is known, but not whether `T` is another of the components that are used.
fn clear<T: Component>(_: Query<Entity, With<T>>, _: Commands<Game>) {}

fn together<T: Component>(world: &mut Game, value: T) where Game: HasComponent<T> {
    world.run(clear::<T>); //~ E0277 the world `Game` is not known to allow
    world.spawn((Menu, value)); //~ E0277 the world `Game` is not known to accept `(Menu, T)`
}

fn main() {}
