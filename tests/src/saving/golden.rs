//! The files in `tests/golden` are saves that users may have, so they must go on loading whole.

use super::formats::Format;
use super::played;
use super::sample::{Game, compacted_sample, id, sample, unread};
use super::workout::work_out;
use ecs::prelude::*;
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeSet;

/// The golden file of this name, in this format.
pub fn golden(name: &str, format: Format) -> Vec<u8> {
    let extension = match format {
        Format::Json => "json",
        Format::Ron => "ron",
        Format::Postcard => "postcard",
        Format::MessagePack => "msgpack",
        Format::CompactMessagePack => "compact.msgpack",
        Format::Cbor => "cbor",
    };
    std::fs::read(format!("{}/golden/{name}.{extension}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn golden_json(name: &str) -> Value {
    serde_json::from_slice(&golden(name, Format::Json)).unwrap()
}

/// Asserts that a world has the values, ticks and logs that a golden file lists, and in their order.
#[track_caller]
pub fn assert_holds_all_of(world: &impl Serialize, name: &str) {
    // Through text, so that an `f32` is written as briefly as in the file.
    let ours: Value = serde_json::from_slice(&Format::Json.save(world)).unwrap();
    let theirs = golden_json(name);
    for part in
        "/components /resources /events /changes/clock /changes/ticks /changes/removals".split(' ')
    {
        assert_eq!(ours.pointer(part).unwrap(), theirs.pointer(part).unwrap(), "{name}{part}");
    }
}

#[test]
fn the_golden_files_of_every_version_load_whole_in_every_format() {
    let first = [id(0, 1), id(1, 1), id(2, 2), id(64, 1)];
    let crowd = [129, 131, 132, 133].map(|index| id(index, 1));
    for (name, more) in [("v1", &[][..]), ("v2", &crowd), ("v3", &crowd)] {
        let worlds = Format::ALL.map(|format| format.load::<Game>(&golden(name, format)).unwrap());
        assert!(worlds.iter().all(|world| *world == worlds[0]), "{name}");
        let [mut world, ..] = worlds;
        assert_holds_all_of(&world, name);
        let alive = BTreeSet::from_iter(world.query::<Entity>());
        assert_eq!(alive, first.iter().chain(more).copied().collect(), "{name}");
        work_out(world.clone());

        assert!(world.cursors().eq(["watch"]));
        let [changed, lost, hits] = unread(&mut world, "watch").map(BTreeSet::from_iter);
        assert_eq!(
            [changed, lost, hits],
            [[id(1, 1), id(2, 2)].into(), [id(3, 1)].into(), [id(1, 1)].into()]
        );

        // An id that was dead stays dead, once every slot has been used again.
        world.clear();
        let new = BTreeSet::from_iter(world.spawn_batch([(); 256]));
        assert!([id(2, 1), id(3, 1)].iter().chain(&alive).all(|old| !new.contains(old)), "{name}");
    }
}

#[test]
fn the_sample_is_saved_as_the_golden_files_of_this_version() {
    for format in Format::ALL {
        assert_eq!(format.save(&compacted_sample()), golden("v3", format), "{format:?}");
    }
}

#[test]
fn a_world_of_the_first_release_differs_from_one_made_now_only_in_what_it_did_not_record() {
    let loaded: Game = Format::Json.load(&golden("v1", Format::Json)).unwrap();
    // It did not count the runs of a reader, which so loads as one that has run often.
    assert_eq!(
        loaded.diff(&sample()),
        [ecs::Difference::FutureIds, ecs::Difference::Cursor("watch".into())]
    );
}

#[test]
fn a_game_of_the_second_release_goes_on_with_what_its_readers_had_yet_to_see() {
    let load = |format: Format| format.load(&golden("v1-played", format)).unwrap();
    let reloaded = Format::Postcard.convert(&played::played());
    for mut world in [load(Format::Json), load(Format::Postcard), played::played(), reloaded] {
        let news = ["enter", "volume true, speed false", "hurt 300, hits 4", "louder", "play"];
        assert_eq!(played::frame(&mut world), news);
        assert_eq!(
            played::frame(&mut world),
            ["volume false, speed false", "hurt 0, hits 0", "play"]
        );
    }
}
