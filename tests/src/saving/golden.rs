//! The files in `tests/golden` are saves that users may have, so they must go on loading.

use super::formats::Format;
use super::sample::{Game, sample};

const JSON: &str = include_str!("../../golden/v1.json");
const RON: &str = include_str!("../../golden/v1.ron");
const POSTCARD: &[u8] = include_bytes!("../../golden/v1.postcard");

#[test]
fn the_golden_files_load() {
    for (format, save) in Format::ALL.into_iter().zip([JSON.as_bytes(), RON.as_bytes(), POSTCARD]) {
        assert_eq!(format.load::<Game>(save), Ok(sample()), "{format:?}");
    }
}

#[test]
fn the_sample_is_saved_as_the_golden_files() {
    let style = ron::ser::PrettyConfig::new().depth_limit(3);
    let ron = ron::ser::to_string_pretty(&sample(), style).unwrap();
    assert!(ron.lines().eq(RON.lines()), "{ron}");
    assert_eq!(serde_json::to_string(&sample()).unwrap(), JSON.trim_end());
    assert_eq!(Format::Postcard.save(&sample()), POSTCARD);
}

#[test]
fn checksums_keep_their_values() {
    let plain = (1_u8, -2_i64, 1.5_f32, "text", Some('é'), vec![0_usize; 2]);
    assert_eq!(ecs::checksum(&plain), Ok(0x3a90_388a_8618_a05a));
    assert_eq!(ecs::checksum(&sample()), Ok(0x1e5d_4ef4_00f7_cf31));
}
