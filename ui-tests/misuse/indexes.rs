// An indexed component changes only by being inserted again, and its key must be ordered.
use ecs::prelude::*;

#[derive(Component)]
#[component(index = owner)]
struct Carried {
    owner: Entity,
}

#[derive(Component)]
#[component(index = onwer)] //~ `Misspelt` has no field `onwer`
struct Misspelt {
    owner: Entity,
}

#[derive(Component)]
#[component(index = 0)]
struct Height(f32); //~ E0277 on `f32: Ord`

#[derive(Component)]
struct Hp;

world! { struct Game { components { Carried, Hp, Relation<Hp> } } }

fn uses(world: &mut Game, e: Entity) {
    world.get_mut::<Carried>(e); //~ E0277 `Carried` cannot be borrowed mutably
    world.run(|_: Query<&mut Carried>| {}); //~ E0277 `Carried` cannot be borrowed mutably
    world.get_mut::<Relation<Hp>>(e); //~ E0277 Relation<Hp>` cannot be borrowed mutably
    world.index::<Hp>(); //~ E0277 `Hp` has no index
    world.run(|_: ecs::IndexRef<Carried>, _: Edit<Carried>| {}); //~ E0277 `Carried` is changed through `Edit`
}

fn main() {}
