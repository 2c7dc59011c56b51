//! Deltas as bytes. Those in `tests/golden` are ones that users may have, so they must go on loading.

use super::*;
use crate::heap::measure;
use crate::saving::formats::Format;
use ecs::Loader;
use serde_json::{Value, json};

const GOLDEN: [(Format, &[u8]); 3] = [
    (Format::Json, include_bytes!("../../golden/delta-v1.json")),
    (Format::Ron, include_bytes!("../../golden/delta-v1.ron")),
    (Format::Postcard, include_bytes!("../../golden/delta-v1.postcard")),
];

const WRITTEN: [(Format, &[u8]); 3] = [
    (Format::Json, include_bytes!("../../golden/delta-v2.json")),
    (Format::Ron, include_bytes!("../../golden/delta-v2.ron")),
    (Format::Postcard, include_bytes!("../../golden/delta-v2.postcard")),
];

fn delta() -> Delta<Game> {
    let [before, after] = before_and_after();
    after.delta::<Listed>(&before)
}

#[test]
fn the_golden_files_apply_and_are_what_is_written() {
    for (format, file) in WRITTEN {
        assert_eq!(format.save(&delta()), file, "{format:?}");
    }
    for (format, file) in GOLDEN.into_iter().chain(WRITTEN) {
        let ([mut world, after], mut ids) = (before_and_after(), EntityMap::identity());
        world.apply(format.load(file).unwrap(), &mut ids).unwrap();
        assert_mirrors(&after, &world, &ids);
    }
}

#[test]
fn it_loads_in_another_world_and_a_loader_skips_what_that_lacks() {
    world! { #[world(serde)] struct Client { components { Tree<Scene>, Aim, Name } } }

    let [_, server] = before_and_after();
    let e = server.resource::<Leader>().0.unwrap();
    let narrow = Format::Postcard.convert(&server.delta::<(Name, Aim, Tree<Scene>)>(&Game::new()));
    let wide = serde_json::to_value(server.delta::<Listed>(&Game::new())).unwrap();
    let error = Loader::new().load_delta::<Client>(&wide).unwrap_err().to_string();
    assert!(error.contains("`Client` has no component `Group<Squad>`"), "{error}");
    let mut loader = Loader::new().skip_unknown(true);
    let wide = loader.load_delta(&wide).unwrap();
    assert!(loader.skipped().contains(&"Leader".into()));

    for delta in [narrow, wide] {
        let (mut client, mut ids) = (Client::new(), EntityMap::new());
        client.apply(delta, &mut ids).unwrap();
        let at = ids[server.get::<Aim>(e).unwrap().at];
        assert_eq!(
            (client.get(ids[e]), client.tree::<Scene>().next_sibling(ids[e])),
            (Some(&Aim { at }), Some(at))
        );
    }
}

#[track_caller]
fn assert_refused(cause: &str, edit: impl FnOnce(&mut Value)) {
    let mut file = serde_json::to_value(delta()).unwrap();
    edit(&mut file);
    let error = serde_json::from_value::<Delta<Game>>(file).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn each_inconsistency_is_an_error_that_names_it() {
    assert_refused("no entity can have that index", |d| {
        d["spawned"][0] = json!(Entity::PLACEHOLDER)
    });
    assert_refused("format version 3, and only 1 to 2", |file| file["version"] = json!(3));
    assert_refused("3v1 comes twice among the spawned and", |file| {
        file["spawned"] = json!(["3v1"])
    });
    assert_refused("1v1 comes twice among the disabled", |file| file["disabled"] = json!(["1v1"]));
    let column = |cause, name: &str, field: &str, list: Value| {
        assert_refused(cause, |file| file["components"][name][field] = list);
    };
    column("`Hp`: entity 0v1 comes twice", "Hp", "changed", json!([["0v1", 1], ["0v1", 2]]));
    column(
        "`Name`: entity 3v1 is changed, and also despawned",
        "Name",
        "changed",
        json!([["3v1", ""]]),
    );
    column(
        "cannot read the component `Hp` of the delta: invalid",
        "Hp",
        "changed",
        json!([["0v1", "x"]]),
    );
    column("no component `Hq`; the nearest is `Hp`", "Hq", "changed", json!([]));
    let leave = json!([{ "leave": { "member": "0v1" } }]);
    let twice = json!([{ "detach": { "child": "0v1" } }, { "detach": { "child": "0v1" } }]);
    column("0v1 comes twice among the entities that its links move", "Tree<Scene>", "links", twice);
    column("is for another kind of component", "Tree<Scene>", "links", leave);
    assert_refused("0v1 comes twice among the inserts of it and of `Idle`", |file| {
        file["components"]["Idle"] =
            json!({ "changed": [["0v1", null]], "removed": [], "links": [] });
    });
    assert_refused("the resource `Notes` is transient", |file| {
        file["resources"]["Notes"] = json!([])
    });
}

#[test]
fn a_cycle_is_refused_and_a_huge_id_or_count_costs_no_memory() {
    let mut file = serde_json::to_value(delta()).unwrap();
    let attach =
        |child, parent| json!({ "attach": { "child": child, "parent": parent, "after": null } });
    file["components"]["Tree<Scene>"]["links"] =
        json!([attach("64v1", "2v1"), attach("2v1", "64v1")]);
    assert!(!work_out(serde_json::from_value(file).unwrap()));

    let mut file = serde_json::to_value(Game::new().delta::<()>(&Game::new())).unwrap();
    file["spawned"] = json!(Vec::from_iter((1..40).map(|n| format!("{n}00000000v7"))));
    let (mut world, mut ids) = (Game::new(), EntityMap::new());
    let (_, usage) = measure(|| world.apply(serde_json::from_value(file).unwrap(), &mut ids));
    assert!(world.len() == 39 && usage.peak < 1 << 14, "{usage:?}");
    let (result, usage) =
        measure(|| postcard::from_bytes::<Delta<Game>>(&[1, 0xff, 0xff, 0xff, 0x7f, 0, 1]));
    assert!(result.is_err() && usage.peak < 1 << 10, "{usage:?}");
}

#[test]
fn a_delta_with_any_byte_damaged_is_refused_or_leaves_a_consistent_world() {
    let (format, file) = GOLDEN[2];
    let mut outcomes = [0; 3];
    for place in 0..file.len() {
        assert!(format.load::<Delta<Game>>(&file[..place]).is_err());
        for byte in [0, 1, 2, 64, file[place] ^ 1, 0xff] {
            let mut damaged = file.to_vec();
            damaged[place] = byte;
            outcomes[format.load(&damaged).map_or(2, |delta| usize::from(work_out(delta)))] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}
