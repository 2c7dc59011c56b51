use ecs::prelude::*;
use ecs::reflect::{self, Entry, Matches, Value};
use ecs::{AlsoDisabled, State, Watch, Watched};
use serde::{Deserialize, Serialize};
use serde_json::json;

struct Scene;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Health(u32);
#[derive(Component, Clone, Serialize, Deserialize)]
#[component(sparse)]
struct Rare(u8);
#[derive(Component, Clone, Serialize, Deserialize)]
struct Asleep;
#[derive(Component, Debug)]
struct Sprite(u8);
#[derive(Clone, Serialize, Deserialize)]
struct Hit(u32);

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
enum Mode {
    #[default]
    Menu,
    Level(u8),
}

world! {
    #[derive(Clone)]
    #[world(serde)]
    struct Game {
        components { Health, Rare, Asleep, #[transient] Sprite, Tree<Scene>, Group<Scene>, Relation<Scene> }
        resources { State<Mode>, Watched<u8>, #[transient] u32 }
        events { Hit }
    }
}

fn component(name: &str) -> Entry<Game> {
    Entry::component(name).unwrap()
}

#[test]
fn a_query_by_names_finds_what_a_typed_one_does() {
    let mut world = Game::new();
    let ids = Vec::from_iter((0..1000).map(|n| {
        world.spawn((Health(n), (n % 3 == 0).then_some(Asleep), (n % 7 == 0).then_some(Rare(0))))
    }));
    ids.iter().step_by(11).for_each(|&id| world.despawn(id).unwrap());
    world.disable(ids[7]).unwrap();
    world.compact();
    let sorted = |ids: Vec<Entity>| std::collections::BTreeSet::from_iter(ids);
    let typed = Vec::from_iter(
        world.query_filtered::<Entity, (With<Health>, With<Rare>, Without<Asleep>, AlsoDisabled)>(),
    );
    let matches =
        Matches::new(&world, &[component("Health"), component("Rare")], &[component("Asleep")]);
    assert_eq!(sorted(matches.clone().collect()), sorted(typed));

    for matches in [matches, Matches::new(&world, &[], &[])] {
        let (all, mut folded) = (Vec::from_iter(matches.clone()), Vec::new());
        matches.clone().skip(3).for_each(|id| folded.push(id));
        assert_eq!((matches.clone().count(), &folded[..]), (all.len(), &all[3..]));
        assert!((0..all.len() + 2).all(|n| matches.clone().nth(n) == all.get(n).copied()));
    }
    assert_eq!(Matches::new(&world, &[Entry::resource("u32").unwrap()], &[]).count(), 0);
}

#[test]
fn defaults_and_transient_entries_are_reached() {
    let mut world = Game::new();
    let id = world.spawn(Sprite(4));
    component("Health").insert(&mut world, id, None).unwrap();
    assert_eq!(component("Health").get(&world, Some(id)), component("Health").default_value());
    assert!(
        !component("Rare").has_default() && component("Rare").insert(&mut world, id, None).is_err()
    );

    assert_eq!(component("Sprite").get(&world, Some(id)), Ok(Value::Printed("Sprite(4)".into())));
    assert!(component("Sprite").set(&mut world, Some(id), &[], Value::Unsigned(1)).is_err());
    assert_eq!(component("Sprite").remove(&mut world, id), Ok(true));
    Entry::resource("u32").unwrap().set(&mut world, None, &[], Value::Unsigned(8)).unwrap();
    assert_eq!(*world.resource::<u32>(), 8);
}

#[test]
fn an_entry_of_the_wrong_kind_is_an_error() {
    let mut world = Game::new();
    let id = world.spawn(Health(1));
    for entry in Entry::<Game>::all() {
        let reached = [
            entry.get(&world, Some(id)).is_ok(),
            entry.get(&world, None).is_ok(),
            entry.send(&mut world, Value::Unsigned(1)).is_ok(),
        ];
        let expected = [
            entry.name() == "Health",
            Entry::<Game>::resource(entry.name()).is_ok(),
            entry.name() == "Hit",
        ];
        assert_eq!(reached, expected, "{entry:?}");
        assert_eq!(
            entry.events(&world).count() + entry.links(&world, id).outgoing.count(),
            usize::from(expected[2])
        );
    }
}

#[test]
fn events_are_read_without_disturbing_a_reader() {
    let (mut world, hits) = (Game::new(), Entry::event("Hit").unwrap());
    world.send(Hit(1));
    hits.send(&mut world, Value::Unsigned(2)).unwrap();
    assert!(hits.events(&world).flatten().eq([(0, Value::Unsigned(1)), (1, Value::Unsigned(2))]));
    assert_eq!(
        world.run_as("sum", |mut hits: EventReader<Hit>| hits.read().map(|hit| hit.0).sum::<u32>()),
        3
    );
}

#[test]
fn links_have_two_ends() {
    let mut world = Game::new();
    let [a, b, c] = [(); 3].map(|()| world.spawn(()));
    for (from, to) in [(a, b), (b, c)] {
        world.tree_mut::<Scene>().append(from, to).unwrap();
        world.relation_mut::<Scene>().link(to, from).unwrap();
    }
    world.insert(b, Group::<Scene>::with(c)).unwrap();
    let ends = |name| {
        let links = component(name).links(&world, b);
        [links.incoming, links.outgoing].map(Vec::from_iter)
    };
    assert_eq!([ends("Tree<Scene>"), ends("Relation<Scene>")], [[[a], [c]], [[c], [a]]]);
    assert_eq!(ends("Group<Scene>"), [vec![], vec![c]]);
    let twin = reflect::clone_entity(&mut world, b).unwrap();
    assert!(world.tree::<Scene>().children(a).eq([b, twin]));
}

#[test]
fn a_state_and_a_watched_resource_are_their_values() {
    let (mut world, state) = (Game::new(), Entry::resource("State<Mode>").unwrap());
    assert_eq!(state.get(&world, None), Ok(Value::Variant("Menu", None)));
    assert_eq!(json!(world.resource_by_name("State<Mode>").unwrap()), "Menu");
    world.set_resource_by_name("State<Mode>", json!({ "Level": 2 })).unwrap();
    assert_eq!(world.resource::<State<Mode>>().pending(), Some(&Mode::Level(2)));
    state.set(&mut world, None, &[], serde_json::from_str(r#"{"Level": 3}"#).unwrap()).unwrap();
    let mode = world.resource::<State<Mode>>();
    assert_eq!((mode.get(), mode.pending()), (&Mode::Menu, Some(&Mode::Level(3))));

    let is_changed =
        |world: &mut Game| world.run_as("watch", |watch: Watch<u8>| watch.is_changed());
    is_changed(&mut world);
    Entry::resource("Watched<u8>").unwrap().set(&mut world, None, &[], Value::Unsigned(9)).unwrap();
    assert!(is_changed(&mut world) && **world.resource::<Watched<u8>>() == 9);
}

#[test]
fn a_copy_is_refused_when_it_is_made_if_hooks_do_not_say_what_they_are_for() {
    #[derive(Component, Clone)]
    #[component(hooks)]
    struct Tank;
    impl Hooks<Depot> for Tank {}
    world! { #[derive(Clone)] struct Depot { components { Tank } } }

    let mut world = Depot::new();
    let tank = world.spawn(Tank);
    assert!(
        reflect::clone_entity(&mut world, tank).unwrap_err().to_string().starts_with("`Tank` has")
    );
    assert_eq!(world.len(), 1);
}
