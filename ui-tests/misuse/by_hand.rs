// Safe code can neither forge what the macros promise nor take a world apart.
use ecs::prelude::*;

#[derive(Component)] struct Position;
struct Fake;

world! { struct Game { components { Position } } }

impl World for Fake {} //~ E0277 `Fake` is not a world

impl HasComponent<Fake> for Game { //~ E0200
    type Number = <Game as HasComponent<Position>>::Number;
    const OFFSET: usize = 0;
}

// The options of a component follow from its declaration.
#[derive(Component)] #[component(immutable)] struct Name;
impl ecs::bounds::Mutable for Name {} //~ E0277

// A term of one's own can only rename others, and its access is theirs.
struct Sly;

impl QueryData for Sly {
    type Item<'w> = &'w mut Position;
    type ReadOnly = &'static Position;
    type Terms = <&'static mut Position as QueryData>::Terms;
    fn shape<'w>(item: <&'static mut Position as QueryData>::Item<'w>) -> Self::Item<'w> { item }
    fn lend<'b>(item: &'b mut Self::Item<'_>) -> Self::Item<'b> { item }
}

fn forged_term(world: &mut Game) {
    world.query::<Sly>(); //~ E0277 `Position` is borrowed mutably in a read-only query
    world.query_mut::<(Sly, &Position)>(); //~ E0277 `Position` is borrowed mutably and borrowed again
}

// The declaring module sees the world's one field, but nothing inside it.
fn swap_columns(a: &mut Game, b: &mut Game) {
    std::mem::swap(&mut a.state, &mut b.state);
    let _ = &mut a.state.store; //~ E0616
}

fn main() {}
