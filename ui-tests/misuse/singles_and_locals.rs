// A `Single` needs a system to skip, and a `Local` a declaration and a name.
use ecs::prelude::*;
use ecs::{Local, Single};

#[derive(Component)]
struct Health(u32);
#[derive(Default)]
struct Count(u32);
#[derive(Default)]
struct Stray;
struct Seed;

world! { struct Game { components { Health } locals { Count, Seed } } }

fn health(player: Single<&Health>) -> u32 {
    player.0
}

fn turns(mut set: ParamSet<(Single<&mut Health>, Query<&Health>)>) {
    set.p0(); //~ E0277 &mut Health>` cannot be used here
}

fn main() {
    let (mut world, mut tick) = (Game::new(), Schedule::<Game>::new("tick"));
    world.run(health); //~ E0277 may skip cannot return `u32`
    _ = world.split::<Single<&Health>>(); //~ E0277 &Health>` cannot be used here
    tick.add(|_: Single<&mut Health>, _: Query<&Health>| {}); //~ E0277 `Health` is borrowed mutably and borrowed again
    world.run(|_: Local<Count>| {}); //~ E0277 `Local<'static, Count>` needs a cursor
    tick.add(|_: Local<Stray>| {}); //~ E0277 Locals<Stray>` is not a resource of the world `Game`
    tick.add(|_: Local<Seed>| {}); //~ E0277 on `Seed: Default`
    tick.add(|_: Local<Count>, _: Local<Count>| {}); //~ E0277 `Local<'static, Count>` is taken exclusively
    ecs::Viewer::<Game>::new("draw").add(|_: Local<Count>| {}); //~ E0277 a viewer cannot write `Local<'static, Count>`
}
