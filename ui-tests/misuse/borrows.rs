// References into a world are ordinary borrows. None survives a change to the world's structure or
// a second mutable lookup, and none escapes a callback that is given the same value twice.
use ecs::prelude::*;

#[derive(Component)] struct Position(f32);
#[derive(Component)] #[component(sparse)] struct Depth(u32);

world! { struct Game { components { Position, Depth } } }

fn spawn_while_iterating(world: &mut Game) {
    for _ in world.query::<&Position>() {
        world.spawn(Position(0.0)); //~ E0502
    }
}

fn despawn_while_iterating(world: &mut Game) {
    for (e, _) in world.query_mut::<(Entity, &mut Position)>() {
        world.despawn(e).unwrap(); //~ E0499
    }
}

fn keep_across_an_insert(world: &mut Game, e: Entity) -> f32 {
    let position = world.get::<Position>(e).unwrap();
    world.insert(e, Position(1.0)).unwrap(); //~ E0502
    position.0
}

fn keep_an_item_across_a_despawn(world: &mut Game, e: Entity) -> f32 {
    let position = world.query::<&Position>().get(e).unwrap();
    world.despawn(e).unwrap(); //~ E0502
    position.0
}

fn keep_across_a_second_lookup(mut positions: Query<&mut Position>, e: Entity) {
    let first = positions.get_mut(e).unwrap();
    let second = positions.get_mut(e).unwrap(); //~ E0499
    first.0 = second.0;
}

fn keep_across_an_edit(mut depths: Edit<Depth>, e: Entity) -> u32 {
    let depth = depths.get(e).unwrap();
    depths.remove(e); //~ E0502
    depth.0
}

fn keep_a_split_across_a_clear(world: &mut Game) -> usize {
    let positions = world.split::<Query<&Position>>();
    world.clear(); //~ E0499
    positions.count()
}

fn copy_a_mutable_query(positions: Query<&mut Position>) {
    let first = positions.into_iter();
    let second = positions.into_iter(); //~ E0382
    first.zip(second).count();
}

fn escape_a_sort(world: &mut Game) {
    let mut kept = None;
    world.sort_by::<Depth>(|a, b| {
        kept = Some(a); //~ E0521
        a.0.cmp(&b.0)
    });
}

// `for_each` gives each item once, so it may be kept for as long as the query stays borrowed.
fn escape_for_each(mut positions: Query<&mut Position>) {
    let mut kept = Vec::new();
    positions.for_each(|position| kept.push(position));
    positions.for_each(|position| position.0 = 0.0); //~ E0499
    kept[0].0 = 1.0;
}

fn escape_a_pair(mut positions: Query<&mut Position>) {
    let mut kept = Vec::new();
    positions.for_each_pair(|a, _| kept.push(a)); //~ E0521
}

fn escape_a_system(world: &mut Game) {
    let mut kept = Vec::new();
    world.run(|positions: Query<&Position>| kept.extend(positions)); //~ E0521
}

fn main() {}
