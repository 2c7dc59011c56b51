// An observer says what it waits for, and then takes what a system may, but for the whole world.
use ecs::prelude::*;
use ecs::{On, OnAdd, OnRemove};

#[derive(Component)]
#[component(track)]
struct Health(u32);
#[derive(Component)]
struct Stray;
struct Hit;
struct Unknown;

fn nothing() {}
fn system(_: Query<&Health>) {}
fn unknown(_: On<Unknown>) {}
fn stray(_: OnAdd<Stray>) {}
fn alias(_: On<Hit>, _: Query<&mut Health>, _: Query<&Health>) {}
fn whole(_: On<Hit>, _: &mut Game) {}
fn edit(_: OnRemove<Health>, _: Edit<Health>) {}
fn changed(_: On<Hit, Changed<Health>>) {}
fn second(_: On<Hit>, _: OnAdd<Health>) {}
fn returns(_: On<Hit>) -> u32 {
    0
}
fn fine(_: On<Hit>) {}

world! {
    struct Game {
        components { Health }
        events { Hit }
        observers {
            nothing, //~ E0277 an observer cannot be a `fn()`
            system, //~ E0277 an observer cannot start with `ecs::Query<'_, &Health>`
            unknown, //~ E0277 `Unknown` is not an event of the world `Game`
            stray, //~ E0277 `Stray` is not a component of the world `Game`
            alias, //~ E0277 `Health` is borrowed mutably and borrowed again
            whole, //~ E0277 an observer cannot take the whole world `Game`
            edit, //~ E0277 an observer of a removal cannot take `Edit<Health>`
            changed, //~ E0277 `ecs::Changed<Health>` cannot be an observer's filter
            second, //~ E0277 `OnAdd<Health>` is not a system parameter
            returns, //~ E0277 cannot return `u32`
            fine,
            fine, //~ `fine` is listed twice in `observers`
        }
    }
}

fn clash(_: On<Unknown>, _: ResMut<u32>, _: Res<u32>) {}

library! {
    struct Library {
        resources { u32 }
        events { Unknown }
        observers { clash } //~ E0277 `u32` is taken exclusively
    }
}

fn main() {
    Schedule::<Game>::new("tick").add(fine); //~ E0277 `On<'_, Hit>` is not a system parameter
    Game::new().trigger(Entity::PLACEHOLDER, Unknown); //~ E0277 `Unknown` is not an event of the world `Game`
}
