use super::*;
use crate::heap;

#[derive(Component, Clone, PartialEq, Debug)]
#[component(sparse, track)]
struct Layer(u32);

#[derive(Component, Clone, PartialEq, Debug)]
struct Hidden;

world! {
    #[derive(Clone, PartialEq, Debug)]
    struct Drawing { components { Layer, Rank, Hidden, Tree<Scene> } }
}

/// 200 entities, each with its place in the list as its rank, and layers that are mixed and tied.
fn drawing() -> (Drawing, Vec<Entity>) {
    let mut world = Drawing::new();
    let ids = world.spawn_batch((0..200).map(|i| (Layer(layer(i)), Rank(i)))).collect();
    (world, ids)
}

fn layer(rank: u32) -> u32 {
    rank * 37 % 23
}

/// The ranks, stably sorted by layer.
fn by_layer(ranks: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut ranks = Vec::from_iter(ranks);
    ranks.sort_by_key(|&rank| layer(rank));
    ranks
}

fn sort(world: &mut Drawing) {
    world.sort_by::<Layer>(|a, b| a.0.cmp(&b.0));
}

fn column(world: &Drawing) -> Vec<u32> {
    world.query::<(&Layer, &Rank)>().iter().in_column_order().map(|(_, rank)| rank.0).collect()
}

#[test]
fn sorting_a_column_is_stable_and_keeps_each_value_with_its_entity() {
    let (mut world, ids) = drawing();
    sort(&mut world);
    assert_eq!(column(&world), by_layer(0..200));
    (0..).zip(ids).for_each(|(rank, e)| assert_eq!(world.get(e), Some(&Layer(layer(rank)))));
    assert!(world.query::<(&Layer, &Rank)>().iter().map(|(_, rank)| rank.0).eq(0..200));
}

#[test]
fn sorting_is_no_change_and_hides_none() {
    fn changed(world: &mut Drawing) -> Vec<Entity> {
        world.run_as("changed", |q: Query<Entity, Changed<Layer>>| q.iter().collect())
    }
    let (mut world, ids) = drawing();
    changed(&mut world);
    world.get_mut::<Layer>(ids[150]).unwrap().0 = 0;
    world.run(|mut layers: Edit<Layer>| layers.sort_by(|a, b| a.0.cmp(&b.0)));
    assert!(world.query::<&Layer>().iter().in_column_order().is_sorted_by_key(|layer| layer.0));
    assert_eq!(changed(&mut world), [ids[150]]);
}

#[test]
fn column_order_joins_filters_and_writes_without_allocating() {
    let (mut world, ids) = drawing();
    sort(&mut world);
    ids.iter().step_by(2).for_each(|&entity| world.insert(entity, Hidden).unwrap());
    ids.iter().step_by(3).for_each(|&entity| _ = world.remove::<Rank>(entity));
    let mut drawn = Vec::with_capacity(200);
    let ((), usage) = heap::measure(|| {
        let query = world.query_filtered_mut::<(&mut Layer, &Rank), Without<Hidden>>();
        for (mut layer, rank) in query.into_iter().in_column_order() {
            layer.0 = 100;
            drawn.push(rank.0);
        }
    });
    assert_eq!(usage.calls, 0);
    assert_eq!(drawn, by_layer((0..200).filter(|rank| rank % 2 != 0 && rank % 3 != 0)));
    assert_eq!(world.query::<&Layer>().iter().filter(|layer| layer.0 == 100).count(), drawn.len());
}

#[test]
fn an_insert_goes_last_and_a_removal_moves_the_last_into_its_gap() {
    let mut world = Drawing::new();
    let [a, b, ..] = [1, 0, 3, 2].map(|i| world.spawn((Layer(i), Rank(i))));
    sort(&mut world);
    world.spawn((Layer(0), Rank(4)));
    world.insert(b, Layer(9)).unwrap();
    assert_eq!(column(&world), [0, 1, 2, 3, 4]);
    world.despawn(a).unwrap();
    assert_eq!(column(&world), [0, 4, 2, 3]);
}

#[test]
fn the_order_survives_cloning_and_shrinking() {
    let (mut world, ids) = drawing();
    ids[..100].iter().for_each(|&entity| world.despawn(entity).unwrap());
    sort(&mut world);
    let sorted = column(&world);
    world.shrink_to_fit();
    assert_eq!([column(&world), column(&world.clone())], [sorted.clone(), sorted]);
}

#[test]
fn reordering_an_iterator_gives_only_what_it_has_left() {
    let (mut world, _) = drawing();
    sort(&mut world);
    for taken in [0, 1, 64, 70, 200] {
        let mut rest = world.query::<(&Layer, &Rank)>().iter();
        rest.by_ref().take(taken as usize).for_each(drop);
        let (expected, rank) = (by_layer(taken..200), |(_, rank): (&Layer, &Rank)| rank.0);
        assert!(rest.clone().in_column_order().map(rank).eq(expected.clone()));
        assert!(rest.clone().sorted_by_key(|(layer, _)| layer.0).map(rank).eq(expected.clone()));
        assert!(rest.sorted_by(|a, b| a.0.0.cmp(&b.0.0)).map(rank).eq(expected));
    }
}

#[test]
fn any_query_sorts_by_a_key_that_is_computed_once_for_each() {
    let (mut world, ids) = drawing();
    let mut calls = 0;
    let sorted = world.query_mut::<&mut Rank>().into_iter().sorted_by_key(|rank| {
        calls += 1;
        layer(rank.0)
    });
    assert_eq!(sorted.len(), 200);
    sorted.rev().zip((0..200).rev()).for_each(|(rank, place)| rank.0 = place);
    assert_eq!(calls, 200);
    for (place, old_rank) in (0..).zip(by_layer(0..200)) {
        assert_eq!(world.get(ids[old_rank as usize]), Some(&Rank(place)));
    }
}

#[test]
fn children_sort_stably_by_their_components() {
    let (mut world, ids) = drawing();
    let (parent, gone) = (world.spawn(()), dead(&mut world));
    attach(&mut world, &Vec::from_iter(ids.iter().map(|&child| (parent, child))));
    let mut sort_children = |parent| {
        world.sort_children_by::<Scene>(parent, |a, b| {
            a.get::<Layer>().unwrap().0.cmp(&b.get::<Layer>().unwrap().0)
        })
    };
    assert_eq!(
        [parent, ids[0], gone].map(&mut sort_children),
        [Ok(()), Ok(()), Err(NoSuchEntity(gone))]
    );
    let expected: Vec<_> = by_layer(0..200).into_iter().map(|rank| ids[rank as usize]).collect();
    assert_eq!(children(&world, parent), expected);
}

#[test]
fn a_comparison_that_panics_moves_nothing() {
    let (mut world, ids) = drawing();
    attach(&mut world, &Vec::from_iter(ids[1..].iter().map(|&child| (ids[0], child))));
    let before = world.clone();
    let mut calls = 0;
    let mut compare = |a: &Layer, b: &Layer| {
        calls += 1;
        assert!(calls % 300 != 0, "this comparison is meant to panic");
        a.0.cmp(&b.0)
    };
    assert!(panics(|| world.sort_by(&mut compare)));
    assert!(panics(|| {
        world.sort_children_by::<Scene>(ids[0], |a, b| compare(a.get().unwrap(), b.get().unwrap()))
    }));
    assert_eq!(world, before);
}
