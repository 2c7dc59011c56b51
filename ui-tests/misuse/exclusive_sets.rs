// Only different members of one set keep two queries apart, and an `Edit` of one claims them all.
use ecs::prelude::*;

#[derive(Component)]
struct Hp;
#[derive(Component)]
struct Idle;
#[derive(Component)]
struct Dead;
#[derive(Component)]
struct Red;
#[derive(Component)]
struct Blue;

world! {
    struct Game {
        components { Hp, Idle, Dead, Red, Blue }
        exclusive { (Idle, Dead), (Red, Blue) }
    }
}

fn uses(world: &mut Game) {
    world.spawn((Idle, (Hp, Dead))); //~ E0277 `(Idle, (Hp, Dead))` holds two components that exclude each other
    world.run(|_: Query<&mut Hp, With<Idle>>, _: Query<&Hp, With<Red>>| {}); //~ E0277 `Hp` is borrowed mutably and borrowed again
    world.run(|_: Query<&mut Hp, With<Idle>>, _: Query<&Hp, With<Idle>>| {}); //~ E0277 `Hp` is borrowed mutably and borrowed again
    world.run(|_: Query<&mut Hp, With<Idle>>, _: Query<(&Hp, Option<&Dead>)>| {}); //~ E0277 `Hp` is borrowed mutably and borrowed again
    world.run(|_: Query<&mut Hp, With<Idle>>, _: Query<&Hp, Or<(With<Dead>, With<Red>)>>| {}); //~ E0277 `Hp` is borrowed mutably and borrowed again
    world.run(|_: Edit<Dead>, _: Query<&Idle>| {}); //~ E0277 `Idle` is changed through `Edit`
    world.run(|_: Edit<Dead>, _: Edit<Idle>| {}); //~ E0277 ` is changed through `Edit`
}

fn main() {}
