//! The prefab format, which `docs/reference/formats.md` describes.

mod check;
mod read;

mod write;

pub(super) use read::Reading;

use super::codec::Struct;
use crate::entity::Entity;
use crate::schema::LinkKind;
use core::num::NonZeroU32;

const VERSION: u32 = 2;

const PREFAB: Struct =
    Struct { name: "Prefab", fields: &["version", "entities", "copied", "links", "forms"] };
const ENTITY: Struct = Struct {
    name: "Entity",
    fields: &["id", "components", "children", "groups", "targets", "disabled"],
};

/// The field of an entity that holds links of this kind.
fn field_for(kind: LinkKind) -> &'static str {
    match kind {
        LinkKind::Children => "children",
        LinkKind::Groups => "groups",
        LinkKind::Targets => "targets",
    }
}

/// The id of an entity for which the file gives none. No world has so high an index.
fn unnamed(row: u32) -> Entity {
    Entity::new(u32::MAX - 1, NonZeroU32::MIN.saturating_add(row))
}
