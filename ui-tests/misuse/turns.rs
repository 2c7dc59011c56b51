// The members of a `ParamSet` are borrowed one at a time, and claim what they would alone.
use ecs::prelude::*;

#[derive(Component)]
struct Idle;
#[derive(Component)]
struct Dead;

world! { struct Game { components { Idle, Dead } exclusive { (Idle, Dead) } } }

type Both<'w> = ParamSet<'w, (Query<'static, &'static Idle>, Edit<'static, Dead>)>;

fn an_item_across_an_eviction(mut set: Both, e: Entity) {
    let idle = set.p0().into_iter().next();
    set.p1().insert(e, Dead).unwrap(); //~ E0499
    drop(idle);
}

fn a_member_beside_a_reborrow(mut set: Both) {
    let mut again = SystemParam::reborrow(&mut set);
    let edit = set.p1(); //~ E0499
    drop((again.p0(), edit));
}

fn uses(world: &mut Game) {
    world.run(|_: Edit<Dead>, _: Query<Has<Dead>>| {}); //~ E0277 `Dead` is changed through `Edit`
    world.run(|_: Edit<Dead>, _: Query<Has<Idle>>| {}); //~ E0277 `Idle` is changed through `Edit`
    world.run(|_: ParamSet<((), Edit<Dead>)>, _: Query<(), Without<Idle>>| {}); //~ E0277 `Idle` is changed through `Edit`
    world.run(|_: ParamSet<((Edit<Dead>, Query<&Idle>), ())>| {}); //~ E0277 `Idle` is changed through `Edit`
    world.run(|_: Query<&mut Idle, With<Idle>>, _: Query<(Option<&Idle>, Has<Dead>)>| {}); //~ E0277 `Idle` is borrowed mutably and borrowed again
}

fn main() {}
