//! A format that would lose or misread a value gives an error.

use super::formats::Format;
use ecs::Loader;
use ecs::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Lamp {
    reach: Option<f32>,
    lit: Option<Option<bool>>,
}

world! { #[derive(Clone)] #[world(serde)] struct Game { components { Lamp } } }

fn with(lamp: Lamp) -> (Game, Prefab<Game>, Delta<Game>) {
    let mut world = Game::new();
    let entity = world.spawn(lamp);
    let (prefab, delta) = (world.extract([entity]), world.delta::<Lamp>(&Game::new()));
    (world, prefab, delta)
}

#[test]
fn what_a_format_would_not_give_back_is_not_written() {
    let (world, prefab, delta) = with(Lamp { reach: Some(f32::INFINITY), lit: None });
    for written in [
        serde_json::to_string(&world),
        serde_json::to_string(&prefab),
        serde_json::to_string(&delta),
    ] {
        assert!(
            written
                .unwrap_err()
                .to_string()
                .starts_with("cannot write `Lamp`: this format has no way to write inf")
        );
    }
    assert!(rmp_serde::to_vec(&world).is_ok());

    let (world, ..) = with(Lamp { reach: None, lit: Some(None) });
    assert!(serde_json::to_value(&world).is_err() && rmp_serde::to_vec(&world).is_err());
    assert!(ciborium::into_writer(&world, Vec::new()).is_err());
    assert!(ron::to_string(&world).is_ok() && postcard::to_stdvec(&world).is_ok());
}

#[test]
fn postcard_does_not_misread_a_changed_type() {
    #[derive(Component, Serialize, Deserialize)]
    struct Renamed {
        range: Option<f32>,
        lit: Option<Option<bool>>,
    }
    #[derive(Component, Serialize, Deserialize)]
    struct Retyped {
        reach: Option<[u8; 4]>,
        lit: Option<Option<bool>>,
    }
    world! { #[world(serde)] struct Second { components { #[alias = "Lamp"] Renamed } } }
    world! { #[world(serde)] struct Third { components { #[alias = "Lamp"] Retyped } } }

    let (world, prefab, delta) = with(Lamp { reach: Some(2.0), lit: None });
    let files = [
        Format::Postcard.save(&world),
        Format::Postcard.save(&prefab),
        Format::Postcard.save(&delta),
    ];
    let input = |file: usize| postcard::Deserializer::from_bytes(&files[file]);
    for error in [
        Loader::new().load::<Third>(&mut input(0)).err(),
        Loader::new().load_prefab::<Third>(&mut input(1)).err(),
        Loader::new().load_delta::<Third>(&mut input(2)).err(),
    ] {
        assert!(error.unwrap().to_string().starts_with("the type of `Retyped` has changed"));
    }
    assert!(Loader::new().load::<Second>(&mut input(0)).is_err());
    let renamed: Second = Loader::new().trust_types(true).load(&mut input(0)).unwrap();
    assert_eq!(renamed.query::<&Renamed>().single().unwrap().range, Some(2.0));
}

#[test]
fn a_misspelt_field_is_an_error_in_a_prefab_and_by_name() {
    let text = r#"(version: 2, entities: [(components: { "Lamp": (raech: Some(1.0)) })])"#;
    let error = ron::from_str::<Prefab<Game>>(text).unwrap_err().to_string();
    assert!(
        error.contains("`Lamp` of entity number 1") && error.contains("unknown field `raech`"),
        "{error}"
    );
    let mut input = ron::Deserializer::from_str(text).unwrap();
    assert!(Loader::new().skip_unknown(true).load_prefab::<Game>(&mut input).is_ok());

    let mut world = Game::new();
    let entity = world.spawn(());
    let error = world.insert_by_name(entity, "Lamp", json!({ "raech": 1.0 })).unwrap_err();
    assert_eq!(error.to_string(), "cannot read `Lamp`: unknown field `raech`");
}

#[test]
fn postcard_does_not_misread_reordered_variants() {
    #[derive(Component, Serialize, Deserialize)]
    enum Before {
        Red,
        Blue,
    }
    #[derive(Component, Serialize, Deserialize)]
    enum After {
        Blue,
        Red,
    }
    world! { #[world(serde)] struct First { components { team: Before } } }
    world! { #[world(serde)] struct Second { components { team: After } } }

    let mut world = First::new();
    world.spawn_batch([Before::Red, Before::Blue]);
    assert!(Format::Postcard.load::<Second>(&Format::Postcard.save(&world)).is_err());
}
