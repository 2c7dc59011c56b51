//! What only saves of versions 1 and 2 have is checked as well as the rest is.

use super::formats::Format;
use super::golden::{golden, golden_json};
use super::untrusted::assert_refused;
use serde_json::{Value, json};

/// Asserts that a golden file is refused for `cause`, once this JSON pointer has this value.
#[track_caller]
fn refused_in(name: &str, pointer: &str, value: Value, cause: &str) {
    let mut save = golden_json(name);
    *save.pointer_mut(pointer).expect(pointer) = value;
    assert_refused(Format::Json, save.to_string().as_bytes(), cause);
}

#[track_caller]
fn refused(pointer: &str, value: Value, cause: &str) {
    refused_in("v1", pointer, value, cause);
}

#[test]
fn the_sections_of_one_version_do_not_pass_for_those_of_another() {
    refused("/version", json!(2), "unknown field `alive` in the `entities` of format version 2");
    refused_in("v2", "/version", json!(1), "missing field `alive`");
    refused_in("v2", "/version", json!(3), "of format version 3");
    refused_in("v3", "/version", json!(2), "of format version 2");
}

#[test]
fn a_huge_index_or_count_is_refused_before_allocating() {
    refused("/entities/alive/0", json!("4000000000v1"), "entity 4000000000v1 is beyond");
    refused("/entities/free/0", json!("128v2"), "entity 128v2 is beyond the save's 128 slots");
    refused("/entities/retired", json!([u32::MAX]), "slot 4294967295 is beyond");
    refused("/entities/open/0", json!(u32::MAX), "open block 4294967295 does not exist");
    for version in [1, 2] {
        for empty_lists in 0..4 {
            let save =
                [vec![version], vec![0; empty_lists], Format::Postcard.save(&4_000_000_000_u32)];
            assert_refused(Format::Postcard, &save.concat(), "`entities`");
        }
    }
}

#[test]
fn a_slot_is_listed_once() {
    refused("/entities/alive/1", json!("0v1"), "entity 0v1 is listed as alive, and its slot");
    refused("/entities/alive/1", json!("0v2"), "entity 0v2 is listed as alive, and its slot");
    refused("/entities/free", json!(["3v2", "3v3"]), "entity 3v3 is listed as free, and its slot");
    refused("/entities/free/0", json!("1v1"), "entity 1v1 is listed as both alive and free");
    refused("/entities/retired", json!([3]), "slot 3 is listed as both free and retired");
    refused("/entities/open", json!([0, 0]), "open block 0 is listed twice");
}

#[test]
fn a_cursor_is_listed_once() {
    let text = String::from_utf8(golden("v1", Format::Json)).unwrap();
    let save = text.replacen(r#""watch""#, r#""watch":{"tick":0,"positions":[]},"watch""#, 1);
    assert_refused(Format::Json, save.as_bytes(), "cursor `watch` is listed twice");
}
