//! The delta format, which `docs/format.md` describes.

mod check;
mod read;
mod write;

use crate::format::Outline;

const VERSION: u32 = 1;

const DELTA: Outline = Outline {
    name: "Delta",
    fields: &["version", "spawned", "despawned", "disabled", "enabled", "components", "resources"],
};
const CHANGES: Outline = Outline { name: "Changes", fields: &["changed", "removed", "links"] };
