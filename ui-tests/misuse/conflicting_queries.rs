// Two queries may share a component that one writes only if no entity can match both. `With`,
// `Without` and required terms prove that.
use ecs::prelude::*;

#[derive(Component)] #[component(track)] struct Position;
#[derive(Component)] struct Hunter;
#[derive(Component)] struct Prey;

world! { struct Game { components { Position, Hunter, Prey } } }

fn apart(_: Query<&mut Position, With<Hunter>>, _: Query<&Position, Without<Hunter>>) {}
fn apart_by_a_term(_: Query<(&mut Position, &Hunter)>, _: Query<&mut Position, Without<Hunter>>) {}

fn overlapping(_: Query<&mut Position>, _: Query<&Position>) {}
// Nothing stops an entity from being both hunter and prey.
fn two_tags(_: Query<&mut Position, With<Hunter>>, _: Query<&Position, With<Prey>>) {}
// `Option` and `Or` prove nothing.
fn option(_: Query<(&mut Position, Option<&Hunter>)>, _: Query<&mut Position, Without<Hunter>>) {}
fn or(_: Query<&mut Position, Or<(With<Hunter>, With<Prey>)>>, _: Query<&mut Position, Without<Hunter>>) {}
// `Changed` reads the component.
fn changed(_: Query<&mut Position>, _: Query<Entity, Changed<Position>>) {}

#[derive(SystemParam)]
struct Movers<'w>(Query<'w, &'static mut Position>);
fn through_a_struct(_: Movers, _: Query<&Position>) {}

fn systems(world: &mut Game, tick: &mut Schedule<Game>) {
    tick.add(apart).add(apart_by_a_term);
    tick.add(overlapping); //~ E0277 `Position` is borrowed mutably and borrowed again
    tick.add(two_tags); //~ E0277 `Position` is borrowed mutably and borrowed again
    tick.add(option); //~ E0277 `Position` is borrowed mutably and borrowed again
    tick.add(or); //~ E0277 `Position` is borrowed mutably and borrowed again
    tick.add(changed); //~ E0277 `Position` is borrowed mutably and borrowed again
    world.run(through_a_struct); //~ E0277 `Position` is borrowed mutably and borrowed again
    world.split::<(Query<&mut Prey>, Query<&Prey>)>(); //~ E0277 `Prey` is borrowed mutably and borrowed again
}

fn main() {}
