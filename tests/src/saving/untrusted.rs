//! A damaged or hostile save gives an error that names the cause.

use super::formats::Format;
use super::golden::{golden, golden_json};
use super::sample::*;
use super::workout::work_out;
use crate::heap;
use ecs::Loader;
use ecs::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};

/// Loads a save that must be refused, and returns the reason and the most memory that it took.
#[track_caller]
fn refusal(format: Format, save: &[u8]) -> (String, isize) {
    let (result, usage) = heap::measure(|| load_with!(Loader::new(), format, save => Game));
    assert!(format.load::<Game>(save).is_err());
    (result.expect_err("the save is accepted"), usage.peak)
}

#[track_caller]
pub fn assert_refused(format: Format, save: &[u8], cause: &str) {
    let (error, peak) = refusal(format, save);
    assert!(error.contains(cause), "expected \"{cause}\", not \"{error}\"");
    assert!(peak < 64 << 10, "{peak} bytes for \"{error}\"");
}

/// Asserts that the sample is refused for `cause`, once these JSON pointers have these values.
#[track_caller]
fn assert_edits_refused(edits: &[(&str, Value)], cause: &str) {
    let mut save = serde_json::to_value(sample()).unwrap();
    for (pointer, value) in edits {
        *save.pointer_mut(pointer).expect(pointer) = value.clone();
    }
    assert_refused(Format::Json, save.to_string().as_bytes(), cause);
}

#[track_caller]
fn refused(pointer: &str, value: Value, cause: &str) {
    assert_edits_refused(&[(pointer, value)], cause);
}

/// As [`refused`], for the sample once it has been compacted.
#[track_caller]
fn assert_compacted_refused(pointer: &str, value: Value, cause: &str) {
    let mut save = serde_json::to_value(compacted_sample()).unwrap();
    *save.pointer_mut(pointer).expect(pointer) = value;
    assert_refused(Format::Json, save.to_string().as_bytes(), cause);
}

#[test]
fn each_slot_and_each_index_has_one_id() {
    let refused = |runs: Value, cause| assert_compacted_refused("/entities/runs", runs, cause);
    for (index, other) in [("0v1", "5v2"), ("9000v1", "9005v2")] {
        let cause = format!("the index of entity {other} is listed twice");
        assert_compacted_refused(
            "/entities/runs",
            json!([[0, "alive", index, 9], [9, "alive", other, 1]]),
            &cause,
        );
    }
    assert_compacted_refused(
        "/entities/next",
        json!(["0v7"]),
        "the index of entity 0v7 is listed twice",
    );
    refused(json!([[0, "alive", "0v1", 9], [8, "alive", "9v1", 1]]), "starts before the end");
    refused(json!([[1, "alive", "1v1", u32::MAX]]), "from 1v1 is beyond the save's");
    refused(json!([[0, "alive", "4294967295v1", 1]]), "an index that no entity can have");
    refused(
        json!([[0, "retired", "0v1", 1]]),
        "0v1 is listed as retired, but has generations left",
    );
    assert_compacted_refused("/entities/despawns", json!(u64::MAX), "`despawns` is");
}

#[test]
fn the_slots_of_the_second_version_are_covered_exactly() {
    let mut save = golden_json("v2");
    let slots = save["entities"]["shapes"].as_array().unwrap().len() * 64;
    for (runs, cause) in [
        (json!([["alive", "0v1", slots - 1], ["free", "5v2", 1]]), "5v2 is listed twice"),
        (json!([["free", "1v1", slots]]), "from 1v1 is beyond the save's"),
        (json!([["free", "0v1", slots - 1]]), "where the blocks of `shapes` have"),
        (json!([["free", "0v2", u32::MAX], ["free", "0v1", slots + 1]]), "`slots` lists"),
    ] {
        save["entities"]["slots"] = runs;
        assert_refused(Format::Json, save.to_string().as_bytes(), cause);
    }
}

#[test]
fn damaged_records_of_compaction_are_refused() {
    let save = serde_json::to_value(compacted_sample()).unwrap();
    let words = save["entities"]["layout"].as_array().unwrap();
    let cause = "the records of compaction are damaged";
    assert_compacted_refused("/entities/layout", words[..words.len() - 1].into(), cause);
    // The eleventh word is how many blocks follow.
    for rest in [[1, u32::MAX, 0], [u32::MAX, 0, 0]] {
        let words = words[..10].iter().cloned().chain(rest.map(Value::from)).collect();
        assert_compacted_refused("/entities/layout", words, cause);
    }
}

#[test]
fn another_version_is_refused() {
    refused("/version", json!(4), "format version 4, and only 1 to 3 can be read");
    refused("/version", json!(0), "format version 0, and only 1 to 3 can be read");
    assert_refused(Format::Ron, b"(version: 4, novelty: 1)", "format version 4");
    assert_refused(Format::Postcard, &[4, 0xff], "format version 4");
}

#[test]
fn a_huge_index_is_refused_before_allocating() {
    refused("/entities/runs/0/0", json!(HUGE), "from 0v1 is beyond");
    refused("/entities/open/0", json!(u32::MAX), "open block 4294967295 does not exist");
    refused("/entities/open", json!([0, 0]), "open block 0 is listed twice");
    refused("/components/hp/0/0", json!("4000000000v1"), "4000000000v1 has it, but is not alive");
    refused("/changes/ticks/hp/0/0", json!("4000000000v1"), "4000000000v1 has ticks but no value");
}

/// A save with these parts after its version. In postcard a struct is a tuple, a map is a
/// sequence of pairs, and a length is a number.
fn binary(parts: impl Serialize) -> Vec<u8> {
    Format::Postcard.save(&(3_u32, parts))
}

const NO_ENTITIES: [u8; 6] = [0; 6];
const NO_FORMS: u8 = 0;
const HUGE: u32 = 4_000_000_000;

#[test]
fn a_huge_count_is_refused_before_allocating() {
    let cases = [
        (binary(HUGE), "`entities`"),
        (binary(([0_u8; 2], HUGE)), "`entities`"),
        (binary(([0_u8; 3], HUGE)), "`entities`"),
        (binary(([0_u8; 5], HUGE)), "`entities`"),
        (binary((NO_ENTITIES, HUGE)), "`components`"),
        (binary((NO_ENTITIES, 1_u8, "Position", HUGE)), "component `Position`"),
        (binary((NO_ENTITIES, [0_u8, 0, 1], "Hit", 0_u8, HUGE)), "event `Hit`"),
        (binary((NO_ENTITIES, [0_u8, 0, 0, 1], HUGE)), "`changes`"),
    ];
    cases.iter().for_each(|(save, place)| assert_refused(Format::Postcard, save, place));
}

#[test]
fn events_that_take_no_input_are_not_read_for_ever() {
    let save = binary((NO_ENTITIES, [0_u8, 0, 1], "Ping", 0_u8, HUGE));
    assert_refused(Format::Postcard, &save, "event `Ping`: a log holds at most 16777216 items");
}

#[test]
fn memory_is_in_proportion_to_the_input() {
    // The most that a byte can ask for is an empty block, with its 64 generations.

    for blocks in [1_000, 100_000] {
        let entities = ([0_u8; 3], vec![0_u8; blocks], [0_u8; 2]);
        let save = binary((entities, [0_u8; 3], [1_u8, 0, 0, 0, 0, 0], NO_FORMS));
        let first_version =
            (1_u32, ([0_u8; 3], vec![0_u8; blocks], 0_u8), [0_u8, 0, 0, 1, 0, 0, 0]);
        for save in [save, Format::Postcard.save(&first_version)] {
            let (world, usage) = heap::measure(|| Format::Postcard.load::<Game>(&save));
            assert_eq!(world.unwrap().spawn(()), id(0, 1));
            assert!(usage.peak < 400 * save.len() as isize, "{usage:?} for {blocks}");
        }
    }
}

#[test]
fn more_shapes_than_a_program_has_are_refused() {
    let save = binary((
        ([0_u8; 3], Vec::from_iter(0..20_000_u32), [0_u8; 2]),
        [0_u8, 0, 0, 1, 0, 0, 0, 0, 0],
        NO_FORMS,
    ));
    assert!(refusal(Format::Postcard, &save).0.contains("more than 16384 different shapes"));
}

#[test]
fn a_malformed_id_is_refused() {
    for text in ["0v0", "7", "v1", "-1v1", "4294967296v1"] {
        refused("/entities/runs/0/2", json!(text), "expected an entity id");
    }
}

#[test]
fn a_component_is_on_a_living_entity_once() {
    for name in ["Position", "Frozen", "Name", "hp"] {
        let rows = format!("/components/{name}");
        for dead in ["3v1", "3v2", "2v1", "9v1"] {
            let cause = format!("component `{name}`: entity {dead} has it, but is not alive");
            refused(&format!("{rows}/0/0"), json!(dead), &cause);
        }
        let row = serde_json::to_value(sample()).unwrap()["components"][name][0].take();
        let cause = format!("`{name}`: entity {} has it twice", row[0].as_str().unwrap());
        refused(&rows, json!([row, row]), &cause);
    }
    let save = binary((
        NO_ENTITIES,
        (1_u8, "Frozen", [id(5, 1)].as_slice()),
        [0_u8, 0, 1, 0, 0, 0, 0, 0],
        NO_FORMS,
    ));
    let loaded: Result<Game, _> =
        ecs::Loader::new().trust_types(true).load(&mut postcard::Deserializer::from_bytes(&save));
    assert!(
        loaded.unwrap_err().to_string().contains("`Frozen`: entity 5v1 has it, but is not alive")
    );
}

#[test]
fn a_key_comes_once() {
    let text = serde_json::to_string(&sample()).unwrap();
    for (before, repeat, cause) in [
        (r#""entities""#, r#""version":3"#, "duplicate field `version`"),
        (r#""runs""#, r#""open":[]"#, "duplicate field `open`"),
        (r#""Position""#, r#""Name":[]"#, "component `Name` is listed twice"),
        (r#""Position""#, r#""Sprite":[],"Sprite":[]"#, "component `Sprite` is listed twice"),
        (r#""Score""#, r#""Score":1"#, "resource `Score` is listed twice"),
        (r#""items""#, r#""first":0"#, "duplicate field `first`"),
        (r#""hp":[["0v1",1,1]"#, r#""hp":[]"#, "`hp`: its ticks are listed twice"),
        (
            r#"{"path""#,
            r#"{"path":["watch"],"condition":0,"tick":0,"positions":[],"runs":0,"watches":0}"#,
            "cursor `watch` is listed twice",
        ),
    ] {
        let save = text.replacen(before, &format!("{repeat},{before}"), 1);
        assert_refused(Format::Json, save.as_bytes(), cause);
    }
}

#[test]
fn a_missing_or_misspelt_field_is_refused() {
    refused("", json!({}), "missing field `version`");
    refused("", json!({"version": 1, "entitys": {}}), "unknown field `entitys`");
    refused("/events/Hit", json!({"first": 0}), "event `Hit`: missing field `items`");
    refused("/changes/ticks", json!({"hq": []}), "no component `hq`");
    refused("/components", json!({}), "`Tree<Scene>`: it is in `changes` but not in `components`");
}

#[test]
fn links_and_rings_have_their_fields_and_no_others() {
    let text = serde_json::to_string(&sample()).unwrap();
    for (from, to, cause) in [
        (r#""parent":null"#, r#""parnet":"7v1""#, "unknown field `parnet`"),
        (r#""parent":null,"#, "", "missing field `parent`"),
        (r#""parent":null"#, r#""parent":null,"parent":null"#, "duplicate field `parent`"),
        (r#""label":2"#, r#""label":2,"size":2"#, "unknown field `size`"),
        (r#""label":2"#, r#""label":0"#, "the label of 1v1 is 0"),
    ] {
        assert_refused(Format::Json, text.replace(from, to).as_bytes(), cause);
    }
}

#[test]
fn a_format_without_a_null_may_leave_out_each_absent_link() {
    let mut save = serde_json::to_value(sample()).unwrap();
    for row in save["components"]["Tree<Scene>"].as_array_mut().unwrap() {
        row[1].as_object_mut().unwrap().retain(|_, link| !link.is_null());
    }
    assert_eq!(serde_json::from_value::<Game>(save).unwrap(), sample());
}

#[test]
fn counters_near_overflow_are_refused() {
    refused("/changes/clock", json!(0), "the clock is 0");
    refused("/changes/clock", json!(i64::MAX), "the clock is 9223372036854775807");
    refused("/events/Hit/first", json!(u64::MAX), "event `Hit`: its log starts at");
    refused("/changes/removals/hp/first", json!(u64::MAX), "component `hp`: its log starts at");
}

#[test]
fn change_state_must_agree_with_the_clock_and_the_logs() {
    refused("/changes/ticks/hp/0/1", json!(99), "`hp`: the tick 99 of entity 0v1");
    refused("/changes/ticks/hp/0/2", json!(0), "`hp`: the tick 0 of entity 0v1");
    refused("/changes/ticks/hp/0/0", json!("64v1"), "entity 64v1 has ticks but no value");
    refused("/changes/ticks/hp/0/0", json!("1v1"), "ticks of entity 1v1 are listed twice");
    refused("/changes/readers/0/path", json!([]), "one or two names");
    refused("/changes/readers/0/tick", json!(3), "`watch`: its tick 3 is not before the clock");
    refused("/changes/readers/0/positions/0/2", json!(3), "at 3 in the log of `hp`");
    refused("/changes/readers/0/positions/1/2", json!(3), "at 3 in the log of `Hit`");
}

#[test]
fn a_broken_tree_is_refused() {
    let link = |row: u8, name: &str| format!("/components/Tree<Scene>/{row}/1/{name}");
    refused(&link(0, "parent"), json!("0v1"), "`Tree<Scene>`: 0v1 is not among the children");
    refused(&link(0, "first_child"), json!("3v1"), "has the child 3v1");
    refused(&link(2, "next"), json!("1v1"), "the links of 1v1 disagree");
    refused(&link(0, "last_child"), json!("1v1"), "the last child of 0v1");
    // The links agree with each other, but the root is below its own child.
    let cycle = [link(0, "parent"), link(1, "first_child"), link(1, "last_child")];
    let edits = [(&*cycle[0], json!("1v1")), (&cycle[1], json!("0v1")), (&cycle[2], json!("0v1"))];
    assert_edits_refused(&edits, "the ancestors of 0v1 form a cycle");
}

#[test]
fn a_broken_group_is_refused() {
    for (field, value) in [
        ("/0/1/next", json!("3v1")),
        ("/0/1/next", json!("1v1")),
        ("/0/1/previous", json!("0v1")),
        ("/0/1/label", json!(1)),
        ("/0/1/label", json!(99)),
        ("/1/1", json!(null)),
    ] {
        refused(&format!("/components/Group<Squad>{field}"), value, "component `Group<Squad>`: ");
    }
}

#[test]
fn a_save_that_is_cut_short_is_refused() {
    for format in Format::ALL {
        let old = ["v1", "v2"].map(|name| {
            let file = golden(name, format);
            // Text is whole without its last line break.
            if matches!(format, Format::Json | Format::Ron) {
                file.trim_ascii_end().to_vec()
            } else {
                file
            }
        });
        for save in
            [sample(), compacted_sample()].map(|world| format.save(&world)).into_iter().chain(old)
        {
            (0..save.len()).for_each(|len| assert!(format.load::<Game>(&save[..len]).is_err()));
        }
    }
}

#[test]
fn a_save_with_any_byte_damaged_is_refused_or_usable() {
    let old = ["v1", "v2"].map(|name| golden(name, Format::Postcard));
    for save in [sample(), compacted_sample()]
        .map(|world| Format::Postcard.save(&world))
        .into_iter()
        .chain(old)
    {
        let mut accepted = 0;
        for (place, flip) in
            (0..save.len()).flat_map(|place| [1, 2, 0x40, 0x80].map(|f| (place, f)))
        {
            let mut damaged = save.clone();
            damaged[place] ^= flip;
            if let Ok(world) = Format::Postcard.load(&damaged) {
                work_out(world);
                accepted += 1;
            }
        }
        assert!(accepted > 100, "only {accepted} worlds were tried");
    }
}
