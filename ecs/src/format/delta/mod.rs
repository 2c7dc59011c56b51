//! The delta format, which `docs/reference/formats.md` describes.

mod check;
mod read;
mod write;

pub(super) use read::Reading;

use super::codec::Struct;

const VERSION: u32 = 2;

const DELTA: Struct = Struct {
    name: "Delta",
    fields: &[
        "version",
        "spawned",
        "despawned",
        "disabled",
        "enabled",
        "components",
        "resources",
        "left",
        "spared",
        "forms",
    ],
};
const CHANGES: Struct = Struct { name: "Changes", fields: &["changed", "removed", "links"] };
