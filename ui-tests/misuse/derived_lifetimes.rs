// A derived parameter has one lifetime, for which all its fields borrow.
use ecs::prelude::*;

#[derive(Component)] struct Mass;

world! { struct Game { components { Mass } } }

#[derive(SystemParam)]
struct InTerms<'w> {
    masses: Query<'w, &'w Mass>, //~ `InTerms` has its own lifetime in a query's terms
}

#[derive(SystemParam)]
struct InSet<'w> {
    turns: ParamSet<'w, (Res<'w, u8>, Res<'w, u8>)>, //~ its own lifetime in the members of a `ParamSet`
}

#[derive(SystemParam)]
struct Two<'w, 's> { //~ `Two` has a second lifetime
    masses: Query<'w, &'static Mass>,
    commands: Commands<'s, Game>,
}

#[derive(SystemParam)]
struct Forever<P: SystemParam + 'static>(P); //~ `P` in `Forever` borrows from the world

fn main() {
    Game::new().run(|_: InTerms| {});
}
