// Some operations need a component to be declared with, or without, an option.
use ecs::prelude::*;

#[derive(Component, Default)] struct Mass(u32);
#[derive(Component)] #[component(require(Mass))] struct Body;
#[derive(Component)] #[component(hooks)] struct Name;
impl Hooks<Game> for Name {}

world! { struct Game { components { Mass, Body, Name } } }

// `Edit` holds one column, and hooks and requirements reach the whole world.
fn embody(mut bodies: Edit<Body>) { bodies.clear(); }
fn rename(mut names: Edit<Name>) { names.clear(); }

fn edits(tick: &mut Schedule<Game>) {
    tick.add(embody); //~ E0277 `Edit` cannot run the hooks or insert the requirements of `Body`
    tick.add(rename); //~ E0277 `Edit` cannot run the hooks or insert the requirements of `Name`
}

// Only a tracked component pays for recording its changes.
fn weigh(masses: Query<&Mass, Changed<Mass>>) { for _ in &masses {} }

fn untracked(tick: &mut Schedule<Game>) {
    tick.add(weigh); //~ E0277 changes to `Mass` are not tracked
    tick.add(|_: Query<Entity, Added<Mass>>| {}); //~ E0277 changes to `Mass` are not tracked
    tick.add(|mut gone: Removed<Mass>| for _ in gone.read() {}); //~ E0277 changes to `Mass` are not tracked
}

// A dense value stays in its entity's slot.
fn dense(world: &mut Game) {
    world.sort_by::<Mass>(|a, b| a.0.cmp(&b.0)); //~ E0277 `Mass` is not stored sparsely
}

fn main() {}
