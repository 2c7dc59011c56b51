use ecs::conditions::{in_state, not, resource_changed};
use ecs::prelude::*;
use std::rc::Rc;

#[derive(Component)]
struct Health(u32);
#[derive(PartialEq)]
struct Menu;
#[derive(PartialEq)]
struct Level;
#[derive(Default)]
struct Score(u32);
struct Click;

world! { struct Game { components { Health } resources { Score } events { Click } } }

world! { struct Stale { resources { #[expires] Score } } } //~ `Score` is not an event, so it cannot expire

fn has(_: Query<Has<Health>>, _: Edit<Health>) {}
fn beside(_: ParamSet<(Query<&mut Health>, Res<Score>)>, _: Query<&Health>) {}
fn within(_: ParamSet<(Query<(&mut Health, &Health)>, Res<Score>)>) {}
fn whole(_: ParamSet<(&mut Game, EventReader<Click>)>) {}

fn conditions(tick: &mut Schedule<Game>) {
    tick.add(|| {}).run_if(in_state(Menu)); //~ E0277 State<Menu>` is not a resource of the world `Game`
    _ = tick.on_enter(Level); //~ E0277 `State<_>` is not a resource of the world `Game`
    tick.add(|| {}).run_if(resource_changed::<Score>); //~ E0277 `Watched<Score>` is not a resource of the world `Game`
    _ = not(|| 1_u8); //~ E0277 a run condition cannot return `u8`
    tick.repeat_while(|_: Commands<Game>| true); //~ E0277 Game>` cannot be used here
}

fn parameters(tick: &mut Schedule<Game>) {
    tick.add(has); //~ E0277 `Health` is changed through `Edit`
    tick.add(beside); //~ E0277 `Health` is borrowed mutably and borrowed again
    tick.add(within); //~ E0277 `Health` is borrowed mutably and borrowed again
    tick.add(whole); //~ E0277 `Game` is taken exclusively
}

fn both_at_once(mut set: ParamSet<(Query<&mut Health>, Query<&Health>)>) {
    let first = set.p0();
    set.p1(); //~ E0499
    drop(first);
}

fn commands(mut commands: Commands<Game>, shared: Rc<u8>) {
    commands.queue(move |_| drop(shared)); //~ E0277 on `Rc<u8>` cannot be sent
}

fn cursors(mut commands: Commands<Game>) {
    commands.run(|_: EventReader<Click>| {}); //~ E0277 Click>` needs a cursor
}

fn main() {}
