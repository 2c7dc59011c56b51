//! Editing by name, and visitors.

use super::*;
use ecs::{ByNameError, ColumnVisitor, EntryReport, ResourceVisitor};
use serde_json::{json, to_value};

#[test]
fn every_lasting_component_can_be_listed_read_and_set_on_another_entity() {
    let Fleet { mut world, ship, .. } = fleet();
    let copy = world.spawn(());
    let names = Vec::from_iter(world.entity(ship).unwrap().components().map(|(name, _)| name));
    for name in &names[..4] {
        let bytes = postcard::to_stdvec(&world.get_by_name(ship, name).unwrap()).unwrap();
        world.insert_by_name(copy, name, &mut postcard::Deserializer::from_bytes(&bytes)).unwrap();
    }
    assert_eq!((world.get(copy), world.get::<Name>(copy)), (Some(&Hull(5)), world.get(ship)));
    assert_eq!(notes(&mut world), ["insert Hull Name Docked Beacon (0 above, 0 below)"]);
    let links = to_value(world.get_by_name(ship, "Tree<Scene>").unwrap()).unwrap();
    assert_eq!(links["parent"], json!("0v1"));
}

#[test]
fn setting_marks_a_change_and_removing_runs_hooks() {
    let Fleet { mut world, ship, flagship, .. } = fleet();
    let changed = |hulls: Query<Entity, Changed<Hull>>| Vec::from_iter(hulls);
    world.run_as("hulls", changed);
    world.insert_by_name(ship, "Armour", &mut ron::Deserializer::from_str("(8)").unwrap()).unwrap();
    assert_eq!((world.run_as("hulls", changed), world.get(ship)), (vec![ship], Some(&Hull(8))));

    assert_eq!([(); 2].map(|()| world.remove_by_name(ship, "Beacon")), [Ok(true), Ok(false)]);
    assert_eq!(notes(&mut world).len(), 1);
    assert_eq!(world.remove_by_name(ship, "Tree<Scene>"), Ok(true));
    assert!(children(&world, flagship).is_empty());

    world.set_resource_by_name("Score", json!(12)).unwrap();
    assert_eq!(world.resource::<Score>().0, 12);
    assert_eq!(to_value(world.resource_by_name("Score").unwrap()).unwrap(), json!(12));
}

#[test]
fn each_mistake_is_named_and_changes_nothing() {
    let Fleet { mut world, ship, enemy, .. } = fleet();
    let (before, dead) = (world.clone(), Entity::PLACEHOLDER);
    let errors = [
        world.get_by_name(ship, "DOKED").map(drop),
        world.get_by_name(enemy, "Name").map(drop),
        world.get_by_name(ship, "Sprite").map(drop),
        world.insert_by_name(ship, "Hull", json!(-1)),
        world.insert_by_name(ship, "Group<Squad>", json!(null)),
        world.set_resource_by_name("Hull", json!(1)),
        world.set_resource_by_name("Score", json!("high")),
        world.resource_by_name("Notes").map(drop),
    ];
    let expected = [
        "no entry of that kind is called `DOKED`; the nearest is `Docked`",
        "entity 1v1 has no `Name`",
        "`Sprite` is transient",
        "cannot read `Hull`: invalid value",
        "`Group<Squad>` links entities",
        "no entry of that kind is called `Hull`",
        "cannot read `Score`: invalid type",
        "`Notes` is transient",
    ];
    for (error, expected) in errors.into_iter().zip(expected) {
        let error = error.unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
    assert_eq!(world.insert_by_name(dead, "Hull", json!(1)), Err(ByNameError::NoSuchEntity(dead)));
    assert_eq!(world.remove_by_name(dead, "Hull"), Err(ByNameError::NoSuchEntity(dead)));
    assert_eq!(world.diff(&before), []);
}

#[test]
fn the_nearest_name_may_be_a_librarys() {
    library! { struct Ships { components { Hull } } }
    world! { #[world(serde)] struct Port { include { Ships } components { Name, Aim } } }

    let mut world = Port::new();
    let e = world.spawn(());
    let nearest = Some("Ships::Hull");
    let error = world.remove_by_name(e, "Hull");
    assert_eq!(error, Err(ByNameError::Unknown { name: "Hull".into(), nearest }));
}

#[test]
fn a_visitor_can_reach_resources_and_pass_over_transient_entries() {
    /// Needs `Serialize`, which the transient entries lack.
    struct Json(Vec<String>);

    impl<T: Component + serde::Serialize> ColumnVisitor<T> for Json {
        fn visit(&mut self, entry: EntryReport, column: Query<(Entity, &T)>) {
            self.0
                .extend(column.iter().map(|(_, value)| format!("{} {}", entry.name, json!(value))));
        }
    }

    impl<T: serde::Serialize> ResourceVisitor<T> for Json {
        fn visit(&mut self, entry: EntryReport, resource: &T) {
            self.0.push(format!("{} {}", entry.name, json!(resource)));
        }
    }

    struct Names(Vec<&'static str>);

    impl<T> ResourceVisitor<T> for Names {
        fn visit(&mut self, entry: EntryReport, _: &T) {
            self.0.push(entry.name);
        }
    }

    let (mut world, mut json, mut names) = (Game::new(), Json(vec![]), Names(vec![]));
    world.spawn((Hull(2), Sprite(1)));
    world.visit_lasting_columns(&mut json);
    world.visit_lasting_resources(&mut json);
    world.visit_resources(&mut names);
    assert_eq!(json.0, ["Hull 2", "Score 0"]);
    assert_eq!(names.0, ["Score", "Notes"]);
}
