//! `ecs::save` and `ecs::load`.

use super::sample::{Game, sample};
use ecs::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

fn saved(value: &impl Serialize) -> Vec<u8> {
    let mut file = Vec::new();
    ecs::save(value, &mut file).unwrap();
    file
}

fn refusal<T: DeserializeOwned>(file: &[u8]) -> String {
    ecs::load::<T>(file).map(drop).unwrap_err().to_string()
}

#[test]
fn the_golden_file_loads_and_is_what_is_written() {
    let golden = include_bytes!("../../golden/v3.ecs");
    assert_eq!(ecs::load::<Game>(&golden[..]).unwrap().diff(&sample()), []);
    assert_eq!(saved(&sample()), golden);
}

#[test]
fn every_kind_of_value_comes_back_exactly() {
    #[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
    enum Shape {
        Dot,
        Ring(Option<()>),
        Line(u8, char),
        Box { side: Option<Option<i8>> },
    }
    #[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Loose {
        Id(Entity),
        Maybe(Option<Option<bool>>),
    }
    #[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
    struct All {
        options: [Option<Option<Option<u8>>>; 4],
        wide: ([i128; 4], [u128; 2]),
        shapes: Vec<Shape>,
        #[map_entities(skip)]
        loose: Vec<Loose>,
        keyed: BTreeMap<(Entity, bool), Option<f64>>,
        #[serde(flatten)]
        rest: BTreeMap<String, u8>,
    }
    world! { #[derive(Clone, PartialEq)] #[world(serde)] struct Zoo { components { All } } }

    let mut world = Zoo::new();
    let e = world.spawn(());
    let all = All {
        options: [None, Some(None), Some(Some(None)), Some(Some(Some(0)))],
        wide: ([i128::MIN, i128::from(i64::MIN) - 1, -1, i128::MAX], [7, u128::MAX]),
        shapes: vec![
            Shape::Dot,
            Shape::Ring(Some(())),
            Shape::Ring(None),
            Shape::Line(1, 'é'),
            Shape::Box { side: Some(None) },
        ],
        loose: vec![Loose::Id(e), Loose::Maybe(Some(None)), Loose::Maybe(None)],
        keyed: [((e, true), Some(f64::NEG_INFINITY))].into(),
        rest: [("more".into(), 1)].into(),
    };
    world.insert(e, all.clone()).unwrap();
    let (prefab, delta) = (world.extract([e]), world.delta::<All>(&Zoo::new()));
    let files = [saved(&world), saved(&prefab), saved(&delta)].concat();
    let mut stream = files.as_slice();
    assert_eq!(ecs::load::<Zoo>(&mut stream).unwrap().get(e), Some(&all));
    assert_eq!(ecs::load::<Prefab<Zoo>>(&mut stream).unwrap(), prefab);
    assert!(ecs::load::<Delta<Zoo>>(&mut stream).unwrap().changed().eq([(e, &all)]));

    let floats = [-0.0, f32::from_bits(0xffc0_1234)];
    assert_eq!(
        ecs::load::<[f32; 2]>(&*saved(&floats)).unwrap().map(f32::to_bits),
        floats.map(f32::to_bits)
    );
}

#[test]
fn fields_and_variants_may_be_added_and_reordered() {
    #[derive(Serialize)]
    enum Before {
        Hero { x: u8, y: u8, gone: String },
        Tag(()),
    }
    #[derive(Deserialize, PartialEq, Debug)]
    struct Grown {
        size: Option<u8>,
    }
    #[derive(Deserialize, PartialEq, Debug)]
    enum After {
        New,
        Tag(Grown),
        Hero {
            y: i64,
            #[serde(default)]
            z: u8,
            x: u8,
        },
    }

    let file = saved(&[Before::Hero { x: 1, y: 2, gone: "hat".into() }, Before::Tag(())]);
    assert_eq!(
        ecs::load(&*file),
        Ok([After::Hero { y: 2, z: 0, x: 1 }, After::Tag(Grown { size: None })])
    );
    let error = refusal::<BTreeMap<String, Grown>>(&saved(&BTreeMap::from([(
        "oak",
        BTreeMap::from([("size", -1)]),
    )])));
    assert!(error.ends_with("expected u8, at `oak.size`"), "{error}");
}

#[test]
fn any_damage_or_truncation_is_refused() {
    let file = saved(&sample());
    for place in 1..file.len() {
        assert!(refusal::<Game>(&file[..place]).contains("truncated or damaged"));
        let mut damaged = file.clone();
        damaged[place] ^= 1 << (place % 8);
        assert!(refusal::<Game>(&damaged).starts_with("the file is"));
    }
    assert_eq!(refusal::<Game>(&[]), "the file is empty");
    assert!(refusal::<Game>(b"{}").contains("not from `ecs::save`"));
}

#[test]
fn what_is_too_deep_to_load_is_not_written() {
    #[derive(Serialize, Deserialize)]
    struct Nested(Vec<Nested>);
    let nested = |depth| (0..depth).fold(Nested(Vec::new()), |inner, _| Nested(vec![inner]));
    assert!(ecs::load::<Nested>(&*saved(&nested(256))).is_ok());
    let mut file = Vec::new();
    let error = ecs::save(&nested(257), &mut file).unwrap_err();
    assert!(file.is_empty() && error.to_string().contains("more than 256 deep"));
}
