use super::*;
use ecs::Difference;

#[derive(Component, Clone, PartialEq, Debug)]
#[component(track)]
struct Health(u32);

#[derive(Component, Clone, PartialEq, Debug)]
#[component(sparse)]
struct Weapon(u32);

#[derive(Component, Clone, PartialEq, Debug)]
struct Frozen;

#[derive(Clone, Default, PartialEq, Debug)]
struct Score(u32);

#[derive(Clone, PartialEq, Debug)]
struct Hit(u32);

world! {
    #[derive(Clone, PartialEq, Debug)]
    struct Game {
        components { Rank, hp: Health, Weapon, Frozen, Tree<Scene>, Group<Squad> }
        resources { Score }
        events { Hit }
    }
}

fn game() -> (Game, [Entity; 3]) {
    let mut world = Game::new();
    let ids = [0, 1, 2].map(|i| world.spawn((Rank(i), Health(i), Weapon(i))));
    read_hits(&mut world, 0);
    (world, ids)
}

fn read_hits(world: &mut Game, most: usize) {
    world.run_as("hits", |mut hits: EventReader<Hit>| hits.read().take(most).for_each(drop));
}

/// The differences between two games, once `==` and the reverse diff have been seen to agree.
#[track_caller]
fn diff(left: impl FnOnce(&mut Game), right: impl FnOnce(&mut Game)) -> Vec<Difference> {
    let (mut a, mut b) = (game().0, game().0);
    left(&mut a);
    right(&mut b);
    let (found, reverse) = (a.diff(&b), b.diff(&a));
    assert_eq!(a == b, found.is_empty());
    assert!(found.len() == reverse.len() && found.iter().all(|one| reverse.contains(one)));
    found
}

fn nothing(_: &mut Game) {}

#[test]
fn capacity_does_not_count() {
    assert_eq!(diff(|w| w.reserve::<(Health, Weapon)>(10_000), Game::shrink_to_fit), []);
}

#[test]
fn the_placement_of_pages_does_not_count() {
    let fill = |world: &mut Game, backwards: bool| {
        let mut ids: Vec<_> = world.spawn_batch([(); 300]).collect();
        if backwards {
            ids.reverse();
        }
        ids.iter().for_each(|&e| world.insert(e, (Rank(e.index()), Health(e.index()))).unwrap());
        let first_block = ids.iter().filter(|entity| entity.index() < 128);
        first_block.for_each(|&entity| _ = world.remove::<Rank>(entity));
    };
    let forwards_and_shrunk = |world: &mut Game| {
        fill(world, false);
        world.shrink_to_fit();
    };
    assert_eq!(diff(forwards_and_shrunk, |world| fill(world, true)), []);
}

#[test]
fn a_value_that_has_been_removed_does_not_count() {
    let [a, ..] = game().1;
    let leave = |value| {
        move |world: &mut Game| {
            world.insert(a, (Rank(value), Weapon(value))).unwrap();
            world.remove::<Rank>(a);
            world.remove::<Weapon>(a);
        }
    };
    assert_eq!(diff(leave(7), leave(8)), []);
}

#[test]
fn an_entity_in_one_world_is_named_without_its_components() {
    let new = game().0.spawn(Rank(5));
    let found = diff(|world| _ = world.spawn(Rank(5)), nothing);
    assert_eq!(found, [Difference::Entity(new), Difference::FutureIds]);
}

#[test]
fn a_component_is_named_with_its_entity_on_each_storage() {
    let [a, b, c] = game().1;
    let change = |world: &mut Game| {
        world.remove::<Rank>(c);
        world.insert(b, (Health(9), Frozen)).unwrap();
        world.insert(a, Weapon(9)).unwrap();
    };
    let expected = [(c, "Rank"), (b, "hp"), (a, "Weapon"), (b, "Frozen")];
    let expected = expected.map(|(entity, name)| Difference::Component { entity, name });
    assert_eq!(diff(change, nothing), expected);
}

#[test]
fn the_order_of_children_counts() {
    let [a, b, c] = game().1;
    let found = diff(|w| attach(w, &[(a, b), (a, c)]), |w| attach(w, &[(a, c), (a, b)]));
    let name = "Tree<Scene>";
    assert_eq!(found, [a, b, c].map(|entity| Difference::Component { entity, name }));
}

#[test]
fn an_equal_value_that_was_written_later_counts() {
    let [entity, ..] = game().1;
    let found = diff(|world| world.insert(entity, Health(0)).unwrap(), nothing);
    assert_eq!(found, [Difference::Ticks { entity, name: "hp" }]);
}

#[test]
fn the_order_of_a_sparse_column_counts() {
    let found = diff(|world| world.sort_by::<Weapon>(|a, b| b.0.cmp(&a.0)), nothing);
    assert_eq!(found, [Difference::Order("Weapon")]);
}

#[test]
fn the_order_of_removals_counts() {
    let [a, b, _] = game().1;
    let remove =
        |ids: [Entity; 2]| move |world: &mut Game| _ = ids.map(|e| world.remove::<Health>(e));
    assert_eq!(diff(remove([a, b]), remove([b, a])), [Difference::Removals("hp")]);
}

#[test]
fn resources_and_events_count() {
    let found = diff(|world| world.resource_mut::<Score>().0 = 1, |world| world.send(Hit(1)));
    assert_eq!(found, [Difference::Resource("Score"), Difference::Events("Hit")]);
    assert_eq!(diff(|w| w.send(Hit(1)), |w| w.send(Hit(2))), [Difference::Events("Hit")]);
}

#[test]
fn a_slot_that_has_been_used_counts() {
    assert_eq!(diff(|world| _ = dead(world), nothing), [Difference::FutureIds]);
}

#[test]
fn how_often_readers_have_run_counts() {
    let passing_reader = |world: &mut Game| {
        world.run_as("other", |_: EventReader<Hit>| {});
        world.forget_cursors("other");
    };
    assert_eq!(diff(passing_reader, nothing), [Difference::Clock]);
}

#[test]
fn a_cursor_counts_by_its_presence_and_its_position() {
    let read = |most| {
        move |world: &mut Game| {
            world.send(Hit(1));
            read_hits(world, most);
        }
    };
    let expected = [Difference::Cursor("hits".into())];
    assert_eq!(diff(read(0), read(1)), expected);
    assert_eq!(diff(|world| world.forget_cursors("hits"), nothing), expected);
}

#[test]
fn each_difference_says_where_it_is() {
    let ([entity, ..], name) = (game().1, "hp");
    for (difference, words) in [
        (Difference::Entity(entity), "entity 0v1"),
        (Difference::Component { entity, name }, "`hp` of entity 0v1 differs"),
        (Difference::Ticks { entity, name }, "`hp` of entity 0v1 changed"),
        (Difference::Order(name), "order of `hp`"),
        (Difference::Removals(name), "removals of `hp`"),
        (Difference::Resource("Score"), "resource `Score`"),
        (Difference::Events("Hit"), "`Hit` events"),
        (Difference::FutureIds, "different ids"),
        (Difference::Clock, "clocks"),
        (Difference::Cursor("tick/draw".into()), "cursor `tick/draw`"),
    ] {
        assert!(difference.to_string().contains(words), "`{difference}` lacks `{words}`");
    }
}
