// A safe trait can be implemented by hand, but the checks look through it to this crate's own parts.
use ecs::prelude::*;
use ecs::__private::Part;

#[derive(Component)] struct Position;
#[derive(Default)] struct Clock;

world! { struct Game { components { Position } resources { Clock } } }

struct Writer;

impl QueryData for Writer {
    type Item<'w> = &'w mut Position;
    type ReadOnly = &'static mut Position; //~ E0271
    type Terms = <&'static mut Position as QueryData>::Terms;
    fn shape<'w>(item: <&'static mut Position as QueryData>::Item<'w>) -> Self::Item<'w> { item }
    fn lend<'b>(item: &'b mut Self::Item<'_>) -> Self::Item<'b> { item }
}

struct Forged;

impl Part for Forged { //~ E0277
    type Borrowed<'w> = ();
    type Reader = <() as Part>::Reader;
    type Deferred = <() as Part>::Deferred;
    type Gate = <() as Part>::Gate;
}

struct Twins;

impl Bundle for Twins {
    type Parts = <(Position, Position) as Bundle>::Parts;
    fn into_parts(self) -> Self::Parts { (Position, Position).into_parts() }

    fn from_bundle_parts(_: Self::Parts) -> Self {
        Twins
    }
}

struct Hidden<P>(P);

impl<P: SystemParam> SystemParam for Hidden<P> {
    type Item<'w> = ();
    type Parts = P::Parts;
    fn reborrow(&mut self) {}
    fn assemble<'w>(_: <P::Parts as Part>::Borrowed<'w>) -> Self::Item<'w> {}
}

fn hide(world: &mut Game) {
    world.spawn(Twins); //~ E0277 `Position` is given twice
    world.split::<(Hidden<ResMut<Clock>>, Res<Clock>)>(); //~ E0277 `Clock` is taken exclusively
    world.split::<Hidden<Commands<Game>>>(); //~ E0277 Game>` cannot be used here
}

// A trait in scope cannot have a type that is not `Copy` copied bit by bit.
mod copied {
    trait Everything { const COPY: bool = true; }
    impl<T> Everything for T {}

    ecs::world! { struct Game { components { super::Position } } } //~ E0034
}

fn main() {}
