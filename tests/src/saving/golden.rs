//! The files in `tests/golden` are saves that users may have, so they must go on loading.

use super::formats::Format;
use super::sample::{Game, compacted_sample, sample};

/// One world, as JSON, RON and postcard.
type Golden = (fn() -> Game, &'static str, &'static str, &'static [u8]);

const VERSIONS: [Golden; 2] = [
    (
        sample,
        include_str!("../../golden/v1.json"),
        include_str!("../../golden/v1.ron"),
        include_bytes!("../../golden/v1.postcard"),
    ),
    (
        compacted_sample,
        include_str!("../../golden/v2.json"),
        include_str!("../../golden/v2.ron"),
        include_bytes!("../../golden/v2.postcard"),
    ),
];

#[test]
fn the_golden_files_load() {
    for (world, json, ron, postcard) in VERSIONS {
        let saves = [json.as_bytes(), ron.as_bytes(), postcard];
        for (format, save) in [Format::Json, Format::Ron, Format::Postcard].into_iter().zip(saves) {
            assert_eq!(format.load::<Game>(save), Ok(world()), "{format:?}");
        }
    }
}

#[test]
fn the_samples_are_saved_as_the_golden_files() {
    for (world, json, ron, postcard) in VERSIONS {
        let style = ron::ser::PrettyConfig::new().depth_limit(3);
        let pretty = ron::ser::to_string_pretty(&world(), style).unwrap();
        assert!(pretty.lines().eq(ron.lines()), "{pretty}");
        assert_eq!(serde_json::to_string(&world()).unwrap(), json.trim_end());
        assert_eq!(Format::Postcard.save(&world()), postcard);
    }
}
