use ecs::Watched;
use ecs::prelude::*;
use ecs::reflect::{Entry, Value};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(ecs::Data, Clone, Default, Serialize, Deserialize)]
struct Route {
    goal: u8,
    #[serde(skip)]
    steps: u8,
}

/// It derives nothing of this crate's.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Foreign {
    shown: f32,
    other: f32,
    #[serde(skip)]
    hidden: u8,
}

#[derive(Component, Default, Serialize, Deserialize)]
#[component(track)]
#[serde(rename_all = "UPPERCASE")]
struct Walker {
    #[serde(skip)]
    handle: Handle,
    pace: u8,
    route: Route,
    foreign: Foreign,
}

#[derive(Default)]
struct Handle(u8);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(immutable, hooks(always))]
struct Badge(u8, u8, #[serde(skip)] u8);

impl Hooks<Game> for Badge {
    fn on_replace(world: &mut HookContext<Game>, entity: Entity) {
        let Badge(shown, _, hidden) = *world.get(entity).unwrap();
        *world.resource_mut::<String>() += &format!("{shown} {hidden}");
    }
}

#[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
struct Every {
    id: Entity,
    text: String,
    big: u128,
    nested: Option<Option<char>>,
    by_id: BTreeMap<Entity, (i8, f64)>,
    by_number: BTreeMap<u8, ()>,
    shapes: Vec<Shape>,
    tagged: Tagged,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
enum Shape {
    Dot,
    Circle(f32),
    Line(u8, u8),
    Box { side: u8 },
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged {
    Follow { whom: Entity },
}

world! { struct Game { components { Walker, Badge, Every } resources { String, Route, Foreign, Watched<Route> } } }

fn entry(name: &str) -> Entry<Game> {
    Entry::component(name).unwrap()
}

fn changed(world: &mut Game) -> usize {
    world.run_as("changed", |walkers: Query<(), Changed<Walker>>| walkers.iter().count())
}

#[test]
fn an_edit_keeps_what_serde_skips_at_any_depth() {
    let mut world = Game::new();
    let (route, foreign) =
        (Route { goal: 1, steps: 2 }, Foreign { shown: 0.0, other: 0.0, hidden: 3 });
    let id = world.spawn(Walker { handle: Handle(4), pace: 5, route, foreign });
    changed(&mut world);
    entry("Walker").set(&mut world, Some(id), &[0], Value::Unsigned(50)).unwrap();
    entry("Walker").set(&mut world, Some(id), &[1, 0], Value::Unsigned(10)).unwrap();
    let Walker { handle, pace, route, foreign } = world.get(id).unwrap();
    assert_eq!([handle.0, *pace, route.goal, route.steps, foreign.hidden], [4, 50, 10, 2, 3]);
    assert_eq!(changed(&mut world), 1);

    world.resource_mut::<Route>().steps = 6;
    Entry::resource("Route").unwrap().set(&mut world, None, &[0], Value::Unsigned(7)).unwrap();
    assert!(matches!(world.resource(), Route { goal: 7, steps: 6 }));
}

#[test]
fn an_edit_that_would_reset_a_field_is_refused_and_marks_nothing() {
    let mut world = Game::new();
    let id = world.spawn(Walker {
        foreign: Foreign { shown: 0.0, other: 0.0, hidden: 3 },
        ..Walker::default()
    });
    changed(&mut world);
    let error = entry("Walker").set(&mut world, Some(id), &[2, 0], Value::F32(1.0)).unwrap_err();
    assert!(error.to_string().contains("derive `ecs::Data`"), "{error}");
    assert_eq!((changed(&mut world), world.get::<Walker>(id).unwrap().foreign.shown), (0, 0.0));

    // Here there is nothing to lose.
    Entry::resource("Foreign").unwrap().set(&mut world, None, &[1], Value::F32(1.0)).unwrap();
    assert_eq!(world.resource::<Foreign>().other, 1.0);
}

#[test]
fn a_nan_can_be_edited_away() {
    #[derive(Component, Serialize, Deserialize)]
    struct Position(Vec<f32>);
    world! { struct Space { components { Position } } }

    let mut world = Space::new();
    let id = world.spawn(Position(vec![f32::NAN; 2]));
    Entry::component("Position").unwrap().set(&mut world, Some(id), &[1], Value::F32(1.0)).unwrap();
    assert!(matches!(world.get::<Position>(id).unwrap().0[..], [x, 1.0] if x.is_nan()));
}

#[test]
fn the_hooks_of_an_immutable_component_see_the_old_value_whole() {
    let mut world = Game::new();
    let id = world.spawn(Badge(1, 2, 3));
    entry("Badge").set(&mut world, Some(id), &[0], Value::Unsigned(9)).unwrap();
    assert!(matches!(world.get(id), Some(Badge(9, 2, 3))));
    assert_eq!(world.resource::<String>(), "1 3");
}

#[test]
fn every_kind_of_value_comes_back_as_it_was() {
    let mut world = Game::new();
    let id = world.spawn(());
    let mut every = Every {
        id,
        text: id.to_string(),
        big: u128::MAX,
        nested: Some(None),
        by_id: [(id, (-1, 0.1))].into(),
        by_number: [(7, ())].into(),
        shapes: vec![Shape::Dot, Shape::Circle(0.1), Shape::Line(1, 2), Shape::Box { side: 3 }],
        tagged: Tagged::Follow { whom: id },
    };
    world.insert(id, every.clone()).unwrap();
    let value = entry("Every").get(&world, Some(id)).unwrap();
    assert_eq!([value.at(&[0]), value.at(&[7, 1])], [Some(&Value::Entity(id)); 2]);
    assert_eq!(value.at(&[1]), Some(&Value::Text("0v1".into())));
    let copy = world.spawn(());
    entry("Every").insert(&mut world, copy, Some(value)).unwrap();
    assert_eq!(world.get(copy), Some(&every));

    // JSON has neither 128 bits nor an option in an option.
    (every.big, every.nested) = (8, Some(Some('é')));
    let text = serde_json::to_string(&every).unwrap();
    entry("Every").set(&mut world, Some(copy), &[], serde_json::from_str(&text).unwrap()).unwrap();
    assert_eq!(world.get(copy), Some(&every));
    assert_eq!(
        serde_json::to_string(&entry("Every").get(&world, Some(copy)).unwrap()).unwrap(),
        text
    );

    let short = entry("Every").get_at_most(&world, Some(id), 3).unwrap();
    assert_eq!(
        short.at(&[6]),
        Some(&Value::List(vec![Value::Variant("Dot", None), Value::More(3)]))
    );
    assert!(entry("Every").insert(&mut world, copy, Some(short)).is_err());
}

#[test]
fn a_watched_resource_keeps_its_skipped_fields() {
    let mut world = Game::new();
    world.resource_mut::<Watched<Route>>().steps = 6;
    Entry::resource("Watched<Route>")
        .unwrap()
        .set(&mut world, None, &[0], Value::Unsigned(7))
        .unwrap();
    assert!(matches!(**world.resource::<Watched<Route>>(), Route { goal: 7, steps: 6 }));
}

#[test]
fn types_that_borrow_or_have_no_size_can_still_be_declared() {
    #[derive(ecs::Data)]
    struct Raw(u8, [u8]);
    #[derive(ecs::Data)]
    struct Wrapper<'a, T: ?Sized>(&'a u8, T);
    #[derive(Component, Serialize, Deserialize)]
    struct Label<'a: 'static>(&'a str);
    world! { struct Texts { components { Label<'static> } resources { Vec<&'static str> } events { &'static str } } }

    let _: [Option<&Raw>; 0] = [];
    let _: [Option<&Wrapper<'_, str>>; 0] = [];
    let mut world = Texts::new();
    let (id, label) = (world.spawn(Label("a")), Entry::all().next().unwrap());
    assert_eq!(label.get(&world, Some(id)), Ok(Value::Text("a".into())));
    assert!(
        label
            .set(&mut world, Some(id), &[], Value::Text("b".into()))
            .unwrap_err()
            .to_string()
            .contains("borrowed")
    );
}
