// With the trait that `library!` writes, a library's mistakes show in its own crate.
use ecs::prelude::*;

#[derive(Component)]
pub struct Position(f32);
#[derive(Component)]
pub struct Idle;
#[derive(Component)]
pub struct Dead;
#[derive(Component)]
pub struct Mass;
#[derive(Component)]
pub struct Stray;
#[derive(Default)]
pub struct Gravity;

library! { pub struct Space { components { Position } } pub trait HasSpace; }
library! {
    pub struct Physics {
        include { Space }
        components { Idle, Dead, Mass }
        resources { Gravity }
        exclusive { (Idle, Dead) }
    }
    pub trait HasPhysics;
}
library! { pub struct Odd {} pub trait HasOdd {} } //~ `library!` writes all of `HasOdd`

fn alias(_: Query<&mut Position, With<Mass>>, _: Query<&Position>) {}
fn twice(_: ResMut<Gravity>, _: Res<Gravity>) {}
fn rival(_: Edit<Idle>, _: Query<&Dead>) {}
fn stray(_: Query<&Stray>) {}
fn weigh(_: ResMut<Gravity>) {}

pub fn install<W: HasPhysics>(tick: &mut Schedule<W>, draw: &mut ecs::Viewer<W>, world: &mut W) {
    tick.add(alias); //~ E0277 `Position` is borrowed mutably and borrowed again
    tick.add(twice); //~ E0277 `Gravity` is taken exclusively
    tick.add(rival); //~ E0277 `Dead` is changed through `Edit`
    tick.add(stray); //~ E0277 `Stray` is not a component of the world `W`
    draw.add(weigh); //~ E0277 a viewer cannot write `Gravity`
    world.spawn((Mass, Position(0.0), Mass)); //~ E0277 `Mass` is given twice
    world.spawn((Idle, Dead)); //~ E0277 `(Idle, Dead)` holds two components that exclude each other
}

world! { struct Game { include { Space } } }

fn needs_physics<W: HasPhysics>(_: &W) {}

fn main() {
    needs_physics(&Game::new()); //~ E0277 `Game` is not known to include the library `Physics`
}
