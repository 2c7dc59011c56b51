use super::sample::*;
use ecs::prelude::*;
use serde::{Serialize, Serializer};
use std::collections::{BTreeMap, BTreeSet, HashMap};

fn sum(value: impl Serialize) -> u64 {
    ecs::checksum(&value).unwrap()
}

#[track_caller]
fn assert_distinct<T: Serialize>(values: impl IntoIterator<Item = T>) {
    let mut seen = BTreeSet::new();
    for (place, value) in values.into_iter().enumerate() {
        assert!(seen.insert(sum(value)), "value {place} repeats a checksum");
    }
}

#[test]
fn all_nans_are_one_value() {
    assert_eq!(sum(f32::NAN), sum(f32::from_bits(0xffc0_1234)));
    assert_eq!(sum(f64::NAN), sum(f64::from_bits(0xfff8_0000_0000_1234)));
    assert_distinct([f32::NAN, f32::INFINITY, 0.0, -0.0]);
    assert_distinct([f64::NAN, f64::INFINITY, 0.0, -0.0]);
}

#[test]
fn flipped_signs_do_not_cancel() {
    let signs = |bits: u32| (0..12).map(move |n| [1.0_f64, -1.0][(bits >> n & 1) as usize]);
    assert_distinct((0..1 << 12).map(|bits| signs(bits).collect::<Vec<_>>()));
}

#[test]
fn a_map_counts_by_its_pairs_and_not_their_order() {
    let pairs = || (0..100_u32).map(|n| (n, n * n));
    assert_eq!(sum(HashMap::<_, _>::from_iter(pairs())), sum(BTreeMap::from_iter(pairs())));
    assert_distinct([[(1, 2), (3, 4)], [(1, 4), (3, 2)], [(2, 1), (4, 3)]].map(BTreeMap::from));
}

#[test]
fn where_a_value_ends_counts() {
    assert_distinct([[vec![0], vec![]], [vec![], vec![0]], [vec![], vec![]]]);
    assert_distinct([("ab", ""), ("a", "b"), ("ab\0", ""), ("12345678", ""), ("12345679", "")]);
    assert_distinct([None, Some(None), Some(Some(0))]);
    assert_distinct([0, 1, 1_u128 << 64]);
    assert_distinct((0..4).map(|len| vec![(); len]));
    assert_distinct((0..4).map(|len| vec![[0_u8; 0]; len]));
}

#[test]
fn variants_and_absent_fields_count() {
    #[derive(Serialize)]
    enum Order {
        Stop,
        Wait,
        Go(u8),
        Turn(u8),
        Aim {
            #[serde(skip_serializing_if = "Option::is_none")]
            x: Option<u8>,
            #[serde(skip_serializing_if = "Option::is_none")]
            y: Option<u8>,
        },
    }
    let aims = [Order::Aim { x: Some(1), y: None }, Order::Aim { x: None, y: Some(1) }];
    assert_distinct([Order::Stop, Order::Wait, Order::Go(1), Order::Turn(1)].iter().chain(&aims));
}

#[test]
fn names_of_types_and_the_order_of_entries_do_not_count() {
    world! { #[world(serde)] struct One { components { Position, Name } } }
    world! { #[world(serde)] struct Other { components { Name, Position } } }
    let bundle = (Position { x: 1.0, y: 2.0 }, Name("a".into()));
    let (mut one, mut other) = (One::new(), Other::new());
    one.spawn(bundle.clone());
    other.spawn(bundle);
    assert_eq!(sum(one), sum(other));
    assert_eq!(sum(Position { x: 1.0, y: 2.0 }), sum((1.0_f32, 2.0_f32)));
}

#[test]
fn every_part_of_a_world_counts() {
    let changes: [fn(&mut Game); 9] = [
        |_| {},
        |world| world.get_mut::<Position>(id(0, 1)).unwrap().x += 0.5,
        |world| world.get_mut::<Health>(id(0, 1)).unwrap().0 += 0,
        |world| world.insert(id(0, 1), Frozen).unwrap(),
        |world| world.sort_by::<Name>(|a, b| a.0.cmp(&b.0)),
        |world| world.resource_mut::<Score>().0 += 1,
        |world| world.send(Ping),
        |world| world.forget_cursors("watch"),
        |world| {
            let passing = world.spawn(());
            world.despawn(passing).unwrap();
        },
    ];
    assert_distinct(changes.map(|change| {
        let mut world = sample();
        change(&mut world);
        world
    }));
}

#[test]
fn an_error_of_a_value_is_passed_on() {
    #[derive(Default, serde::Deserialize)]
    struct Stubborn;

    impl Serialize for Stubborn {
        fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            Err(serde::ser::Error::custom("not now"))
        }
    }

    world! { #[world(serde)] struct Holder { resources { Stubborn, Score } } }
    let error = ecs::checksum(&Holder::new()).unwrap_err();
    assert_eq!(error.to_string(), "cannot take a checksum: not now");
}
