// A world has a column only for the components that it lists, so naming any other is an error.
use ecs::prelude::*;

#[derive(Component)] struct Position;
#[derive(Component)] struct Stray;
#[derive(Bundle)] struct Ship { at: Position, extra: Stray }

world! { struct Game { components { Position } } }

fn spawn(world: &mut Game) {
    world.spawn(Stray); //~ E0277 `Stray` is not a component of the world `Game`
}

fn spawn_a_tuple(world: &mut Game) {
    world.spawn((Position, Stray)); //~ E0277 `Stray` is not a component of the world `Game`
}

fn spawn_a_struct(world: &mut Game, ship: Ship) {
    world.spawn(ship); //~ E0277 `Stray` is not a component of the world `Game`
}

fn spawn_a_batch(world: &mut Game) {
    world.spawn_batch([Stray]); //~ E0277 `Stray` is not a component of the world `Game`
}

fn insert(world: &mut Game, e: Entity) {
    world.insert(e, Stray).unwrap(); //~ E0277 `Stray` is not a component of the world `Game`
}

fn command(mut commands: Commands<Game>) {
    commands.spawn(Stray); //~ E0277 `Stray` is not a component of the world `Game`
}

fn get(world: &mut Game, e: Entity) {
    world.get::<Stray>(e); //~ E0277 `Stray` is not a component of the world `Game`
}

fn get_mut(world: &mut Game, e: Entity) {
    world.get_mut::<Stray>(e); //~ E0277 `Stray` is not a component of the world `Game`
}

fn remove(world: &mut Game, e: Entity) {
    world.remove::<Stray>(e); //~ E0277 `Stray` is not a component of the world `Game`
}

fn handle(entity: EntityRef<Game>) {
    entity.has::<Stray>(); //~ E0277 `Stray` is not a component of the world `Game`
}

fn query(world: &mut Game) {
    for _ in world.query::<&Stray>() {} //~ E0277 `Stray` is not a component of the world `Game`
}

fn optional_term(world: &mut Game) {
    world.query_mut::<(&Position, Option<&mut Stray>)>().count(); //~ E0277 `Stray` is not a component of the world `Game`
}

fn filter(world: &mut Game) {
    world.query_filtered::<&Position, Without<Stray>>(); //~ E0277 `Stray` is not a component of the world `Game`
}

fn term_and_filter(world: &mut Game) {
    world.query_filtered::<&Stray, With<Stray>>(); //~ E0277 `Stray` is not a component of the world `Game`
}

// A system does not name its world, so the error is where the two meet.
fn wander(_: Query<&mut Stray>) {}

fn run(world: &mut Game) {
    world.run(wander); //~ E0277 `Stray` is not a component of the world `Game`
}

fn schedule(tick: &mut Schedule<Game>) {
    tick.add(wander); //~ E0277 `Stray` is not a component of the world `Game`
}

fn edit(tick: &mut Schedule<Game>) {
    tick.add(|_: Edit<Stray>| {}); //~ E0277 `Stray` is not a component of the world `Game`
}

// Trees and groups are components too.
struct Scene;

fn as_a_tree(world: &mut Game) {
    world.tree::<Scene>(); //~ E0277 Tree<Scene>` is not a component of the world `Game`
    world.run(|_: GroupsRef<Scene>| {}); //~ E0277 Group<Scene>` is not a component of the world `Game`
}

fn main() {}
