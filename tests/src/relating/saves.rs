//! Saves and prefab files that have relations, exclusive sets and disabled entities.

use super::*;
use crate::saving::formats::Format;
use crate::saving::golden::{assert_holds_all_of, golden};
use serde_json::{Value, json};

#[test]
fn the_golden_files_load_whole() {
    let [world, other] = [Format::Json, Format::Postcard]
        .map(|format| format.load::<Game>(&golden("v2-relations", format)).unwrap());
    assert_eq!(world, other);
    assert_holds_all_of(&world, "v2-relations");
    let all = world.query_filtered::<Entity, ecs::AlsoDisabled>();
    let disabled = all.iter().filter(|&entity| world.is_disabled(entity));
    assert!(world.len() == 5 && disabled.map(|entity| entity.to_string()).eq(["128v1"]));
    work_out(world);
}

#[test]
fn every_format_keeps_the_world() {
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
    for ranks in [[0, 1], [2, 2], [1, u64::MAX]] {
        let targets = json!([[hero, ranks[0]], [orc, ranks[1]]]);
        knows("with a rank above the last", json!([[hero, node(targets, json!([]))]]));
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
    let (format, file) = (Format::Postcard, Format::Postcard.save(&sample()));
    let mut outcomes = [0; 2];
    for place in 0..file.len() {
        for byte in [0, file[place] ^ 1, file[place] ^ 0x40, 0xff] {
            let mut damaged = file.clone();
            damaged[place] = byte;
            outcomes[usize::from(format.load(&damaged).map(work_out).is_ok())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}
