//! Which entities each term and filter matches, and what it gives for them.

use ecs::prelude::*;

#[derive(Component, PartialEq, Debug)]
struct Two(u32);

#[derive(Component, PartialEq, Debug)]
#[component(sparse)]
struct Three(u32);

#[derive(Component, PartialEq, Debug)]
struct Five;

#[derive(Component, PartialEq, Debug)]
#[component(track)]
struct Seven(u32);

#[derive(Component)]
struct Unused;

world! { struct Game { components { Two, Three, Five, Seven, Unused } } }

/// More than the 4,096 slots that one word of a summary covers.
const COUNT: u32 = 4500;

fn is_alive(n: u32) -> bool {
    !n.is_multiple_of(11) && !(640..768).contains(&n)
}

/// Entity `n` has each component whose name divides `n`. Some are despawned, two blocks wholly.
fn multiples() -> (Game, Vec<Entity>) {
    let mut world = Game::new();
    let ids: Vec<_> = world.spawn_batch((0..COUNT).map(|_| ())).collect();
    // Backwards, so that neither pages nor packed values lie in the order of the slots.
    for (n, &e) in (0..COUNT).zip(&ids).rev() {
        let mut entity = world.entity_mut(e).unwrap();
        (n % 2 == 0).then(|| entity.insert(Two(n)));
        (n % 3 == 0).then(|| entity.insert(Three(n)));
        (n % 5 == 0).then(|| entity.insert(Five));
        (n % 7 == 0).then(|| entity.insert(Seven(n)));
        (!is_alive(n)).then(|| entity.despawn());
    }
    (world, ids)
}

/// Iterating, counting and looking up all find the living entities for which `rule` holds.
#[track_caller]
fn assert_matches<D: ecs::bounds::ReadOnly, F: ecs::QueryFilter>(
    query: Query<(Entity, D), F>,
    ids: &[Entity],
    rule: fn(u32) -> bool,
) {
    let matching = (0..).zip(ids).filter(|&(n, _)| is_alive(n) && rule(n));
    let expected: Vec<Entity> = matching.map(|(_, &e)| e).collect();
    assert_eq!((query.count(), query.is_empty()), (expected.len(), expected.is_empty()));
    assert_eq!(Vec::from_iter(ids.iter().copied().filter(|&e| query.contains(e))), expected);
    let mut found: Vec<Entity> = query.into_iter().map(|(e, _)| e).collect();
    found.sort();
    assert_eq!(found, expected);
}

macro_rules! matches_rule {
    ($($name:ident: $data:ty, $filter:ty => $rule:expr;)*) => {$(
        #[test]
        fn $name() {
            let (world, ids) = multiples();
            assert_matches(world.query_filtered::<(Entity, $data), $filter>(), &ids, $rule);
        }
    )*};
}

matches_rule! {
    entity_alone_matches_the_living: (), () => |_| true;
    a_dense_term_matches_its_owners: &Two, () => |n| n % 2 == 0;
    a_sparse_term_matches_its_owners: &Three, () => |n| n % 3 == 0;
    a_tag_term_matches_its_owners: &Five, () => |n| n % 5 == 0;
    a_tracked_term_matches_its_owners: &Seven, () => |n| n % 7 == 0;
    an_empty_column_matches_nothing: (&Two, &Unused), () => |_| false;
    storages_mix_in_nested_tuples: (&Two, (&Three, (&Five,)), &Seven), () => |n| n % 210 == 0;
    options_alone_match_the_living: (Option<&Two>, Option<&Unused>), () => |_| true;
    an_option_narrows_nothing: (&Three, Option<&Five>), () => |n| n % 3 == 0;
    with_needs_each_storage: (), (With<Two>, With<Three>, With<Five>, With<Seven>) =>
        |n| n % 210 == 0;
    without_excludes_each_storage:
        (), (Without<Two>, Without<Three>, Without<Five>, Without<Seven>) =>
        |n| [2, 3, 5, 7].iter().all(|factor| n % factor != 0);
    without_an_empty_column_matches_the_living: (), Without<Unused> => |_| true;
    a_contradiction_matches_nothing: &Two, Without<Two> => |_| false;
    or_matches_any_of_its_filters: (), Or<(With<Three>, With<Five>, With<Unused>)> =>
        |n| n % 3 == 0 || n % 5 == 0;
    or_with_a_negation_matches_only_the_living: (), Or<(With<Five>, Without<Two>)> =>
        |n| n % 5 == 0 || n % 2 != 0;
    an_empty_or_matches_nothing: (), Or<()> => |_| false;
    filters_nest: &Two, (Without<Five>, Or<((With<Three>, Without<Seven>), Or<(With<Seven>,)>)>) =>
        |n| n % 2 == 0 && n % 5 != 0 && (n % 3 == 0 || n % 7 == 0);
}

#[test]
fn each_item_holds_its_own_entitys_values() {
    let (world, _) = multiples();
    type Optional<'a> = (Option<&'a Two>, Option<(&'a Three, &'a Five)>, Option<Option<&'a Seven>>);
    for (e, (two, both, seven)) in world.query::<(Entity, Optional)>() {
        let n = e.index();
        assert_eq!(two, (n % 2 == 0).then_some(&Two(n)));
        assert_eq!(both, (n % 15 == 0).then_some((&Three(n), &Five)));
        assert_eq!(seven, Some((n % 7 == 0).then_some(&Seven(n))));
    }
}

#[test]
fn mutable_terms_write_only_where_the_query_matches() {
    let (mut world, _) = multiples();
    world
        .query_filtered_mut::<(&mut Two, Option<&mut Three>, &mut Seven), Without<Five>>()
        .for_each(|(two, three, mut seven): (&mut Two, Option<&mut Three>, Mut<Seven>)| {
            (two.0, seven.0) = (two.0 + 1, seven.0 + 1);
            three.into_iter().for_each(|three| three.0 += 1);
        });
    let expected = |e: Entity| {
        e.index() + u32::from(e.index().is_multiple_of(14) && !e.index().is_multiple_of(5))
    };
    assert!(world.query::<(Entity, &Two)>().iter().all(|(e, two)| two.0 == expected(e)));
    assert!(world.query::<(Entity, &Three)>().iter().all(|(e, three)| three.0 == expected(e)));
    assert!(world.query::<(Entity, &Seven)>().iter().all(|(e, seven)| seven.0 == expected(e)));
}

#[test]
fn a_tuple_takes_sixteen_terms() {
    type Pair<'a> = (&'a Two, &'a Three);
    type A<'a> = &'a Two;
    type B<'a> = &'a Three;
    let (world, ids) = multiples();
    let query = world.query::<(Entity, A, B, A, B, A, B, A, B, A, B, A, B, A, B, Pair)>();
    let (first, two, .., last) = query.get(ids[6]).unwrap();
    assert_eq!((first, two, last), (ids[6], &Two(6), (&Two(6), &Three(6))));
}

#[derive(QueryData)]
struct Named<'a>(Entity, &'a Three);

#[derive(QueryData)]
struct Derived<'a> {
    named: Named<'a>,
    two: &'a mut Two,
    seven: Option<Mut<'a, Seven>>,
}

#[test]
fn a_derived_query_matches_what_its_fields_do() {
    let (mut world, ids) = multiples();
    let expected: Vec<_> = world.query::<(Entity, &Two, &Three)>().iter().map(|m| m.0).collect();
    let mut derived = world.query_mut::<Derived>();
    assert_eq!(Vec::from_iter(derived.iter_mut().map(|item| item.named.0)), expected);
    derived.for_each(|Derived { named, two, seven }| {
        two.0 += named.1.0;
        seven.into_iter().for_each(|mut seven| seven.0 = 0);
    });
    let read = derived.get(ids[42]).unwrap();
    assert_eq!((read.two, read.seven), (&Two(84), Some(&Seven(0))));
    assert_eq!(derived.get(ids[6]).unwrap().seven, None);
}

#[test]
fn a_read_only_derived_query_needs_only_a_shared_world() {
    let (world, ids) = multiples();
    let query = world.query::<(&Two, Option<Named>)>();
    assert_eq!(query.get(ids[6]).unwrap().1.map(|Named(e, three)| (e, three.0)), Some((ids[6], 6)));
    assert!(query.get(ids[2]).unwrap().1.is_none());
}
