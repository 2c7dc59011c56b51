// The item of this struct is the struct again, with the item of `D` in the place of `D`. So that
// needs the bound too, and the compiler suggests it.
use ecs::prelude::*;

#[derive(QueryData)] struct Named<D: QueryData>(Entity, D);

fn count<D: QueryData>(_: Query<Named<D>>) {} //~ E0277 on ` is not a query term

fn main() {}
