// A tuple has up to 16 members.
use ecs::prelude::*;

#[derive(Component)] struct A;
type Q = Query<'static, &'static A>;
type F = With<A>;
type E = Entity;

world! { struct Game { components { A } } }

fn uses(world: &mut Game) {
    world.spawn((A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A, A)); //~ E0277 )` is not a component or a bundle
    world.query::<(E, E, E, E, E, E, E, E, E, E, E, E, E, E, E, E, E)>(); //~ E0277 )` is not a query term
    world.query_filtered::<E, (F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F, F)>(); //~ E0277 )` is not a query filter
    world.run(|_: (Q, Q, Q, Q, Q, Q, Q, Q, Q, Q, Q, Q, Q, Q, Q, Q, Q)| {}); //~ E0277 )` is not a system parameter
}

fn main() {}
