// A mistake in a derive gives one error, and the type still works where it is used.
use ecs::prelude::*;

#[derive(Component)] #[component(spares)] struct Typo; //~ `Typo` has the unknown option `spares`
#[derive(Component)] #[component(sparse = true)] struct Valued; //~ `sparse` on `Valued` takes no value
#[derive(Component)] #[component(track, track)] struct Twice; //~ `Twice` has the option `track` twice
#[derive(Component)] #[component(require)] struct Needy; //~ `Needy` does not say what it requires
#[derive(Component)] #[component(require(1))] struct Odd; //~ `Odd` does not say what it requires
#[derive(Component)] #[component] struct Bare; //~ `Bare` has a malformed `#[component]`
#[derive(Component)] #[component("sparse")] struct Quoted; //~ `Quoted` has a malformed `#[component]`
#[derive(Component)] #[component(crate = "ecs")] struct Lost; //~ `crate` on `Lost` needs a path
#[derive(Component)] struct Inner(#[component(track)] u32); //~ `#[component(..)]` is on a part of `Inner`

// The options after a mistake still count.
#[derive(Component)] #[component(dense, track)] struct Tracked; //~ `Tracked` has the unknown option `dense`

#[derive(Bundle)] enum Either { Left(Typo) } //~ `Either` cannot derive `Bundle`
#[derive(Bundle)] #[bundle(sparse)] struct Kit(Typo); //~ `Kit` has the unknown option `sparse`
#[derive(QueryData)] struct Lives<'a, 'b>(&'a Typo, &'b Twice); //~ `Lives` has a second lifetime
#[derive(SystemParam)] union Overlaid { entity: Entity } //~ `Overlaid` cannot derive `SystemParam`

world! { struct Game { components { Typo, Valued, Twice, Needy, Odd, Bare, Quoted, Lost, Inner, Tracked } } }

fn main() {
    let mut world = Game::new();
    world.spawn((Kit(Typo), Valued, Twice, Needy, Odd, Bare, Quoted, Lost, Inner(0)));
    world.run_as("changes", |_: Query<Entity, Changed<Tracked>>| {});
}
