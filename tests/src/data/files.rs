//! Prefabs as files. Those in `tests/golden` are ones that users may have, so they must go on loading.

use super::*;
use crate::heap::measure;
use crate::saving::formats::Format;
use ecs::Loader;
use serde_json::{Value, json};

const GOLDEN: [(Format, &[u8]); 3] = [
    (Format::Json, include_bytes!("../../golden/prefab-v1.json")),
    (Format::Ron, include_bytes!("../../golden/prefab-v1.ron")),
    (Format::Postcard, include_bytes!("../../golden/prefab-v1.postcard")),
];

const WRITTEN: [(Format, &[u8]); 3] = [
    (Format::Json, include_bytes!("../../golden/prefab-v2.json")),
    (Format::Ron, include_bytes!("../../golden/prefab-v2.ron")),
    (Format::Postcard, include_bytes!("../../golden/prefab-v2.postcard")),
];

fn ship() -> Prefab<Game> {
    let Fleet { world, ship, .. } = fleet();
    world.extract([ship])
}

const BY_HAND: &str = r#"
// A raider, and the gun on it.
(
    entities: [
        (
            children: { "Tree<Scene>": ["7v1"] },
            components: { "Name": ("Raider"), "Armour": (30), "Docked": () },
            id: "1v1",
        ),
        (id: "7v1", components: { "Aim": (range: 2.0, at: Some("1v1")) }, groups: { "Group<Squad>": ["1v1"] }),
        (components: { "Beacon": () }), /* nothing refers to this one */
        (),
    ],
    version: 1,
)"#;

fn refusal(entities: Value) -> String {
    let text = json!({ "version": 1, "entities": entities }).to_string();
    serde_json::from_str::<Prefab<Game>>(&text).unwrap_err().to_string()
}

#[track_caller]
fn assert_refused(entities: Value, cause: &str) {
    let error = refusal(entities);
    assert!(error.starts_with(cause), "{error}");
}

#[test]
fn the_golden_files_load_and_are_what_is_written() {
    for (format, file) in WRITTEN {
        assert_eq!(format.load(file), Ok(ship()), "{format:?}");
        assert_eq!(format.save(&ship()), file, "{format:?}");
    }
}

#[test]
fn the_files_of_version_1_load_with_all_that_they_have() {
    // That version did not say whether a prefab was a copy, and had no links to the outside.
    let mut expected = serde_json::to_value(ship()).unwrap();
    assert_eq!(expected.as_object_mut().unwrap().remove("copied"), Some(json!(true)));
    assert!(expected.as_object_mut().unwrap().remove("links").is_some());
    for (format, file) in GOLDEN {
        assert_eq!(
            serde_json::to_value(format.load::<Prefab<Game>>(file).unwrap()).unwrap(),
            expected,
            "{format:?}"
        );
    }
}

#[test]
fn a_file_written_by_hand_loads_with_any_order_of_keys_and_either_line_ending() {
    for text in [BY_HAND.to_owned(), BY_HAND.replace('\n', "\r\n")] {
        let prefab: Prefab<Game> = ron::from_str(&text).unwrap();
        let mut world = Game::new();
        let &[raider, gun, beacon, empty] = world.instantiate(&prefab).entities() else { panic!() };
        assert_eq!((world.get(raider), world.get(beacon)), (Some(&Hull(30)), Some(&Hull(0))));
        assert_eq!(world.get(gun), Some(&Aim { at: Some(raider), range: 2.0 }));
        assert_eq!((children(&world, raider), squad(&world, gun)), (vec![gun], vec![gun, raider]));
        assert_eq!(world.entity(empty).unwrap().components().count(), 0);

        assert_eq!(ron::to_string(&prefab).unwrap().matches("id:").count(), 2);
        Format::ALL.iter().for_each(|format| assert_eq!(prefab, format.convert(&prefab)));
    }
}

#[test]
fn a_byte_order_mark_is_named_as_the_likely_cause() {
    for (format, file) in &GOLDEN[..2] {
        let error = format.load::<Prefab<Game>>(&["\u{feff}".as_bytes(), file].concat());
        assert!(error.unwrap_err().contains("byte order mark"), "{format:?}");
    }
}

#[test]
fn a_mistake_in_a_component_names_it_and_its_entity() {
    let second = |components| json!([{}, { "components": components }]);
    let cause = "entity number 2: `Game` has no component `hul`; the nearest is `Hull`";
    assert_refused(second(json!({ "hul": 1 })), cause);
    assert_refused(
        second(json!({ "Hull": "x" })),
        "cannot read the component `Hull` of entity number 2: invalid",
    );
    let cause = "cannot read the component `Aim` of entity number 2: missing field `range`";
    assert_refused(second(json!({ "Aim": { "at": null } })), cause);
    let cause = "entity number 2: the component `Hull` is listed twice";
    assert_refused(second(json!({ "Armour": 1, "Hull": 2 })), cause);
    let cause = "entity number 2: the component `Sprite` is transient";
    assert_refused(second(json!({ "Sprite": 1 })), cause);
    let cause = "entity number 2: `Tree<Scene>` goes under `children`, not `components`";
    assert_refused(second(json!({ "Tree<Scene>": [] })), cause);
    let cause = "entity number 1: `Hull` goes under `components`, not `groups`";
    assert_refused(json!([{ "groups": { "Hull": [] } }]), cause);
    assert_refused(json!([{ "Hull": 1 }]), "cannot read entity number 1: unknown field `Hull`");
    assert_refused(json!([{ "id": "ship" }]), "cannot read `id` of entity number 1: invalid value");

    let error = ron::from_str::<Prefab<Game>>(&BY_HAND.replace("2.0", "far")).unwrap_err();
    assert_eq!(error.span.start.line, 10);
    assert!(error.to_string().contains("`Aim` of entity number 2 (7v1)"), "{error}");
}

#[test]
fn ids_and_trees_that_are_inconsistent_are_refused() {
    let node = |id, children: &[&str]| json!({ "id": id, "children": { "Tree<Scene>": children } });
    let cause = "entity number 2 (1v1) has the same id as entity number 1 (1v1)";
    assert_refused(json!([{ "id": "1v1" }, { "id": "1v1" }]), cause);
    assert_refused(json!([{ "id": "4294967295v1" }]), "entity number 1 (4294967295v1): that index");
    let of_first = "`Tree<Scene>` of entity number 1 (1v1): ";
    let cause = format!("{of_first}it lists 2v1, and no entity has that id");
    assert_refused(json!([node("1v1", &["2v1"])]), &cause);
    let cause = format!("{of_first}it is below itself");
    assert_refused(json!([node("1v1", &["1v1"])]), &cause);
    let cycle = json!([node("1v1", &["4v1", "2v1"]), node("2v1", &["1v1"]), node("4v1", &[])]);
    assert_refused(cycle, &cause);
    let cause = format!("{of_first}entity number 2 (2v1) is already a child of entity number 1");
    assert_refused(json!([node("1v1", &["2v1", "2v1"]), node("2v1", &[])]), &cause);
}

#[test]
fn another_version_or_none_is_refused() {
    let error = |text| serde_json::from_str::<Prefab<Game>>(text).unwrap_err().to_string();
    assert!(
        error(r#"{"version": 3, "entities": 0}"#).contains("format version 3, and only 1 to 2")
    );
    assert!(error(r#"{"entities": []}"#).contains("missing field `version`"));
}

#[test]
fn a_huge_id_or_count_costs_no_memory() {
    let text = r#"{"version": 1, "entities": [{"id": "4000000000v4000000000"}]}"#;
    let (_, usage) = measure(|| Game::new().move_in(serde_json::from_str(text).unwrap()));
    assert!(usage.peak < 1 << 14, "{usage:?}");
    let bytes = [1, 0xff, 0xff, 0xff, 0xff, 0x0f, 0, 1, 0, 0, 0, 0, 0];
    let (result, usage) = measure(|| postcard::from_bytes::<Prefab<Game>>(&bytes));
    assert!(result.is_err() && usage.peak < 1 << 10, "{usage:?}");
}

#[test]
fn a_prefab_loads_in_another_world_and_a_loader_skips_what_that_lacks() {
    world! { #[world(serde)] struct Other { components { Tree<Scene>, Aim, Name, Hull } } }

    let mut loader = Loader::new();
    let error = loader.load_prefab::<Other>(&mut postcard::Deserializer::from_bytes(GOLDEN[2].1));
    assert!(error.unwrap_err().to_string().contains("`Other` has no component `Docked`"));

    let mut loader = loader.skip_unknown(true);
    let prefab = loader.load_prefab(&mut serde_json::Deserializer::from_slice(GOLDEN[0].1));
    assert_eq!(loader.skipped(), ["Docked", "Beacon", "Group<Squad>"]);
    let mut world = Other::new();
    let ship = world.move_in(prefab.unwrap()).entities()[0];
    assert_eq!(
        (world.get(ship), world.tree::<Scene>().children(ship).count()),
        (Some(&Hull(5)), 2)
    );
}

#[test]
fn a_file_with_any_byte_damaged_is_refused_or_usable() {
    let (format, file) = GOLDEN[2];
    let mut outcomes = [0; 2];
    for place in 0..file.len() {
        assert!(format.load::<Prefab<Game>>(&file[..place]).is_err());
        for byte in [0, 1, file[place] ^ 1, 0x80, 0xff] {
            let mut damaged = file.to_vec();
            damaged[place] = byte;
            outcomes[usize::from(format.load(&damaged).map(work_out).is_ok())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}
