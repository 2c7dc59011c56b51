//! Saves and prefab files that have relations, exclusive sets and disabled entities.

use super::*;
use crate::saving::formats::Format;
use serde_json::{Value, json};

const GOLDEN: [(Format, &[u8]); 2] = [
    (Format::Json, include_bytes!("../../golden/v2-relations.json")),
    (Format::Postcard, include_bytes!("../../golden/v2-relations.postcard")),
];

#[test]
fn the_golden_files_load_and_every_format_keeps_the_world() {
    for (format, file) in GOLDEN {
        assert_eq!(format.load(file), Ok(sample()), "{format:?}");
        assert_eq!(format.save(&sample()), file, "{format:?}");
    }
    for format in Format::ALL {
        let loaded: Game = format.convert(&sample());
        assert_eq!(loaded, sample(), "{format:?}");
        work_out(loaded);
    }
}

#[track_caller]
fn assert_refused(cause: &str, edit: impl FnOnce(&mut Value)) {
    let mut save = serde_json::to_value(sample()).unwrap();
    edit(&mut save["components"]);
    let error = serde_json::from_value::<Game>(save).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn two_members_of_a_set_on_one_entity_are_refused() {
    assert_refused("entity 0v1 has it and `Idle`, which exclude each other", |save| {
        save["Idle"] = json!([["0v1", null]]);
    });
    let file = json!({ "version": 1, "entities": [{ "components": { "Dead": 1, "Idle": null } }] });
    let error = serde_json::from_value::<Prefab<Game>>(file).unwrap_err().to_string();
    assert_eq!(error, "entity number 1: `Dead` and `Idle` exclude each other");
}

#[test]
fn links_that_disagree_are_refused() {
    let node = |targets, sources| json!({ "targets": targets, "sources": sources });
    let knows = |cause, rows: Value| assert_refused(cause, |save| save["Relation<Knows>"] = rows);
    let (hero, orc) = ("0v1", "64v1");
    knows(
        "from 0v1 to 64v1 lacks its other end",
        json!([[hero, node(json!([[orc, 1]]), json!([]))]]),
    );
    knows(
        "from 9v9 to 0v1 lacks its other end",
        json!([[hero, node(json!([]), json!([["9v9", 1]]))]]),
    );
    let twice = json!([[hero, 1], [hero, 2]]);
    knows("from 0v1 to 0v1 is listed twice", json!([[hero, node(twice.clone(), twice.clone())]]));
    knows("lacks its other end", json!([[hero, node(json!([[hero, 1]]), twice)]]));
    for stamps in [[0, 1], [2, 2], [1, u64::MAX]] {
        let targets = json!([[hero, stamps[0]], [orc, stamps[1]]]);
        knows("with a stamp above the last", json!([[hero, node(targets, json!([]))]]));
    }
    assert_refused("0v1 has several targets", |save| {
        save["Relation<Afflicts>"] = save["Relation<Knows>"].clone();
    });
    let entity = json!({ "id": "1v1", "targets": { "Relation<Afflicts>": ["1v1", "2v1"] } });
    let file = json!({ "version": 1, "entities": [entity, { "id": "2v1" }] });
    let error = serde_json::from_value::<Prefab<Game>>(file).unwrap_err().to_string();
    assert!(error.ends_with("(1v1): it has several targets, and may have only one"), "{error}");
}

#[test]
fn a_save_with_any_byte_damaged_is_refused_or_usable() {
    let (format, file) = GOLDEN[1];
    let mut outcomes = [0; 2];
    for place in 0..file.len() {
        for byte in [0, file[place] ^ 1, file[place] ^ 0x40, 0xff] {
            let mut damaged = file.to_vec();
            damaged[place] = byte;
            outcomes[usize::from(format.load(&damaged).map(work_out).is_ok())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}
