//! Ids and worlds under `tag`, `untagged` and `flatten`, which serde reads through a buffer.

use super::formats::Format;
use super::sample::{id, sample};
use ecs::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::Debug;

/// Checks the formats that can load such types at all.
#[track_caller]
fn assert_survives<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    for format in [Format::Json, Format::MessagePack, Format::CompactMessagePack, Format::Cbor] {
        assert_eq!(format.convert::<T>(&value), value, "{format:?}");
    }
}

#[derive(Serialize, Deserialize, PartialEq, Debug)]
#[serde(tag = "kind")]
enum Tagged<T> {
    Only { value: T },
}

#[derive(Serialize, Deserialize, PartialEq, Debug)]
#[serde(untagged)]
enum Either<A, B> {
    First(A),
    Second(B),
}

#[derive(Serialize, Deserialize, PartialEq, Debug)]
struct Flattened<T> {
    slot: u8,
    #[serde(flatten)]
    rest: T,
}

#[track_caller]
fn assert_survives_buffers<T: Serialize + DeserializeOwned + PartialEq + Debug + Clone>(value: T) {
    assert_survives(Tagged::Only { value: value.clone() });
    assert_survives(Either::<bool, T>::Second(value.clone()));
    assert_survives(Flattened { slot: 1, rest: BTreeMap::from([("value".to_owned(), value)]) });
}

#[test]
fn an_id_survives_a_buffer() {
    assert_survives_buffers(id(3, 4));
    assert_survives_buffers(vec![Some(id(70_000, u32::MAX)), None]);
    assert_survives_buffers(BTreeMap::from([(id(0, 1), id(1, 2))]));
}

#[test]
fn a_world_survives_a_buffer() {
    assert_survives_buffers(sample());
    assert_survives(Flattened { slot: 1, rest: sample() });
}

#[test]
fn every_form_of_a_value_without_data_survives_a_buffer() {
    #[derive(Component, Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
    struct Unit;
    #[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
    struct Braces {}
    #[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
    struct Wrapper(Unit);
    #[derive(Component, Clone, PartialEq, Debug, Serialize, Deserialize)]
    enum Choice {
        Only,
    }
    #[derive(Clone, PartialEq, Debug, Default, Serialize, Deserialize)]
    struct Paused;
    world! {
        #[derive(Clone, PartialEq, Debug)]
        #[world(serde)]
        struct Tags { components { Unit, Braces, Wrapper, Choice } resources { Paused } }
    }
    let mut world = Tags::new();
    world.spawn((Unit, Braces {}, Wrapper(Unit), Choice::Only));
    assert_survives_buffers(world);
}

#[test]
fn numbers_are_not_taken_for_an_id_nor_an_id_for_numbers() {
    assert_survives(Either::<Entity, (i32, i32)>::Second((3, 4)));
    assert_survives(Either::<Entity, (i32, i32, Option<i32>)>::Second((3, 4, None)));
    assert_survives(Either::<Entity, (i32, i32, Vec<i32>)>::Second((3, 4, vec![5])));
    assert_survives(Either::<(i32, i32), Entity>::Second(id(3, 4)));
    assert_survives(Either::<Vec<u32>, Entity>::Second(id(3, 4)));
}

#[test]
fn an_id_that_was_saved_as_a_bare_pair_loads() {
    for format in [Format::Postcard, Format::MessagePack, Format::Cbor] {
        let ids: (Entity, Entity) = format.convert(&((3_u32, 4_u32), (5_u32, 6_u32)));
        assert_eq!(ids, (id(3, 4), id(5, 6)));
    }
    assert_eq!(Format::Postcard.save(&id(3, 4)), [3, 4]);
}
