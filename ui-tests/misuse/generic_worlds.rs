// Code that is generic over the world states what it uses as bounds. It is an error to leave one
// out, and for a caller's world not to meet one.
use ecs::prelude::*;

#[derive(Component)] struct Mass;
#[derive(Component)] struct Body;
struct Gravity;
struct Contact;

fn fall(_: Query<&mut Mass>, _: Res<Gravity>) {}
fn weigh(_: Query<&Mass>) {}

fn without_bounds<W: World>(world: &mut W, e: Entity) {
    world.get::<Mass>(e); //~ E0277 `Mass` is not a component of the world `W`
    world.resource::<Gravity>(); //~ E0277 `Gravity` is not a resource of the world `W`
    world.send(Contact); //~ E0277 `Contact` is not an event of the world `W`
    world.spawn(Mass); //~ E0277 `Mass` is not a component of the world `W`
}

// `HasComponent` is enough for one component. Only a known world can tell whether two are the same.
fn with_too_little<W: World + HasComponent<Mass> + HasComponent<Body> + HasResource<Gravity>>(world: &mut W) {
    world.spawn(Mass);
    world.run(weigh);
    world.spawn((Mass, Body)); //~ E0277 the world `W` is not known to accept `(Mass, Body)`
    world.run(fall); //~ E0277 the world `W` is not known to allow
}

// A system's parameters are checked against each other, so a bound for each is not enough.
fn one_by_one<W>(tick: &mut Schedule<W>)
where
    W: World + Allows<Query<'static, &'static Body>> + Allows<Commands<'static, W>>,
{
    tick.add(|_: Query<&Body>, _: Commands<W>| {}); //~ E0277 `Body` is not a component of the world `W`
}

fn install<W>(tick: &mut Schedule<W>)
where
    W: World + Allows<(Query<'static, &'static mut Mass>, Res<'static, Gravity>)>,
{
    tick.add(fall);
}

fn create<W: World + Accepts<(Mass, Body)>>(world: &mut W) {
    world.spawn((Mass, Body));
}

fn alias<W: World + Allows<Query<'static, (&'static mut Mass, &'static Mass)>>>(_: &mut W) {}

world! { struct Game { components { Mass } } }

fn callers(world: &mut Game, tick: &mut Schedule<Game>) {
    install(tick); //~ E0277 `Gravity` is not a resource of the world `Game`
    create(world); //~ E0277 `Body` is not a component of the world `Game`
    alias(world); //~ E0277 `Mass` is borrowed mutably and borrowed again
}

fn main() {}
